import { appendFileSync, readFileSync } from "node:fs";

import { inChromium } from "../browser.js";

const [setups, played] = process.argv.slice(2);
await inChromium(async (page, address) => {
  await page.exposeFunction("read", (path) => [...readFileSync(path)]);
  await page.goto(`${address}test/blank.html`);
  await page.evaluate(async () => (await import("/src/index.js")).init());
  const play = async (line) => {
    const player = await import("/test/scenarios/player.js");
    return player.play(line, async (path) => Uint8Array.from(await window.read(path)));
  };
  for (const line of readFileSync(setups, "utf8").split("\n").filter(Boolean)) {
    appendFileSync(played, `${await page.evaluate(play, line)}\n`);
  }
});
