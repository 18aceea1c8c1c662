"""Usage: self_contained.py TREE FOLDER...: fails if a file in TREE names a path in a FOLDER."""

import sys
from pathlib import Path

tree, *folders = sys.argv[1:]
files = [path for path in Path(tree).rglob("*") if path.is_file()]
assert any(path.name == "clangd.so" for path in files)
for path in files:
    for folder in folders:
        assert f"{folder}/".encode() not in path.read_bytes(), f"{path} names {folder}"
