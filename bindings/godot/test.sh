#!/usr/bin/env bash
# Everything that must pass for the Godot addon. It installs Godot, unless $GODOT names one, and gdtoolkit.
# Arguments name the steps to take, by default all. $GUMPTION names a `gumption` program that is built already.
set -euo pipefail
source "$(dirname "$0")/tools/shared.sh"
cd "$here"

# A script that hangs must fail, and game time need not take real time.
play() {
  timeout 300 "$godot" --fixed-fps 60 "$@"
}

# same EXPECTED COMMAND...
same() {
  quietly "${@:2}"
  diff <(echo "$1") "$scratch/log"
}

# A copy of a project, to which the package is added as the manual says.
from_package() {
  project=$scratch/$2
  cp -R "$1" "$project"
  python3 -m zipfile -e "$target/gumption-godot.zip" "$project"
}

step_lint() {
  local tools=${XDG_CACHE_HOME:-$HOME/.cache}/gumption/gdtoolkit
  [ -x "$tools/bin/gdlint" ] || { python3 -m venv "$tools" && "$tools/bin/pip" install --quiet 'gdtoolkit==4.5.*'; }
  cargo fmt --check
  cargo clippy --locked --quiet --all-targets -- -D warnings
  local scripts=(addons benchmark tests example/*.gd)
  "$tools/bin/gdformat" --check "${scripts[@]}"
  "$tools/bin/gdlint" "${scripts[@]}"
}

step_game() {
  new_project debug tests/game
  # The tests log errors on purpose, and judge them. What Godot finds at its exit comes after their count.
  play --path "$project" --script run.gd >"$scratch/log" 2>&1 && tail -1 "$scratch/log" | grep ' 0 failed$' && return
  cat "$scratch/log"
  return 1
}

step_export() {
  from_package tests/game export
  import "$project"
  for preset in All Scene; do
    local folder=$scratch/exported-$preset
    mkdir -p "$folder/addons/gumption"
    quietly "$godot" --path "$project" --export-pack $preset "$folder/game.pck"
    cp -R "$project/addons/gumption/bin" "$folder/addons/gumption"
    (cd "$folder" && same hello play --main-pack game.pck)
  done
}

step_manual() {
  from_package tests/manual manual
  for block in bt:guard.bt gdscript:guard.gd; do
    awk -v fence='```'"${block%:*}" 'inside && /^```/ { exit } inside; $0 == fence { inside = 1 }' \
      "$root/docs/godot.md" >"$project/${block#*:}"
  done
  import "$project"
  same "$(cat tests/manual/expected.txt)" play --path "$project" --script check.gd
}

step_example() {
  from_package example example
  cp -R tests/editor/. "$project"
  import "$project"
  same "2 chase, and 1 watches" play --path "$project" --script play.gd
  GODOT=$godot GODOT_PROJECT=$project cargo test --locked --quiet --test debugger

  cp example/ai/* "$project/ai"
  sed -i 's|^enabled=PackedStringArray(|&"res://addons/checks/plugin.cfg", |' "$project/project.godot"
  quietly timeout 300 "$godot" --path "$project" --editor
  grep "checks are done" "$scratch/log"
}

step_scenarios() {
  local folder=$root/../shared/conformance
  if [ -d "$folder" ]; then
    ./scenarios.sh "$folder"/{native,ordering,states,interruptions,planning}
  else
    echo "The scenarios are skipped: there is no $folder."
    [ "${CI:-}" != true ]
  fi
}

# Godot is fetched while the library builds.
tools/find-godot.sh >/dev/null &
./package.sh --debug >/dev/null
wait $!
prepare

[ $# -gt 0 ] || set -- lint game export manual example scenarios
for step; do
  echo "== $step"
  "step_$step"
done
