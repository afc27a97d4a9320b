#!/usr/bin/env bash
# Tests what is in this folder, and the `gumption` on the PATH with real editors. It needs Node and a C compiler, and
# takes the editors from conda-forge with micromamba.
set -euo pipefail
cd "$(dirname "$0")"
editors=$PWD

command -v gumption >/dev/null || { echo "gumption is not on the PATH" >&2; exit 1; }
tools=${XDG_CACHE_HOME:-$HOME/.cache}/gumption/editors
if ! [[ -x $tools/bin/nvim && -x $tools/bin/hx && -x $tools/bin/tree-sitter ]]; then
  micromamba create -y -q -p "$tools" -c conda-forge 'nvim>=0.11' 'helix>=25.07' 'tree-sitter-cli>=0.25'
fi

(cd vscode && npm ci --no-audit --no-fund && npm run lint && npm run types && npm test && npm run package)

# The editors get a home of their own, and are set up by the very lines that the manual gives.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export HOME=$scratch PATH=$tools/bin:$PATH
unset XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME XDG_CACHE_HOME

# The nth block of code under a heading.
from_manual() {
  awk -v heading="## $1" -v wanted="$2" '
    /^```/ { inside = !inside; count += inside && here; next }
    /^## / && !inside { here = $0 == heading }
    here && inside && count == wanted' "$editors/../docs/text-editors.md" | sed "s|/path/to/gumption/editors|$editors|"
}

for setup in 1 2; do
  cp -r test/project "$scratch/$setup"
  mkdir "$scratch/$setup/.git"
  from_manual Neovim $setup >"$scratch/init.lua"
  (cd "$scratch/$setup" && nvim --headless -n -u "$scratch/init.lua" -l "$editors/test/neovim.lua")
done

cp -r helix "$scratch/helix"
(cd "$scratch/helix/grammar" && tree-sitter test && tree-sitter generate --no-parser)
cmp helix/grammar/src/grammar.json "$scratch/helix/grammar/src/grammar.json"
(cd helix/grammar && find "$editors/../examples" "$editors/../crates/gumption-demos" -name '*.bt' -exec tree-sitter parse --quiet {} +)

mkdir -p ~/.config/helix
from_manual Helix 1 >~/.config/helix/languages.toml
from_manual Helix 2 | bash -e
health=$(hx --health gumption)
echo "$health"
[ "$(grep -cE '✓.*gumption|(Tree-sitter parser|Highlight queries).*✓' <<<"$health")" = 3 ]
