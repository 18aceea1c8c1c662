"""Templates that a header uses first, and Clang's own checks at the end of the file."""

from editing import check_of, folder, start

path = folder / "main.cu"
WANTED = [
    (2, "param-copy"),
    (3, "host-pointer"),
    (4, "host-pointer"),
    (6, "host-pointer"),
    (7, "param-copy"),
    (8, "host-pointer"),
]
UNUSED = (9, "Unused function 'unused'")
WRONG_SIDE = (11,  "Reference to __device__ function 'onDevice' in __host__ __device__ function")

with start() as server:
    for added, clangs in (("", UNUSED), ("\nvoid onHost() { either(); }\n", WRONG_SIDE)):
        shown = server.show(path, path.read_text() + added)
        lines = {d["range"]["start"]["line"] + 1: d for d in shown}
        found = sorted((d["range"]["start"]["line"] + 1, check_of(d)) for d in shown)
        assert found == [*WANTED, clangs], found
        assert "through 'target'" in lines[8]["message"], lines[8]

    # A template that instantiates itself without end is given up.
    shown = server.show(path, path.read_text() + "\nvoid endlessly() { neverCompiles(); }\n")
    assert "param-copy" in map(check_of, shown), shown
