# What the scripts of this folder have in common. It is sourced.
# shellcheck shell=bash

here=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
root=$(cd "$here/../.." && pwd)
target=${CARGO_TARGET_DIR:-$here/target}

case "$(uname -s)" in
  Darwin) platform=macos library=libgumption_godot.dylib program=gumption ;;
  Linux) platform=linux-$(uname -m | sed s/aarch64/arm64/) library=libgumption_godot.so program=gumption ;;
  *) platform=windows-x86_64 library=gumption_godot.dll program=gumption.exe ;;
esac

# build debug|release [OPTION]
build() {
  cargo build --locked --quiet --manifest-path "$here/Cargo.toml" --profile "${1/debug/dev}" --lib "${@:2}"
}

# add_addon debug|release FOLDER
add_addon() {
  local addon=$2/addons/gumption
  rm -rf "$addon"
  mkdir -p "$addon/bin/$platform"
  cp -R "$here/addons/gumption/." "$addon"
  cp "$target/$1/$library" "$addon/bin/$platform"
}

# Makes a folder that is removed when the script ends, and finds Godot. Neither touches the user's own settings.
prepare() {
  godot=$("$here/tools/find-godot.sh")
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  export GUMPTION_LINKS=$scratch/links GODOT_SILENCE_ROOT_WARNING=1
  # A debug build would take a backtrace at each call from a script.
  export RUST_LIB_BACKTRACE=0
  printf '#!/bin/sh\nXDG_CONFIG_HOME="%s" XDG_DATA_HOME="%s" XDG_CACHE_HOME="%s" exec "%s" --headless --no-header "$@"\n' \
    "$scratch/config" "$scratch/data" "$scratch/cache" "$godot" >"$scratch/godot"
  chmod +x "$scratch/godot"
  godot=$scratch/godot
}

# Runs a command, and fails with its output if it fails or Godot logs an error or a warning.
quietly() {
  if ! "$@" >"$scratch/log" 2>&1 || grep -qE '^(SCRIPT )?(ERROR|WARNING)' "$scratch/log"; then
    cat "$scratch/log" >&2
    echo "Failed: $*" >&2
    return 1
  fi
}

# Opens a project in Godot's editor, which finds its classes and its addon.
import() {
  # Headless Godot crashes if it quits just after finding a new extension: godotengine/godot#111048.
  mkdir -p "$1/.godot"
  echo res://addons/gumption/gumption.gdextension >"$1/.godot/extension_list.cfg"
  quietly "$godot" --path "$1" --import
}

# new_project debug|release SOURCE: a copy in $project, with the addon.
new_project() {
  project=$scratch/$(basename "$2")
  cp -R "$2" "$project"
  add_addon "$1" "$project"
  import "$project"
}
