#!/usr/bin/env python3
"""Fixes faulty programs with launchlint, builds them, and runs them on a GPU.

'prepare' needs launchlint, nvcc and Clang, and fills a folder with programs.
'run' needs that folder, a GPU and compute-sanitizer. 'all' does both.
The exit status is 0 for a pass, 1 for a failure, and 77 if there is no GPU.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Dict, List, Optional, Sequence, Union

HERE = Path(__file__).resolve().parent
NO_GPU = 77
COMPILERS = ("nvcc", "clang")
FINDING = r"\[launchlint-([a-z-]+)\]"
# An entry in a program's table of cases, and what the case prints before the fix.
CASE = r'\{"([a-z0-9-]+)", [^}]+\},?(?: *// fails: (.*))?'
# A time after an automatic fix may exceed the time before by this much noise.
SLOWER_FACTOR, SLOWER_MICROSECONDS = 1.05, 1.0


@dataclass(frozen=True)
class Program:
    name: str
    # How many findings of each check must be fixed.
    fixes: Dict[str, int]
    # What the program does before the fix: "works", "fails" or "does not build".
    before: str
    # The user must name the check to get the fix.
    on_request: bool = False
    # This kernel has a per-thread copy before the fix, and none after it.
    copier: Optional[str] = None
    # Checks that may still report after the fix.
    leaves: Sequence[str] = ()
    # The fix must suit this architecture too, though nothing is built for it.
    older_arch: str = ""
    # How many findings of each check have no fix. The macro MENDED corrects those.
    finds: Dict[str, int] = field(default_factory=dict)
    compilers: Sequence[str] = COMPILERS
    # A library of the toolkit, without which the program is skipped.
    library: str = ""


PROGRAMS = (
    Program("param_copy", {"param-copy": 2}, "works", copier="copied",
            leaves=["param-copy"]),
    Program("guarded", {"param-copy": 1}, "works", copier="copied", older_arch="sm_60"),
    Program("divergent_read", {"divergent-read": 1}, "works", on_request=True),
    Program("param_size", {"param-size": 3}, "does not build"),
    Program("pointers", {"host-pointer": 6, "device-symbol": 5}, "fails"),
    Program("locals", {"host-pointer": 5}, "fails"),
    Program("launch_functions", {"param-size": 1}, "does not build"),
    Program("runtime_calls", {"copy-args": 1, "wrong-free": 2, "missing-sync": 2}, "fails"),
    Program("boundary", {}, "fails",
            finds={"device-pointer": 1, "copy-args": 1, "buffer-size": 2, "wrong-free": 1,
                   "launch-config": 2, "missing-sync": 1}),
    # Clang refuses to compile the call.
    Program("host_call", {}, "fails", finds={"host-call": 1}, compilers=["nvcc"]),
    Program("libraries", {}, "fails", finds={"host-pointer": 1, "library-args": 1},
            library="cublas"),
)


class Failure(Exception):
    pass


def require(condition: object, message: str) -> None:
    if not condition:
        raise Failure(message)


def call(*command: Union[str, Path]) -> "subprocess.CompletedProcess[str]":
    return subprocess.run([str(word) for word in command], stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, text=True, timeout=600)


def apply_fixes(program: Program, args: argparse.Namespace) -> None:
    for stage in ("before", "after"):
        folder = args.folder / program.name / stage
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        for name in ("harness.h", f"{program.name}.cu"):
            shutil.copy(HERE / "Inputs" / name, folder)
    source = folder / f"{program.name}.cu"
    archs = ",".join(filter(None, [program.older_arch, args.arch]))
    command = [args.launchlint, "--fix", f"--arch={archs}", source]
    if program.finds:
        output = call(args.launchlint, f"--arch={archs}", source, "--", "-DMENDED=0").stdout
        found = Counter(re.findall(FINDING, output))
        require(found == program.finds, f"{source}: expected {program.finds}\n{output}")
        command += ["--", "-DMENDED=1"]
    if program.on_request:
        command.append("--checks=" + ",".join(program.fixes))
    output = call(*command).stdout
    for check, count in program.fixes.items():
        require(output.count(f": fixed {check}: ") == count,
                f"{source}: expected {count} fixes for {check}\n{output}")
    left = set(re.findall(FINDING, output)) - set(program.leaves)
    require(not left and "error:" not in output, f"{source}: not mended\n{output}")
    fixed = source.read_bytes()
    call(*command)
    require(source.read_bytes() == fixed, f"{source}: a second run changed it")


def build(program: Program, stage: str, compiler: str, args: argparse.Namespace) -> str:
    folder = args.folder / program.name / stage
    common = ["-std=c++17", "-O2", f"-DMENDED={int(stage == 'after')}",
              folder / f"{program.name}.cu", "-o", folder / compiler]
    if program.library:
        common.append(f"-l{program.library}")
    if compiler == "nvcc":
        result = call(args.cuda / "bin" / "nvcc", f"-arch={args.arch}", "-Xptxas=-v",
                      "--extended-lambda", *common)
    else:
        result = call(args.clang, f"--cuda-path={args.cuda}", f"--cuda-gpu-arch={args.arch}",
                      "--cuda-include-ptx=all", "-Wno-unknown-cuda-version", "-Xcuda-ptxas", "-v",
                      *common, f"-L{args.cuda}/lib64", f"-L{args.cuda}/lib",
                      "-lcudart_static", "-ldl", "-lrt", "-pthread")
    label = f"{program.name} {stage}, {compiler}"
    if stage == "before" and program.before == "does not build":
        require(result.returncode and "parameter space" in result.stdout,
                f"{label}: the parameters should not fit\n{result.stdout}")
        return f"{label}: rejected"
    require(result.returncode == 0, f"{label}: does not build\n{result.stdout}")
    if not program.copier:
        return f"{label}: built"
    pattern = rf"Function properties for \w*{program.copier}\w*\s+(\d+) bytes stack frame"
    frames = sorted(int(size) for size in re.findall(pattern, result.stdout))
    copies = stage == "before" or "unknown attribute 'grid_constant'" in result.stdout
    require(frames and all((size > 0) == copies for size in frames),
            f"{label}: ptxas reports frames of {frames} bytes")
    return f"{label}: frames of {frames} bytes"


def prepare(args: argparse.Namespace) -> None:
    (args.folder / "cases.json").unlink(missing_ok=True)
    programs = []
    for program in PROGRAMS:
        if not program.library or any(args.cuda.glob(f"lib*/lib{program.library}.so")):
            programs.append(program)
        else:
            print(f"{program.name}: skipped, as the toolkit has no {program.library}")
    builds = [(program, stage, compiler, args) for program in programs
              for stage in ("before", "after") for compiler in program.compilers]
    with ThreadPoolExecutor(args.jobs) as pool:
        list(pool.map(lambda program: apply_fixes(program, args), programs))
        for line in pool.map(lambda job: build(*job), builds):
            print(line, flush=True)
    cases = {program.name: re.findall(CASE, (HERE / "Inputs" / f"{program.name}.cu").read_text())
             for program in programs}
    (args.folder / "cases.json").write_text(json.dumps(cases))
    shutil.copy(__file__, args.folder)


def execute(binary: Path, case: str) -> Dict[str, str]:
    """The program's output by the first word of each line, and all of it."""
    result = call(binary, case, "time")
    output = result.stdout + (f"signal {-result.returncode}" if result.returncode < 0 else "")
    words = dict(line.partition(" ")[::2] for line in output.splitlines())
    return {**words, "output": output}


def run_case(program: Program, case: str, symptom: str, compiler: str,
             args: argparse.Namespace) -> str:
    folder = args.folder / program.name
    binary = folder / "after" / compiler
    after = execute(binary, case)
    require("right" in after, f"wrong after the fix\n{after['output']}")
    # One case provokes an error of the runtime on purpose.
    api_errors = "no" if case == "out-of-memory" else "explicit"
    checked = call(args.sanitizer, "--error-exitcode=1", f"--report-api-errors={api_errors}",
                   binary, case)
    require(checked.returncode == 0 and "ERROR SUMMARY: 0 errors" in checked.stdout,
            f"compute-sanitizer is not clean\n{checked.stdout}")

    before: Dict[str, str] = {}
    outcome = program.before
    if program.before != "does not build":
        before = execute(folder / "before" / compiler, case)
        outcome = "works" if "right" in before else "fails"
    # A machine with HMM or ATS may get away with a host pointer.
    require(outcome == "works" or program.before != "works",
            f"wrong before the fix\n{before.get('output')}")
    require(re.search(symptom, before.get("output", "")),
            f"before the fix, expected '{symptom}'\n{before.get('output')}")
    if outcome == "works":
        require(before["digest"] == after["digest"], "the results differ")
    times = []
    for kind in ("queued", "waited"):
        if kind in before and not program.on_request:
            require(float(after[kind]) <= float(before[kind]) * SLOWER_FACTOR + SLOWER_MICROSECONDS,
                    f"an automatic fix made it slower: {before[kind]} to {after[kind]} us")
        times += [before.get(kind, ""), after.get(kind, "")]
    return " | ".join([outcome, "right", *times])


def run(args: argparse.Namespace) -> int:
    require((args.folder / "cases.json").exists(), f"{args.folder} has not been prepared")
    card = find_card()
    if not card:
        print("No GPU: the programs were not run.")
        return NO_GPU
    require(args.sanitizer, "compute-sanitizer was not found; name it with --sanitizer")
    cases = json.loads((args.folder / "cases.json").read_text())
    print(f"{card}; times in microseconds a launch\n")
    print("| case | compiler | before | after | queued before | after | waited before | after |")
    print("|---" * 8 + "|")
    failures: List[str] = []
    for program in PROGRAMS:
        if program.name not in cases:
            print(f"| {program.name} | | skipped |")
        for case, symptom in cases.get(program.name, []):
            for compiler in program.compilers:
                try:
                    row = run_case(program, case, symptom, compiler, args)
                except Failure as failure:
                    row = "FAILED"
                    failures.append(f"{case}, {compiler}: {failure}")
                print(f"| {case} | {compiler} | {row} |", flush=True)
    require(not failures, "\n".join(failures))
    print("\nAll cases passed.")
    return 0


def find_card(fields: str = "name,driver_version") -> Optional[str]:
    if not shutil.which("nvidia-smi"):
        return None
    result = call("nvidia-smi", f"--query-gpu={fields}", "--format=csv,noheader")
    return result.stdout.partition("\n")[0] if result.returncode == 0 else None


def parse_arguments() -> argparse.Namespace:
    build_dir = HERE.parent.parent / "build"
    nvcc = shutil.which("nvcc")
    toolkit = os.environ.get("CUDA_PATH") or (
        Path(nvcc).resolve().parent.parent if nvcc else "/usr/local/cuda")
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("step", choices=["prepare", "run", "all"], nargs="?", default="all")
    parser.add_argument("folder", type=Path, nargs="?", default=build_dir / "gpu")
    parser.add_argument("--launchlint", default=build_dir / "bin" / "launchlint")
    parser.add_argument("--clang", default=shutil.which("clang++-22") or "clang++")
    parser.add_argument("--cuda", type=Path, default=toolkit, help="the toolkit's root")
    parser.add_argument("--sanitizer", help="compute-sanitizer")
    parser.add_argument("--arch", help="default: this machine's GPU, or else sm_75 with PTX")
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count())
    args = parser.parse_args()
    args.folder = args.folder.resolve()
    args.arch = args.arch or "sm_" + (find_card("compute_cap") or "7.5").replace(".", "")
    args.sanitizer = (args.sanitizer or shutil.which("compute-sanitizer", path=args.cuda / "bin")
                      or shutil.which("compute-sanitizer"))
    return args


def main() -> int:
    args = parse_arguments()
    try:
        if args.step != "run":
            prepare(args)
        return 0 if args.step == "prepare" else run(args)
    except (Failure, OSError, subprocess.TimeoutExpired) as failure:
        print(f"error: {failure}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
