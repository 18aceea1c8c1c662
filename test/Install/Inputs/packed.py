import base64
import csv
import email
import hashlib
import os
import platform
import shutil
import subprocess
import sys
import tarfile
import unittest
import zipfile
from pathlib import Path

from release_files import NAME, VERSION, WRAPPER, make_tree, pack, write

COMPILER, SCRATCH = sys.argv[1], Path(sys.argv[2])
MACHINE = platform.machine()
DATA, INFO = f"launchlint-{VERSION}.data", f"launchlint-{VERSION}.dist-info"


def output_of(*command: object, cwd: object = None) -> str:
    return subprocess.check_output([str(word) for word in command], cwd=cwd, text=True)


class Packed(unittest.TestCase):
    def setUp(self) -> None:
        self.home = SCRATCH / self.id().split(".")[-1]
        shutil.rmtree(self.home, ignore_errors=True)
        self.tree, self.output = self.home / "tree", self.home / "the output"
        make_tree(self.tree, "echo runs")

    def compile(self, output: Path, code: str, *flags: object) -> None:
        write(self.home / "code.c", code)
        output_of(COMPILER, "-xc", self.home / "code.c", "-shared", "-fPIC", "-nostdlib",
                  "-o", output, *flags)

    def link(self, program: str, library: str, version: str, *flags: str) -> None:
        """Adds to the tree a file that needs a version of a library."""
        write(self.home / "versions", f"{version} {{ global: *; }};\n")
        self.compile(self.home / library, "void f(void) {}\n", f"-Wl,-soname,{library}",
                     f"-Wl,--version-script={self.home}/versions")
        self.compile(self.tree / "bin" / program, "void f(void);\nvoid g(void) { f(); }\n",
                     f"-Wl,{self.home / library}", *flags)

    def wheel(self) -> Path:
        packed = pack(self.tree, self.output)
        self.assertEqual(packed.returncode, 0, packed.stderr)
        (wheel,) = self.output.glob("*.whl")
        return wheel

    def refuse(self, message: str, *options: str) -> None:
        packed = pack(self.tree, self.output, *options)
        self.assertEqual(packed.returncode, 2, packed.stderr)
        self.assertIn(message, packed.stderr)
        self.assertEqual(list(self.output.glob("*")), [])

    def test_tarball_and_checksums(self) -> None:
        (self.tree / "bin/launchlint").chmod(0o700)
        (self.tree / WRAPPER).chmod(0o600)
        wheel = self.wheel()
        self.assertEqual({path.name for path in self.output.iterdir()},
                         {f"{NAME}.tar.gz", f"{NAME}.sha256", wheel.name})
        self.assertEqual(
            output_of("sha256sum", "--check", "--strict", f"{NAME}.sha256", cwd=self.output),
            f"{NAME}.tar.gz: OK\n{wheel.name}: OK\n",
        )
        with tarfile.open(self.output / f"{NAME}.tar.gz") as tarball:
            self.assertEqual(
                {member.name: (member.mode, member.uid) for member in tarball if member.isfile()},
                {
                    f"{NAME}/{path.relative_to(self.tree)}":
                        (0o755 if path.parent.name == "bin" else 0o644, 0)
                    for path in self.tree.rglob("*") if path.is_file()
                },
            )

    def test_record_and_metadata(self) -> None:
        with zipfile.ZipFile(self.wheel()) as wheel:
            files = {name: wheel.read(name) for name in wheel.namelist()}
            mode = wheel.getinfo(f"{DATA}/scripts/launchlint").external_attr >> 16
        self.assertEqual(mode, 0o100755)
        expected = [[f"{INFO}/RECORD", "", ""]]
        record = csv.reader(files.pop(f"{INFO}/RECORD").decode().splitlines())
        for name, content in files.items():
            digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
            expected.append([name, f"sha256={digest.decode()}", str(len(content))])
        self.assertCountEqual(list(record), expected)

        metadata = email.message_from_string(files[f"{INFO}/METADATA"].decode())
        self.assertEqual((metadata["Name"], metadata["Version"]), ("launchlint", VERSION))
        self.assertIn("393 µs", metadata.get_payload())

    def test_pip_spares_the_clang_of_the_environment(self) -> None:
        venv = self.home / "a venv"
        output_of(sys.executable, "-m", "venv", venv)
        write(venv / WRAPPER, "// The environment's\n")
        pip = [venv / "bin/python", "-m", "pip", "--isolated", "--disable-pip-version-check"]
        wheel = self.wheel()
        output_of(*pip, "install", "--no-index", wheel)
        self.assertEqual(output_of(venv / "bin/launchlint"), "runs\n")
        self.assertEqual((venv / "share/launchlint" / WRAPPER).read_text(), "// Clang's\n")

        extra = subprocess.run([*pip, "install", "--no-index", f"{wheel}[cuda]"],
                               capture_output=True, text=True)
        self.assertIn("No matching distribution found for nvidia-cuda-", extra.stderr)

        output_of(*pip, "uninstall", "--yes", "launchlint")
        self.assertFalse((venv / "bin/launchlint").exists())
        self.assertEqual((venv / WRAPPER).read_text(), "// The environment's\n")

    def test_tag_is_the_newest_glibc_needed(self) -> None:
        self.link("old", "libm.so.6", "GLIBC_2.9")
        self.assertEqual(self.wheel().name, f"launchlint-{VERSION}-py3-none-"
                         f"manylinux2014_{MACHINE}.manylinux_2_17_{MACHINE}.whl")
        shutil.rmtree(self.output)
        self.link("new", "libc.so.6", "GLIBC_2.28")
        self.assertEqual(self.wheel().name,
                         f"launchlint-{VERSION}-py3-none-manylinux_2_28_{MACHINE}.whl")

    def test_what_a_user_may_lack_is_refused(self) -> None:
        self.link("program", "libLLVM.so.22.1", "LLVM_22.1")
        self.refuse("bin/program needs libLLVM.so.22.1, which is not part of glibc")
        self.link("program", "libc.so.6", "GLIBC_ABI_DT_RELR")
        self.refuse("needs GLIBC_ABI_DT_RELR")
        self.link("program", "libc.so.6", "GLIBC_2.17", "-Wl,-rpath,/the/builder")
        self.refuse("looks for libraries in /the/builder")

    def test_bad_input_is_refused(self) -> None:
        (self.tree / "noise").write_bytes(b"-" + os.urandom(1_100_000))
        self.refuse("has 1.1 MB, and must stay under 1 MB", "--limit=1")
        self.refuse("'v1' is not a version", "--version=v1")
        (self.tree / "lib/omp.h").symlink_to("/the/builder/omp.h")
        self.refuse("lib/omp.h is a link")
        shutil.rmtree(self.tree / "lib")
        self.refuse("lacks lib/clang/")


unittest.main(argv=[sys.argv[0], *sys.argv[3:]])
