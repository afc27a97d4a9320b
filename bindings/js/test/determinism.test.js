import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import "../src/node.js";
import { inChromium } from "./browser.js";
import { pinnedRun } from "./pinned.js";

const native = readFileSync(new URL("../../../crates/gumption-bench/tests/determinism.rs", import.meta.url), "utf8");
const [[, tree], [, pinned]] = [/r#"([^]*)"#;/.exec(native), /"([0-9a-f]{16})"/.exec(native)];

test("the fixed run has the hash that is pinned for native code, in Node", () => {
  assert.equal(pinnedRun(tree), pinned);
});

test("and in Chromium", () =>
  inChromium(async (page, address) => {
    await page.goto(`${address}test/blank.html`);
    const run = async (tree) => {
      const { Tree, init } = await import("/src/index.js");
      const early = await Promise.try(() => Tree.parse(tree)).catch(String);
      await init();
      return [early, (await import("/test/pinned.js")).pinnedRun(tree)];
    };
    assert.deepEqual(await page.evaluate(run, tree), [
      "GumptionError: gumption is not ready: call `await init()` first",
      pinned,
    ]);
  }));
