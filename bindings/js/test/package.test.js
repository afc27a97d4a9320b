// Follows the manual in a fresh project, with the package that `npm pack` makes.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

import * as esbuild from "esbuild";
import * as vite from "vite";

import { packageFolder } from "../tools/serve.js";
import { inChromium } from "./browser.js";

const root = join(packageFolder, "../..");
const manual = readFileSync(join(root, "docs/javascript.md"), "utf8");
const blocks = (language) =>
  [...manual.matchAll(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, "gm"))].map(([, code]) => code);
const [[guard], [expected], [page]] = ["js", "text", "html"].map(blocks);

const scratch = mkdtempSync(join(tmpdir(), "gumption-"));
after(() => rmSync(scratch, { recursive: true }));
symlinkSync(root, join(scratch, "gumption"));
// The tests that run beside this one need the modules that are installed.
execFileSync("bash", ["-ec", blocks("sh")[0].replace("npm ci && ", "")], { cwd: scratch, stdio: "pipe" });

const project = join(scratch, "guard");
const write = (name, text) => writeFileSync(join(project, name), text);
const run = (program, ...words) => execFileSync(program, words, { cwd: project, encoding: "utf8" });
write("guard.mjs", guard);

function runsInPage(folder, address) {
  return inChromium(async (tab, served, errors) => {
    let printed = "";
    tab.on("console", (message) => message.type() === "log" && (printed += `${message.text()}\n`));
    await tab.route("**/favicon.ico", (route) => route.fulfill({ body: "" }));
    const last = tab.waitForEvent("console", (message) => expected.endsWith(`${message.text()}\n`));
    await tab.goto(address ?? served);
    await last.catch(() => {});
    assert.deepEqual([printed, errors], [expected, []]);
  }, folder);
}

test("the guard runs in Node, and so does the rest of the manual", () => {
  assert.equal(run("node", "guard.mjs"), expected);
  write("manual.mjs", `import assert from "node:assert";\nconsole.assert = assert;\n${blocks("js").join("\n")}`);
  assert.equal(run("node", "manual.mjs"), expected);
});

test("the types know the context, and show nothing that is internal", () => {
  write("types.mts", `${blocks("ts")[0]}${readFileSync(new URL("types.ts", import.meta.url), "utf8")}`);
  run(join(packageFolder, "node_modules/.bin/tsc"), "--strict", "--noEmit", "--module", "nodenext", "types.mts");
});

test("the guard runs in a page with no bundler", () => {
  write("index.html", page);
  return runsInPage(project);
});

test("the guard runs with Vite, served and built", async () => {
  write("index.html", page.replace(/<script type="importmap">[^]*?<\/script>/, ""));
  mkdirSync(join(project, "public"));
  copyFileSync(join(project, "guard.bt"), join(project, "public/guard.bt"));
  const server = await vite.createServer({ root: project, logLevel: "silent", server: { host: "127.0.0.1", port: 0 } });
  await server.listen();
  await runsInPage(project, server.resolvedUrls.local[0]).finally(() => server.close());
  await vite.build({ root: project, logLevel: "silent" });
  await runsInPage(join(project, "dist"));
});

test("the guard runs with esbuild", async () => {
  write("entry.mjs", `import wasm from "gumption/gumption.wasm";\n${guard.replace("init()", "init(wasm)")}`);
  write("index.html", '<script type="module" src="bundle.js"></script>');
  const options = { bundle: true, format: "esm", loader: { ".wasm": "file" } };
  await esbuild.build({ absWorkingDir: project, entryPoints: ["entry.mjs"], outfile: "bundle.js", ...options });
  await runsInPage(project);
});
