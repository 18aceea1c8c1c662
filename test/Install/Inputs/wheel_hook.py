import os
import re
import shlex
import shutil
from pathlib import Path

from release_files import ROOT, make_tree, pack
from sandbox import FILL, LAUNCHLINT, Sandbox, headings, host_bug, main


class WheelHook(Sandbox):
    def test_commit_with_a_bug_fails(self) -> None:
        make_tree(self.home / "tree", f'exec {shlex.quote(LAUNCHLINT)} "$@"')
        self.assertEqual(pack(self.home / "tree", self.home / "wheels").returncode, 0)
        manual = (ROOT / "docs/code-review.md").read_text()
        (settings,) = re.findall(r"```yaml\n(repos:\n  - repo: local\n.*?)```", manual, re.DOTALL)
        (wheel,) = self.home.glob("wheels/*.whl")
        settings = settings.replace("URL_OF_THE_WHEEL", wheel.as_uri())
        self.commit({".pre-commit-config.yaml": settings, "a.cu": FILL})

        folders = os.environ["PATH"].split(os.pathsep)
        os.environ.update(
            PATH=os.pathsep.join(name for name in folders if not Path(name, "launchlint").exists()),
            PRE_COMMIT_HOME=str(self.home / "pre-commit"),
            PIP_NO_INDEX="1",
        )
        self.assertIsNone(shutil.which("launchlint"))
        self.run_in("pre-commit", "install")
        self.write({"a.cu": FILL + host_bug("added")})
        said = self.run_in("git", "commit", "-am", "Add a bug", status=1).stderr
        self.assertEqual(headings(said), ["a.cu:4 host-pointer"], said)
        self.write({"a.cu": FILL + "void added() {}\n"})
        self.assertIn("Passed", self.run_in("git", "commit", "-am", "Add no bug").stderr)


main()
