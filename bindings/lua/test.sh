#!/usr/bin/env bash
# Lints the Lua, and tests it in Lua 5.4 and LuaJIT: its own tests, the scenarios, mods in a game in Rust, the manual
# from the rock, and the example in LÖVE with the debugger.
set -euo pipefail
source "$(dirname "$0")/tools.sh"
cd "$here"

dpkg -s lua5.4 liblua5.4-dev luajit libluajit-5.1-dev lua-dkjson lua-check luarocks love libgl1-mesa-dri xvfb xauth pkg-config >/dev/null 2>&1 ||
  apt_install lua5.4 liblua5.4-dev luajit libluajit-5.1-dev lua-dkjson lua-check luarocks love libgl1-mesa-dri xvfb xauth pkg-config
tools=$cache/lua-tools
[ -x "$tools/bin/stylua" ] || micromamba create -y -q -p "$tools" -c conda-forge lua-language-server=3.17 stylua=2.3 >&2

export SCRATCH PROFILE=dev
SCRATCH=$(mktemp -d)
trap 'rm -rf "$SCRATCH"' EXIT
export GUMPTION_LINKS=$SCRATCH/links EXAMPLE=$SCRATCH/example
export RELAY=${CARGO_TARGET_DIR:-$root/target}/debug/examples/relay RELAY_TREE=$root/crates/gumption-bridge/examples/relay.bt

cargo fmt --check
cargo clippy --locked --all-targets --features lua54 -- -D warnings
cargo clippy --locked --features module,luajit -- -D warnings
"$tools/bin/stylua" --check library example tests bench build.lua
luacheck --quiet . ./*.rockspec
"$tools/bin/lua-language-server" --check . --checklevel Warning --logpath "$SCRATCH/log" --metapath "$SCRATCH/meta" | tail -n 40
cargo build --quiet --locked --manifest-path "$root/Cargo.toml" -p gumption-bridge --example relay

# The manual's steps, in a folder beside a link to the checkout.
ln -s "$root" "$SCRATCH/gumption"
follow_manual() (
  cd "$SCRATCH"
  rm -rf guard
  unset LUA_CPATH
  eval "$(manual_block lua.md '## The guard' sh | sed "$2")"
  awk '/^```/ { on = $0 == "```lua"; next } on' "$root/docs/lua.md" >guard.lua
  "$1" guard.lua | diff <(manual_block lua.md '## The guard' text) -
)

for lua in lua5.4 luajit; do
  use_lua $lua
  $lua tests/run.lua
  RUNTIME=$lua with_conformance ./scenarios.sh
  if [ $lua = luajit ]; then
    follow_manual $lua 's/make --lua-version 5.4/& LUA=luajit/; s/5\.4/5.1/'
  else
    follow_manual $lua ''
  fi
done
echo "The manual runs from the rock, in both."

cargo test --locked --features lua54 --test mods --example mods
cp -R example "$EXAMPLE"
cp target/luajit/gumption.so "$EXAMPLE"
env -u LUA_CPATH xvfb-run -a cargo test --locked --features luajit --test mods --test debugger
