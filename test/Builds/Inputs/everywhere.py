"""Usage: everywhere.py LAUNCHLINT TIDY CLANGD 'COMPILER FLAGS' FILE [MARK...]

Lints a file of this directory with the command, the clang-tidy module and the editor. Each must
report a host pointer on exactly the lines that end in "// MARK", and nothing else. The mark FAULT
always counts, and so does OBJECT, which asks for a host object.
"""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[3] / "bench"))
import lsp  # noqa: E402

launchlint, tidy, clangd, command, name, *marks = sys.argv[1:]
folder = Path.cwd()
source = folder / name
wanted = [
    (number, "launchlint-host-object" if line.endswith("// OBJECT") else "launchlint-host-pointer")
    for number, line in enumerate(source.read_text().splitlines(), 1)
    if line.rpartition("// ")[2] in ("FAULT", "OBJECT", *marks)
]
entry = {"directory": str(folder), "file": name, "command": f"{command} -c {name}"}
(folder / "compile_commands.json").write_text(json.dumps([entry]))


def run(*words):
    return subprocess.run(words, capture_output=True, text=True)


def compare(tool, found, details):
    assert sorted(found) == wanted, f"{tool} found {found}, not {wanted}:\n{details}"


def compare_text(tool, result):
    text = result.stdout + result.stderr
    found = re.findall(r":(\d+):\d+: (?:warning|error): .*?(?:\[([a-z-]+)\])?$", text, re.M)
    compare(tool, [(int(line), check) for line, check in found], text)


linted = run(launchlint, "-p", ".")
compare_text("the command", linted)
assert linted.returncode == bool(wanted) and "launchlint: note" not in linted.stderr, linted.stderr

(folder / "tidy").mkdir(exist_ok=True)
(folder / "tidy/compile_commands.json").write_text(run(launchlint, "translate", "-p", ".").stdout)
tidied = run(*shlex.split(tidy), "--quiet", "--checks=-*,launchlint-*", "-p", "tidy", name)
compare_text("clang-tidy", tidied)
assert tidied.returncode == 0, tidied.stderr

with lsp.Server([*shlex.split(clangd), "--background-index=0"], folder) as server:
    # The edit is parsed on top of the preamble of the first version.
    for added in ("", "\nint edited;\n"):
        shown = server.show(source, source.read_text() + added)
        found = [
            (d["range"]["start"]["line"] + 1, re.sub(r"(?s).*\[(.*?)\].*", r"\1", d["message"]))
            for d in shown
            if d.get("code") != "unused-includes"
        ]
        compare("the editor", found, json.dumps(shown, indent=1))
