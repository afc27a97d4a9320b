#!/usr/bin/env bash
# Builds the engine as src/gumption.wasm, and the types. It needs Rust, and after `npm install` nothing else.
set -euo pipefail
cd "$(dirname "$0")"
source ../tools.sh

need_wasm
# A panic's message must not carry the paths of the machine that built it.
RUSTFLAGS="--remap-path-prefix=$root=. --remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}/registry/src=." \
  "${wasm_cargo[@]}" build --quiet --locked --release --target $wasm --target-dir target
built=target/$wasm/release/gumption_wasm.wasm
if [ "$built" -nt src/gumption.wasm ]; then
  if command -v wasm-opt >/dev/null; then
    wasm-opt -Oz --enable-{bulk-memory,multivalue,mutable-globals,nontrapping-float-to-int,reference-types,sign-ext} \
      "$built" -o src/gumption.wasm
  else
    echo "With binaryen's wasm-opt on the PATH, the engine would be smaller." >&2
    cp "$built" src/gumption.wasm
  fi
fi
node tools/types.js
cp "$root"/LICENSE-* .
