"""Usage: probe.py LAUNCHLINT SOURCE TABLE

Holds param-copy against the stack frames in TABLE, first as the source suggests
them and then as --confirm finds them for each compiler.
"""

import re
import subprocess
import sys

launchlint, source, table = sys.argv[1:]
rows = {
    name: list(map(int, frames))
    for name, *frames in map(str.split, open(table).read().splitlines()[1:])
}


def findings(*options):
    run = subprocess.run(
        [launchlint, "--arch=sm_90", "--checks=-*,param-copy", *options, source],
        capture_output=True,
        text=True,
    )
    assert run.returncode == 1, run.stderr
    parts = re.split(r"warning: .* kernel '(\w+)'", run.stdout)
    return dict(zip(parts[1::2], parts[2::2]))


suspected = set(findings())
assert {name for name, row in rows.items() if row[0] and row[2]} <= suspected, suspected
assert suspected <= {name for name, row in rows.items() if row[0] or row[2]}, suspected

for compiler, column in (("nvcc", 0), ("clang", 2)):
    found = findings(f"--confirm={compiler}")
    assert set(found) == {name for name, row in rows.items() if row[column]}, (compiler, found)
    for name, notes in found.items():
        before, after = rows[name][column : column + 2]
        fixed = "\n" if "cannot be const" in notes else f", {after} with the fix\n"
        assert f"a frame of {before} bytes a thread{fixed}" in notes, notes
        assert not (after and "note: fix" in notes), notes
