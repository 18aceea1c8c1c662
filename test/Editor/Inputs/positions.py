"""Columns in UTF-16, edits by range, and no finding at a place that an edit has moved."""

import random

from editing import check_of, expect, folder, lsp, start

KERNEL = "static __global__ void fill(float *out) { *out = 1; }"
LAUNCH = "void run() { float x; /* \U0001F600\u00e9 */ fill<<<1, 1>>>(&x); }"

(folder / "a b+c").mkdir(parents=True)
path = folder / "a b+c/\u00e9.cu"
path.write_text("")


def units(text):
    return len(text.encode("utf-16-le")) // 2


def span(line, first, last):
    return {"start": {"line": line, "character": first}, "end": {"line": line, "character": last}}


# An editor that announces nothing gets notes in the message.
with start(capabilities={}) as server:
    lines = ["#include <cstdio>", KERNEL, LAUNCH]
    (found,) = expect(server.show(path, "\r\n".join(lines)), (3, "host-pointer"))
    column = units(LAUNCH.partition("fill")[0])
    assert found["range"] == span(2, column, column + 4), found
    assert "\n\u00e9.cu:2:43: note: written on the device" in found["message"], found

    at = units(LAUNCH.partition("&x")[0])
    for old, new, check in (("&x", "0 ", "invalid-pointer"), ("0 ", "new float", "host-pointer")):
        lines[2] = lines[2].replace(old, new)
        server.edit(path, "\r\n".join(lines), [{"range": span(2, at, at + len(old)), "text": new}])
        expect(server.published(path, lsp.is_linted)["diagnostics"], (3, check))

    # Bursts of edits, some among the includes, and one that outgrows the parser's buffer.
    lines[2] = LAUNCH
    chance = random.Random(1)
    line_of = {}

    def stands_right(message):
        params = message.get("params", {})
        for shown in params.get("diagnostics", []) if params.get("version") in line_of else []:
            if check_of(shown) == "host-pointer":
                assert shown["range"]["start"]["line"] == line_of[params["version"]], params
        return params.get("version") == server.versions[path] and lsp.is_linted(params)

    for burst in range(6):
        for edit in range(5):
            added = f"int v{burst}{edit};" + " " * (20000 if (burst, edit) == (3, 0) else 0)
            lines.insert(chance.randrange(burst != 4, len(lines) + 1), added if burst != 4 else "")
            server.edit(path, "\r\n".join(lines))
            line_of[server.versions[path]] = lines.index(LAUNCH)
        shown = server.wait_for(stands_right)["params"]["diagnostics"]
        expect(shown, (lines.index(LAUNCH) + 1, "host-pointer"))

    # clangd says nothing of a text that it has just parsed.
    server.counter += 1
    server.versions[path] = server.counter
    document = {"uri": path.as_uri(), "version": server.counter}
    same = [{"text": server.texts[path]}]
    server.notify("textDocument/didChange", {"textDocument": document, "contentChanges": same})
    assert server.published(path, lsp.is_linted)["diagnostics"] == shown
