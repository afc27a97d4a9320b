#!/usr/bin/env bash
# Times a tick on .NET 8 and on Mono, against the same logic written by hand in C#.
set -euo pipefail
source "$(dirname "$0")/shared.sh"

need_mono
build_engine release
build_tests
for runtime in dotnet mono; do
  echo "$runtime"
  LD_LIBRARY_PATH=$native "$runtime" "$tests" bench "$@"
done
