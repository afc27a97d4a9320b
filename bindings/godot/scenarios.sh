#!/usr/bin/env bash
# Runs scenario files, or folders of them, in headless Godot with tasks in GDScript.
set -euo pipefail
source "$(dirname "$0")/tools/shared.sh"

[ $# -gt 0 ] || { echo "Usage: $0 FOLDER..." >&2; exit 2; }
build debug --bins
prepare
new_project debug "$here/tests/scenarios"
"$target/debug/scenarios" "$@" -- "$godot" --path "$project" --script player.gd --
