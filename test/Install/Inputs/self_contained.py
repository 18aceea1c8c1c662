"""Usage: self_contained.py TREE FOLDER...: fails if a file in TREE names a path in a FOLDER."""

import re
import sys
from pathlib import Path

tree, *folders = sys.argv[1:]
files = [path for path in Path(tree).rglob("*") if path.is_file()]
assert any(path.name == "launchlint-clangd" for path in files)
for path in files:
    for folder in folders:
        names = re.findall(re.escape(folder.encode()) + rb"/[^\0\n]*", path.read_bytes())
        # Assertions and lambdas name their source file, which nothing opens.
        names = [name for name in names if not re.search(rb"\.(cpp|h)\b", name)]
        assert not names, f"{path} names {names}"
