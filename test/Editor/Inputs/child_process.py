"""The compiler that clangd queries gets the user's environment, and none of our files."""

import json
import os

from editing import expect, folder, start

folder.mkdir(parents=True)
source = folder / "plain.cpp"
source.write_text("int main() {}\n")
compiler = folder / "cross-g++"
compiler.write_text(f'#!/bin/sh\n(env; ls -l /proc/$$/fd) > "{folder}/seen"\nexec g++ "$@"\n')
compiler.chmod(0o755)
entry = {"directory": str(folder), "file": str(source), "arguments": [str(compiler), str(source)]}
(folder / "compile_commands.json").write_text(json.dumps([entry]))

for preload in ({}, {"LD_PRELOAD": "libm.so.6"}):
    with start(f"--query-driver={compiler}", env={**os.environ, **preload}) as server:
        expect(server.show(source))
    seen = (folder / "seen").read_text().splitlines()
    (folder / "seen").unlink()
    wanted = [f"LD_PRELOAD={value}" for value in preload.values()]
    assert [line for line in seen if line.startswith("LD_PRELOAD")] == wanted, seen
    assert not any(line.endswith("lib/launchlint") for line in seen), seen
