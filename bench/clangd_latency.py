#!/usr/bin/env python3
"""Measures what launchlint adds to the time from an edit to its diagnostics in clangd.

Both servers run side by side and get the same edits in turn. The cost of an
edit is the CPU time that the server spends on it, which a busy machine disturbs
less than the clock. Stock clangd cannot read nvcc's commands, so both get one
command for Clang's host pass: the flags after "--".
"""

import argparse
import ctypes
import json
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

from lsp import Server


def cpu_seconds(server: Server) -> float:
    clock = ctypes.c_int()
    ctypes.CDLL(None).clock_getcpuclockid(server.process.pid, ctypes.byref(clock))
    return time.clock_gettime(clock.value)


def cost_of_edit(server: Server, path: Path, text: str) -> float:
    before = cpu_seconds(server)
    diagnostics = server.show(path, text)
    cost = cpu_seconds(server) - before
    for diagnostic in diagnostics:
        if diagnostic["severity"] == 1:
            sys.exit(f"{path} does not parse with these flags: {diagnostic['message']}")
    return cost


def main() -> None:
    words = sys.argv[1:]
    split = words.index("--") if "--" in words else len(words)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--launcher", default="build/bin/launchlint-clangd", type=Path)
    parser.add_argument("--clangd", default="clangd-22")
    parser.add_argument("--edits", default=15, type=int)
    options = parser.parse_args(words[:split])
    files = [path.resolve() for path in options.files]
    command = ["clang++", "-xcuda", "--cuda-host-only", "--offload-arch=sm_75", *words[split + 1 :]]

    with tempfile.TemporaryDirectory() as folder:
        database = [
            {"directory": str(Path.cwd()), "file": str(path), "arguments": [*command, str(path)]}
            for path in files
        ]
        (Path(folder) / "compile_commands.json").write_text(json.dumps(database))
        # Indexing in the background would count as the cost of an edit.
        (Path(folder) / "clangd").mkdir()
        (Path(folder) / "clangd/config.yaml").write_text("Index:\n  StandardLibrary: No\n")
        os.environ["XDG_CONFIG_HOME"] = folder
        flags = [f"--compile-commands-dir={folder}", "--background-index=0", "--log=error"]
        ours = [str(options.launcher.resolve()), f"--launchlint-clangd={options.clangd}", *flags]
        with Server([options.clangd, *flags], Path(folder)) as stock:
            with Server(ours, Path(folder)) as linting:
                print(f"{'file':32} {'clangd':>10} {'with lint':>10} {'ratio':>6}")
                for path in files:
                    text = path.read_text(errors="replace")
                    costs: dict[Server, list[float]] = {stock: [], linting: []}
                    for edit in range(options.edits + 2):
                        for server, seen in costs.items():
                            seen.append(cost_of_edit(server, path, f"{text}\nint edit{edit};\n"))
                    # The first rounds build and index the preamble.
                    before, after = (statistics.median(seen[2:]) for seen in costs.values())
                    print(f"{path.name:32} {before * 1e3:7.1f} ms {after * 1e3:7.1f} ms "
                          f"{after / before:6.2f}", flush=True)
                    for server in costs:
                        server.close(path)


if __name__ == "__main__":
    main()
