# shellcheck shell=bash
# Sourced by the other scripts, from the repository's root.

# Without this, a step that fails inside `$(…)` is passed over. macOS's bash 3.2 lacks it.
shopt -s inherit_errexit 2>/dev/null || true

# Downloads and build output that outlive a checkout.
cache=${TRILIGHT_CACHE:-$HOME/.cache/trilight-dev}
mkdir -p "$cache"
npm_flags=(--ignore-scripts --no-audit --no-fund --loglevel error)

# Installs those of the named Debian packages that are missing, saying so first.
need_packages() {
  local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=900)
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu. If the next step fails, install your system's equivalents of: $*" >&2
    return
  fi
  for package; do
    [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing with apt-get: ${missing[*]}" >&2
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  "${apt[@]}" update >&2
  "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" >/dev/null
}

need_programs() {
  local program
  for program; do
    command -v "$program" >/dev/null || { echo "$program is needed, and is not on PATH." >&2; exit 1; }
  done
}

# Debian 12's own Node.js is too old, and the page's build would fail without saying so.
need_node() {
  need_programs node npm
  local oldest=20.19 version
  version=$(node --print process.versions.node)
  printf '%s\n' "$oldest" "$version" | sort -C -t. -k1,1n -k2,2n ||
    { echo "Node.js $oldest or later is needed, and the one on PATH is $version." >&2; exit 1; }
}

# What the desktop program needs to build and to run.
need_desktop_build() {
  need_programs cargo
  need_node
  [[ $(uname) == Linux ]] || return 0
  need_packages build-essential pkg-config libwebkit2gtk-4.1-dev libayatana-appindicator3-dev librsvg2-dev
}

# The scratch desktop in which the real window is tested.
need_test_desktop() {
  need_desktop_build
  need_packages webkit2gtk-driver xvfb dbus openbox wmctrl xdotool xclip procps fonts-noto-cjk \
    gnome-keyring libsecret-tools
  need_node_modules .
}

# Installs a folder's locked npm packages, unless they are there already.
need_node_modules() {
  cmp -s "$1/package-lock.json" "$1/node_modules/.installed" && return
  echo "Installing the npm packages of $1" >&2
  (cd "$1" && npm ci "${npm_flags[@]}" >&2 && cp package-lock.json node_modules/.installed)
}

# Runs `$2 FOLDER ARG…` unless it has completed before, so that an interrupted run starts that part again.
once() {
  local folder=$1 make=$2
  [[ -e $folder/.complete ]] && return
  rm -rf "$folder"
  "$make" "$folder" "${@:3}" >&2
  touch "$folder/.complete"
}

from_pypi() {
  need_packages python3-venv
  python3 -m venv "$1"
  "$1/bin/python" -m pip install --quiet --disable-pip-version-check "${@:2}"
}

from_npm() {
  mkdir -p "$1"
  npm install --prefix "$1" "${npm_flags[@]}" "${@:2}"
}

from_conda_forge() {
  need_programs micromamba
  micromamba create --yes --quiet --channel conda-forge --prefix "$@"
}

# standard_library FOLDER TARGET build|check: a sysroot for a target that the toolchain lacks, which is left as it is.
standard_library() {
  local lib=$1/lib/rustlib/$2/lib
  from_conda_forge "$1/source" --no-deps "rust-src=$(rustc --version | awk '{ print $2 }')"
  mkdir -p "$lib"
  # The metadata tag stops the library's private dependencies from clashing with the project's.
  (cd "$1/source/lib/rustlib/src/rust/library" &&
    RUSTC_BOOTSTRAP=1 __CARGO_DEFAULT_LIB_METADATA=trilight-std \
      RUSTFLAGS='--cap-lints=allow -Cembed-bitcode=yes -Zforce-unstable-if-unmarked' \
      cargo "$3" --quiet --locked --release --target "$2" --target-dir "$1/out" --package sysroot --features backtrace)
  find "$1/out/$2/release/deps" \( -name '*.rlib' -o -name '*.rmeta' \) -exec mv -t "$lib" {} +
  rm -rf "$1/out"
}

# Prints rustc's flags for such a sysroot. Cargo does not watch one, and crates built against an earlier build of it
# no longer load, so the flags change with its content.
sysroot_flags() {
  echo "--sysroot=$1 -Cmetadata=$(cat "$1"/lib/rustlib/*/lib/* | cksum | tr ' ' -)"
}

# Prints the folder of the cache that is named after these words.
cache_folder() {
  echo "$cache/$(printf %s "$*" | tr -c 'A-Za-z0-9.-' _)"
}

# Installs pinned PyPI requirements into the cache, and prints the folder of their programs.
python_tools() {
  once "$(cache_folder "python-$*")" from_pypi "$@"
  echo "$(cache_folder "python-$*")/bin"
}

# The same for npm packages.
npm_tools() {
  once "$(cache_folder "npm-$*")" from_npm "$@"
  echo "$(cache_folder "npm-$*")/node_modules/.bin"
}

# The same for conda-forge packages.
conda_tools() {
  once "$(cache_folder "conda-$*")" from_conda_forge "$@"
  echo "$(cache_folder "conda-$*")/bin"
}

# Prints the path of a release build of the CLI. TRILIGHT_BIN names another.
release_cli() {
  [[ ${TRILIGHT_BIN:-} ]] || cargo build --locked --release --no-default-features >&2
  realpath --canonicalize-existing "${TRILIGHT_BIN:-${CARGO_TARGET_DIR:-target}/release/trilight}"
}

# built_program NAME CARGO_ARG…: builds a test or an example, and prints its path.
built_program() {
  "${CARGO:-cargo}" "${@:2}" --locked --message-format json-render-diagnostics |
    sed -nE "s#.*\"executable\":\"([^\"]*/$1(-[0-9a-f]+)?)\".*#\1#p"
}

# Runs a Python program of tests/ on a release build of the CLI.
exec_python_on_cli() {
  need_packages python3
  TRILIGHT_BIN=$(release_cli)
  export TRILIGHT_BIN PYTHONPATH=tests/support
  exec python3 "$@"
}
