#!/bin/sh
# Installs the header, both libraries, and the files for pkg-config and CMake. The prefix may be moved afterwards.
set -eu

if [ $# -lt 1 ] || [ $# -gt 2 ] || [ -z "$1" ] || [ "${1#-}" != "$1" ]; then
  echo "usage: $0 PREFIX [FOLDER]" >&2
  echo "FOLDER holds libraries that are built already. Without it, they are built in release mode." >&2
  exit 2
fi
here=$(dirname "$0")
prefix=$1
target=${CARGO_TARGET_DIR:-$here/../../target}
built=${2:-$target/${CARGO_BUILD_TARGET:-}/release}
[ $# = 2 ] || cargo build --locked --release --manifest-path "$here/Cargo.toml" --target-dir "$target"

# The files tell which system they are for, which need not be this one.
static=libgumption_c.a import=
if [ -f "$built/gumption_c.dll" ]; then
  shared=bin/gumption_c.dll import=libgumption_c.dll.a system_libraries="ntdll userenv ws2_32 dbghelp"
  [ -f "$built/$import" ] || static=gumption_c.lib import=gumption_c.dll.lib
elif [ -f "$built/libgumption_c.dylib" ]; then
  shared=lib/libgumption_c.dylib system_libraries=
else
  shared=lib/libgumption_c.so system_libraries="pthread dl m"
fi
system_flags=$(echo "$system_libraries" | sed 's/[^ ][^ ]*/-l&/g')
version=$(sed -n 's/^version = "\(.*\)"/\1/p' "$here/../../Cargo.toml")

# fill TEMPLATE TARGET [LIBS]
fill() {
  sed -e "s|@VERSION@|$version|" -e "s|@STATIC@|$static|" -e "s|@SHARED@|$shared|" -e "s|@IMPORT@|$import|" \
    -e "s|@SYSTEM_LIBRARIES@|$system_libraries|" -e "s|@SYSTEM_FLAGS@|$system_flags|" \
    -e "s|@LIBS@|${3:-}|" "$here/package/$1" >"$prefix/lib/$2"
}

mkdir -p "$prefix/include" "$prefix/lib/pkgconfig" "$prefix/lib/cmake/gumption" "$prefix/${shared%/*}"
install -m 644 "$built/$static" ${import:+"$built/$import"} "$prefix/lib"
install -m 755 "$built/${shared#*/}" "$prefix/$shared"
install -m 644 "$here/include/gumption.h" "$prefix/include"
fill gumption.pc pkgconfig/gumption.pc '-L${libdir} -lgumption_c'
fill gumption.pc pkgconfig/gumption-static.pc "\${libdir}/$static $system_flags"
fill gumption-config.cmake cmake/gumption/gumption-config.cmake
fill gumption-config-version.cmake cmake/gumption/gumption-config-version.cmake
echo "Installed gumption $version in $prefix"
