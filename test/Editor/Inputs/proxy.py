"""A project of two files that nvcc builds: what is found as one types, and what on saving."""

from editing import check_of, expect, folder, start, write_database

main, kernels, header = (folder / name for name in ("main.cu", "kernels.cu", "table.cuh"))
write_database("nvcc -arch=sm_90a -c main.cu", "nvcc -arch=sm_90a -c kernels.cu")


def count_is(count):
    return lambda published: len(published["diagnostics"]) == count


with start() as server:
    (pointer,) = expect(server.show(main), (8, "host-pointer"))
    assert pointer["source"] == "launchlint" and pointer["severity"] == 2, pointer

    # A kernel shows every launch, and a launch only itself. clangd's text comes first.
    kernel = server.hover(main, 2, 24)
    assert kernel.index("void fill(") < kernel.index("kernel fill (main.cu:3) on sm_90a"), kernel
    assert "16 of 32764 bytes" in kernel and "value: double" in kernel, kernel
    assert "out points to device memory" in kernel and "out points to host memory" in kernel
    launch = server.hover(main, 6, 3)
    assert "Launch (main.cu:7)" in launch and "cudaMalloc" in launch, launch
    assert "host memory" not in launch, launch
    assert "Launch" not in server.hover(main, 5, 3)

    # So does a declaration that is not the definition.
    declared = "__global__ void later(int);\n__global__ void later(int) {}"
    server.show(main, main.read_text() + declared)
    assert "4 of 32764 bytes" in server.hover(main, main.read_text().count("\n"), 18)

    # The launch of this pointer is in the other file, so it is found on saving.
    text = main.read_text()
    faulty = text.replace("clear(onDevice)", "clear((float *)malloc(4))")
    expect(server.show(main, faulty), (8, "host-pointer"))
    server.save(main)
    shown = server.published(main, count_is(2))["diagnostics"]
    _, across = expect(shown, (8, "host-pointer"), (9, "host-pointer"))
    assert kernels.as_uri() in {note["location"]["uri"] for note in across["relatedInformation"]}

    # It moves with the text, and goes with an edit of its line.
    expect(server.show(main, "\n" + faulty), (9, "host-pointer"), (10, "host-pointer"))
    expect(server.show(main, "\n" + text), (9, "host-pointer"))
    server.show(main, faulty)

    # The fix edits the definition and the header, and the other file sees that unsaved header.
    shown = [d for d in server.show(kernels) if check_of(d) == "param-copy"]
    if not (fixes := server.quick_fixes(kernels, shown[0])):
        raise AssertionError(shown)
    assert set(fixes[0]["edit"]["changes"]) == {kernels.as_uri(), header.as_uri()}, fixes
    assert "param-copy" not in map(check_of, server.apply(kernels, fixes[0]))
    for path in (kernels, header):
        assert "lookUp(const __grid_constant__ Table table" in server.texts[path]
    assert not server.told, server.told

# The cache now has both files, so opening one is enough.
with start("--launchlint-on-save=cache") as server:
    server.edit(main, faulty)
    server.published(main, count_is(2))
