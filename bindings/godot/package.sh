#!/usr/bin/env bash
# Builds the addon for this machine, into target/package and target/gumption-godot.zip.
# With --debug it is not optimized. $GUMPTION names a `gumption` program that is built already.
set -euo pipefail
source "$(dirname "$0")/tools/shared.sh"

case "$*" in
  "") profile=release ;;
  --debug) profile=debug ;;
  *) echo "Usage: $0 [--debug]" >&2; exit 2 ;;
esac

build $profile
if [ -z "${GUMPTION:-}" ]; then
  cargo build --locked --quiet --manifest-path "$root/Cargo.toml" -p gumption-cli --profile "${profile/debug/dev}"
  GUMPTION=${CARGO_TARGET_DIR:-$root/target}/$profile/$program
fi

add_addon $profile "$target/package"
addon=$target/package/addons/gumption
cp "$GUMPTION" "$addon/bin/$platform/$program"
cp "$root"/LICENSE-{APACHE,MIT} "$addon"

cd "$target/package"
rm -f ../gumption-godot.zip
python3 -m zipfile -c ../gumption-godot.zip addons
echo "$target/gumption-godot.zip"
