// Runs the grammar on the engine that VS Code highlights with.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const read = (path) => readFileSync(createRequire(import.meta.url).resolve(path));
await oniguruma.loadWASM(read("vscode-oniguruma/release/onig.wasm"));
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => JSON.parse(read("../gumption.tmLanguage.json")),
});
const grammar = await registry.loadGrammar("source.gumption");

/** Each marked piece of the last line, as `text:scope` with the scope's first two parts. */
function marks(text) {
  const lines = text.split("\n");
  const above = lines.slice(0, -1).reduce((state, line) => grammar.tokenizeLine(line, state).ruleStack, null);
  const marked = grammar.tokenizeLine(lines.at(-1), above).tokens.filter(({ scopes }) => scopes.length > 1);
  const scope = ({ scopes }) => scopes.at(-1).split(".").slice(0, 2).join(".");
  return marked.map((token) => `${lines.at(-1).slice(token.startIndex, token.endIndex).trim()}:${scope(token)}`);
}

const cases = {
  "TREE guard speed=2": "TREE:storage.type guard:entity.name speed:entity.other =:keyword.operator 2:constant.numeric",
  "  sequence reactive @hunt #why":
    "sequence:keyword.control reactive:constant.other @hunt:entity.name #why:comment.line",
  "  wait 1s..2.5min": "wait:keyword.control 1s:constant.numeric ..:keyword.operator 2.5min:constant.numeric",
  "  wait_here": "wait_here:entity.name",
  "  plan!": "plan!:entity.name",
  "  `Move #To`? <far>": "`Move #To`?:entity.name <far>:variable.other",
  "  check not has($hp)": "check:keyword.control not:keyword.operator has:support.function $hp:variable.other",
  "  check $a<$b": "check:keyword.control $a:variable.other <:keyword.operator $b:variable.other",
  "  to order": "to:keyword.control order:constant.other",
  '  say "open\n  run rounds': "run:keyword.control rounds:entity.name",
};
for (const [text, expected] of Object.entries(cases)) {
  test(JSON.stringify(text), () => assert.equal(marks(text).join(" "), expected));
}
