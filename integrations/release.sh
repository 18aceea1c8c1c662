# shellcheck shell=bash
# Finds and unpacks the release that was made from this checkout. Sourced after environment.sh.
#
# A pin may be a tag, a branch or a commit, and a checkout may lack its tags or all of git. So a
# release is known by a digest of its sources, which the file of its checksums gives.

# shellcheck disable=SC2154 # environment.sh sets $root.
version=$(sed -n 's/^project(launchlint VERSION \([^ ]*\) .*/\1/p' "$root/CMakeLists.txt")
release_name=launchlint-$version-linux-$(uname -m)

source_digest() {
  (cd "$root" && find CMakeLists.txt cmake lib plugin tools -type f -print0 | LC_ALL=C sort -z |
    xargs -0 sha256sum | sha256sum | cut -c1-64)
}

# Prints the folder or URL that would hold the files of this version, if one can be told.
release_place() {
  local home
  if [ -n "${LAUNCHLINT_RELEASE:-}" ]; then
    echo "${LAUNCHLINT_RELEASE%/}"
    return
  elif [ -n "${LAUNCHLINT_ACTION_REPOSITORY:-}" ] && [ -n "${GITHUB_SERVER_URL:-}" ]; then
    home=$GITHUB_SERVER_URL/$LAUNCHLINT_ACTION_REPOSITORY
  else
    # The web address of the origin, without a user's name or token.
    home=$(git --git-dir="$root/.git" config --get remote.origin.url 2>/dev/null | sed -En '
      s#(\.git)?/*$##
      s#^(https?://)([^@/]*@)?#\1#p
      s#^ssh://([^@/]*@)?([^:/]*)(:[0-9]*)?/#https://\2/#p
      s#^[^@/]*@([^:/]*):/?#https://\1/#p') || true
  fi
  [ -z "$home" ] || echo "$home/releases/download/v$version"
}

# fetch FROM TO, where FROM is a path or a URL. Says why if it fails.
fetch() {
  if [[ $1 != *://* ]]; then
    cp "$1" "$2"
  elif have curl; then
    curl --fail --silent --show-error --location --retry 2 --connect-timeout 20 -o "$2" "$1"
  elif have wget; then
    wget --no-verbose --tries=3 --timeout=20 -O "$2" "$1"
  else
    echo "there is neither curl nor wget" >&2
    return 1
  fi
}

# unpack_release PLACE SCRATCH FOLDER. Exits 1 if PLACE has no release that is of use, and 2 if
# it has a damaged one.
unpack_release() (
  place=$1 scratch=$2 folder=$3 tarball=$release_name.tar.gz
  why=$(fetch "$place/$release_name.sha256" "$scratch/sums" 2>&1) ||
    { say "found no release of $version in $place ($why)"; exit 1; }
  grep -qx "# sources $(source_digest)" "$scratch/sums" ||
    { say "the release in $place was not made from this revision"; exit 1; }
  why=$(fetch "$place/$tarball" "$scratch/$tarball" 2>&1) ||
    { say "could not get $tarball from $place ($why)"; exit 1; }
  grep -qxF "$(cd "$scratch" && sha256sum "$tarball")" "$scratch/sums" ||
    die "$place/$tarball does not match its checksum; LAUNCHLINT_RELEASE=none builds instead"
  tar -xzf "$scratch/$tarball" -C "$scratch" --no-same-owner || die "could not unpack $tarball"
  why=$("$scratch/$release_name/bin/launchlint" --version 2>&1) ||
    { say "the release does not run on this machine ($why)"; exit 1; }
  cp -R --remove-destination "$scratch/$release_name/." "$folder" || die "could not write $folder"
  say "installed $tarball from $place"
)

# use_release FOLDER: succeeds once FOLDER holds the release of this checkout. A build of the
# same sources that is there already is kept.
use_release() {
  local folder=$1 digest place scratch status=0
  [ "${LAUNCHLINT_RELEASE:-}" != none ] || return 1
  digest=$(source_digest)
  case $(cat "$folder/stamp" 2>/dev/null) in
  "$digest released") return 0 ;;
  "$digest built "*) return 1 ;;
  esac
  place=$(release_place)
  [ -n "$place" ] || return 1
  # Not in /tmp, from where many machines run no program.
  { mkdir -p "$folder" && scratch=$(mktemp -d "$folder/download.XXXXXX"); } ||
    die "could not write $folder"
  unpack_release "$place" "$scratch" "$folder" || status=$?
  rm -rf "$scratch"
  case $status in
  0) echo "$digest released" >"$folder/stamp" ;;
  1) return 1 ;;
  *) exit "$status" ;;
  esac
}
