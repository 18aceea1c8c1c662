"""Configures lit. docs/development.md lists the substitutions and features."""

import importlib.util
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import lit.formats

config = globals()["config"]
lit_config = globals()["lit_config"]
build = Path(config.build_dir)
llvm = Path(config.llvm_bin_dir)

config.name = "launchlint"
config.test_format = lit.formats.ShTest(execute_external=False)
config.suffixes = [".cu", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.join(config.source_dir, "test")
config.test_exec_root = str(build / "test")


def find_toolkit():
    nvcc = shutil.which("nvcc")
    for root in (
        config.cuda_root,
        os.environ.get("CUDA_PATH"),
        nvcc and Path(nvcc).resolve().parent.parent,
        "/usr/local/cuda",
    ):
        for folder in [Path(root), *sorted(Path(root).glob("targets/*"))] if root else []:
            if (folder / "include/cuda_runtime.h").exists():
                return folder
    return lit_config.fatal("found no CUDA Toolkit; scripts/test installs one")


def has_gpu():
    if not shutil.which("nvidia-smi"):
        return False
    listing = subprocess.run(["nvidia-smi", "-L"], capture_output=True, text=True)
    return listing.stdout.startswith("GPU ")


cuda = find_toolkit()
nvcc = (cuda / "bin/nvcc").resolve()
cuda_version = int(
    re.search(r"#define CUDA_VERSION (\d+)", (cuda / "include/cuda.h").read_text())[1]
)

for variable in ("HOME", "CCACHE_DIR", "CUDA_VISIBLE_DEVICES"):
    if variable in os.environ:
        config.environment[variable] = os.environ[variable]
config.environment.update(
    PATH=os.pathsep.join(
        [*map(str, (llvm, llvm.parent / "libexec/llvm", nvcc.parent)), os.environ["PATH"]]
    ),
    CUDA_PATH=str(nvcc.parent.parent),
    XDG_CACHE_HOME=str(build / "test/cache"),
    PYTHONDONTWRITEBYTECODE="1",
    LC_ALL="C.UTF-8",
)

config.available_features.add(f"llvm-{config.llvm_major}")
config.available_features.add(f"cuda-{cuda_version // 1000}")
if int(config.llvm_major) >= 20:
    config.available_features.add("clang-grid-constant")
if all((nvcc.parent.parent / "include" / header).exists()
       for header in ("cublas_v2.h", "cufft.h", "curand.h", "cusolverDn.h", "cusparse.h")):
    config.available_features.add("cuda-libraries")
if has_gpu():
    config.available_features.add("gpu")

if platform.machine() == "x86_64":
    config.available_features.add("x86")

# scripts/setup toolkits installs these.
data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
for age in ("oldest", "newest"):
    toolkit = data / "launchlint/toolkits" / age
    if (toolkit / "bin/nvcc").exists():
        config.available_features.add(f"{age}-cuda")
        config.substitutions.append((f"%{age}-cuda", shlex.quote(str(toolkit))))

for program in (
    "aarch64-linux-gnu-g++", "actionlint", "bear", "clangd-14", "meson", "nvim", "pre-commit",
    "tmux",
):
    if shutil.which(program):
        config.available_features.add(program)

if shutil.which("readelf") and all(map(importlib.util.find_spec, ("ensurepip", "wheel"))):
    config.available_features.add("packaging")

# A sanitized plugin needs the runtime in its host. LLVM's own code is not
# instrumented, so its allocators and containers cannot be checked, and Clang
# leaks on purpose. LLVM sets up its own stack for signals.
host = []
if config.sanitizer_runtime:
    config.available_features.add("sanitizer")
    host = ["env", f"LD_PRELOAD={config.sanitizer_runtime}"]
    config.environment.update(
        ASAN_OPTIONS="allow_user_poisoning=0:detect_container_overflow=0:detect_leaks=0"
        ":use_sigaltstack=0:abort_on_error=1",
        UBSAN_OPTIONS="print_stacktrace=1:abort_on_error=1",
    )

clang = [*host, llvm / "clang++", f"--cuda-path={cuda}", "-Wno-unknown-cuda-version"]
if (cuda / "include/cccl").exists():
    clang += ["-isystem", cuda / "include/cccl"]
# As lib/Support/Compat.h explains, no Thrust program compiles without this.
if int(config.llvm_major) == 19:
    clang += ["-U__cpp_pack_indexing", "-Wno-builtin-macro-redefined"]
# Its driver calls --offload-arch unused where only the host's pass runs.
if int(config.llvm_major) == 20:
    clang += ["-Wno-unused-command-line-argument"]

# lit replaces in order, so a name stands before those that are its prefixes.
for name, words in (
    ("%launchlint", [build / "bin/launchlint"]),
    ("%clang-tidy", [*host, llvm / "clang-tidy"]),
    ("%clangd", [*host, build / "bin/launchlint-clangd"]),
    ("%clang", clang),
    ("%plugin", [build / "lib/launchlint.so"]),
    ("%tidy-module", [build / "lib/launchlint-tidy.so"]),
    ("%nvcc", [nvcc]),
    ("%cuda", [cuda]),
    ("%cmake", [config.cmake]),
    ("%cxx", [config.cxx]),
    ("%llvm", [llvm]),
    ("%python", [sys.executable]),
    ("%build", [build]),
    ("%root", [config.source_dir]),
):
    config.substitutions.append((name, shlex.join(map(str, words))))
