#!/usr/bin/env bash
# Runs the benchmark in both Luas, for this many rounds.
set -euo pipefail
source "$(dirname "$0")/tools.sh"

for lua in lua5.4 luajit; do
  use_lua $lua
  $lua "$here/bench/run.lua" "${1:-5}"
done
