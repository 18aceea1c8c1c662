import functools
import shutil
import subprocess
import sys
import threading
import unittest
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import yaml
from machine import ROOT, Runner
from release_files import NAME, VERSION, WRAPPER, publish

# Like the launchlint that the mock of CMake installs, it has findings only if nvcc is there.
PROGRAM = '[ "$1" != --version ] || exit 0\ncommand -v nvcc && exit 1\nexit 2'
BUILD = ("conda clangdev=22", "conda cuda-version=13.0", "build")
INSTALL = "integrations/install tool"


class Files(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


class Choice(Runner):
    def release(self, program: str = PROGRAM, client: str = "curl") -> None:
        """Serves the release of the checkout at the path that GitHub would."""
        self.files = self.home / f"server/owner/launchlint/releases/download/v{VERSION}"
        publish(self.checkout, self.files, program)
        server = ThreadingHTTPServer(
            ("127.0.0.1", 0), functools.partial(Files, directory=self.home / "server")
        )
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        self.server = f"http://127.0.0.1:{server.server_port}"
        self.use_real(client)

    def use_real(self, program: str) -> None:
        if not shutil.which(program):
            self.skipTest(f"{program} is not installed")
        (self.home / "bin" / program).unlink(missing_ok=True)
        (self.home / "bin" / program).symlink_to(shutil.which(program))

    def git(self, *arguments: str) -> None:
        subprocess.run(
            ["git", "-c", "user.name=test", "-c", "user.email=test@localhost", *arguments],
            cwd=self.checkout, check=True,
        )

    def test_action_installs_only_the_toolkit(self) -> None:
        for changes in (["conda cuda-version=13.0"], []):
            self.runner([22])
            # The second job has the cache, and no server to ask.
            if changes:
                self.release()
                self.env["GITHUB_SERVER_URL"] = self.server
            self.assertEqual(self.job(self.cache), "1")
            self.expect_changes(*changes)

    def test_action_on_a_runner_with_a_toolkit_gets_no_conda(self) -> None:
        self.runner([22, "nvidia-cuda-toolkit"])
        self.shell("sudo -n apt-get install -y nvidia-cuda-toolkit")
        self.expect_changes("apt nvidia-cuda-toolkit")
        self.release(client="wget")
        self.env["GITHUB_SERVER_URL"] = self.server
        self.assertEqual(self.job(self.cache), "1")
        self.expect_changes()
        self.assertFalse(self.has_micromamba())

    def test_action_builds_a_revision_after_the_release(self) -> None:
        self.runner([])
        self.release()
        self.env["GITHUB_SERVER_URL"] = self.server
        (self.checkout / "lib/New.cpp").touch()
        self.assertEqual(self.job(self.cache), "1")
        self.expect_changes(*BUILD)

    def test_damaged_release_stops_the_action(self) -> None:
        self.runner([], ["conda"])
        self.release()
        self.env["GITHUB_SERVER_URL"] = self.server
        with open(self.files / f"{NAME}.tar.gz", "ab") as tarball:
            tarball.write(b"\0")
        self.assertEqual(self.job(self.cache, failing="conda", status=2), "2")
        said = self.shell(INSTALL, status=2, LAUNCHLINT_RELEASE=str(self.files))
        self.assertIn("does not match its checksum", said)
        self.assertEqual(list(self.checkout.glob("tool/[!.]*")), [])
        self.expect_changes()

    def test_each_reason_to_build_is_told(self) -> None:
        def expect_build(reason: str, place: object) -> None:
            shutil.rmtree(self.checkout / "tool", ignore_errors=True)
            self.assertIn(reason, self.shell(INSTALL, LAUNCHLINT_RELEASE=str(place)))
            self.expect_changes("build")

        self.runner([], ["conda"])
        self.release("echo 'GLIBC_2.17 not found'; exit 1")
        self.shell("scripts/setup")
        self.expect_changes(*BUILD[:2])
        expect_build(f"found no release of {VERSION} in {self.server}", self.server)
        expect_build("does not run on this machine (GLIBC_2.17 not found)", self.files)
        (self.files / f"{NAME}.tar.gz").unlink()
        expect_build(f"could not get {NAME}.tar.gz", self.files)
        (self.checkout / "tools/new.cpp").touch()
        expect_build("was not made from this revision", self.files)

    def test_none_builds_over_a_release(self) -> None:
        self.runner([], ["conda"])
        self.release()
        self.shell(INSTALL, LAUNCHLINT_RELEASE=str(self.files))
        self.expect_changes("conda cuda-version=13.0")
        self.shell(INSTALL, LAUNCHLINT_RELEASE="none")
        self.expect_changes("conda clangdev=22", "build")

    def test_gitlab_job_installs_the_release_of_its_tag(self) -> None:
        self.runner([], ["conda"])
        self.release()
        self.use_real("git")
        self.git("init", "-q")
        self.git("add", ".")
        self.git("commit", "-qm", "Release")
        self.git("tag", "v")
        (self.checkout / "lib/New.cpp").touch()
        self.git("add", ".")
        self.git("commit", "-qm", "Go on")
        job = yaml.safe_load((ROOT / "integrations/gitlab-ci.yml").read_text())["launchlint"]
        steps = "\n".join(job["before_script"]).replace("/tmp/", f"{self.home}/temp/")
        said = self.shell(
            f"set -e\n{steps}\nlaunchlint", status=1, LAUNCHLINT_REF="v",
            LAUNCHLINT_REPOSITORY=self.checkout.as_uri(), LAUNCHLINT_RELEASE=str(self.files),
        )
        self.assertIn(f"installed {NAME}.tar.gz", said)
        self.git("check-ignore", "-q", f".launchlint-install/{WRAPPER}")
        self.expect_changes("conda cuda-version=13.0")

    def test_hook_takes_the_release_of_its_origin(self) -> None:
        self.runner([])
        self.release('[ "$1" = --version ] || { echo "released: $*" >&2; exit 1; }')
        self.use_real("git")
        self.git("init", "-q")
        self.git("remote", "add", "origin", f"{self.server}/owner/launchlint.git")
        for name in ("a.cu", "compile_commands.json"):
            (self.checkout / name).touch()
        for _ in range(2):
            said = self.shell("integrations/pre-commit a.cu", status=1)
            self.assertIn("released: -p . --changed=a.cu", said)
            self.expect_changes()
            shutil.rmtree(self.files, ignore_errors=True)

    def test_hook_builds_once_without_a_release(self) -> None:
        self.runner([], ["conda"])
        for name in ("a.cu", "compile_commands.json"):
            (self.checkout / name).touch()
        for changes in (BUILD, ()):
            self.shell("integrations/pre-commit a.cu", status=1)
            self.expect_changes(*changes)

    def test_place_of_each_kind_of_origin(self) -> None:
        self.runner([])
        self.use_real("git")
        self.git("init", "-q")
        place = f"https://host.invalid/owner/tool/releases/download/v{VERSION}\n"
        for origin, expected in (
            ("https://host.invalid/owner/tool/", place),
            ("https://user:token@host.invalid/owner/tool.git", place),
            ("git@host.invalid:owner/tool.git", place),
            ("ssh://git@host.invalid:22/owner/tool.git", place),
            ("/srv/git/tool.git", ""),
        ):
            self.git("config", "remote.origin.url", origin)
            said = self.shell("root=$PWD && . integrations/release.sh && release_place >&2")
            self.assertEqual(said, expected)


unittest.main(argv=[sys.argv[0], *sys.argv[3:]])
