"""What --fix does to files, and what it leaves of them."""

import os
import resource
import signal
import subprocess
import sys
import time
import unittest
from pathlib import Path

TOOL, ROOT = sys.argv[1], Path(sys.argv[2])

FAULTY = b"""__global__ void bump(int *p) { ++*p; }
int run() {
\tint *p = (int *)malloc(4);
\tbump<<<1, 1>>>(p);
\treturn *p;
}"""
MENDED = b"""__global__ void bump(int *p) { ++*p; }
int run() {
\tint *p = nullptr;
\tcudaMallocManaged(&p, 4);
\tbump<<<1, 1>>>(p);
\tcudaDeviceSynchronize();
\treturn *p;
}"""


class Writing(unittest.TestCase):
    def setUp(self):
        self.folder = ROOT / self.id().split(".")[-1]
        self.folder.mkdir(parents=True)

    def write(self, name, content):
        (self.folder / name).write_bytes(content)
        return self.folder / name

    def start(self, *arguments, **options):
        return subprocess.Popen([TOOL, "--fix", *arguments], cwd=self.folder, text=True,
                                errors="replace", stdout=subprocess.PIPE,
                                stderr=subprocess.STDOUT, **options)

    def fix(self, status, *arguments, **options):
        process = self.start(*arguments, **options)
        output = process.communicate()[0]
        self.assertEqual(process.returncode, status, output)
        self.assertEqual(list(self.folder.glob(".launchlint-*")), [])
        return output

    def test_keeps_the_form_of_a_file(self):
        def as_saved(text):
            return b"\xef\xbb\xbf// caf\xe9\r\n" + text.replace(b"\n", b"\r\n")

        real = self.write("réel fichier.cu", as_saved(FAULTY))
        real.chmod(0o750)
        link = self.folder / "link.cu"
        link.symlink_to(real.name)
        patch = subprocess.run([TOOL, "--fix", "--dry-run", "link.cu"], cwd=self.folder,
                               capture_output=True).stdout
        self.fix(0, "link.cu")
        self.assertEqual(real.read_bytes(), as_saved(MENDED))
        self.assertEqual(real.stat().st_mode & 0o7777, 0o750)
        self.assertTrue(link.is_symlink())

        written = real.stat()
        self.fix(0, "link.cu")
        self.assertEqual(real.stat().st_ino, written.st_ino)
        subprocess.run(["git", "init", "-q"], cwd=self.folder, check=True)
        subprocess.run(["git", "apply", "-R"], cwd=self.folder, input=patch, check=True)
        self.assertEqual(real.read_bytes(), as_saved(FAULTY))

    def test_a_fix_that_would_not_compile_costs_only_itself(self):
        shadowed = b"\n" + FAULTY.partition(b"\n")[2].replace(
            b"run()", b"other(int cudaMallocManaged)")
        source = self.write("a.cu", FAULTY + shadowed)
        output = self.fix(1, "a.cu")
        self.assertEqual(source.read_bytes(), MENDED + shadowed)
        self.assertRegex(output, r"a\.cu:11:\d+: warning")
        self.assertIn("the fix was withheld: 'a.cu' would no longer compile", output)

    def test_leaves_a_file_that_did_not_parse(self):
        source = self.write("a.cu", FAULTY + b"\nint broken = ;\n")
        self.assertIn("withheld: 'a.cu' was not analysed whole", self.fix(2, "a.cu"))
        self.assertTrue(source.read_bytes().startswith(FAULTY))

    def test_leaves_a_silenced_finding(self):
        silenced = FAULTY.replace(b"(p);", b"(p); // NOLINT")
        source = self.write("a.cu", silenced)
        self.fix(0, "a.cu")
        self.assertEqual(source.read_bytes(), silenced)

    def test_a_full_disk_changes_no_file(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

        small = self.write("a.cu", FAULTY)
        large = self.write("b.cu", FAULTY.replace(b"run", b"walk") + b"\n" * (2 << 20))
        process = self.start("--no-cache", "--no-short-cuts", "a.cu", "b.cu", preexec_fn=limit)
        output = process.communicate()[0]
        self.assertNotEqual(process.returncode, 0, output)
        self.assertEqual(small.read_bytes(), FAULTY)
        self.assertNotIn(b"Managed", large.read_bytes())
        self.assertEqual(list(self.folder.glob(".launchlint-*")), [])

    def start_and_hold(self):
        """Holds a run while it parses the fixed text, whose helper includes a pipe."""
        helper = self.folder / "launchlint_upload.cuh"
        source = self.write("a.cu", b"struct Big { char c[40000]; };\n"
                            b"__global__ void k(Big b, char *c) { *c = b.c[0]; }\n"
                            b"void run(Big &b, char *c) { k<<<1, 1>>>(b, c); }\n")
        gate = self.folder / "gate.h"
        os.mkfifo(gate)
        helper.write_text('#include "gate.h"\nnamespace launchlint {\n'
                          "template <class T> struct Upload { const T *get(); };\n"
                          "template <class T> Upload<T> upload(const T &); }\n")
        # lit ignores SIGINT, and its children would inherit that.
        process = self.start("--no-cache", "--checks=param-size", "--arch=sm_90", "a.cu",
                             preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        self.addCleanup(process.kill)
        while process.poll() is None:
            try:
                writer = os.open(gate, os.O_WRONLY | os.O_NONBLOCK)
            except OSError:
                time.sleep(0.05)
                continue
            os.replace(self.write("empty.h", b""), gate)
            return process, source, writer
        self.fail(process.communicate()[0])

    def test_leaves_a_file_that_changed_meanwhile(self):
        process, source, gate = self.start_and_hold()
        edited = b"// Typed meanwhile.\n" + source.read_bytes()
        source.write_bytes(edited)
        os.close(gate)
        output = process.communicate()[0]
        self.assertEqual(source.read_bytes(), edited)
        self.assertIn("withheld: 'a.cu' has changed since it was read", output)
        self.assertEqual(process.returncode, 1)

    def test_an_interruption_leaves_the_sources(self):
        process, source, gate = self.start_and_hold()
        before = source.read_bytes()
        process.send_signal(signal.SIGINT)
        process.wait(timeout=60)
        os.close(gate)
        process.communicate()
        self.assertNotEqual(process.returncode, 0)
        self.assertEqual(source.read_bytes(), before)


unittest.main(argv=sys.argv[:1] + sys.argv[3:])
