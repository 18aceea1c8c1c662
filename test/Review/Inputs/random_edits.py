"""Edits a small project at random. SEEDS in the environment says how many histories to play."""

import json
import os
import random

from sandbox import FILL, Sandbox, main

MEMORY = {
    "device": "float *p; cudaMalloc(&p, 128);",
    "stack": "float p[32];",
    "heap": "float *p = new float[32];",
    "helper": "float *p = get();",
    "elsewhere": "float *p = allocate();",
}
USES = {
    "launch": "own<<<1, 32>>>(p);",
    "call": "launch(p);",
    "method": "Holder{p}.run();",
    "clear": "cudaMemset(p, 0, 128);",
}
ALLOCATIONS = ("float *p; cudaMalloc(&p, 128); return p;", "return new float[32];")
FILES = ("a.cu", "b.cu")
BASELINE = "build/baseline.json"


class Project:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.functions = {}
        self.made = 0
        self.helpers = [0, 0]
        self.padding = ""
        for _ in range(4):
            self.add()

    def add(self):
        self.made += 1
        choose = self.random.choice
        self.functions[f"f{self.made}"] = [choose(FILES), choose(list(MEMORY)), choose(list(USES))]

    def edit(self):
        function = self.random.choice(list(self.functions.values()))
        step = self.random.randrange(6)
        if step == 0:
            self.add()
        elif step == 1:
            self.helpers[self.random.randrange(2)] ^= 1
        elif step == 2:
            self.padding += "\n"
        else:
            part = step - 3
            function[part] = self.random.choice(list((FILES, MEMORY, USES)[part]))

    def files(self):
        texts = {
            "include/api.h": "void launch(float *p);\nfloat *allocate();\n"
            "struct Holder { float *p; void run(); };\n"
            f"inline float *get() {{ {ALLOCATIONS[self.helpers[0]]} }}\n",
            "ops.cu": f'#include "api.h"\n{FILL}'
            "void launch(float *p) { fill<<<1, 32>>>(p); }\n"
            "void Holder::run() { fill<<<2, 16>>>(p); }\n"
            f"float *allocate() {{ {ALLOCATIONS[self.helpers[1]]} }}\n",
        }
        for file in FILES:
            texts[file] = f'#include "api.h"\n{self.padding}static {FILL.replace("fill", "own")}'
        for name, (file, memory, use) in self.functions.items():
            texts[file] += f"void {name}() {{ {MEMORY[memory]} {USES[use]} }}\n"
        return texts

    def faults(self):
        """Each faulty function, with the check that it trips."""
        on_host = {"stack", "heap"}
        on_host |= {kind for kind, bad in zip(("helper", "elsewhere"), self.helpers) if bad}
        return {
            (name, "copy-args" if use == "clear" else "host-pointer")
            for name, (_, memory, use) in self.functions.items()
            if memory in on_host
        }


class RandomEdits(Sandbox):
    def reported(self, *options):
        """The functions that the findings and their notes point to."""
        result = self.lint("--format=json", *options, status=1)
        found = set()
        for finding in json.loads(result.stdout)["findings"]:
            for place in (finding, *finding["notes"]):
                line = self.read(place["file"]).splitlines()[place["line"] - 1]
                if line.startswith("void f"):
                    found.add((line.split()[1].rstrip("()"), finding["check"]))
        return found

    def test_new_faults_are_reported(self):
        tried = 0
        for seed in range(int(os.environ.get("SEEDS", 2))):
            project = Project(seed)
            for step in range(5):
                self.commit({**project.files(), "step.md": f"{seed} {step}\n"})
                self.lint(f"--write-baseline={BASELINE}")
                before = project.faults()
                while project.faults() <= before:
                    project.edit()
                self.write(project.files())
                new = project.faults() - before
                whole = self.reported()
                tried += len(new & whole)
                self.assertLessEqual(whole, project.faults(), f"seed {seed}, step {step}")
                for option in ("--diff=HEAD", f"--baseline={BASELINE}"):
                    # A launch that several callers get wrong shows only one of them.
                    self.assertLessEqual(
                        new & whole, self.reported(option), f"seed {seed}, step {step}, {option}"
                    )
        self.assertGreater(tried, 0)


main()
