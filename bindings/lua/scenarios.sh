#!/usr/bin/env bash
# Runs scenario files, or folders of them, with tasks in Lua: in Lua 5.4, or with RUNTIME=luajit in that.
set -euo pipefail
source "$(dirname "$0")/tools.sh"

[ $# -gt 0 ] || { echo "Usage: $0 FOLDER..." >&2; exit 2; }
PROFILE=${PROFILE:-dev} use_lua "${RUNTIME:=lua5.4}"
"$RUNTIME" -e 'require "dkjson"' 2>/dev/null || apt_install lua-dkjson
judge_scenarios "$@" -- "$RUNTIME" "$here/tests/player.lua"
