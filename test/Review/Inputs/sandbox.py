"""A small CUDA project in a git repository of its own, for tests that tell a story."""

import json
import os
import re
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

LAUNCHLINT, SCRATCH = sys.argv[1], Path(sys.argv[2])
SOURCE_ROOT = Path(__file__).resolve().parents[3]

os.environ.update(
    GIT_AUTHOR_NAME="test",
    GIT_AUTHOR_EMAIL="test@localhost",
    GIT_COMMITTER_NAME="test",
    GIT_COMMITTER_EMAIL="test@localhost",
    GIT_CONFIG_GLOBAL=os.devnull,
    GIT_CONFIG_NOSYSTEM="1",
    PATH=f"{Path(LAUNCHLINT).parent}{os.pathsep}{os.environ['PATH']}",
)

FILL = "__global__ void fill(float *p) { p[threadIdx.x] = 1; }\n"
SMALL_LIMIT = "param-limit: 64\n"


def host_bug(function):
    """A function that hands its stack to the kernel FILL."""
    return f"void {function}() {{\n  float local[32];\n  fill<<<1, 32>>>(local);\n}}\n"


def large_kernel(name):
    """A kernel that is over SMALL_LIMIT."""
    return f"struct {name}_args {{ char b[100]; }};\n__global__ void {name}({name}_args a) {{}}\n"


# main.cpp -> solver.cpp -> ops.cu is correct; other.cu has nothing to do with them.
LAYERS = {
    "include/api.h": "void solve(float *p);\nvoid launch(float *p);\nfloat *allocate();\n"
    "void other(float *p);\n",
    "src/alloc.cu": '#include "api.h"\nfloat *allocate() {\n  float *p;\n'
    "  cudaMalloc(&p, 128);\n  return p;\n}\n",
    "src/main.cpp": '#include "api.h"\nint main() {\n  float *data = allocate();\n'
    "  solve(data);\n}\n",
    "src/solver.cpp": '#include "api.h"\nvoid solve(float *p) { launch(p); }\n',
    "src/ops.cu": f'#include "api.h"\n{FILL}void launch(float *p) {{ fill<<<1, 32>>>(p); }}\n',
    "src/other.cu": '#include "api.h"\n__global__ void idle(float *p) {}\n'
    "void other(float *p) { idle<<<1, 1>>>(p); }\n",
}
HOST_ALLOCATION = ("src/alloc.cu", "cudaMalloc(&p, 128)", "p = new float[32]")


class Sandbox(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        self.home = (SCRATCH / self.id().split(".")[-1]).resolve()
        shutil.rmtree(self.home, ignore_errors=True)
        self.root = self.home / "project"
        self.root.mkdir(parents=True)
        self.git("init", "-q", "-b", "main")
        # Settings above the sandbox must not reach into it.
        (self.home / ".launchlint.yaml").write_text("")
        self.write({".gitignore": "/build/\n"})

    def run_in(self, *command, status=0, cwd=None, env=None):
        result = subprocess.run(
            [str(word) for word in command],
            cwd=cwd or self.root,
            capture_output=True,
            text=True,
            errors="surrogateescape",
            env={**os.environ, **(env or {})},
        )
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result

    def git(self, *arguments, **options):
        return self.run_in("git", *arguments, **options).stdout.strip()

    def write(self, files):
        for name, text in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text if isinstance(text, bytes) else text.encode())

    def read(self, name):
        return (self.root / name).read_text()

    def edit(self, name, old, new):
        self.assertIn(old, self.read(name))
        self.write({name: self.read(name).replace(old, new, 1)})

    def configure(self, include="include"):
        """Lists every source in a compile database, as a build system would."""
        sources = [path for path in sorted(self.root.rglob("*")) if path.suffix in (".cu", ".cpp")]
        self.write(
            {
                "build/compile_commands.json": json.dumps(
                    [
                        {
                            "directory": str(self.root / "build"),
                            "file": str(path),
                            "arguments": [
                                *(["nvcc", "-arch=sm_90"] if path.suffix == ".cu" else ["c++"]),
                                f"-I{self.root / include}",
                                "-c",
                                str(path),
                            ],
                        }
                        for path in sources
                    ],
                    ensure_ascii=False,
                )
            }
        )

    def commit(self, files=None):
        self.write(files or {})
        self.configure()
        self.git("add", "-A")
        self.git("commit", "-q", "-m", "Change the project")

    def branch(self, files):
        self.commit(files)
        self.git("switch", "-q", "-c", "topic")

    def clone(self, *options):
        """Moves the story to another checkout."""
        copy = self.home / "another chèckout"
        self.git("clone", "-q", *options, self.root.as_uri(), copy)
        self.root = copy
        self.configure()

    def launchlint(self, *arguments, **options):
        return self.run_in(LAUNCHLINT, *arguments, **options)

    def lint(self, *arguments, **options):
        return self.launchlint("-p", self.root / "build", *arguments, **options)

    def expect(self, findings, *arguments, status=None):
        """Lints the project and compares the findings, each as "file:line check"."""
        result = self.lint(*arguments, status=int(bool(findings)) if status is None else status)
        self.assertEqual(headings(result.stdout), findings, result.stdout + result.stderr)
        return result

    def refuse(self, message, *arguments):
        self.assertIn(message, self.lint(*arguments, status=2).stderr)


def headings(text):
    return [
        f"{file}:{line} {check}"
        for file, line, check in re.findall(
            r"^(.+):(\d+):\d+: \w+: .* \[launchlint-(.+)\]$", text, re.MULTILINE
        )
    ]


def main():
    unittest.main(argv=[sys.argv[0], *sys.argv[3:]])
