# shellcheck shell=bash
# Installs packages without ever asking a question: with apt as root or through
# a sudo that needs no password, and from conda-forge as anyone. What neither
# can install is collected, and reported at once. Sourced by environment.sh.

# For each thing that could not be installed: its name, and then the sets of
# apt's packages that would each supply it, all separated by '|'.
missing=()
how_to_get_conda="Install micromamba (https://mamba.readthedocs.io), mamba or conda,"

apt_as_root() {
  local sudo=(sudo -n)
  [ "$(id -u)" != 0 ] || sudo=()
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get "$@" </dev/null
}

can_use_apt() { have apt-get && apt_as_root --version >/dev/null 2>&1; }

apt_has() { apt-get install --simulate "$@" >/dev/null 2>&1; }

# Installs apt's packages, or fails quietly if that cannot be done here.
apt_install() {
  [ $# != 0 ] && have apt-get || return 1
  if [ -z "${apt_state:-}" ]; then
    apt_state=refused
    if can_use_apt; then
      apt_state=ready
      say "updating apt's list of packages"
      apt_as_root update >&2 || true
    fi
  fi
  [ "$apt_state" = ready ] && apt_has "$@" || return 1
  say "installing with apt-get: $*"
  apt_as_root install -y --no-install-recommends "$@" >&2 || die "apt-get could not install $*"
}

# Sets $conda to a client. GitHub's runners name theirs in $CONDA, and a shell
# that a client has set up names it in $MAMBA_EXE or $CONDA_EXE.
find_conda() {
  for conda in micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}" "${CONDA:+$CONDA/bin/conda}"; do
    have "$conda" && return
  done
  return 1
}

get_conda() { find_conda || { apt_install micromamba && find_conda; }; }

# conda_install PREFIX PACKAGE...
conda_install() {
  local prefix=$1 verb=create
  shift
  if [ -d "$prefix/conda-meta" ]; then verb=install; fi
  get_conda || die "these are missing: $*
They come from conda-forge. $how_to_get_conda and try again."
  say "installing from conda-forge into $prefix: $*"
  "$conda" "$verb" -y -p "$prefix" --override-channels -c conda-forge "$@" </dev/null >&2 ||
    die "$conda could not install $*"
}

# provide NAME PREFIX FROM_CONDA FROM_APT [LESSER_FROM_APT...]
# Each FROM is a set of packages, separated by spaces. Installs the first that can
# be had of FROM_APT, FROM_CONDA and the lesser ones, or fails and notes NAME as missing.
# shellcheck disable=SC2086
provide() {
  local name=$1 prefix=$2 from_conda=$3 packages
  shift 3
  apt_install $1 && return
  if get_conda; then
    conda_install "$prefix" $from_conda
    return
  fi
  for packages in "${@:2}"; do
    apt_install $packages && return
  done
  missing+=("$name$(printf '|%s' "$@")")
  return 1
}

# stop_if_missing COMMAND...
# Stops with one command that installs all that is missing: apt's if that will do, and
# otherwise COMMAND, which does it once there is a conda client.
# shellcheck disable=SC2086
stop_if_missing() {
  [ ${#missing[@]} != 0 ] || return 0
  local entry fields packages names='' lacking='' wanted=() scratch options=() message
  # A container's image often has no list of packages, and only root may update the system's.
  scratch=$(mktemp -d)
  if have apt-get && [ -z "$(apt-get indextargets 2>/dev/null)" ]; then
    options=(-o "Dir::State::Lists=$scratch" -o "Dir::Cache=$scratch")
    apt-get "${options[@]}" update </dev/null >/dev/null 2>&1 || true
  fi
  for entry in "${missing[@]}"; do
    IFS='|' read -ra fields <<<"$entry"
    [[ ", $names, " != *", ${fields[0]}, "* ]] || continue
    names+=${names:+, }${fields[0]}
    # With a client, the next run takes from conda-forge what apt lacks.
    for packages in "${fields[@]:1}" micromamba; do
      if [ -n "$packages" ] && apt_has "${options[@]}" $packages; then
        [[ " ${wanted[*]} " = *" $packages "* ]] || wanted+=("$packages")
        continue 2
      fi
    done
    lacking+=${lacking:+, }${fields[0]}
  done
  rm -rf "$scratch"

  message="these are missing: $names"
  if [ -n "$lacking" ]; then
    die "$message
apt cannot supply $lacking here.
$how_to_get_conda which needs no root.
This command then installs all that is missing:

 $(printf ' %q' "$@")"
  fi
  local apt='sudo apt-get'
  [ "$(id -u)" != 0 ] || apt='apt-get'
  die "$message
Install them with this command, and then try again:

  $apt update && $apt install -y --no-install-recommends ${wanted[*]}

Or put micromamba, mamba or conda on PATH, which installs them without root."
}
