"""Usage: verify.py LAUNCHLINT [PLUGIN CLANG...] -- FILE [FLAGS...] [-- --KEY=VALUE...]

Requires the plugin and the command each to give exactly the warnings that the
file's expected-warning comments ask for.
"""

import re
import subprocess
import sys
from pathlib import Path

CHECKS = "-large-struct,-divergent-read,-param-copy"


def problems(output, source):
    expected = {
        number: match[1]
        for number, line in enumerate(source.read_text().splitlines(), 1)
        if (match := re.search(r"// expected-warning \{\{(.*)\}\}", line))
    }
    if not expected:
        yield "the file expects no warning"
    for line in output.splitlines():
        match = re.match(r"(.+?):(\d+):\d+: warning: (.*\[launchlint-.*)", line)
        if match and Path(match[1]).name == source.name:
            wanted = expected.pop(int(match[2]), None)
            if wanted is None or wanted not in match[3]:
                yield f"unexpected: {line}"
        elif match or re.match(r"\S+ error: ", line):
            yield f"unexpected: {line}"
    for number, text in expected.items():
        yield f"{source}:{number}: missing: {text}"


def main():
    split = sys.argv.index("--")
    launchlint, *compiler = sys.argv[1:split]
    source, *flags = sys.argv[split + 1:]
    end = flags.index("--") if "--" in flags else len(flags)
    flags, settings = flags[:end], [f"--checks={CHECKS}", *flags[end + 1:]]
    flags = ["-std=c++17", *flags, "--cuda-gpu-arch=sm_90" if compiler else "-arch=sm_90"]
    runs = {"command": [launchlint, *settings, source, "--", *flags]}
    if compiler:
        plugin, *clang = compiler
        runs["plugin"] = [*clang, "-fsyntax-only", "--cuda-host-only", f"-fplugin={plugin}", source,
                          *(f"-fplugin-arg-launchlint{text[1:]}" for text in settings), *flags]
    found = []
    for name, command in runs.items():
        run = subprocess.run(command, capture_output=True, text=True)
        found += [f"{name}: {text}" for text in problems(run.stdout + run.stderr, Path(source))]
    sys.exit("\n".join(found) or None)


main()
