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
built=${2:-$target/release}
[ $# = 2 ] || cargo build --locked --release --manifest-path "$here/Cargo.toml" --target-dir "$target"

case $(uname) in
  Darwin) shared=libgumption_c.dylib system_libraries= ;;
  *) shared=libgumption_c.so system_libraries="-lpthread -ldl -lm" ;;
esac
version=$(sed -n 's/^version = "\(.*\)"/\1/p' "$here/../../Cargo.toml")

# fill TEMPLATE TARGET [LIBS]
fill() {
  sed -e "s|@VERSION@|$version|" -e "s|@SHARED@|$shared|" -e "s|@SYSTEM_LIBRARIES@|$system_libraries|" \
    -e "s|@LIBS@|${3:-}|" "$here/package/$1" >"$prefix/lib/$2"
}

mkdir -p "$prefix/include" "$prefix/lib/pkgconfig" "$prefix/lib/cmake/gumption"
install -m 644 "$built/libgumption_c.a" "$prefix/lib"
install -m 755 "$built/$shared" "$prefix/lib"
install -m 644 "$here/include/gumption.h" "$prefix/include"
fill gumption.pc pkgconfig/gumption.pc '-L${libdir} -lgumption_c'
fill gumption.pc pkgconfig/gumption-static.pc "\${libdir}/libgumption_c.a $system_libraries"
fill gumption-config.cmake cmake/gumption/gumption-config.cmake
fill gumption-config-version.cmake cmake/gumption/gumption-config-version.cmake
echo "Installed gumption $version in $prefix"
