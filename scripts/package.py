"""Packs an installed tree as a tarball and as a wheel, and writes their checksums.

The wheel holds no Python. pip puts its programs into the environment's bin/ and
the rest beside that, where launchlint looks for it.
"""

import argparse
import hashlib
import platform
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import manylinux

SUMMARY = "Checks what crosses from host to device at CUDA kernel launches"
# The runtime's headers include those of crt/, so all three must be of one release.
CUDA_WHEELS = [f"nvidia-cuda-{part}==13.0.*" for part in ("runtime", "crt", "cccl")]
README = "share/doc/launchlint/README.md"
NEEDED = [
    "bin/launchlint",
    "lib/clang/*/include/__clang_cuda_runtime_wrapper.h",
    "share/launchlint/include/nvcc_dialect.h",
    "share/doc/launchlint/licenses/LLVM.txt",
    README,
]
MEGABYTE = 1000 * 1000


class Refusal(Exception):
    """The tree does not make a release."""


def copy_for_everyone(tree: Path, copy: Path) -> None:
    """Copies a tree, with modes that owe nothing to a umask."""
    shutil.copytree(tree, copy)
    for path in [copy, *copy.rglob("*")]:
        path.chmod(0o755 if path.stat().st_mode & 0o100 else 0o644)


def make_tarball(tree: Path, folder: Path) -> Path:
    def disown(member: tarfile.TarInfo) -> tarfile.TarInfo:
        member.uid = member.gid = 0
        member.uname = member.gname = "root"
        return member

    tarball = folder / f"{tree.name}.tar.gz"
    with tarfile.open(tarball, "w:gz") as archive:
        archive.add(tree, tree.name, filter=disown)
    return tarball


def make_wheel(tree: Path, folder: Path, version: str, tags: list[str]) -> Path:
    """Takes the tree apart as it goes."""
    unpacked = folder / "wheel"
    data, info = (unpacked / f"launchlint-{version}.{kind}" for kind in ("data", "dist-info"))
    data.mkdir(parents=True)
    info.mkdir()
    metadata = [
        "Metadata-Version: 2.1",
        "Name: launchlint",
        f"Version: {version}",
        f"Summary: {SUMMARY}",
        "Classifier: Operating System :: POSIX :: Linux",
        "Classifier: Topic :: Software Development :: Quality Assurance",
        "Description-Content-Type: text/markdown",
        "Provides-Extra: cuda",
        *(f'Requires-Dist: {wheel}; extra == "cuda"' for wheel in CUDA_WHEELS),
        "",
        (tree / README).read_text("utf-8"),
    ]
    (info / "METADATA").write_text("\n".join(metadata), "utf-8")
    (info / "WHEEL").write_text(
        "Wheel-Version: 1.0\nGenerator: launchlint\nRoot-Is-Purelib: false\n"
        + "".join(f"Tag: py3-none-{tag}\n" for tag in tags)
    )
    # The environment may have a Clang of its own, whose headers pip would overwrite.
    (tree / "share/launchlint/lib").mkdir()
    (tree / "lib/clang").rename(tree / "share/launchlint/lib/clang")
    (tree / "bin").rename(data / "scripts")
    tree.rename(data / "data")

    packed = subprocess.run(
        [sys.executable, "-m", "wheel", "pack", unpacked, "--dest-dir", folder],
        capture_output=True, text=True,
    )
    if packed.returncode:
        raise Refusal(f"'wheel pack' failed: {packed.stderr.strip()}")
    (wheel,) = folder.glob("*.whl")
    return wheel


def write_checksums(archives: list[Path], sources: str, listing: Path) -> Path:
    """In the format of sha256sum, which skips the comment that integrations/release.sh reads."""
    sums = [f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n" for path in archives]
    listing.write_text("".join([f"# sources {sources}\n", *sums]))
    return listing


def package(tree: Path, output: Path, version: str, sources: str, limit: float) -> None:
    if not re.fullmatch(r"\d+(\.\d+)*", version):
        raise Refusal(f"'{version}' is not a version such as 1.2.3")
    for pattern in NEEDED:
        if not any(tree.glob(pattern)):
            raise Refusal(f"{tree} lacks {pattern}")
    for path in tree.rglob("*"):
        if path.is_symlink():
            raise Refusal(f"{path} is a link, which a wheel cannot hold")
    glibc = manylinux.oldest_glibc(tree)
    name = f"launchlint-{version}-linux-{platform.machine()}"
    output.mkdir(parents=True, exist_ok=True)
    # Nothing reaches the output until all has passed.
    with tempfile.TemporaryDirectory(dir=output) as temporary:
        scratch = Path(temporary)
        copy_for_everyone(tree, scratch / name)
        tags = manylinux.platform_tags(glibc, platform.machine())
        files = [make_tarball(scratch / name, scratch)]
        files.append(make_wheel(scratch / name, scratch, version, tags))
        sizes = {path.name: path.stat().st_size / MEGABYTE for path in files}
        for file, size in sizes.items():
            if size >= limit:
                raise Refusal(f"{file} has {size:.1f} MB, and must stay under {limit:g} MB")
        files.append(write_checksums(files, sources, scratch / f"{name}.sha256"))
        for path in files:
            path.replace(output / path.name)
    for file, size in sizes.items():
        print(f"{output / file}: {size:.1f} MB, for glibc {glibc[0]}.{glibc[1]} and later")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path, help="what 'cmake --install' wrote")
    parser.add_argument("output", type=Path, help="the folder for the three files")
    parser.add_argument("--version", required=True)
    parser.add_argument("--sources", required=True, help="the digest of the tree's sources")
    parser.add_argument("--limit", type=float, default=100, help="on each archive, in MB")
    options = parser.parse_args()
    try:
        package(options.tree, options.output, options.version, options.sources, options.limit)
    except (Refusal, manylinux.NotPortable, OSError) as problem:
        print(f"launchlint: error: {problem}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
