// Writes types/ from the JSDoc in src/.

import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";

import ts from "typescript";

/** TypeScript itself leaves out what is `@internal` only if its source is TypeScript. */
function withoutInternals(path, text) {
  const visit = (node) => {
    if (!ts.getJSDocTags(node).some(({ tagName }) => tagName.text === "internal")) ts.forEachChild(node, visit);
    else text = text.replace(node.getFullText(), "");
  };
  visit(ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true));
  return text;
}

const { config } = ts.readConfigFile("tsconfig.json", ts.sys.readFile);
const { options } = ts.parseJsonConfigFileContent(config, ts.sys, ".");

rmSync("types", { recursive: true, force: true });
mkdirSync("types");
ts.createProgram(["src/index.js"], options).emit(undefined, (path, text) => {
  writeFileSync(`types/${basename(path)}`, withoutInternals(path, text));
});
