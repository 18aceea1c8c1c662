"""Packs a small tree with scripts/package.py, for the tests that need a release."""

import platform
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
VERSION = re.findall(r"launchlint VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]
NAME = f"launchlint-{VERSION}-linux-{platform.machine()}"
WRAPPER = "lib/clang/22/include/__clang_cuda_runtime_wrapper.h"


def write(path: Path, text: str, mode: int = 0o644) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(mode)


def make_tree(tree: Path, program: str) -> None:
    """An installed tree whose launchlint is a shell script."""
    write(tree / "bin/launchlint", f"#!/bin/sh\n{program}\n", 0o755)
    hook = "launchlint-pre-commit"
    write(tree / "bin" / hook, (ROOT / "integrations" / hook).read_text(), 0o755)
    write(tree / WRAPPER, "// Clang's\n")
    write(tree / "share/launchlint/include/nvcc_dialect.h", "// Ours\n")
    write(tree / "share/doc/launchlint/licenses/LLVM.txt", "A licence\n")
    write(tree / "share/doc/launchlint/README.md", "# launchlint\n\nFrom 393 µs to 8 µs\n")


def pack(tree: Path, output: Path, *options: str) -> "subprocess.CompletedProcess[str]":
    return subprocess.run(
        [sys.executable, ROOT / "scripts/package.py", tree, output, f"--version={VERSION}",
         "--sources=unknown", *options],
        capture_output=True, text=True,
    )


def publish(checkout: Path, output: Path, program: str) -> None:
    """Writes into a folder the release that belongs to a checkout."""
    digest = subprocess.check_output(
        ["bash", "-c", "root=$PWD && . integrations/release.sh && source_digest"],
        cwd=checkout, text=True,
    )
    tree = output.with_name(f"{output.name}-tree")
    make_tree(tree, program)
    packed = pack(tree, output, f"--sources={digest.strip()}")
    assert packed.returncode == 0, packed.stderr
