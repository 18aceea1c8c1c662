"""Usage: database.py 'COMPILER FLAGS' FILE...

Writes a compile_commands.json for the files into this directory.
"""

import json
import os
import sys

with open("compile_commands.json", "w") as database:
    entries = [
        {"directory": os.getcwd(), "file": name, "command": f"{sys.argv[1]} -c '{name}'"}
        for name in sys.argv[2:]
    ]
    json.dump(entries, database)
