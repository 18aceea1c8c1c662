"""A project that CMake's Makefile generator has configured for nvcc, with kernels in a header."""

import json

from editing import expect, folder, start

source = folder / "kernels.cu"
header = folder / "include/kernels.cuh"
database = folder / "build/compile_commands.json"
assert "--options-file" in database.read_text()

with start() as server:
    copy, pointer = expect(server.show(source), (5, "param-copy"), (9, "host-pointer"))
    files = {note["location"]["uri"] for note in pointer["relatedInformation"]}
    assert header.as_uri() in files, pointer
    (fix,) = server.quick_fixes(source, copy)
    expect(server.apply(source, fix), (9, "host-pointer"))

    # A wrapper in the header is followed to its launch.
    text = source.read_text()
    wrapped = "void zero() {\n  int n;\n  int *p = &n;\n"
    wrapped += "  forEach(1, [=] __device__(int) { *p = 0; });\n}\n"
    expect(
        server.show(source, text + wrapped),
        (5, "param-copy"), (9, "host-pointer"), (16, "host-pointer"),
    )

    # So is one in a system header, and a pointer through std::unique_ptr.
    (folder / "include/library.h").write_text(
        "#pragma GCC system_header\n"
        "template <class T> __global__ void clearKernel(T *p) { *p = 0; }\n"
        "template <class T> void clear(T *p) { clearKernel<< <1, 1>> >(p); }\n"
    )
    user = folder / "user.cu"
    user.write_text(
        '#include "library.h"\n#include <memory>\n'
        "void run() {\n  auto owner = std::make_unique<int>();\n  clear(owner.get());\n}\n"
    )
    expect(server.show(user), (5, "host-pointer"))

    # A header borrows a source's flags, and its own kernels are fixed in it.
    kernel = "__device__ float outOfSight(const Table &);\n"
    kernel += "static __global__ void use(Table table, float *out) { *out = outOfSight(table); }\n"
    (copy,) = expect(server.show(header, header.read_text() + kernel), (13, "param-copy"))
    (fix,) = server.quick_fixes(header, copy)
    expect(server.apply(header, fix))

    # A fix may reach into another file.
    server.close(header)
    declared = folder / "include/declared.cuh"
    declared.write_text('#include "kernels.cuh"\n__global__ void lookUp(Table, float *);\n')
    copy, _ = expect(
        server.show(source, text.replace("kernels.cuh", "declared.cuh")),
        (5, "param-copy"), (9, "host-pointer"),
    )
    (fix,) = server.quick_fixes(source, copy)
    expect(server.apply(source, fix), (9, "host-pointer"))
    assert "const __grid_constant__ Table" in server.texts[declared]
    server.close(declared)

    # Files of the host compiler are as they were.
    expect(server.show(folder / "caller.cpp"))

    # A changed database counts from the next edit on.
    database.write_text(database.read_text().replace("TABLE_SIZE=64", "TABLE_SIZE=9000"))
    assert any("param-size" in d["message"] for d in server.show(source, text + "\n"))

    # An options file is read at each edit, and its absence is explained.
    entry = next(e for e in json.loads(database.read_text()) if e["file"] == str(source))
    (folder / "build" / entry["command"].split("--options-file ")[1].split()[0]).unlink()
    messages = [d["message"] for d in server.show(source, text)]
    assert any("aunchlint" in message and ".rsp" in message for message in messages), messages
