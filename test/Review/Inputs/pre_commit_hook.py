import json
import os
import shutil

from sandbox import (
    HOST_ALLOCATION,
    LAYERS,
    SMALL_LIMIT,
    SOURCE_ROOT,
    Sandbox,
    headings,
    large_kernel,
    main,
)

FILES = {
    **LAYERS,
    ".launchlint.yaml": SMALL_LIMIT,
    "include/args.h": "struct Args { char b[64]; };\n",
    "src/step.cu": '#include "args.h"\n__global__ void step(Args a) {}\n',
}


class Hook(Sandbox):
    def install(self, *arguments):
        hooks = self.home / "hooks"
        (hooks / "integrations").mkdir(parents=True)
        scripts = ("integrations/pre-commit", "integrations/launchlint-pre-commit")
        for name in (".pre-commit-hooks.yaml", *scripts):
            shutil.copy(SOURCE_ROOT / name, hooks / name)
        for command in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Add the hook"]):
            self.git(*command, cwd=hooks)
        self.commit(
            {
                **FILES,
                ".pre-commit-config.yaml": json.dumps(
                    {
                        "repos": [
                            {
                                "repo": str(hooks),
                                "rev": self.git("rev-parse", "HEAD", cwd=hooks),
                                "hooks": [{"id": "launchlint", "args": arguments}],
                            }
                        ]
                    }
                ),
            }
        )
        os.environ["PRE_COMMIT_HOME"] = str(self.home / "pre-commit")
        self.run_in("pre-commit", "install")

    def try_commit(self, findings, status=None):
        self.git("add", "-A")
        result = self.run_in("git", "commit", "-m", "Try", status=status or int(bool(findings)))
        self.assertEqual(headings(result.stderr), findings, result.stderr)
        return result.stderr

    def test_with_a_database(self):
        self.install()
        self.edit("include/args.h", "64", "65")
        self.try_commit(["src/step.cu:2 param-size"])
        self.edit("include/args.h", "65", "32")
        self.assertIn("Passed", self.try_commit([]))

        self.edit(*HOST_ALLOCATION)
        self.try_commit(["src/main.cpp:4 host-pointer"])
        self.lint("--write-baseline=launchlint-baseline.json")
        self.try_commit([])

        self.write({"src/unlisted.cu": large_kernel("k")})
        self.try_commit(["src/unlisted.cu:2 param-size"])

    def test_without_a_database(self):
        self.install("--fail-on=note", "--", "-DSIZE=65")
        shutil.rmtree(self.root / "build")
        self.edit("include/args.h", "64", "SIZE")
        self.assertIn(
            "found no compile_commands.json", self.try_commit(["src/step.cu:2 param-size"])
        )
        self.edit("include/args.h", "SIZE", "32")
        self.try_commit([])
        self.write({"alone.cuh": large_kernel("k")})
        self.try_commit(["alone.cuh:2 param-size"])
        self.write({"alone.cuh": "", "include/args.h": '#include "elsewhere.h"\n'})
        self.assertIn("if the guess is to blame", self.try_commit([], status=1))


main()
