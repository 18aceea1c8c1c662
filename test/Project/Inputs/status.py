"""Runs a command, and prints all that it printed and then its exit status."""

import subprocess
import sys

print("exit status", subprocess.run(sys.argv[1:], stderr=subprocess.STDOUT).returncode)
