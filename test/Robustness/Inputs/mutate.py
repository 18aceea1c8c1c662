"""Damages the suite's CUDA files at random, and checks that nothing crashes or hangs on them.

Usage: mutate.py FOLDER SEED COUNT LAUNCHLINT CLANG... (Clang's command loads the plugin)

The system headers that the inputs use are precompiled once, which makes a
mutant cheap. A mutant that also crashes Clang without the plugin is Clang's.
"""

import random
import re
import subprocess
import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parents[2]
HEADERS = ["array", "cstdio", "cstdlib", "cstring", "memory", "string", "vector"]
TOKEN = re.compile(r"//[^\n]*|#[^\n]*|\s+|<<<|>>>|\w+|.")
SECONDS = 120


def inputs():
    """Every CUDA file under test/, those that split-file unpacks too, but for the slow ones."""
    texts = []
    for path in sorted(TESTS.rglob("*")):
        if path.suffix in (".cu", ".test"):
            first, *parts = re.split(r"^(?:#|//)--- (\S+)\n", path.read_text("latin-1"), flags=re.M)
            named = [(path.name, first), *zip(parts[::2], parts[1::2])]
            texts += [(path, text) for name, text in named if name.endswith(".cu")]
    slow = re.compile(r"#include <(thrust|cub|cuda/|cooperative)")
    return [(path, text) for path, text in texts if "__global__" in text and not slow.search(text)]


def mutate(text, chance):
    # A missing include would end the parse before the plugin runs.
    tokens = TOKEN.findall(re.sub(r'#include ".*', "", text))
    code = [i for i, token in enumerate(tokens) if token.strip() and token[:2] not in ("//", "#i")]
    for _ in range(chance.randint(1, 2 + len(code) // 60)):
        here = chance.choice(code)
        # A name from close by is often in scope, and gives code that almost compiles.
        near = chance.choice([i for i in code if abs(i - here) < 120])
        tokens[here] = chance.choice(
            ["", tokens[near], tokens[near], f"{tokens[here]} {tokens[near]}",
             chance.choice(["*", "&", "const ", "auto ", "0", "()", "[]", "..."]) + tokens[here]]
        )
    if chance.random() < 0.4:
        del tokens[chance.choice(code):]
    return "".join(tokens)


def survives(command):
    try:
        run = subprocess.run(command, capture_output=True, timeout=SECONDS)
    except subprocess.TimeoutExpired:
        return False, "it hangs"
    output = run.stderr.decode(errors="replace")
    return run.returncode in (0, 1) and "PLEASE submit" not in output, output


def main():
    folder, seed, count = Path(sys.argv[1]), sys.argv[2], int(sys.argv[3])
    launchlint = sys.argv[4]
    linting = [*sys.argv[5:], "--cuda-host-only", "--offload-arch=sm_90", "-std=c++17"]
    plain = [word for word in linting if not word.startswith("-fplugin")]
    assert plain != linting, "the command must load the plugin"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "all.cu").write_text("".join(f"#include <{name}>\n" for name in HEADERS))
    pch = str(folder / "all.pch")
    subprocess.run([*plain, "-S", "-Xclang", "-emit-pch", folder / "all.cu", "-o", pch], check=True)
    flags = ["-fsyntax-only", "-ferror-limit=0", "-fno-crash-diagnostics", "-fno-spell-checking",
             "-fno-caret-diagnostics", "-Xclang", "-include-pch", "-Xclang", pch]

    sources = inputs()
    failures = linted = 0
    survivors = []
    for number in range(count):
        chance = random.Random(f"{seed} {number}")
        origin, text = chance.choice(sources)
        mutant = folder / f"mutant{number}.cu"
        mutant.write_text(mutate(text, chance), "latin-1")
        survived, output = survives([*linting, *flags, mutant])
        linted += "[launchlint-" in output
        if survived:
            survivors.append(mutant)
        elif survives([*plain, *flags, mutant])[0]:
            print(f"{mutant}, made from {origin}:\n{output.split('PLEASE')[-1][:6000]}", flush=True)
            failures += 1
    # The command also summarises each, and joins them into one broken program.
    command = [launchlint, "--no-cache", "--arch=sm_90", *survivors]
    run = subprocess.run(command, capture_output=True)
    ended = re.findall(rb".*: the (?:parser|pointer analysis) .*", run.stderr)
    if ended or run.returncode not in (1, 2):
        print(f"the command ended with {run.returncode}", *ended, sep="\n")
        failures += 1
    else:
        for mutant in survivors:
            mutant.unlink()
    print(f"{count} mutants of {len(sources)} inputs: {linted} with findings, {failures} failures")
    assert linted, "the plugin never ran"
    sys.exit(bool(failures))


main()
