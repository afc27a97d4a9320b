// In Node the engine and the trees are on the disk.

import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";

import { initNow } from "./init.js";
import { files } from "./tree.js";

export * from "./index.js";

initNow(readFileSync(new URL("gumption.wasm", import.meta.url)));

const fetching = files.open;
files.open = (source) => {
  if (typeof source === "string" && !/^(https?|file):/.test(source)) return [source, readFile];
  return new URL(source).protocol === "file:" ? [fileURLToPath(source), readFile] : fetching(source);
};
