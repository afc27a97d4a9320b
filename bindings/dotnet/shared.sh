# What the scripts here have in common. It finds .NET 8 and Mono, and installs them from conda-forge and Debian if need be.
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
source "$here/../tools.sh"
target=${CARGO_TARGET_DIR:-$root/target}
export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 MSBUILDDISABLENODEREUSE=1

if ! command -v dotnet >/dev/null; then
  sdk=$cache/dotnet-8
  [ -x "$sdk/lib/dotnet/dotnet" ] || micromamba create -y -q -p "$sdk" -c conda-forge dotnet-sdk=8 >&2
  export DOTNET_ROOT=$sdk/lib/dotnet PATH=$sdk/lib/dotnet:$PATH DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
fi

need_mono() {
  command -v mcs >/dev/null || apt_install mono-devel
}

# Builds the engine in a profile of Cargo's, `dev` or `release`, and sets $native to its folder.
build_engine() {
  cargo build --quiet --locked --manifest-path "$root/Cargo.toml" -p gumption-c --profile "$1"
  native=$target/${1/dev/debug}
}

build_tests() {
  dotnet build "$here/tests" --configuration Release --verbosity quiet --disable-build-servers >&2
  tests=$here/artifacts/bin/Tests/release/Tests.dll
}
