// Writes types/ from the JSDoc in src/.

import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";

import ts from "typescript";

const { config } = ts.readConfigFile("tsconfig.json", ts.sys.readFile);
const { options } = ts.parseJsonConfigFileContent(config, ts.sys, ".");

rmSync("types", { recursive: true, force: true });
mkdirSync("types");
ts.createProgram(["src/index.js"], options).emit(undefined, (path, text) => {
  // TypeScript leaves out what is `@internal` only if its source is TypeScript.
  const { outputText } = ts.transpileDeclaration(text, { compilerOptions: { stripInternal: true } });
  writeFileSync(`types/${basename(path)}`, outputText);
});
