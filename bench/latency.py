"""Measures the time from an edit to its diagnostics, in stock clangd and in ours.

Both servers run side by side, with the same commands, and get the same edits in
turn. The cost of an edit is the CPU time that the server spends on it, which a
busy machine disturbs less than the clock.
"""

import ctypes
import os
import statistics
import sys
import time
from pathlib import Path
from typing import Iterator

from lsp import Server
from measure import Entry, write_database

# The first rounds build and index the preamble.
WARM_UP = 2


def cpu_seconds(server: Server) -> float:
    clock = ctypes.c_int()
    ctypes.CDLL(None).clock_getcpuclockid(server.process.pid, ctypes.byref(clock))
    return time.clock_gettime(clock.value)


def cost_of_edit(server: Server, path: Path, text: str) -> float:
    before = cpu_seconds(server)
    server.show(path, text)
    return cpu_seconds(server) - before


def parses(server: Server, path: Path, text: str) -> bool:
    errors = [found for found in server.show(path, text) if found["severity"] == 1]
    if errors:
        print(f"left out {path.name}: {errors[0]['message'].splitlines()[0]}", file=sys.stderr)
    return not errors


def edit_costs(
    entries: list[Entry], clangd: str, launcher: Path, edits: int, folder: Path
) -> Iterator[tuple[Path, float, float]]:
    """For each file that both servers parse, the median seconds in the stock one and in ours."""
    write_database(folder, entries)
    # Indexing in the background would count as the cost of an edit.
    (folder / "clangd").mkdir()
    (folder / "clangd/config.yaml").write_text("Index:\n  StandardLibrary: No\n")
    env = {**os.environ, "XDG_CONFIG_HOME": str(folder)}
    flags = [f"--compile-commands-dir={folder}", "--background-index=0", "--log=error"]
    ours = [str(launcher), f"--launchlint-clangd={clangd}", *flags]
    with Server([clangd, *flags], folder, env) as stock, Server(ours, folder, env) as linting:
        for entry in entries:
            path = Path(entry["file"])
            text = path.read_text(errors="replace")
            costs: dict[Server, list[float]] = {stock: [], linting: []}
            if all([parses(server, path, text) for server in costs]):
                for edit in range(WARM_UP + edits):
                    for server, seen in costs.items():
                        seen.append(cost_of_edit(server, path, f"{text}\nint edit{edit};\n"))
                before, after = (statistics.median(seen[WARM_UP:]) for seen in costs.values())
                yield path, before, after
            for server in costs:
                server.close(path)
