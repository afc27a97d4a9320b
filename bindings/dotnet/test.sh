#!/usr/bin/env bash
# Lints the C#, and tests it on .NET 8 and on Mono: its own tests, the scenarios, and the manual's guard from the package.
set -euo pipefail
source "$(dirname "$0")/shared.sh"
cd "$here"
need_mono
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

dotnet format whitespace --folder . --exclude artifacts --verify-no-changes
cmp "$root/examples/guard.bt" unity/Samples~/Guard/guard.bt
build_engine dev
build_tests

play() { judge_scenarios "$@" -- "${run[@]}" play; }
mkdir "$scratch/links"
for runtime in dotnet mono; do
  run=(env LD_LIBRARY_PATH="$native" GUMPTION_LINKS="$scratch/links" "$runtime" "$tests")
  "${run[@]}"
  with_conformance play
done

block() { manual_block dotnet.md '## The guard' "$1"; }
packages=$(PROFILE=dev ./pack.sh | tail -n 1)
cd "$scratch"
export NUGET_PACKAGES=$scratch/packages
cp "$here/nuget.config" .
dotnet new console --output guard --no-update-check >/dev/null
cd guard
dotnet add package Gumption --source "$packages" >/dev/null
cp "$root/examples/guard.bt" .
block csharp >Program.cs
dotnet run --no-restore --disable-build-servers | diff <(block text) -
cp "$packages"/com.gumption.gumption/Plugins/{Gumption.dll,libgumption_c.so} .
mcs Program.cs -r:Gumption.dll -r:Facades/netstandard.dll
mono Program.exe | diff <(block text) -
echo "The manual's guard runs from the package, on both."
