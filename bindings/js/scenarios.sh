#!/usr/bin/env bash
# Runs scenario files, or folders of them, with tasks in JavaScript: in Node, or with RUNTIME=chromium in that.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
source "$here/../tools.sh"

[ $# -gt 0 ] || { echo "Usage: $0 FOLDER..." >&2; exit 2; }
[ "${RUNTIME:=node}" = node ] || need_chromium
[ -d "$here/node_modules" ] || (cd "$here" && npm ci >&2)
"$here/build.sh"
judge_scenarios "$@" -- node "$here/test/scenarios/$RUNTIME.js"
