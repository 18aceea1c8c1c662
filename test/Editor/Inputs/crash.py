"""clangd goes on whatever becomes of the lint, and the user is told once."""

import os
import signal
import time

from editing import children_of, expect, folder, lint_of, start

TEXT = """\
static __global__ void fill(float *out) { *out = 1; }
void run() { float local; fill<<<1, 1>>>(&local); }
"""
# Clang crashes on purpose here. The macro is one that only the lint defines.
CRASH = "#ifdef __NVCC__\n#pragma clang __debug crash\n#endif\n"
ERROR = "int wrong = undeclared;\n"
UNDECLARED = "Use of undeclared identifier 'undeclared'"

folder.mkdir(parents=True)
path = folder / "a.cu"
path.write_text(TEXT)


def clangd_alone(server, text):
    server.edit(path, text)
    return server.published(path)["diagnostics"]


with start("--launchlint-on-save=nothing") as server:
    expect(server.show(path), (2, "host-pointer"))
    for added in ("", "\n"):
        (shown,) = server.show(path, TEXT + CRASH + added)
        assert "the lint of 'a.cu' crashed" in shown["message"], shown
    expect(server.show(path, TEXT), (2, "host-pointer"))
    assert len(server.told) == 1 and "'a.cu' crashed" in server.told[0], server.told

    # The process that waits after the includes is started again.
    (parser,) = children_of(lint_of(server))
    os.kill(parser, signal.SIGKILL)
    time.sleep(0.5)
    expect(server.show(path, "\n" + TEXT), (3, "host-pointer"))

    # A lint that hangs holds nothing up, however much is sent to it.
    lint = lint_of(server)
    os.kill(lint, signal.SIGSTOP)
    expect(clangd_alone(server, ERROR + TEXT + " " * 300000), (1, UNDECLARED))
    assert "out" in server.hover(path, 1, 36)
    os.kill(lint, signal.SIGCONT)
    expect(server.show(path, TEXT), (2, "host-pointer"))
    assert len(server.told) == 1, server.told

with start() as server:
    expect(server.show(path), (2, "host-pointer"))
    os.kill(lint_of(server), signal.SIGKILL)
    expect(server.published(path)["diagnostics"])
    for added in ("", "\n"):
        expect(clangd_alone(server, TEXT + ERROR + added), (3, UNDECLARED))
    server.close(path)
    expect(clangd_alone(server, TEXT))
    assert len(server.told) == 1 and "the lint has stopped" in server.told[0], server.told
