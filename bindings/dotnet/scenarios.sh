#!/usr/bin/env bash
# Runs scenario files, or folders of them, with tasks in C#: on .NET 8, or with RUNTIME=mono on Mono.
set -euo pipefail
source "$(dirname "$0")/shared.sh"

[ $# -gt 0 ] || { echo "Usage: $0 FOLDER..." >&2; exit 2; }
[ "${RUNTIME:=dotnet}" = dotnet ] || need_mono
build_engine dev
build_tests
judge_scenarios "$@" -- env LD_LIBRARY_PATH="$native" "$RUNTIME" "$tests" play
