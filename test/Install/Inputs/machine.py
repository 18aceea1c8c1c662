"""A machine of mocks, and a GitHub runner that follows action.yml on it."""

import json
import re
import shlex
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

import yaml

ROOT, SCRATCH = Path(sys.argv[1]), Path(sys.argv[2])
MOCK = Path(__file__).resolve().parent / "mock.py"
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
REAL = """bash cat chmod cp cut dirname env find grep gzip ln mkdir mktemp nproc readlink realpath
rm sed sha256sum sort tar uname xargs""".split()
MOCKED = "apt-get cmake conda g++ getconf git id make micromamba ninja nvidia-smi sudo".split()
TOOLKIT = "nvidia-cuda-toolkit"


class Machine(unittest.TestCase):
    def boot(self, user, apt, programs=(), glibc="2.39"):
        """A bare machine. The user is 'root', 'sudo', or one whom sudo asks for a 'password'."""
        self.home = (SCRATCH / self.id().split(".")[-1]).resolve()
        shutil.rmtree(self.home, ignore_errors=True)
        for folder in ("bin", "mocks", "temp"):
            (self.home / folder).mkdir(parents=True)
        (self.home / "machine.json").write_text(json.dumps(dict(user=user, apt=apt, glibc=glibc)))
        (self.home / "log").touch()
        self.env = dict(PATH=f"{self.home}/bin", HOME=str(self.home), MACHINE=str(self.home))

        self.checkout = self.home / "checkout"
        for folder in ("cmake", "lib", "plugin", "tools"):
            (self.checkout / folder).mkdir(parents=True)
            (self.checkout / folder / "source").touch()
        shutil.copy(ROOT / "CMakeLists.txt", self.checkout)
        for folder in ("scripts", "integrations"):
            shutil.copytree(ROOT / folder, self.checkout / folder)
        # The script must not find the LLVM and the toolkit of the machine that runs this test.
        script = self.checkout / "scripts/environment.sh"
        script.write_text(
            re.sub(r'(?<=[ "-])/(?=usr\b|opt\b)', f"{self.home}/system/", script.read_text())
        )

        for name in MOCKED:
            mock = self.home / "mocks" / name
            command = shlex.join([sys.executable, "-S", str(MOCK), name])
            mock.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
            mock.chmod(0o755)
        for name in REAL:
            (self.home / "bin" / name).symlink_to(shutil.which(name))
        self.add("apt-get", "getconf", "id", *([] if user == "root" else ["sudo"]), *programs)

    def add(self, *programs):
        for name in programs:
            (self.home / "bin" / name).symlink_to(self.home / "mocks" / name)

    def shell(self, command, status=0, **variables):
        result = subprocess.run(
            ["bash", "-c", command], cwd=self.checkout, env={**self.env, **variables},
            stdin=subprocess.DEVNULL, capture_output=True, text=True,
        )
        self.assertEqual(result.returncode, status, result.stderr)
        return result.stderr

    def expect_changes(self, *expected):
        """Compares the first two words of each change to the machine since the last call."""
        lines = (self.home / "log").read_text().splitlines()
        (self.home / "log").write_text("")
        self.assertEqual([" ".join(line.split()[:2]) for line in lines], list(expected))

    def advice(self, script):
        """The one command that a script names as it stops."""
        (command,) = re.findall(r"^  (\S.*)", self.shell(script, status=2), re.MULTILINE)
        return command


class Runner(Machine):
    def runner(self, apt, programs=()):
        self.boot("sudo", apt, ["g++", "cmake", "ninja", "git", "make", *programs])

    def evaluate(self, text):
        def value(name):
            if name[0] == "runner.temp":
                return repr(f"{self.home}/temp")
            if name[0] == "github.action_repository":
                return repr("owner/launchlint")
            if name[0].startswith("inputs."):
                return repr(ACTION["inputs"][name[0].removeprefix("inputs.")]["default"])
            return repr(self.outputs.get(name[0], ""))

        text = re.sub(r"\b(steps|runner|inputs|github)\.[\w.-]+", value, text.strip("${} "))
        return eval(text.replace("&&", "and").replace("||", "or"))

    def expand(self, values):
        return {
            key: re.sub(r"\$\{\{.*?}}", lambda found: self.evaluate(found[0]), text)
            for key, text in values.items()
        }

    def job(self, cache, failing="lint", status=1):
        """Runs the steps up to the one that fails, and returns the action's 'status'."""
        self.outputs = {}
        for step in ACTION["runs"]["steps"]:
            if not self.evaluate(step.get("if", "True")):
                continue
            action, given = step.get("uses", "").split("@")[0], self.expand(step.get("with", {}))
            output = self.home / "output"
            output.write_text("")
            if action == "actions/cache/save":
                shutil.copytree(given["path"], cache / given["key"], symlinks=True)
            elif action == "actions/cache/restore":
                if (cache / given["key"]).exists():
                    shutil.copytree(cache / given["key"], given["path"], symlinks=True)
                    output.write_text("cache-hit=true\n")
            elif action == "mamba-org/setup-micromamba":
                self.add("micromamba")
            else:
                self.shell(
                    step["run"], status if step["id"] == failing else 0,
                    GITHUB_ACTION_PATH=str(self.checkout), GITHUB_OUTPUT=str(output),
                    RUNNER_TEMP=f"{self.home}/temp", **self.expand(step.get("env", {})),
                )
            for name, text in re.findall(r"(.*)=(.*)", output.read_text()):
                self.outputs[f"steps.{step['id']}.outputs.{name}"] = text
            if step.get("id") == failing:
                break
        return self.evaluate(ACTION["outputs"]["status"]["value"])

    def setUp(self):
        self.cache = SCRATCH / "cache"
        shutil.rmtree(self.cache, ignore_errors=True)

    def has_micromamba(self):
        return (self.home / "bin/micromamba").exists()
