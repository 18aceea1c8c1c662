# shellcheck shell=bash
# Finds the tools that launchlint needs, installs those that are missing, and
# builds. Sourced by the other scripts. Root installs from Debian's packages;
# anyone else, and whatever Debian lacks, from conda-forge into $prefixes.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
prefixes=${XDG_DATA_HOME:-$HOME/.local/share}/launchlint
default_llvm=22
default_cuda=13.0
# Set by the caller to insist on a version.
wanted_llvm=
wanted_cuda=
PATH=$PATH:$prefixes/tools/bin

say() { echo "launchlint: $*" >&2; }
die() { say "error: $*"; exit 2; }
have() { command -v "$1" >/dev/null; }

# Installs Debian packages, or fails quietly if that cannot be done here.
apt_install() {
  [ "$(id -u)" = 0 ] && have apt-get || return 1
  if [ -z "${apt_updated:-}" ]; then
    say "updating the list of Debian packages"
    apt-get update >&2 || true
    apt_updated=1
  fi
  apt-get install --simulate "$@" >/dev/null 2>&1 || return 1
  say "installing from Debian: $*"
  DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "$@" >&2 ||
    die "apt-get could not install $*"
}

# conda_install PREFIX PACKAGE...
conda_install() {
  local prefix=$1 client verb=create
  shift
  client=$(type -P micromamba mamba conda | head -n 1) || true
  if [ -z "$client" ] && apt_install micromamba; then
    client=micromamba
  fi
  [ -n "$client" ] || die "these are missing: $*
They come from conda-forge, which needs micromamba, mamba or conda on PATH. Install one (see
https://mamba.readthedocs.io) and run this again, or install them yourself (see docs/install.md)."
  if [ -d "$prefix/conda-meta" ]; then verb=install; fi
  say "installing from conda-forge into $prefix: $*"
  "$client" "$verb" -y -p "$prefix" --override-channels -c conda-forge "$@" >&2 ||
    die "$client could not install $*"
}

# Takes COMMAND[:DEBIAN_PACKAGE[:CONDA_PACKAGE]]; a package defaults to the name before it.
need_commands() {
  local tool command debian conda from_debian=() from_conda=()
  for tool; do
    IFS=: read -r command debian conda <<<"$tool"
    if ! have "$command"; then
      from_debian+=("${debian:-$command}")
      from_conda+=("${conda:-${debian:-$command}}")
    fi
  done
  [ ${#from_debian[@]} = 0 ] || apt_install "${from_debian[@]}" ||
    conda_install "$prefixes/tools" "${from_conda[@]}"
}

# Sets $llvm to an installation that has Clang's headers and the named programs.
find_llvm() {
  local version program
  for version in ${wanted_llvm:-22 21 20 19}; do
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

need_llvm() {
  local v=${wanted_llvm:-$default_llvm}
  find_llvm "$@" && return
  apt_install "clang-$v" "libclang-$v-dev" "libclang-cpp$v-dev" "llvm-$v-dev" "llvm-$v-tools" \
    "clangd-$v" "clang-tidy-$v" "clang-format-$v" "lld-$v" "libclang-rt-$v-dev" ||
    conda_install "$prefixes/llvm-$v" "clangdev=$v" "llvm-tools=$v" "lld=$v" "compiler-rt=$v"
  find_llvm "$@" || die "LLVM $v is installed, but lacks Clang's headers or one of: $*"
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

need_cuda() {
  local version=${wanted_cuda:-$default_cuda} program
  if ! find_cuda; then
    # Clang's CUDA wrapper includes a header of cuRAND.
    conda_install "$prefixes/cuda-$version" "cuda-version=$version" cuda-nvcc-tools \
      cuda-nvcc-impl cuda-cudart-dev cuda-cudart-static cuda-cccl libcurand-dev
    find_cuda || die "CUDA $version is installed, but its headers or nvcc are missing"
    # Clang looks for these beside the headers. conda-forge puts only a link to
    # nvcc there, and nvcc finds its own files only when run by its real path.
    for program in ptxas fatbinary nvlink; do
      ln -sf "../../../bin/$program" "$cuda/bin/$program"
    done
    rm "$cuda/bin/nvcc"
    printf '#!/bin/sh\nexec "%s" "$@"\n' "$prefixes/cuda-$version/bin/nvcc" >"$cuda/bin/nvcc"
    chmod +x "$cuda/bin/nvcc"
  fi
  # So in any other conda environment, the toolkit is named by its top.
  export CUDA_PATH=$cuda
  if [ -L "$cuda/bin/nvcc" ]; then CUDA_PATH=${cuda%/targets/*}; fi
}

# Sets $python to an interpreter that has the modules the tests import.
find_python() {
  for python in /usr/bin/python3 python3 "$prefixes/tools/bin/python3"; do
    "$python" -c 'import jsonschema, yaml' 2>/dev/null && return
  done
  return 1
}

need_build_tools() {
  need_commands g++::gxx cmake ninja:ninja-build:ninja
  need_llvm "$@"
  need_cuda
}

need_test_tools() {
  need_build_tools FileCheck not count split-file clangd clang-tidy
  need_commands git make
  # Debian lacks actionlint, so it is asked for apart from the rest.
  (need_commands ccache bear meson pre-commit nvim:neovim:nvim tmux && need_commands actionlint) ||
    say "going on; the tests that need those tools will be skipped"
  find_python || apt_install python3 python3-jsonschema python3-yaml ||
    conda_install "$prefixes/tools" python jsonschema pyyaml
  find_python || die "found no Python with jsonschema and PyYAML"
  for lit in "$llvm/bin/lit" "$llvm/build/utils/lit/lit.py"; do
    [ -f "$lit" ] && return
  done
  lit=$prefixes/tools/bin/lit
  python=$prefixes/tools/bin/python3
  if [ ! -f "$lit" ] || ! "$python" -c 'import jsonschema, yaml'; then
    conda_install "$prefixes/tools" lit jsonschema pyyaml
  fi
}

need_lint_tools() {
  need_build_tools clang-format clang-tidy
  need_commands git python3::python shellcheck flake8 mypy
}

# configure DIRECTORY [CMAKE_OPTION...]. A tree that is configured keeps its
# generator and compiler.
configure() {
  local tree=$1 log
  shift
  if [ ! -f "$tree/CMakeCache.txt" ]; then
    set -- -GNinja "-DCMAKE_C_COMPILER=$llvm/bin/clang" "-DCMAKE_CXX_COMPILER=$llvm/bin/clang++" \
      "-DLAUNCHLINT_LLVM_ROOT=$llvm" "$@"
    say "configuring $tree with LLVM in $llvm and CUDA in $cuda"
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
