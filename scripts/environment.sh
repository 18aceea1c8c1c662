# shellcheck shell=bash
# Finds the tools that launchlint needs, installs those that are missing, and
# builds. Sourced by the other scripts. A provide_ function installs what it can
# and notes the rest; a need_ function also stops if anything is still missing.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
prefixes=${XDG_DATA_HOME:-$HOME/.local/share}/launchlint
# The first is preferred.
llvm_versions=(22 21 20 19)
default_cuda=13.0
oldest_cuda=12.0
# A release is linked against this glibc, and so runs wherever there is one as new.
release_glibc=2.17
# Set by the caller to insist on a version.
wanted_llvm=
wanted_cuda=
PATH=$PATH:$prefixes/tools/bin

say() { echo "launchlint: $*" >&2; }
die() { say "error: $*"; exit 2; }
have() { command -v "$1" >/dev/null; }

# shellcheck source=scripts/packages.sh
. "$root/scripts/packages.sh"

# Takes COMMAND[:DEBIAN_PACKAGE[:CONDA_PACKAGE]]; a package defaults to the name before it.
provide_commands() {
  local tool command debian forge names='' from_debian=() from_conda=()
  for tool; do
    IFS=: read -r command debian forge <<<"$tool"
    if ! have "$command"; then
      names+=${names:+, }$command
      from_debian+=("${debian:-$command}")
      from_conda+=("${forge:-${debian:-$command}}")
    fi
  done
  [ -z "$names" ] || provide "$names" "$prefixes/tools" "${from_conda[*]}" "${from_debian[*]}" || true
}

need_commands() {
  provide_commands "$@"
  stop_if_missing "$0"
}

# Sets $llvm to an installation that has Clang's headers and the named programs.
find_llvm() {
  local version program
  for version in ${wanted_llvm:-${llvm_versions[*]}}; do
    for llvm in "/usr/lib/llvm-$version" "/usr/lib64/llvm$version" "$prefixes/llvm-$version" \
      "${CONDA_PREFIX:-/usr}" /usr/local /usr; do
      grep -qs "CLANG_VERSION_MAJOR $version\$" "$llvm/include/clang/Basic/Version.inc" || continue
      compgen -G "$llvm/lib*/libclang-cpp.so" >/dev/null || continue
      compgen -G "$llvm/lib*/cmake/llvm/LLVMConfig.cmake" >/dev/null || continue
      for program in clang++ "$@"; do
        [ -x "$llvm/bin/$program" ] || [ -x "$llvm/libexec/llvm/$program" ] || continue 2
      done
      return 0
    done
  done
  return 1
}

provide_llvm() {
  local v from_apt=()
  find_llvm "$@" && return
  for v in ${wanted_llvm:-${llvm_versions[*]}}; do
    from_apt+=("clang-$v libclang-$v-dev libclang-cpp$v-dev llvm-$v-dev llvm-$v-tools clangd-$v \
clang-tidy-$v clang-format-$v lld-$v libclang-rt-$v-dev")
  done
  v=${wanted_llvm:-${llvm_versions[0]}}
  provide "LLVM and Clang" "$prefixes/llvm-$v" "clangdev=$v llvm-tools=$v lld=$v compiler-rt=$v" \
    "${from_apt[@]}" || return 0
  find_llvm "$@" || die "LLVM is installed, but lacks Clang's headers or one of: clang++ $*"
}

# Sets $cuda to a directory that holds include/cuda_runtime.h and bin/nvcc.
find_cuda() {
  local base nvcc number
  nvcc=$(type -P nvcc) && nvcc=$(readlink -f "$nvcc")
  for base in "${CUDA_PATH:-}" "${CUDA_HOME:-}" "${nvcc%/bin/nvcc}" /usr/local/cuda \
    /usr/local/cuda-* /opt/cuda "$prefixes"/cuda-*; do
    [ -n "$base" ] || continue
    for cuda in "$base" "$base"/targets/*-linux; do
      [[ -f $cuda/include/cuda_runtime.h && -x $cuda/bin/nvcc ]] || continue
      number=$(sed -n 's/^#define CUDA_VERSION \([0-9]*\).*/\1/p' "$cuda/include/cuda.h")
      if [ -z "$wanted_cuda" ] || [ "$wanted_cuda" = "$((number / 1000)).$((number % 1000 / 10))" ]; then
        return 0
      fi
    done
  done
  return 1
}

# Makes the toolkit that conda-forge put into a prefix usable.
complete_cuda() {
  local prefix=$1 program
  # glibc 2.42 added rsqrt, and nvcc compiles nothing unless CUDA's agrees that it is noexcept.
  if [ "$(getconf GNU_LIBC_VERSION | cut -d. -f2)" -ge 42 ]; then
    sed -Ei 's/ (rsqrt\(double [ax]\)|rsqrtf\(float [ax]\))(\)?;)$/ \1 noexcept(true)\2/' \
      "$cuda/include/crt/math_functions.h"
  fi
  # Clang looks for these beside the headers. conda-forge puts only a link to
  # nvcc there, and nvcc finds its own files only when run by its real path.
  for program in ptxas fatbinary nvlink; do
    ln -sf "../../../bin/$program" "$cuda/bin/$program"
  done
  rm "$cuda/bin/nvcc"
  printf '#!/bin/sh\nexec "%s" "$@"\n' "$prefix/bin/nvcc" >"$cuda/bin/nvcc"
  chmod +x "$cuda/bin/nvcc"
}

provide_cuda() {
  local version prefix toolkit=nvidia-cuda-toolkit
  if ! find_cuda; then
    version=${wanted_cuda:-$default_cuda}
    prefix=$prefixes/cuda-$version
    # apt has one version, and brings a driver's libraries that could displace those in use.
    if [ -n "$wanted_cuda" ] || have nvidia-smi; then toolkit=; fi
    # Clang's CUDA wrapper includes a header of cuRAND.
    provide "the CUDA Toolkit" "$prefix" "cuda-version=$version cuda-nvcc-tools cuda-nvcc-impl \
cuda-cudart-dev cuda-cudart-static cuda-cccl libcurand-dev" "" "$toolkit" || return 0
    find_cuda || die "CUDA is installed, but its headers or nvcc are missing"
    [[ $cuda != "$prefix"/targets/* ]] || complete_cuda "$prefix"
  fi
  # In any other conda environment that link is still there, so the toolkit is named by its top.
  export CUDA_PATH=$cuda
  if [ -L "$cuda/bin/nvcc" ]; then CUDA_PATH=${cuda%/targets/*}; fi
}

# Sets $python to an interpreter that has the named modules, or else those that the tests import.
find_python() {
  for python in /usr/bin/python3 python3 "$prefixes/tools/bin/python3"; do
    "$python" -c "import ${1:-jsonschema, yaml}" 2>/dev/null && return
  done
  return 1
}

# What makes a wheel, and what installs one.
provide_packaging() {
  provide_commands readelf:binutils
  find_python "ensurepip, wheel" || provide "Python with wheel and venv" "$prefixes/tools" \
    "python wheel" "python3 python3-venv python3-wheel" || return 0
  find_python "ensurepip, wheel" || die "found no Python with the modules ensurepip and wheel"
}

provide_build_tools() {
  provide_commands g++::gxx cmake ninja:ninja-build:ninja
  provide_llvm "$@"
  provide_cuda
}

provide_test_tools() {
  local all_modules="jsonschema, yaml, ensurepip, wheel"
  provide_build_tools FileCheck not count split-file clangd clang-tidy
  provide_commands git make
  [ -f /usr/include/gtest/gtest.h ] || [ -f "$prefixes/gtest/include/gtest/gtest.h" ] ||
    provide GoogleTest "$prefixes/gtest" gtest libgtest-dev || true
  find_python || provide "Python with jsonschema and PyYAML" "$prefixes/tools" \
    "python jsonschema pyyaml" "python3 python3-jsonschema python3-yaml" || true
  [ ${#missing[@]} = 0 ] || return 0
  find_python || die "found no Python with jsonschema and PyYAML"
  have clangd-14 || apt_install clangd-14 ||
    say "clangd 14 could not be installed; the test that needs it will be skipped"
  # Debian lacks actionlint, so it is asked for apart from the rest.
  (provide_commands ccache bear meson pre-commit nvim:neovim:nvim tmux readelf:binutils &&
    { find_python "$all_modules" || provide "Python with wheel and venv" "$prefixes/tools" \
      "python jsonschema pyyaml wheel" "python3-jsonschema python3-yaml python3-venv python3-wheel"; } &&
    provide_commands actionlint && [ ${#missing[@]} = 0 ]) ||
    say "some optional tools could not be installed; the tests that need them will be skipped"
  find_python "$all_modules" || find_python
  for lit in "$llvm/bin/lit" "$llvm/build/utils/lit/lit.py"; do
    [ -f "$lit" ] && return
  done
  lit=$prefixes/tools/bin/lit
  python=$prefixes/tools/bin/python3
  if [ ! -f "$lit" ] || ! "$python" -c 'import jsonschema, yaml'; then
    provide lit "$prefixes/tools" "lit jsonschema pyyaml" "" || true
  fi
}

provide_lint_tools() {
  provide_build_tools clang-format clang-tidy
  provide_commands git python3::python shellcheck flake8 mypy
}

# What the tests of other builds parse with: the oldest toolkit, the newest that
# conda-forge has, and a cross compiler for Jetson.
provide_toolkits() {
  local name pin
  provide_build_tools
  for name in oldest newest; do
    pin="cuda-version"
    [ "$name" = newest ] || pin+="=$oldest_cuda"
    [ -x "$prefixes/toolkits/$name/bin/nvcc" ] || provide "the $name CUDA Toolkit" \
      "$prefixes/toolkits/$name" "$pin cuda-nvcc-tools cuda-nvcc-impl cuda-cudart-dev cuda-cccl" "" || true
  done
  have aarch64-linux-gnu-g++ || apt_install g++-aarch64-linux-gnu ||
    say "no cross compiler for Arm could be installed; the test that needs one will be skipped"
}

# The tests read only their headers.
provide_frameworks() {
  provide_build_tools
  [ -d "$prefixes/frameworks/amrex/include" ] ||
    provide AMReX "$prefixes/frameworks/amrex" \
      "--no-deps amrex=24.09=nompi_* libcurand-dev=10.3.2" "" || true
  [ -d "$prefixes/frameworks/torch/include" ] ||
    provide libtorch "$prefixes/frameworks/torch" "--no-deps libtorch=2.9.1=cpu_*" "" || true
}

# Copies the licence of a package in $llvm from the client's cache, which may be emptied later.
keep_licence() {
  local package=$1 kept=$llvm/share/licenses/$1 unpacked
  [ ! -d "$kept" ] || return 0
  unpacked=$(sed -n 's/^ *"extracted_package_dir": "\(.*\)",\{0,1\}$/\1/p' \
    "$llvm/conda-meta/$package"-[0-9]*.json)
  [ -d "$unpacked/info/licenses" ] ||
    die "conda's cache no longer has the licence of $package; remove $llvm and try again"
  cp -r "$unpacked/info/licenses" "$kept"
}

# Sets $llvm to conda-forge's LLVM, whose archives need no newer glibc than the sysroot
# beside them. GCC 14's libraries are those that it was built with.
provide_release_tools() {
  local v=${llvm_versions[0]} platform package
  platform=linux-$(uname -m | sed s/x86_64/64/)
  llvm=$prefixes/release-$v
  provide_commands cmake ninja:ninja-build:ninja
  provide_packaging
  [ -f "$llvm/lib/libclangFrontend.a" ] || provide "LLVM for a release" "$llvm" "clangdev=$v lld=$v \
sysroot_$platform=$release_glibc libstdcxx-devel_$platform=14 libgcc-devel_$platform=14 zlib \
zstd-static" "" || return 0
  for package in llvmdev clangdev zlib zstd-static; do
    keep_licence "$package"
  done
}

# need TASK..., where a task is build, test, lint, toolkits, frameworks or release.
need() {
  local task
  for task; do
    case $task in
    build) provide_build_tools ;;
    test) provide_test_tools ;;
    lint) provide_lint_tools ;;
    toolkits) provide_toolkits ;;
    frameworks) provide_frameworks ;;
    release) provide_release_tools ;;
    *) die "unknown task '$task'; the tasks are build, test, lint, toolkits, frameworks and release" ;;
    esac
  done
  stop_if_missing "$root/scripts/setup" "$@"
}

need_build_tools() { need build; }
need_test_tools() { need test; }

# configure DIRECTORY [CMAKE_OPTION...]. A tree that is configured keeps its
# generator and compiler.
configure() {
  local tree=$1 log
  shift
  if [ ! -f "$tree/CMakeCache.txt" ]; then
    set -- -GNinja "-DCMAKE_C_COMPILER=$llvm/bin/clang" "-DCMAKE_CXX_COMPILER=$llvm/bin/clang++" \
      "-DLAUNCHLINT_LLVM_ROOT=$llvm" "$@"
    say "configuring $tree with LLVM in $llvm${cuda:+ and CUDA in $cuda}"
  elif [ $# = 0 ] && { [ -f "$tree/build.ninja" ] || [ -f "$tree/Makefile" ]; }; then
    return 0
  fi
  log=$(cmake -S "$root" -B "$tree" "$@" 2>&1) || die "CMake failed:
$log"
}

# build DIRECTORY. Progress goes to standard error.
build() {
  cmake --build "$1" --parallel "$(nproc)" >&2 || die "the build failed"
}
