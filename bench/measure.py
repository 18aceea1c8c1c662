"""Runs commands, and measures what they cost."""

import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Entry = dict[str, Any]


@dataclass
class Cost:
    cpu: float = 0
    wall: float = 0
    megabytes: float = 0
    status: int = 0
    output: str = ""
    errors: str = ""


def run(command: list[str], directory: str | None = None) -> Cost:
    """CPU time covers the command's children; memory is the peak of the largest process."""
    with tempfile.TemporaryFile("w+", errors="replace") as out:
        with tempfile.TemporaryFile("w+", errors="replace") as err:
            start = time.monotonic()
            process = subprocess.Popen(command, cwd=directory, stdout=out, stderr=err)
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            wall = time.monotonic() - start
            out.seek(0)
            err.seek(0)
            cpu = usage.ru_utime + usage.ru_stime
            return Cost(
                cpu, wall, usage.ru_maxrss / 1024, process.returncode, out.read(), err.read()
            )


def run_all(commands: list[tuple[list[str], str]], jobs: int) -> Cost:
    """The total of commands, each with its directory. The status counts those that failed."""
    start = time.monotonic()
    with ThreadPoolExecutor(jobs) as pool:
        costs = list(pool.map(lambda pair: run(*pair), commands))
    return Cost(
        sum(cost.cpu for cost in costs),
        time.monotonic() - start,
        max(cost.megabytes for cost in costs),
        sum(cost.status != 0 for cost in costs),
    )


def count_instructions(command: list[str], directory: str) -> int:
    """By the CPU's counter where perf can read it, and otherwise by Valgrind."""
    try:
        if re.match(r"\d+,", run(["perf", "stat", "-x,", "-einstructions:u", "true"]).errors):
            report = run(["perf", "stat", "-x,", "-einstructions:u", *command], directory)
            return int(re.findall(r"^(\d+),.*instructions", report.errors, re.M)[-1])
    except FileNotFoundError:
        pass
    counter = ["valgrind", "--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=/dev/null"]
    report = run([*counter, *command], directory)
    return int(re.findall(r"I\s+refs:\s+([\d,]+)", report.errors)[-1].replace(",", ""))


def read_database(path: Path) -> list[Entry]:
    entries: list[Entry] = json.loads(
        (path / "compile_commands.json" if path.is_dir() else path).read_text()
    )
    for entry in entries:
        entry["file"] = os.path.realpath(os.path.join(entry["directory"], entry["file"]))
    return entries


def write_database(folder: Path, entries: list[Entry]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "compile_commands.json").write_text(json.dumps(entries, indent=1))


def translate(launchlint: str, database: Path) -> list[Entry]:
    """The database with Clang's commands, for the host pass and -fsyntax-only."""
    result = run([launchlint, "translate", "-p", str(database)])
    if not result.output:
        sys.exit(result.errors)
    entries: list[Entry] = json.loads(result.output)
    for entry in entries:
        entry["arguments"] += ["-fsyntax-only", "-Wno-everything"]
    return entries


def sample(files: list[str], count: int | None) -> list[str]:
    """The first files by a hash of their path below the common folder, whatever they hold."""
    files = sorted(set(files))
    root = os.path.commonpath(files) if files else ""
    files.sort(key=lambda file: hashlib.sha256(os.path.relpath(file, root).encode()).digest())
    return files[:count]


def print_table(*rows: list[str]) -> None:
    for row in (rows[0], ["---"] * len(rows[0]), *rows[1:]):
        print("| " + " | ".join(row) + " |", flush=True)
