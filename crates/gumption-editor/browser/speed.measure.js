// Times a tree of 2,000 nodes and a game of 100,000 agents: `npm run measure`. It prints its figures and judges none.

import { CITIZEN, test } from "./editor.js";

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

/** The times from the key that attaches until each thing shows, and then those of using the game. */
async function attach() {
  const find = (selector) => document.querySelector(selector);
  const [chart, count] = [find("#history [role=slider]"), find("[aria-label='Agents found']")];
  const [search, game] = [find("#find-agent"), find("#debugger [role=status]")];
  const press = (target, key) => target.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  const until = async (holds, start = performance.now()) => {
    do await new Promise(requestAnimationFrame);
    while (!holds());
    return performance.now() - start;
  };
  const times = {
    "the first tick": [],
    "all agents known": [],
    "a search": [],
    "a search by branch": [],
    "a search by keys": [],
    "the crowd's statistics": [],
    "another agent": [],
    "an earlier tick": [],
  };
  const start = performance.now();
  press(find("[role=tree]"), "g");
  times["the first tick"].push(await until(() => chart.ariaValueNow !== null, start));
  times["all agents known"].push(await until(() => count.textContent === "100,000 agents", start));
  for (let number = 99_980; number < 100_000; number++) {
    search.value = `citizen ${number}`;
    search.dispatchEvent(new Event("input"));
    times["a search"].push(await until(() => find("[role=listbox] bdi")?.textContent === search.value));
    find("[role=listbox] button").click();
    times["another agent"].push(await until(() => game.textContent.endsWith(search.value)));
  }
  const list = find("[role=listbox]");
  for (let round = 0; round < 20; round++) {
    for (const [name, words] of [
      ["a search by branch", "@meal"],
      ["a search by keys", `work $meals >= ${round % 3}`],
    ]) {
      search.value = words;
      search.dispatchEvent(new Event("input"));
      times[name].push(await until(() => list.ariaBusy === "false"));
      if (!count.textContent) throw new Error(find(".agents .refusal").textContent);
    }
  }
  search.value = "";
  search.dispatchEvent(new Event("input"));
  // The page asks for these by itself, so each runs from its request to the end of its answer.
  press(find("[role=tree]"), "c");
  const statistics = times["the crowd's statistics"];
  const isForCrowd = ({ name }) => name.endsWith("api/crowd");
  new PerformanceObserver((calls) =>
    statistics.push(
      ...calls
        .getEntries()
        .filter(isForCrowd)
        .map(({ duration }) => duration),
    ),
  ).observe({ type: "resource" });
  await until(() => statistics.length >= 20);
  press(find("[role=tree]"), "c");
  await until(() => Number(chart.ariaValueMax) > 300);
  for (let tick = 290; tick > 0; tick -= 13) {
    Object.assign(find("#history input"), { value: tick }).dispatchEvent(new Event("input"));
    times["an earlier tick"].push(await until(() => chart.ariaValueNow === `${tick}`));
  }
  press(find("[role=tree]"), "l");
  return times;
}

test("100,000 agents", async ({ editor, page }) => {
  const counting = CITIZEN.replace("  selector", "  key $meals int initial=0\n  selector");
  await editor.open({ "citizen.bt": counting.replace("eat\n", "eat\n      set $meals += 1\n") });
  await editor.town("citizen.bt", "100000");
  for (const [name, times] of Object.entries(await page.evaluate(attach))) report(name, times);
  report("a frame of panning, live", await page.evaluate(pan));
});
