#!/usr/bin/env bash
# Prints the path of a Godot 4 to test with: $GODOT, or else Debian's, which it unpacks into the user's cache.
set -euo pipefail

if [ -n "${GODOT:-}" ]; then
  command -v "$GODOT" || { echo "GODOT names no program: $GODOT" >&2; exit 1; }
  exit
fi

cache=${XDG_CACHE_HOME:-$HOME/.cache}/gumption/godot

# Debian has Godot 4 only in its unstable suite. An apt with a state of its own fetches it with all of its
# libraries, so the system learns nothing of that suite.
install() {
  local apt=$cache/apt root=$cache/root mirror
  command -v apt-get >/dev/null || { echo "Set GODOT to a Godot 4.4 or later." >&2; exit 1; }
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -m1 '/debian/$') ||
    { echo "apt knows no mirror of Debian. Set GODOT to a Godot 4.4 or later." >&2; exit 1; }
  rm -rf "$cache"
  mkdir -p "$apt"/{lists/partial,archives/partial,empty} "$root"
  touch "$apt/status"
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror unstable main" >"$apt/sources.list"
  local options=(
    -qq -o Dir::Etc::SourceList="$apt/sources.list" -o Dir::Etc::SourceParts="$apt/empty" -o Dir::State="$apt"
    -o Dir::State::status="$apt/status" -o Dir::Cache="$apt" -o Debug::NoLocking=1 -o Acquire::Languages=none
    -o APT::Sandbox::User="$(id -un)"
  )
  apt-get "${options[@]}" update
  apt-get "${options[@]}" install --yes --download-only --no-install-recommends godot
  for package in "$apt"/archives/*.deb; do dpkg-deb --extract "$package" "$root"; done
  rm -rf "$apt"

  local libraries loader program
  libraries=$root/usr/lib/$(gcc -print-multiarch)
  loader=$(find "$libraries" -maxdepth 1 -name 'ld-linux*' -print -quit)
  program=$(find "$root"/usr/{bin,games} -type f -name 'godot*' -print -quit 2>/dev/null || true)
  printf '#!/bin/sh\nexec "%s" --library-path "%s" "%s" "$@"\n' "$loader" "$libraries:$libraries/pulseaudio" "$program" >"$cache/new"
  chmod +x "$cache/new"
  "$cache/new" --version
  mv "$cache/new" "$cache/godot"
}

[ -x "$cache/godot" ] || install >&2
echo "$cache/godot"
