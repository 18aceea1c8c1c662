"""Findings and fixes are of the text that each file has now, wherever it changed."""

from editing import check_of, expect, folder, start, write_database
from lsp import is_linted

KERNEL = """\
struct Table { float values[64]; };
__device__ __noinline__ float at(const Table &table) { return table.values[gridDim.x]; }
__global__ void lookUp(Table table, float *out) { *out = at(table); }
"""
LAUNCH = """\
#include "memory.h"
static __global__ void fill(float *out) { *out = 1; }
void run() { float *p; MEMORY(p); fill<<<1, 1>>>(p); }
"""
ON_HOST, ON_DEVICE = "#define MEMORY(p) p = new float\n", "#define MEMORY(p) cudaMalloc(&p, 4)\n"

folder.mkdir(parents=True)
(folder / "compile_flags.txt").write_text("-std=c++17\n")
(folder / ".launchlint.yaml").write_text("arch: sm_90\n")


def written(name, text):
    (folder / name).write_text(text)
    return folder / name


def await_findings(server, path, *wanted):
    """Returns the first finished diagnostics that have these checks."""
    def matches(params):
        found = tuple(map(check_of, params["diagnostics"]))
        return params["uri"] == path.as_uri() and is_linted(params) and found == wanted
    return server.published(path, matches)["diagnostics"]


with start() as server:
    # A header that comes after code, and is edited without being saved.
    header = written("late.cuh", "__global__ void lookUp(Table table, float *out);\n")
    text = KERNEL.replace("__global__", '#include "late.cuh"\n__global__')
    path = written("late.cu", text)
    server.show(path)
    server.show(header, "// A comment.\n" + header.read_text())
    (copy,) = expect(server.show(path, text + "\n"), (4, "param-copy"))
    (fix,) = server.quick_fixes(path, copy)
    expect(server.apply(path, fix))
    fixed = server.texts[header]
    assert fixed.startswith("// A comment.\n__global__ void lookUp(const __grid_constant__"), fixed

    # The first of these has given up its parser by the end.
    memory = written("memory.h", ON_DEVICE)
    tabs = [written(f"tab{number}.cu", LAUNCH) for number in range(5)]
    for tab in tabs:
        expect(server.show(tab))
    server.edit(memory, ON_HOST)
    server.save(memory)
    await_findings(server, tabs[0], "host-pointer")

with start() as server:
    # Without a database too, a save shows what only the device's code does.
    guarded = LAUNCH.replace("*out = 1;", "\n#ifdef __CUDA_ARCH__\n*out = 1;\n#endif\n")
    path = written("guarded.cu", guarded)
    expect(server.show(path))
    server.save(path)
    await_findings(server, path, "host-pointer")

caller = written("caller.cu", "void launch(float *);\nvoid run() { launch(new float); }\n")
callee = written("callee.cu", """\
__global__ void fill(float *out) { *out = 1; }
void launch(float *p) { fill<<<1, 1>>>(p); }
""")
write_database("nvcc -c caller.cu", "nvcc -c callee.cu")
with start() as server:
    # The disk has moved on, and the editor has not.
    server.show(caller)
    server.show(callee)
    caller.write_text("\n\n" + caller.read_text())
    server.save(callee)
    expect(await_findings(server, caller, "host-pointer"), (2, "host-pointer"))
