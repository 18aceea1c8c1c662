"""A file with each kind of texture fetch, which clangd parses with our light header."""

from editing import expect, folder, start

path = folder / "textures.cu"
text = path.read_text()
lines = text.split("\n")
fault = next(number for number, line in enumerate(lines, 1) if line.endswith("// FAULT"))

with start() as server:
    expect(server.show(path, text), (fault, "host-pointer"))

    # The toolkit's own declarations still hold a fetch to its arguments.
    wrong = server.show(path, text.replace("tex2D<float>(image, x, y)", "tex2D<float>(image)"))
    assert any("tex2D" in diagnostic["message"] for diagnostic in wrong), wrong
