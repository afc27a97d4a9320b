# What the scripts here have in common. They install Lua from Debian if need be.
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
source "$here/../tools.sh"

# Builds the module for `lua5.4` or `luajit`, in $PROFILE, and has that Lua find it.
use_lua() {
  command -v "$1" >/dev/null || apt_install "$1"
  mkdir -p "$here/target/$1"
  "$1" "$here/build.lua" "$here/target/$1"
  export LUA_CPATH="$here/target/$1/?.so;;"
}
