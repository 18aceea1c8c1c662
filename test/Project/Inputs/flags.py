"""Usage: flags.py LAUNCHLINT COMMAND [OPTION...]

Prints, on one line, Clang's flags for a database of one command in this directory.
"""

import json
import os
import shlex
import subprocess
import sys

launchlint, command, *options = sys.argv[1:]
source = next(w for w in shlex.split(command) if w.endswith((".cu", ".cpp", ".c")))
with open("compile_commands.json", "w") as database:
    json.dump([{"directory": os.getcwd(), "file": source, "command": command}], database)
run = subprocess.run([launchlint, "translate", "-p", ".", *options], stdout=subprocess.PIPE)
for entry in json.loads(run.stdout or "[]"):
    print(shlex.join(entry["arguments"][1:]).replace(os.getcwd(), "DIR"))
sys.exit(run.returncode)
