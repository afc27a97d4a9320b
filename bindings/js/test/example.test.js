import assert from "node:assert/strict";
import { test } from "node:test";

import { inChromium } from "./browser.js";

test("the example's fish take up an edit at once, and go on after a broken one", () =>
  inChromium(async (page, address, errors) => {
    const shows = (id, text) => page.locator(id, { hasText: text }).waitFor();
    await page.goto(`${address}example/`);
    await shows("#why", "doing");
    await page.fill("#tree", "tree fish\n  join_school speed=0");
    await shows("#why", "doing `join_school`");
    await page.fill("#tree", 'tree fish\n  laep "<img src=x>"');
    await shows("#status", /<img src=x>[^]*did you mean `leap`/);
    await shows("#why", "doing `join_school`");
    assert.deepEqual(errors, []);
  }));
