"""Measures what the plugin adds to a parse."""

import json
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

from measure import Cost, Entry, count_instructions, run


@dataclass
class Overhead:
    name: str
    # Without the plugin, and the ratio with it.
    work: float
    work_ratio: float
    megabytes: float
    memory_ratio: float


def parse(entry: Entry, *flags: str) -> Cost:
    return run(command_of(entry, *flags), entry["directory"])


def command_of(entry: Entry, *flags: str) -> list[str]:
    # Warnings cost the same with and without, but the plugin's must be printed.
    return [word for word in entry["arguments"] if word != "-Wno-everything"] + list(flags)


def accepted(entries: list[Entry]) -> Iterator[tuple[Entry, Cost]]:
    """The files that Clang parses without an error, with the cost of that."""
    for entry in entries:
        plain = parse(entry)
        if plain.status:
            print(f"left out {entry['file']}, which Clang rejects", file=sys.stderr)
        else:
            yield entry, plain


def by_instructions(entries: list[Entry], load: str, _: Path) -> Iterator[Overhead]:
    for entry, plain in accepted(entries):
        before = count_instructions(command_of(entry), entry["directory"])
        after = count_instructions(command_of(entry, load), entry["directory"])
        memory = parse(entry, load).megabytes / plain.megabytes
        name = Path(entry["file"]).name
        yield Overhead(name, before / 1e9, after / before, plain.megabytes, memory)


def seconds_to_load(clang: str, load: str) -> float:
    empty = [clang, "-fsyntax-only", "-xc++", "/dev/null"]
    pairs = [(run(empty).cpu, run([*empty, load]).cpu) for _ in range(20)]
    return max(0, min(after for _, after in pairs) - min(before for before, _ in pairs))


def by_time(entries: list[Entry], load: str, scratch: Path) -> Iterator[Overhead]:
    """Two parses differ by more than the plugin costs, so it is timed by its own trace scope.

    The plugin does nothing outside that scope but load.
    """
    loading = seconds_to_load(entries[0]["arguments"][0], load)
    trace = scratch / "trace.json"
    tracing = ["-Xclang", f"-ftime-trace={trace}", "-Xclang", "-ftime-trace-granularity=10000000"]
    for entry, plain in accepted(entries):
        linted = parse(entry, load, *tracing)
        events = json.loads(trace.read_text())["traceEvents"]
        (lint,) = (event["dur"] / 1e6 for event in events if event["name"] == "Total launchlint")
        ratio = 1 + (loading + lint) / plain.cpu
        name = Path(entry["file"]).name
        yield Overhead(name, plain.cpu, ratio, plain.megabytes, linted.megabytes / plain.megabytes)
