"""What the editor tests share. A test's arguments are its folder and the server's command."""

import json
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
sys.path.insert(0, str(ROOT / "bench"))
import lsp  # noqa: E402

folder = Path(sys.argv[1]).resolve()


def start(*flags, env=None, **initialize):
    return lsp.Server([*sys.argv[2:], "--background-index=0", *flags], folder, env, initialize)


def write_database(*commands):
    """The last word of each command is its file."""
    entries = [{"directory": str(folder), "file": c.split()[-1], "command": c} for c in commands]
    (folder / "compile_commands.json").write_text(json.dumps(entries))


def children_of(process):
    listed = Path(f"/proc/{process}/task").glob("*/children")
    return [int(child) for file in listed for child in file.read_text().split()]


def lint_of(server):
    """The process of 'launchlint serve'."""
    children = children_of(server.process.pid)
    return next(c for c in children if b"\0serve\0" in Path(f"/proc/{c}/cmdline").read_bytes())


def check_of(diagnostic):
    found = re.search(r"\[launchlint-([a-z-]+)\]", diagnostic["message"])
    return found[1] if found else diagnostic["message"]


def expect(diagnostics, *wanted):
    """Compares all the diagnostics with pairs of a line and a check, and returns them in order."""
    diagnostics = sorted(diagnostics, key=lambda d: d["range"]["start"]["line"])
    found = [(d["range"]["start"]["line"] + 1, check_of(d)) for d in diagnostics]
    assert found == list(wanted), f"expected {list(wanted)}, found {found}"
    return diagnostics
