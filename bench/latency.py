"""Measures the time from an edit to its diagnostics, in stock clangd and behind our proxy.

Both servers run side by side and get the same edits in turn. The stock one is given the
command that the proxy gives its own, but keeps Clang's header for textures unless asked. The
times are those of the clock. A machine's speed drifts, so each edit gives a ratio of its own,
and the servers take turns to go first.
"""

import json
import os
import statistics
import subprocess
import time
from argparse import Namespace
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

from lsp import Json, Server, is_linted

# The first rounds build and index the preamble.
WARM_UP = 2
# After its answer, a server frees the last syntax tree.
REST_SECONDS = 0.05


@dataclass
class Latency:
    """The seconds from an edit, or a request, to its answer; or ratios of them."""

    diagnostics: float
    completion: float
    findings: float


def time_edit(server: Server, path: Path, text: str, lints: bool) -> Latency:
    time.sleep(REST_SECONDS)
    start = time.monotonic()
    server.edit(path, text)
    published = server.published(path)
    diagnostics = time.monotonic() - start
    if lints and not is_linted(published):
        server.published(path, is_linted)
    findings = time.monotonic() - start

    # A completion is asked for right after the key that starts a word.
    time.sleep(REST_SECONDS)
    text += "int typed = cudaMe"
    place = {"line": text.count("\n"), "character": len(text.rpartition("\n")[2])}
    start = time.monotonic()
    server.edit(path, text)
    server.request(
        "textDocument/completion", {"textDocument": {"uri": path.as_uri()}, "position": place}
    )
    completion = time.monotonic() - start
    server.edit(path, text + "mset;")
    server.published(path, lambda params: not lints or is_linted(params))
    return Latency(diagnostics, completion, findings)


def median(seen: list[Latency]) -> Latency:
    columns = zip(*(vars(one).values() for one in seen))
    return Latency(*(float(statistics.median(column)) for column in columns))


def ratio(ours: Latency, stock: Latency) -> Latency:
    return Latency(*(mine / its for mine, its in zip(vars(ours).values(), vars(stock).values())))


def translated(launchlint: Path, clangd: str, flags: list[str], path: Path, light: bool) -> Json:
    """What the proxy tells clangd about a file, as clangd's settings."""
    opened = {"textDocument": {"uri": path.as_uri()}}
    body = json.dumps({"method": "textDocument/didOpen", "params": opened})
    answer = subprocess.run(
        [str(launchlint), "serve", clangd, "--", *flags],
        input=f"Content-Length: {len(body)}\r\n\r\n{body}".encode(),
        stdout=subprocess.PIPE,
    ).stdout.decode()
    first = json.JSONDecoder().raw_decode(answer, answer.index("{"))[0]
    changes = first["params"]["changes"]
    for change in changes.values():
        words = change["compilationCommand"]
        words[:] = [word for word in words if light or not word.endswith("/include/light")]
    return {"settings": {"compilationDatabaseChanges": changes}}


def latencies(
    database: Path, files: list[Path], clangd: str, programs: Path, options: Namespace
) -> Iterator[tuple[Path, Latency, Latency]]:
    """For each file, the median times of the stock server, and ours as median ratios.

    As a control, a second stock server takes the place of ours.
    """
    edits, control = options.edits, options.control
    # Indexing in the background would take the processor from the edits.
    (database / "clangd").mkdir()
    (database / "clangd/config.yaml").write_text("Index:\n  StandardLibrary: No\n")
    env = {**os.environ, "XDG_CONFIG_HOME": str(database)}
    flags = [f"--compile-commands-dir={database}", "--background-index=0", "--log=error"]
    ours = [str(programs / "launchlint-clangd"), f"--launchlint-clangd={clangd}", *flags]
    second = [clangd, *flags] if control else ours
    with Server([clangd, *flags], database, env) as stock, Server(second, database, env) as other:
        for path in files:
            settings = translated(programs / "launchlint", clangd, flags, path, options.light)
            text = path.read_text(errors="replace")
            for server in (stock, other):
                if control or server is stock:
                    server.notify("workspace/didChangeConfiguration", settings)
                    server.edit(path, text)
                    server.published(path)
                else:
                    server.show(path, text)
            seen: dict[Server, list[Latency]] = {stock: [], other: []}
            for edit in range(WARM_UP + edits):
                for server, times in list(seen.items())[:: -1 if edit % 2 else 1]:
                    changed = f"{text}\nint edit{edit};\n"
                    lints = server is other and not control
                    times.append(time_edit(server, path, changed, lints))
            ratios = list(map(ratio, seen[other], seen[stock]))
            yield path, median(seen[stock][WARM_UP:]), median(ratios[WARM_UP:])
            for server in seen:
                server.close(path)
