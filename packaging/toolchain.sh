# Sourced by .ci/run and packaging/build, from the top of the checkout. It installs build tools
# into the user's cache, and puts them on the PATH.

tools=${XDG_CACHE_HOME:-$HOME/.cache}/bounded-tools
foreign_targets=(aarch64-unknown-linux-gnu aarch64-apple-darwin)

# need PROGRAM:PACKAGE...: installs the Debian packages of the programs and paths that are missing.
need() {
  local pair missing=() as_root=(env DEBIAN_FRONTEND=noninteractive)
  for pair; do
    [[ ${pair%:*} == /* && -e ${pair%:*} ]] || command -v "${pair%:*}" >/dev/null || missing+=("${pair#*:}")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

use_python_tools() {
  need python3:python3
  python3 -c 'import ensurepip' 2>/dev/null || need /usr/share/doc/python3-venv:python3-venv
  if ! cmp -s packaging/requirements.txt "$tools/python/requirements.txt"; then
    python3 -m venv --clear "$tools/python"
    "$tools/python/bin/pip" install --quiet --requirement packaging/requirements.txt
    cp packaging/requirements.txt "$tools/python/"
  fi
  PATH=$tools/python/bin:$PATH
}

# The oldest Rust that we support, with the foreign targets' standard libraries, and cargo-deny.
use_cross_rust() {
  local version
  version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
  local prefix=$tools/rust-$version
  if [[ ! -x $prefix/bin/cargo-deny ]]; then
    command -v micromamba >/dev/null || { echo "install micromamba to build for other platforms" >&2 && return 1; }
    micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge \
      "rust=$version" "${foreign_targets[@]/#/rust-std-}" cargo-deny=0.19
  fi
  PATH=$prefix/bin:$PATH
}
