"""What the scripts that play a story have in common. They take LAUNCHLINT and a scratch folder."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

LAUNCHLINT = sys.argv[1]
shutil.rmtree(sys.argv[2], ignore_errors=True)
os.makedirs(sys.argv[2])
os.chdir(sys.argv[2])


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())


def entries(flags, *files):
    return [{"directory": os.getcwd(), "file": f, "command": f"{flags} -c '{f}'"} for f in files]


def write_database(commands):
    write("compile_commands.json", json.dumps(commands))


class Run:
    def __init__(self, *args, **options):
        command = [LAUNCHLINT, "--verbose", *args]
        run = subprocess.run(command, capture_output=True, errors="replace", **options)
        self.status, self.out, self.log = run.returncode, run.stdout, run.stderr
        self.parsed = sorted(re.findall(r"([^/\n]+): parsing with", self.log))
        self.found = re.findall(r"([^/\n]+:\d+):\d+: warning: .*\[launchlint-(.*)\]", self.out)
        print("$", *args, "\n", self.out, self.log, flush=True)
