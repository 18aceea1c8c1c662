"""A file without a compile database, edited and never saved."""

from editing import expect, folder, start

TEXT = """\
struct Table { float values[64]; };
__device__ __noinline__ float second(const Table &table) { return table.values[gridDim.x]; }
/* é */ __global__ void lookUp(Table table, float *out) { *out = second(table); }
static __global__ void fill(float *out) { *out = 1; }
int run() {
  float local;
  fill << <1, 1 >> >(&local);
  return max(1, 2);
}
"""

folder.mkdir(parents=True)
(folder / "compile_flags.txt").write_text("-std=c++17\n")
path = folder / "new.cu"
path.write_text("")
settings = folder / ".launchlint.yaml"
settings.write_text("arch: sm_90\n")

with start() as server:
    copy, pointer = expect(server.show(path, TEXT), (3, "param-copy"), (7, "host-pointer"))
    notes = pointer["relatedInformation"]
    assert {4, 6} <= {note["location"]["range"]["start"]["line"] + 1 for note in notes}, notes

    (fix,) = server.quick_fixes(path, copy)
    assert "__grid_constant__" in fix["title"], fix
    expect(server.apply(path, fix), (7, "host-pointer"))
    fixed = server.texts[path]
    assert "lookUp(const __grid_constant__ Table table," in fixed, fixed

    # The rest of clangd still works.
    call = {"line": 2, "character": fixed.split("\n")[2].index("second")}
    place = {"textDocument": {"uri": path.as_uri()}, "position": call}
    (definition,) = server.request("textDocument/definition", place)
    assert definition["range"]["start"]["line"] == 1, definition
    place["position"] = {"line": 1, "character": 72}
    items = server.request("textDocument/completion", place)["items"]
    assert any(item["insertText"] == "values" for item in items), items

    expect(server.show(path, fixed.replace("(&local);", "(&local); // NOLINT")))

    # The settings are read again at each edit.
    settings.write_text("checks: -host-pointer\narch: sm_90\n")
    expect(server.show(path, fixed))
    settings.write_text("cheks: -host-pointer\n")
    (problem,) = server.show(path, fixed + "\n")
    assert "'cheks'" in problem["message"] and problem["severity"] == 1, problem
    settings.write_text("arch: sm_90\n")

    # Typed from the start, the file never stops the server, nor earns a finding elsewhere.
    for length in range(0, len(TEXT), 5):
        for diagnostic in server.show(path, TEXT[:length]):
            if "[launchlint-" in diagnostic["message"]:
                assert diagnostic["range"]["start"]["line"] in (2, 6), (length, diagnostic)
    expect(server.show(path, TEXT), (3, "param-copy"), (7, "host-pointer"))
