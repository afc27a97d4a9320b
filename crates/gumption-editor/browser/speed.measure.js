// Times a tree of 2,000 nodes: `npm run measure`. It prints its figures and judges none.

import { test } from "./editor.js";

const branch = (_, index) => `    sequence\n      ready_${index}? range=4\n      invert\n        act_${index}\n`;

function report(name, times) {
  const at = (share) => times.toSorted((a, b) => a - b)[Math.floor(times.length * share)].toFixed(1);
  console.log(`${name}: median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms`);
}

/** The time between frames, while the wheel turns in each. */
async function pan() {
  const [canvas, times] = [document.querySelector("[role=tree]"), []];
  for (let frame = 0, last = await new Promise(requestAnimationFrame); frame < 240; frame++) {
    canvas.dispatchEvent(new WheelEvent("wheel", { deltaY: frame % 120 < 60 ? 12 : -12, cancelable: true }));
    const now = await new Promise(requestAnimationFrame);
    times.push(now - last);
    last = now;
  }
  return times;
}

/** The time from a key that duplicates a node to the frame that shows it. */
async function edit() {
  const [canvas, times] = [document.querySelector("[role=tree]"), []];
  for (let count = 0; count < 40; count++) {
    const start = performance.now();
    canvas.dispatchEvent(new KeyboardEvent("keydown", { key: "d", bubbles: true }));
    while (canvas.ariaBusy === "true") await new Promise(requestAnimationFrame);
    times.push(performance.now() - start);
  }
  return times;
}

test("2,000 nodes", async ({ editor, page }) => {
  await editor.open({ "a.bt": `tree a\n  selector\n${Array.from({ length: 500 }, branch).join("")}` });
  await editor.select("ready_3?");
  report("a frame of panning", await page.evaluate(pan));
  report("an edit", await page.evaluate(edit));
  await editor.press("f");
  report("a frame of panning, zoomed out", await page.evaluate(pan));
});
