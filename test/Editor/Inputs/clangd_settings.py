"""The lint takes a file's flags from wherever clangd does."""

import json
import time

from editing import expect, folder, start

TEXT = """\
#include "late.cuh"
static __global__ void fill(float *out) { *out = 1; }
#ifdef FAULTY
void run() { float local; fill<<<1, 1>>>(POINTER); }
#endif
"""
FOUND = (4, "host-pointer")

(folder / "out").mkdir(parents=True)
path, header, config = folder / "a.cu", folder / "late.cuh", folder / ".clangd"
path.write_text(TEXT)
header.write_text("#define POINTER &local\n")
command = ["nvcc", "-DFAULTY", "-c", "a.cu"]
entry = {"directory": str(folder), "file": "a.cu", "arguments": command}
(folder / "out/compile_commands.json").write_text(json.dumps([entry]))
given = {str(path): {"workingDirectory": str(folder), "compilationCommand": command}}

with start("--compile-commands-dir=out") as server:
    expect(server.show(path), FOUND)
for options in (
    {"compilationDatabasePath": str(folder / "out")},
    {"fallbackFlags": ["-DFAULTY"]},
    {"compilationDatabaseChanges": given},
):
    # The folders above have the database of the tests' own build.
    config.write_text("CompileFlags: {CompilationDatabase: None}" * ("fallbackFlags" in options))
    with start(initializationOptions=options) as server:
        expect(server.show(path), FOUND)

with start() as server:
    for settings, wanted in (
        ("", []),
        ("CompileFlags: {Add: [-DFAULTY]}", [FOUND]),
        ("If: {PathMatch: b.*}\nCompileFlags: {Add: -DFAULTY}", []),
        ("CompileFlags:\n  CompilationDatabase: out\n---\nCompileFlags: {Remove: -DF*}", []),
        ("CompileFlags:\n  CompilationDatabase: out", [FOUND]),
    ):
        config.write_text(settings)
        expect(server.show(path), *wanted)

    # A header that changes on disk, and one that is edited and not saved.
    time.sleep(0.01)
    header.write_text("#define POINTER nullptr\n")
    expect(server.show(path), (4, "invalid-pointer"))
    server.show(header, "#define POINTER &local\n")
    expect(server.show(path), FOUND)

    # clangd sees no fault in a branch for nvcc, so the lint says what it could not read.
    shown = server.show(path, TEXT + "#ifdef __NVCC__\nint broken = ;\n#endif\n")
    assert [d["severity"] for d in shown] == [3, 2], shown
    assert "not analysed whole" in shown[0]["message"] and "a.cu:7" in shown[0]["message"], shown

    # An error that the build would not have is hidden, and a real one beside it is not.
    guarded = TEXT + "#ifndef __NVCC__\n#error not nvcc\n#endif\n"
    expect(server.show(path, guarded), FOUND)
    expect(server.show(path, guarded + "int wrong = ;\n"), FOUND, (9, "Expected expression"))

config.write_text("CompileFlags: {CompilationDatabase: out, Add: --cuda-device-only}")
with start() as server:
    server.show(header, "#define POINTER &local\n")
    shown = server.show(path, TEXT + "#ifdef __CUDA_ARCH__\nint wrong = ;\n#endif\n")
    expect(shown, FOUND, (7, "Expected expression"))

with start("--launchlint-on-save=always") as server:
    expect(server.show(path), (4, "invalid-pointer"))
    assert "'--launchlint-on-save=always' is not understood" in server.told[0], server.told
