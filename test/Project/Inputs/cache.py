import os
import random
import subprocess
from pathlib import Path

from story import LAUNCHLINT, Run, entries, write, write_database

ARGS = ["-p", ".", "--cache-dir=cache", "--checks=-*,large-struct"]
LARGE = [("a.cu:2", "large-struct")]


def lint(*more):
    return Run(*ARGS, *more)


def entries_of(kind):
    return sorted(Path("cache").glob(f"llvmcache-{kind}*"))


write("second/table.h", "struct Table { char Bytes[2000]; };\n")
write("a.cu", '#include "table.h"\n__global__ void k(Table T, char *P) { *P = T.Bytes[0]; }\n')
write("b.cu", "__global__ void other() {}\n")
write("c.cpp", "#if __has_include(<later.h>)\n#error found\n#endif\n")
os.mkdir("first")
write_database(entries("nvcc -Ifirst -Isecond", "a.cu", "b.cu", "c.cpp"))

cold = lint()
assert (cold.parsed, cold.found) == (["a.cu", "b.cu", "c.cpp"], LARGE)
warm = lint()
assert (warm.parsed, warm.out, warm.status) == ([], cold.out, cold.status)

# Content counts, not time.
os.utime("a.cu", (1, 1))
assert lint().parsed == []
before = os.stat("second/table.h")
write("second/table.h", "struct Table { char Bytes[0200]; };\n")
os.utime("second/table.h", ns=(before.st_atime_ns, before.st_mtime_ns))
edited = lint()
assert (edited.parsed, edited.found) == (["a.cu"], [])
assert "precompiled" not in edited.log

# A new file may hide a header, or answer __has_include.
write("first/table.h", "struct Table { char Bytes[3000]; };\n")
hidden = lint()
assert (hidden.parsed, hidden.found) == (["a.cu"], LARGE)
write("first/later.h", "")
appeared = lint()
assert (appeared.parsed, appeared.status) == (["c.cpp"], 2)
os.remove("first/later.h")
assert lint().status == 1

# Flags and settings are part of the key.
write_database(entries("nvcc -Ifirst -Isecond", "a.cu") + entries("nvcc -DNEW", "b.cu"))
assert lint().parsed == ["b.cu"]
write(".launchlint.yaml", "large-struct-threshold: 4000\n")
assert lint().found == []
os.remove(".launchlint.yaml")
assert lint().found == LARGE

# Damage of any kind is a miss, and is then mended.
chance = random.Random(1)
for damage in (
    lambda data: data[: len(data) // 2],
    lambda data: data[: len(data) // 2] + chance.randbytes(8) + data[len(data) // 2 + 8 :],
):
    for entry in entries_of(""):
        entry.write_bytes(damage(entry.read_bytes()))
    damaged = lint()
    assert (damaged.parsed, damaged.out) == (["a.cu", "b.cu"], hidden.out)
    assert lint().parsed == []

# Runs at the same time agree.
for entry in entries_of("unit") + entries_of("join") + entries_of("files"):
    entry.unlink()
runs = [subprocess.Popen([LAUNCHLINT, *ARGS], stdout=subprocess.PIPE, text=True) for _ in range(3)]
assert [run.communicate()[0] for run in runs] == [hidden.out] * 3
assert lint().parsed == []

# The size is bounded, and other files are left alone.
write("cache/notes.txt", "mine")
write("b.cu", "__global__ void changed() {}\n")
assert lint("--cache-size=1").found == LARGE
assert sum(entry.stat().st_size for entry in entries_of("")) <= 1 << 20
assert Path("cache/notes.txt").exists()

# A cache that cannot be written is a note, and one that is off is never made.
blocked = Run("c.cpp", "--cache-dir=a.cu/cache", "--")
assert blocked.status == 0 and "cannot write to the cache" in blocked.log
assert Run("c.cpp", "--no-cache", "--cache-dir=unused", "--").status == 0
assert not os.path.exists("unused")
