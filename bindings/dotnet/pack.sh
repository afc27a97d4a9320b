#!/usr/bin/env bash
# Builds the NuGet package and the Unity package, in artifacts/package. Both get the engine for this machine, and for
# any other whose library is in artifacts/runtimes/RID/native.
set -euo pipefail
source "$(dirname "$0")/shared.sh"

build_engine "${PROFILE:-release}"
case $(uname -s) in
  Linux) system=linux library=libgumption_c.so ;;
  Darwin) system=osx library=libgumption_c.dylib ;;
  *) system=win library=gumption_c.dll ;;
esac
case $(uname -m) in arm64 | aarch64) processor=arm64 ;; *) processor=x64 ;; esac
runtimes=$here/artifacts/runtimes
mkdir -p "$runtimes/$system-$processor/native"
cp "$native/$library" "$runtimes/$system-$processor/native/"
dotnet pack "$here/src" --output "$here/artifacts/package" --verbosity quiet --disable-build-servers

package=$here/artifacts/package/com.gumption.gumption
rm -rf "$package"
cp -R "$here/unity" "$package"
mkdir "$package/Plugins"
cp "$here"/artifacts/bin/Gumption/release/Gumption.{dll,xml} "$runtimes"/*/native/* "$package/Plugins/"
cp "$here/README.md" "$root"/LICENSE-* "$package/"

# Scenes refer to scripts by the ids in these files, so each id follows from its file's path and never changes.
cd "$package"
find . -mindepth 1 -name 'Samples~' -prune -o ! -name '*.meta' -print | while read -r path; do
  printf 'fileFormatVersion: 2\nguid: %s\n' "$(printf 'gumption/%s' "$path" | git hash-object --stdin | cut -c1-32)" >"$path.meta"
done
echo "$here/artifacts/package"
