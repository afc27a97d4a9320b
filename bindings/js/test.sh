#!/usr/bin/env bash
# Builds and lints the package, and tests it in Node and Chromium: its own tests, the scenarios, and the manual from the package.
set -euo pipefail
cd "$(dirname "$0")"
source ../tools.sh

need_chromium
command -v wasm-opt >/dev/null || apt_install binaryen
npm ci
cargo fmt --check
cargo clippy --locked -- -D warnings
npm run lint
npm run types
./build.sh
cargo build --quiet --locked --manifest-path "$root/Cargo.toml" -p gumption-bridge --example relay
npm test
for runtime in node chromium; do
  RUNTIME=$runtime with_conformance ./scenarios.sh
done
# For the checksums. Its times are not judged.
npm run bench -- --rounds 1 --engine gumption,gumption-crowd,hand
