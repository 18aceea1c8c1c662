#!/usr/bin/env python3
"""Counts the nvcc files of a database that launchlint, and stock clang-tidy, parse whole.

A file that launchlint fails on is given to nvcc, and is left out if nvcc fails too.
"""

import argparse
import json
import shlex
import tempfile
from pathlib import Path

from measure import Entry, print_table, read_database, run, sample, write_database


def arguments_of(entry: Entry) -> list[str]:
    return list(entry.get("arguments") or shlex.split(entry["command"]))


def nvcc_compiles(entry: Entry, scratch: Path) -> bool:
    """Runs the entry's own command, with its outputs moved out of the project."""
    command = arguments_of(entry)
    for flag in ("-o", "-MF"):
        if flag in command:
            command[command.index(flag) + 1] = str(scratch / f"output{flag}")
    extra = [] if "-c" in command else ["-c"]
    extra += [] if "-o" in command else ["-o", str(scratch / "output.o")]
    return run(command + extra, entry["directory"]).status == 0


def tidy_parses(tidy: str, file: str, scratch: Path) -> bool:
    command = [tidy, "-p", str(scratch), "--checks=-*,misc-misplaced-const", file]
    # A command that is rejected even for an empty file needs no parse.
    empty = {"name": file, "type": "file", "external-contents": "/dev/null"}
    (scratch / "overlay.json").write_text(json.dumps({"version": 0, "roots": [empty]}))
    quick = [f"--vfsoverlay={scratch / 'overlay.json'}", "--extra-arg=-nocudainc"]
    return run(command + quick).status == 0 and run(command).status == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("databases", nargs="+", type=Path)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--tidy", default="clang-tidy-22")
    parser.add_argument("--sample", type=int, help="use this many files of each database")
    options = parser.parse_args()

    rows = []
    for database in options.databases:
        entries = {
            entry["file"]: entry
            for entry in read_database(database)
            if any(Path(word).name == "nvcc" for word in arguments_of(entry)[:2])
        }
        files = sample(list(entries), options.sample)
        with tempfile.TemporaryDirectory() as folder:
            scratch = Path(folder)
            write_database(scratch, [entries[file] for file in files])
            lint = [str(options.build / "bin/launchlint"), "-p", folder, "--format=json"]
            failed = 0
            for failure in json.loads(run([*lint, "--root=/"]).output)["failures"]:
                file = str(Path("/", failure["file"]))
                if nvcc_compiles(entries[file], scratch):
                    failed += 1
                    print(f"{file}: {failure['message']}")
                else:
                    files.remove(file)
                    print(f"{file}: left out, as nvcc rejects it")
            tidied = sum(tidy_parses(options.tidy, file, scratch) for file in files)
        rows.append([database.name, str(len(files)), str(len(files) - failed), str(tidied)])
    print_table(["database", "files", "launchlint", "clang-tidy"], *rows)


if __name__ == "__main__":
    main()
