import sys
import unittest

from machine import TOOLKIT, Machine, Runner


class SetUp(Machine):
    def test_root_and_sudo_prefer_apt(self):
        for user in ("root", "sudo"):
            self.boot(user, [19, 22, TOOLKIT], ["micromamba"])
            self.shell("scripts/setup")
            self.expect_changes("apt g++", "apt clang-22", "conda cuda-version=13.0")
            self.shell("scripts/setup")
            self.expect_changes()

    def test_conda_goes_before_an_older_llvm(self):
        self.boot("sudo", [19, 20])
        (self.home / "miniconda").mkdir()
        (self.home / "miniconda/bin").symlink_to(self.home / "mocks")
        self.shell("scripts/setup", CONDA=f"{self.home}/miniconda")
        self.expect_changes("apt g++", "conda clangdev=22", "conda cuda-version=13.0")

    def test_apt_alone(self):
        self.boot("sudo", [19, 20, TOOLKIT])
        self.shell("scripts/setup")
        self.expect_changes("apt g++", "apt clang-20", f"apt {TOOLKIT}")

    def test_client_from_apt(self):
        self.boot("root", [19, "micromamba"])
        self.shell("scripts/setup")
        self.expect_changes(
            "apt g++", "apt micromamba", "conda clangdev=22", "conda cuda-version=13.0"
        )

    def test_apt_leaves_a_driver_alone(self):
        self.boot("sudo", [22, TOOLKIT], ["nvidia-smi"])
        self.assertIn("apt cannot supply the CUDA Toolkit", self.shell("scripts/setup", status=2))
        self.expect_changes("apt g++", "apt clang-22")

    def test_conda_alone(self):
        self.boot("password", [22], ["conda"])
        said = self.shell("scripts/setup")
        self.assertIn(f"using LLVM in {self.home}/.local/share/launchlint/llvm-22", said)
        self.expect_changes("conda gxx", "conda clangdev=22", "conda cuda-version=13.0")

    def test_rsqrt_agrees_with_glibc(self):
        for glibc, suffix in (("2.41", ""), ("2.42", " noexcept(true)")):
            self.boot("sudo", [22], ["conda"], glibc)
            self.shell("scripts/setup")
            (header,) = self.home.glob(".local/**/math_functions.h")
            self.assertEqual(header.read_text(), f"float rsqrtf(float x){suffix};\n")

    def test_bare_container_can_configure_a_project(self):
        self.boot("root", [19, 20], ["conda"])
        self.shell('eval "$(integrations/install tool)" && hash launchlint nvcc cmake make git')

    def test_one_command_of_apt(self):
        self.boot("password", [19, TOOLKIT])
        command = self.advice("scripts/run a.cu")
        self.expect_changes()
        self.assertIn(" clang-19 ", command)
        for package in ("clang-19", TOOLKIT, "make", "shellcheck"):
            self.assertEqual(self.advice("scripts/setup test lint").split().count(package), 1)
        self.shell(command)
        self.expect_changes("password", "password", "apt g++")
        self.shell("scripts/setup")
        self.expect_changes()

    def test_one_command_where_apt_falls_short(self):
        self.boot("password", [])
        command = self.advice("scripts/run a.cu")
        self.expect_changes()
        self.add("micromamba")
        self.shell(command)
        self.expect_changes("conda gxx", "conda clangdev=22", "conda cuda-version=13.0")


class Action(Runner):
    def test_findings_leave_a_cache_that_needs_nothing_more(self):
        for programs in (["conda"], []):
            self.setUp()
            self.runner([19, 20, TOOLKIT], programs)
            self.assertEqual(self.job(self.cache), "1")
            self.expect_changes("conda clangdev=22", "conda cuda-version=13.0", "build")
            self.assertEqual(self.has_micromamba(), not programs)

            self.runner([19, 20, TOOLKIT], programs)
            self.assertEqual(self.job(self.cache), "1")
            self.expect_changes()
            self.assertFalse(self.has_micromamba())

    def test_llvm_from_apt_is_installed_again_without_a_build(self):
        for changes in (["conda cuda-version=13.0", "build"], []):
            self.runner([22])
            self.assertEqual(self.job(self.cache), "1")
            self.expect_changes("apt clang-22", *changes)

    def test_failed_install_is_not_cached(self):
        self.runner([22], ["conda"])
        (self.home / "mocks/cmake").write_text("#!/bin/sh\nexit 1\n")
        self.assertEqual(self.job(self.cache, failing="install", status=2), "2")
        self.assertFalse(self.cache.exists())


unittest.main(argv=[sys.argv[0], *sys.argv[3:]])
