import os
import pty
import resource
import signal
import subprocess
import time
from pathlib import Path

from story import LAUNCHLINT, Run, write

resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
write("crash.cpp", "#pragma clang __debug parser_crash\n")
write("good.cu", "struct T { char B[40000]; };\n__global__ void k(T) {}\n")
# Reading a pipe that nobody writes to never ends.
os.mkfifo("pipe.h")
write("hang.cpp", '#include "pipe.h"\n')
write("fine.cpp", "int x;\n")

for _ in range(2):
    crashed = Run("crash.cpp", "good.cu", "--checks=-*,param-size", "-j1")
    assert (crashed.status, crashed.found) == (2, [("good.cu:2", "param-size")])
    assert "crash.cpp was not analysed whole: the parser crashed" in crashed.log
    assert "crash.cpp" in crashed.parsed, "a crash must not be cached"

hung = Run("hang.cpp", "fine.cpp", "--timeout=3")
assert hung.status == 2
assert "hang.cpp was not analysed whole: the parser was stopped after 3 s" in hung.log
assert "fine.cpp was not" not in hung.log


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


# However the command is ended, its parsers end too, finished files stay cached, and the baseline
# stays as it was.
os.mkdir("kept")
assert Run("good.cu", "--write-baseline=kept/baseline.json").status == 0
baseline = Path("kept/baseline.json").read_bytes()
for number in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
    args = ["fine.cpp", "hang.cpp", "-j1", "--write-baseline=kept/baseline.json"]
    args += [f"--cache-dir=cache{number.value}"]
    run = subprocess.Popen(
        [LAUNCHLINT, *args],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    stored = Path(f"cache{number.value}")
    wait_until(lambda: any(not entry.suffix for entry in stored.glob("llvmcache-unit-*")))
    run.send_signal(number)
    # This returns only when every process that shares the pipe has gone.
    run.communicate(timeout=120)
    assert run.returncode == -number
    assert Run("fine.cpp", args[-1]).parsed == []
    assert [file.read_bytes() for file in Path("kept").iterdir()] == [baseline]

# So it does if the end comes in the middle of the writing.
cut = Run(
    "good.cu",
    "--no-cache",
    "--checks=-large-struct",
    "--write-baseline=kept/baseline.json",
    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
)
assert cut.status != 0 and len(baseline) > 100
assert [file.read_bytes() for file in Path("kept").iterdir()] == [baseline]

# Progress shows on a terminal alone, and is wiped at the end.
write("also.cpp", "int y;\n")
command = [LAUNCHLINT, "fine.cpp", "also.cpp", "--no-cache"]
ours, theirs = pty.openpty()
subprocess.run(command, stderr=theirs, env={**os.environ, "TERM": "xterm"}, check=True)
shown = b""
while b"\r\x1b[K" not in shown:
    shown += os.read(ours, 4096)
assert b"\r[1/2] " in shown and b"\r[2/2] " in shown
assert b"[1/2]" not in subprocess.run(command, capture_output=True).stderr
