# What `.ci/run` and the bindings' scripts have in common.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/gumption

apt_install() {
  local as_root
  as_root=$([ "$(id -u)" = 0 ] || echo sudo)
  [ -n "${has_package_lists:-}" ] || $as_root apt-get update -qq >&2
  has_package_lists=1
  $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >&2
}

need_chromium() {
  [ -n "${CHROMIUM:-}" ] || command -v chromium chromium-browser google-chrome >/dev/null || apt_install chromium fonts-dejavu-core
}

# Sets $wasm_cargo to a Cargo that builds for the web. Where rustup cannot add the target, conda-forge has a Rust with it.
wasm=wasm32-unknown-unknown
need_wasm() {
  local conda_rust=$cache/rust-1.96.0
  if [ -d "$(rustc --print target-libdir --target $wasm)" ] || { [ ! -d "$conda_rust" ] && timeout 60 rustup target add $wasm >&2; }; then
    wasm_cargo=(cargo)
  else
    [ -d "$conda_rust/lib/rustlib/$wasm" ] || micromamba create -y -q -p "$conda_rust" -c conda-forge rust=1.96.0 rust-std-$wasm=1.96.0 >&2
    wasm_cargo=(env PATH="$conda_rust/bin:$PATH" RUSTC="$conda_rust/bin/rustc" cargo)
  fi
}

# Has a player, whose command follows `--`, play scenario files or folders of them.
judge_scenarios() {
  cargo run --quiet --locked --manifest-path "$root/Cargo.toml" -p gumption-scenario --example hosted -- "$@"
}

# Calls a command with the folders of the conformance scenarios that a binding can play.
with_conformance() {
  local folders=("$root"/../shared/conformance/{native,ordering,states,interruptions,planning})
  if [ -d "${folders[0]}" ] || [ "${CI:-}" = true ]; then
    "$@" "${folders[@]}" | tail -n 20
  else
    echo "There is no ../shared/conformance, so its scenarios are skipped."
  fi
}

# Prints the first block of a language that comes after a heading, in a page of the manual.
manual_block() {
  sed -n "/^$2/,\$p" "$root/docs/$1" | awk -v start='```'"$3" '$0 == start && !done { on = 1; next } on && $0 == "```" { on = 0; done = 1 } on'
}
