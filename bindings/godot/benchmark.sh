#!/usr/bin/env bash
# Times a tick against the same logic written by hand in GDScript. The argument is the number of rounds, by default 5.
set -euo pipefail
source "$(dirname "$0")/tools/shared.sh"

build release
prepare
new_project release "$here/benchmark"
"$godot" --path "$project" --script run.gd -- "$@"
