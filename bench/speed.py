#!/usr/bin/env python3
"""Measures the command and the plugin beside Clang, as ratios within one run.

command  a cold run, a rerun, and a run after one edit, beside clang++ -fsyntax-only
join     the analysis across files after an edit to one, beside its cold time
plugin   the work and peak memory that the plugin adds to clang++ -fsyntax-only
editor   the time from an edit to diagnostics, a completion and findings, beside stock clangd
scaling  the cost of ten times the kernels, launches, fields, call depth or files

Without -p, all but the last use a generated project.
"""

import argparse
import re
import shlex
import shutil
import statistics
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Callable

from generate import Shape, generate
from latency import latencies
from measure import (
    Cost,
    Entry,
    print_table,
    read_database,
    run,
    run_all,
    sample,
    translate,
    write_database,
)
from overhead import by_instructions, by_time

SMALLEST = Shape(files=1, kernels=1, launches=1, fields=1, depth=1)
SCALES: dict[str, tuple[Callable[[int], Shape], int]] = {
    "kernels": (lambda n: replace(SMALLEST, kernels=n, launches=n), 3000),
    "launches": (lambda n: replace(SMALLEST, launches=n), 6000),
    "fields": (lambda n: replace(SMALLEST, fields=n), 10000),
    "calls deep": (lambda n: replace(SMALLEST, depth=n), 10000),
    "files": (lambda n: replace(SMALLEST, files=n), 20),
}


def spread(ratios: list[float]) -> str:
    return f"{len(ratios)} files: median {statistics.median(ratios):.3f}, most {max(ratios):.3f}"


class Bench:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options = options
        self.scratch = scratch
        self.launchlint = str(options.build.resolve() / "bin/launchlint")

    def lint(self, database: Path, *more: str) -> Cost:
        cache = f"--cache-dir={self.scratch / 'cache'}"
        return run([self.launchlint, "-p", str(database), f"-j{self.options.j}", cache, *more])

    def cuda_files(self) -> tuple[Path, list[Entry]]:
        """A database of the chosen CUDA files, and its translation."""
        database = self.options.p or self.scratch / "project"
        if not self.options.p:
            generate(database, Shape())
        clang = {
            entry["file"]: entry
            for entry in translate(self.launchlint, database)
            if "--cuda-host-only" in entry["arguments"]
            and re.search(self.options.only, entry["file"])
        }
        files = sample(list(clang), self.options.sample)
        if not files:
            sys.exit("no CUDA file was chosen")
        original = {entry["file"]: entry for entry in read_database(database)}
        write_database(self.scratch / "chosen", [original[file] for file in files])
        return self.scratch / "chosen", [clang[file] for file in files]

    def command(self) -> None:
        database, entries = self.cuda_files()
        jobs = self.options.j
        clang = run_all([(entry["arguments"], entry["directory"]) for entry in entries], jobs)
        cold = self.lint(database)
        rows = [("clang++ -fsyntax-only", clang), ("launchlint, cold", cold)]
        rows.append(("launchlint, nothing changed", self.lint(database)))
        if not self.options.p:
            with open(entries[0]["file"], "a") as file:
                file.write("// An edit.\n")
            edited = self.lint(database, "--verbose")
            rows.append((f"launchlint, {edited.errors.count('parsing with')} edited", edited))
        if self.options.compare:
            plain = self.lint(database, "--no-cache", "--no-short-cuts")
            rows.append(("launchlint --no-short-cuts", plain))
            if (plain.output, plain.status) != (cold.output, cold.status):
                sys.exit("the findings differ without the short cuts")
        if self.options.tidy:
            write_database(self.scratch / "clang", entries)
            tidy = [self.options.tidy, "-p", "clang", "--checks=-*,clang-analyzer-*"]
            commands = [([*tidy, entry["file"]], str(self.scratch)) for entry in entries]
            rows.append(("clang-tidy, clang-analyzer-*", run_all(commands, jobs)))

        print(f"{len(entries)} files, -j{jobs}; Clang rejects {clang.status}")
        print("\n".join(cold.errors.splitlines()[-2:]))
        print_table(
            ["run", "CPU s", "of Clang's", "of cold", "wall s", "of Clang's"],
            *(
                [name, f"{cost.cpu:.2f}", f"{cost.cpu / clang.cpu:.3f}"]
                + [f"{cost.cpu / cold.cpu:.3f}", f"{cost.wall:.2f}"]
                + [f"{cost.wall / clang.wall:.3f}"]
                for name, cost in rows
            ),
        )

    def join(self) -> None:
        """The whole database is joined. An edit is a function that a forced header adds."""
        chosen = [entry["file"] for entry in self.cuda_files()[1]]
        entries = read_database(self.options.p or self.scratch / "project")

        def seconds() -> float:
            write_database(self.scratch / "whole", entries)
            errors = self.lint(self.scratch / "whole", "--verbose").errors
            return float(re.findall(r"the join analysed .* took ([\d.]+) s", errors)[0])

        header = self.scratch / "edit.h"
        header.write_text("int launchlintEdit() { return 1; }\n")
        cold = seconds()
        ratios = {}
        for file in chosen:
            entry = next(entry for entry in entries if entry["file"] == file)
            words = entry.get("arguments") or shlex.split(entry["command"])
            entry["arguments"] = [*words, "-include", str(header)]
            ratios[Path(file).name] = seconds() / cold
        print_table(["edited", "of cold"], *([name, f"{r:.3f}"] for name, r in ratios.items()))
        print(f"cold {cold:.2f} s;", spread(list(ratios.values())))

    def plugin(self) -> None:
        library = self.options.build.resolve() / "lib/launchlint.so"
        entries = self.cuda_files()[1]
        measure = by_instructions if self.options.instructions else by_time
        added = list(measure(entries, f"-fplugin={library}", self.scratch))
        unit = "billion instructions" if self.options.instructions else "CPU s"
        print_table(
            ["file", unit, "plugin", "peak MB", "plugin"],
            *(
                [one.name, f"{one.work:.2f}", f"{one.work_ratio - 1:+.1%}"]
                + [f"{one.megabytes:.0f}", f"{one.memory_ratio - 1:+.1%}"]
                for one in added
            ),
        )
        print("work of", spread([one.work_ratio for one in added]))
        print("memory of", spread([one.memory_ratio for one in added]))

    def editor(self) -> None:
        database, entries = self.cuda_files()
        clangd = shutil.which(self.options.clangd) or sys.exit(f"no {self.options.clangd}")
        files = [Path(entry["file"]) for entry in entries]
        programs = Path(self.launchlint).parent
        ratios: dict[str, list[float]] = {"diagnostics": [], "completion": [], "findings": []}
        rows = []
        for path, stock, ours in latencies(database, files, clangd, programs, self.options):
            for name, seen in ratios.items():
                seen.append(getattr(ours, name))
            rows.append(
                [path.name, f"{stock.diagnostics * 1e3:.1f}", f"{stock.completion * 1e3:.1f}"]
                + [f"{seen[-1]:.2f}" for seen in ratios.values()]
            )
        print_table(["file", "clangd's diagnostics, ms", "completion, ms", *ratios], *rows)
        for name, seen in ratios.items():
            print(name, "of", spread(seen))

    def cost_of(self, shape: Shape) -> Cost:
        """The least of three runs, each with the precompiled header and nothing else cached."""
        costs = []
        for _ in range(3):
            folder = Path(tempfile.mkdtemp(dir=self.scratch))
            generate(folder, shape, library_headers=0)
            costs.append(self.lint(folder))
            if costs[-1].status not in (0, 1):
                sys.exit(costs[-1].errors)
        return min(costs, key=lambda cost: cost.cpu)

    def scaling(self) -> None:
        # What any run costs would flatter the ratios, so they are also given without it.
        fixed = self.cost_of(SMALLEST)
        rows = []
        for name, (shape, count) in SCALES.items():
            if re.search(self.options.only, name):
                small, large = self.cost_of(shape(count)), self.cost_of(shape(10 * count))
                net = (large.cpu - fixed.cpu) / (small.cpu - fixed.cpu)
                rows.append(
                    [f"{count} {name}", f"{small.cpu:.2f}", f"{large.cpu / small.cpu:.1f}"]
                    + [f"{net:.1f}", f"{large.megabytes / small.megabytes:.1f}"]
                    + [f"{small.output.count(': warning: ')}, {large.output.count(': warning: ')}"]
                )
        print(f"The smallest project takes {fixed.cpu:.2f} s")
        print_table(["ten times", "CPU s", "time", "time above that", "memory", "findings"], *rows)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("what", choices=["command", "join", "plugin", "editor", "scaling"])
    parser.add_argument("--build", type=Path, default=Path("build"), help="an optimised build")
    parser.add_argument("-p", type=Path, help="a compile database, or its directory")
    parser.add_argument("-j", type=int, default=2)
    parser.add_argument("--sample", type=int, help="use this many of the CUDA files")
    parser.add_argument("--only", default="", help="a pattern for the files, or the dimensions")
    parser.add_argument("--compare", action="store_true", help="also run without the short cuts")
    parser.add_argument("--tidy", metavar="CLANG_TIDY", help="also run its analyzer checks")
    parser.add_argument("--instructions", action="store_true", help="count them, for the plugin")
    parser.add_argument("--clangd", default="clangd-22", help="the stock server")
    parser.add_argument("--edits", type=int, default=15, help="for each file")
    parser.add_argument("--control", action="store_true", help="compare clangd with itself")
    parser.add_argument("--light", action="store_true", help="give it the proxy's headers too")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        getattr(Bench(options, Path(scratch)), options.what)()


if __name__ == "__main__":
    main()
