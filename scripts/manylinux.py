"""Tells which Linux systems can run the programs of an installed tree."""

import os
import re
import subprocess
from pathlib import Path

# The part of manylinux's set that is glibc. Its other libraries have versions of
# their own, which the glibc in a tag would not tell.
GLIBC_LIBRARY = re.compile(r"lib(c|m|dl|rt|pthread|util)\.so\.\d|ld-linux[\w-]*\.so\.\d")
# That of manylinux2014, the oldest policy that x86-64 and Arm share.
OLDEST_GLIBC = (2, 17)


class NotPortable(Exception):
    """A program needs more than glibc."""


def is_elf(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"


def glibc_of(program: Path) -> tuple[int, int]:
    """The oldest glibc that a program runs with."""
    result = subprocess.run(
        ["readelf", "--wide", "--dynamic", "--version-info", program],
        capture_output=True, text=True, env={**os.environ, "LC_ALL": "C"},
    )
    if result.returncode:
        raise NotPortable(f"readelf cannot read {program}: {result.stderr.strip()}")
    for library in re.findall(r"\(NEEDED\).*\[(.*)\]", result.stdout):
        if not GLIBC_LIBRARY.fullmatch(library):
            raise NotPortable(f"{program} needs {library}, which is not part of glibc")
    if search_path := re.search(r"\((?:RPATH|RUNPATH)\).*\[(.*)\]", result.stdout):
        raise NotPortable(f"{program} looks for libraries in {search_path[1]}")
    needed = [OLDEST_GLIBC]
    for name in re.findall(r"Name: (\S+) +Flags", result.stdout):
        number = re.fullmatch(r"GLIBC_(\d+)\.(\d+)(\.\d+)?", name)
        if not number:
            raise NotPortable(f"{program} needs {name}, which names no release of glibc")
        needed.append((int(number[1]), int(number[2])))
    return max(needed)


def oldest_glibc(tree: Path) -> tuple[int, int]:
    """The oldest glibc that all programs and libraries in a tree run with."""
    programs = [path for path in sorted(tree.rglob("*")) if path.is_file() and is_elf(path)]
    return max(map(glibc_of, programs), default=OLDEST_GLIBC)


def platform_tags(glibc: tuple[int, int], machine: str) -> list[str]:
    tags = [f"manylinux_{glibc[0]}_{glibc[1]}_{machine}"]
    # pip knows only this name before version 20.3.
    return tags + [f"manylinux2014_{machine}"] if glibc == OLDEST_GLIBC else tags
