# shellcheck shell=bash
# The installer that every script sources. Each `need_` function installs what is missing and puts it on PATH.
# Whatever is not a system package goes into the user's cache. Keep this to bash 3.2, which macOS ships.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

TOOLS="${XDG_CACHE_HOME:-$HOME/.cache}/lacuna"
export PATH="$TOOLS/conda/bin:$TOOLS/cargo/bin:$TOOLS/node/bin:$PATH:${CARGO_HOME:-$HOME/.cargo}/bin"
export TRUNK_SKIP_VERSION_CHECK=true

has() { command -v "$1" >/dev/null; }
step() { printf '\n== %s\n' "$*" >&2; }
fail() { printf 'error: %s\n' "$*" >&2; exit 1; }

conda_forge() {
  local prefix=$1
  shift
  micromamba create --yes --quiet --prefix "$TOOLS/$prefix" --override-channels --channel conda-forge "$@"
}

# system_install DEBIAN_PACKAGE HOMEBREW_PACKAGE
system_install() {
  step "Installing $1"
  if has apt-get; then
    local sudo=sudo
    [ "$(id -u)" != 0 ] || sudo=
    $sudo apt-get update -qq
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$1"
  elif has brew; then
    brew install "$2"
  else
    fail "$1 is missing. Install it with your package manager, then run this again."
  fi
}

need_rust() {
  has cc || system_install build-essential gcc
  if [ -x "$TOOLS/conda/bin/trunk" ]; then
    :
  elif has micromamba; then
    step "Installing Rust, Trunk and Binaryen"
    conda_forge conda rust=1.96.0 rust-std-wasm32-unknown-unknown=1.96.0 trunk=0.21.14 binaryen
  else
    if ! has rustup; then
      step "Installing rustup"
      curl --proto '=https' --tlsv1.2 -fsS https://sh.rustup.rs | sh -s -- -y --no-modify-path
    fi
    rustup target list --installed | grep -x wasm32-unknown-unknown >/dev/null || rustup target add wasm32-unknown-unknown
    # Trunk fetches wasm-opt itself when none is on PATH.
    has trunk || cargo install --locked --root "$TOOLS/cargo" trunk --version 0.21.14
  fi
  hash -r

  # The generator must be the very version of the library that the page links.
  local version
  version=$(sed -n '/^name = "wasm-bindgen"$/{n;s/^version = "\(.*\)"/\1/p;}' Cargo.lock)
  if [ "$(wasm-bindgen --version 2>/dev/null)" != "wasm-bindgen $version" ]; then
    step "Installing wasm-bindgen $version (a few minutes, once)"
    cargo install --locked --root "$TOOLS/cargo" wasm-bindgen-cli --bin wasm-bindgen --version "$version"
  fi
}

node_is_recent() { has node && has npm && [ "$(node -p 'parseInt(process.versions.node)')" -ge 20 ]; }

need_node() {
  if ! node_is_recent; then
    if has micromamba; then conda_forge node nodejs=22; else system_install npm node; fi
    hash -r
    node_is_recent || fail "Node.js 20 or later is needed. Install it, then run this again."
  fi
  if ! cmp -s package-lock.json node_modules/.installed; then
    step "Installing the JavaScript tools"
    npm ci --ignore-scripts
    cp package-lock.json node_modules/.installed
  fi
}

need_browser() {
  need_node
  npx tsx -e 'import("./tests/browser/support/browsers.ts").then((found) => found.findChromium())' 2>/dev/null ||
    system_install chromium google-chrome
}

need_firefox() {
  need_node
  npx tsx -e 'import("./tests/browser/support/browsers.ts").then((found) => process.exit(found.findFirefox() ? 0 : 1))' ||
    system_install firefox-esr firefox
}

# need_python NAME REQUIREMENTS: a virtual environment of that name, first on PATH.
need_python() {
  local venv="$TOOLS/python-$1"
  if ! cmp -s "$2" "$venv/installed"; then
    step "Installing $2"
    python3 -c 'import ensurepip' 2>/dev/null || system_install python3-venv python
    python3 -m venv "$venv"
    "$venv/bin/pip" install --quiet --requirement "$2"
    cp "$2" "$venv/installed"
  fi
  export PATH="$venv/bin:$PATH"
}

# Names a Python with PyTorch in TORCH_PYTHON. conda-forge has a build without the gigabytes of CUDA that PyPI's brings.
need_torch() {
  export TORCH_PYTHON="$TOOLS/python-torch/bin/python"
  if has micromamba; then
    [ -x "$TORCH_PYTHON" ] || conda_forge python-torch "pytorch-cpu=$(sed 's/.*==//' benches/requirements-torch.txt)"
  else
    (need_python torch benches/requirements-torch.txt)
  fi
}
