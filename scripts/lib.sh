# shellcheck shell=bash
# Sourced by the other scripts, from the repository's root.

# Downloads and build output that outlive a checkout.
cache=${TRILIGHT_CACHE:-$HOME/.cache/trilight-dev}
mkdir -p "$cache"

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

# What the desktop program needs to build and to run.
need_desktop_build() {
  need_programs cargo node npm
  [[ $(uname) == Linux ]] || return 0
  need_packages build-essential pkg-config libwebkit2gtk-4.1-dev libayatana-appindicator3-dev librsvg2-dev
}

# Installs a folder's locked npm packages, unless they are there already.
need_node_modules() {
  cmp -s "$1/package-lock.json" "$1/node_modules/.installed" && return
  echo "Installing the npm packages of $1" >&2
  (cd "$1" && npm ci --ignore-scripts --no-audit --no-fund --loglevel error && cp package-lock.json node_modules/.installed)
}

# Installs pinned PyPI requirements into the cache, and prints the folder of their programs.
python_tools() {
  local folder
  folder=$cache/python-$(printf %s "$*" | tr -c 'A-Za-z0-9.-' _)
  if [[ ! -e $folder/.complete ]]; then
    need_packages python3-venv
    python3 -m venv --clear "$folder" >&2
    "$folder/bin/python" -m pip install --quiet --disable-pip-version-check "$@" >&2
    touch "$folder/.complete"
  fi
  echo "$folder/bin"
}

# Installs pinned npm packages into the cache, and prints the folder of their programs.
npm_tools() {
  local folder
  folder=$cache/npm-$(printf %s "$*" | tr -c 'A-Za-z0-9.-' _)
  if [[ ! -e $folder/.complete ]]; then
    mkdir -p "$folder"
    npm install --prefix "$folder" --ignore-scripts --no-audit --no-fund --loglevel error "$@" >&2
    touch "$folder/.complete"
  fi
  echo "$folder/node_modules/.bin"
}

# Prints the path of a release build of the CLI. TRILIGHT_BIN names another.
release_cli() {
  [[ ${TRILIGHT_BIN:-} ]] || cargo build --locked --release --no-default-features >&2
  realpath "${TRILIGHT_BIN:-${CARGO_TARGET_DIR:-target}/release/trilight}"
}
