import { expect } from "@playwright/test";
import {
  attachTo,
  attachToTown,
  chart,
  goBackTo,
  notes,
  pause,
  reaches,
  shownTick,
  showsTick,
  standing,
  stopAfter,
  turnTo,
} from "./debugger.js";
import { CITIZEN, example, test } from "./editor.js";

const OVERWORLD = example("crates/gumption-demos/trees/overworld.bt");

test("the overworld stops at a breakpoint, and says why in an earlier tick", async ({ editor, page }) => {
  await editor.visit(await editor.demo("overworld"));
  await expect(standing(page)).toContainText("Running");
  await expect(page.getByLabel("Agents found")).toHaveText("5 agents");
  await editor.find("option raid");
  await editor.press("b");
  const first = await stopAfter(page, -1, "raid started");
  await expect(standing(page)).toContainText("Paused");
  await expect(editor.node("option raid")).toHaveAttribute("data-breakpoint", "hit");

  await editor.press("t");
  await reaches(page, first + 1);
  await expect(standing(page)).toContainText("Paused");
  await page.getByRole("button", { name: "Clear all" }).click();
  await editor.press("p");
  await reaches(page, first + 4);

  await page.getByRole("slider", { name: "All ticks" }).fill(`${first}`);
  await showsTick(page, first);
  await expect(editor.node("option raid")).toHaveAttribute("data-mark", "running");
  await expect(page.getByRole("group", { name: "Why", exact: true })).toContainText(/^doing \w+ because .*raid/);
  await editor.find("option idle");
  await expect(editor.settings).toContainText(`Why not, at tick ${first}`);
  await expect(page.getByRole("group", { name: "Why this node" })).toContainText("not idle: it scored 0.05");

  // The game has run on all the while.
  const last = Number(await chart(page).getAttribute("aria-valuemax"));
  await expect(chart(page)).not.toHaveAttribute("aria-valuemax", `${last}`);
  await showsTick(page, first);
  await editor.button("Back to live").click();
  await reaches(page, last + 1);
});

for (const isCleared of [true, false])
  test(`steps show every tick of two in a turn, ${isCleared ? "after" : "with"} a breakpoint`, async ({
    editor,
    page,
  }) => {
    await editor.visit(await editor.demo("overworld"));
    await reaches(page, 1);
    await editor.find("utility");
    await page.getByRole("button", { name: "succeeds", exact: true }).click();
    const first = await stopAfter(page, -1, "utility.* succeeded");
    if (isCleared) await page.getByRole("button", { name: "Clear all" }).click();
    for (let tick = first + 1; tick < first + 7; tick++) {
      await editor.button("Step").click();
      await showsTick(page, tick);
      await expect(standing(page)).toContainText("Paused");
      await expect(chart(page)).toHaveAttribute("aria-valuemax", `${tick}`);
    }
  });

test("a game runs on from a frozen or closed page, and the frozen one says so", async ({ editor, page }) => {
  const game = await editor.demo("overworld", "--parties", "40");
  const holdAnd = async (leave) => {
    await editor.button("Pause").click();
    await expect(standing(page)).toContainText("Paused");
    const printed = game.printed();
    await leave();
    await expect.poll(game.printed).toBeGreaterThan(printed + 30);
  };
  await editor.visit(game);
  await reaches(page, 1);
  const browser = await page.context().newCDPSession(page);
  await browser.send("Debugger.enable");
  // Chromium now and then drops a `Debugger.pause`, but always stops at the statement, whose answer comes with the resume.
  let frozen;
  await holdAnd(() => {
    frozen = browser.send("Runtime.evaluate", { expression: "debugger" });
    return new Promise((resolve) => browser.once("Debugger.paused", resolve));
  });
  await Promise.all([browser.send("Debugger.resume"), frozen]);
  await expect(notes(page)).toContainText("The game ran on");
  await expect(standing(page)).toContainText("Running");
  await holdAnd(async () => {
    await expect(notes(page)).not.toContainText("The game ran on");
    await page.close();
  });
});

test("an agent that is despawned keeps its ticks, and a step does not set the game going", async ({ editor, page }) => {
  await attachToTown(editor);
  await editor.text.fill("tree citizen\n  leave!\n");
  await editor.save();
  await expect(notes(page)).toContainText("citizen 0 is gone");
  await expect(editor.node("leave!")).toHaveAttribute("data-mark", "success");
  await expect(editor.button("Live")).toBeHidden();
  await editor.button("Pause").click();
  await expect(standing(page)).toContainText("Paused");

  const orders = [];
  page.on("request", (request) => request.url().endsWith("api/run") && orders.push(request.postDataJSON().run));
  await editor.button("Step").click();
  await editor.button("Resume").click();
  await expect(standing(page)).toContainText("Not ticking");
  expect(orders).toEqual(["Free"]);
});

test("a game that is asked for twice is attached to once", async ({ editor, page }) => {
  await attachToTown(editor);
  await editor.button("Debug something else").click();
  const calls = [];
  await page.route(/api\/attach/, (route) => calls.push(route));
  await page.getByRole("button", { name: "town" }).dblclick();
  await expect.poll(() => calls.length).toBeGreaterThan(0);
  await calls[0].continue();
  await expect(standing(page)).toContainText("Running");
  expect(calls).toHaveLength(1);
});

test("a reload comes back to the same one of two games, and a second tab takes it over", async ({ editor, page }) => {
  await attachToTown(editor, "Ann");
  await editor.town("citizen.bt", "3", "Bo");
  await page.reload();
  await expect(standing(page)).toHaveText("Running · Ann");

  const [tab] = await Promise.all([
    editor.newTab(),
    expect(page.getByText("Another page has taken over")).toBeVisible(),
  ]);
  await expect(standing(tab)).toHaveText("Running · Ann");
  await expect(editor.button("Debug")).not.toHaveAttribute("aria-pressed", "true");
});

test("the game takes a changed weight, and a forced score", async ({ editor, page }) => {
  await editor.visit(await editor.demo("overworld", "--trees", "."));
  await reaches(page, 1);
  await editor.find("option idle");
  await editor.set("weight", "0.99");
  await editor.save();
  await expect(page.getByText("Saved overworld.bt, and the game took it.")).toBeVisible();
  await expect(editor.node("option idle").locator(".score")).toHaveText("0.99");
  expect(editor.read("overworld.bt")).toBe(OVERWORLD.replace("weight=0.05", "weight=0.99"));

  await editor.find("consider city_distance");
  await editor.set("Force input", "15");
  await expect(editor.node("consider city_distance").locator(".score")).toHaveText("0.25");
});

test("a result is forced and let go, and a refused save says why", async ({ editor, page }) => {
  await attachToTown(editor);
  await editor.find("work");
  await editor.press("2");
  await editor.find("hungry?");
  await page.getByRole("group", { name: "Force" }).getByRole("button", { name: "failure" }).click();
  await expect(editor.node("work")).toContainText("forced failure");
  await expect(editor.node("selector")).toHaveAttribute("data-mark", "failure");
  await expect(notes(page)).toContainText("2 answers are forced");

  // They stay on their nodes through an unsaved edit.
  await editor.text.fill(CITIZEN.replace("    sequence", "    dance\n    sequence"));
  await expect(editor.node("dance")).toBeVisible();
  await reaches(page, (await shownTick(page)) + 10);
  await expect(editor.node("work")).toHaveAttribute("data-mark", "failure");
  await expect(editor.node("work")).toHaveAttribute("data-forced", "failure");
  await expect(editor.node("dance")).not.toHaveAttribute("data-mark");

  await editor.save();
  await expect(notes(page)).toContainText(/did not take the file.*dance.*citizen\.bt:3/s);
  await editor.button("Stop forcing").click();
  await expect(editor.node("selector")).toHaveAttribute("data-mark", "running");
});

test("after a restart the page finds the same agent, and puts its breakpoint back", async ({ editor, page }) => {
  const town = await attachToTown(editor);
  await turnTo(page, "citizen 17");
  await expect(standing(page)).toHaveText("Running · citizen 17");
  await editor.find("eat");
  await page.getByRole("button", { name: "succeeds", exact: true }).click();
  await stopAfter(page, -1, "eat succeeded");

  await town.stop();
  await expect(notes(page)).toContainText("town is not running");
  await editor.town("citizen.bt", "30");
  await stopAfter(page, -1, "eat succeeded");
  await expect(standing(page)).toHaveText("Paused · citizen 17");

  await page.reload();
  await expect(standing(page)).toHaveText("Paused · citizen 17");
  await expect(editor.node("eat")).toHaveAttribute("data-breakpoint", "hit");
});

test("a game is waited for, its names stay text, and its map picks an agent", async ({ editor, page }) => {
  const name = '<img src=x onerror="document.title=1">`<b>bold</b>';
  await editor.open({ "citizen.bt": CITIZEN });
  await editor.press("g");
  await expect(page.getByText("DebugLink::open()")).toBeVisible();
  const town = await editor.town("citizen.bt", "3", name);
  await expect(standing(page)).toHaveText(`Running · ${name}`);
  await expect(page.getByRole("option", { selected: true }).first()).toContainText(name);
  await expect(page.getByLabel("Agents found")).toHaveText("3 agents");

  const ring = page.locator(".map .ring");
  const { x, y, width, height } = await ring.boundingBox();
  await editor.press("]");
  await expect(standing(page)).toHaveText("Running · citizen 1");
  await page.mouse.click(x + width / 2, y + height / 2);
  await expect(standing(page)).toHaveText(`Running · ${name}`);

  await town.stop();
  await editor.town("citizen.bt", "3");
  await expect(notes(page)).toContainText("Looking for <img src=x");
  await expect(page.locator("img[src=x], b:text-is('bold')")).toHaveCount(0);
});

test("what is watched is saved as a recording, which opens with its heat map", async ({ editor, page }) => {
  await attachToTown(editor);
  await reaches(page, 90);
  await editor.button("Save as recording").click();
  await editor.writeAs("day.rec");
  const statistics = editor.run("replay", "day.rec", "--stats");
  const [, visits] = statistics.match(/^ *(\d+) .* eat$/m);

  await editor.button("Debug something else").click();
  await page.getByRole("button", { name: "day.rec" }).click();
  await expect(standing(page)).toContainText("Recording of ticks 0 to");
  await showsTick(page, 0);
  await editor.button("Play").click();
  await reaches(page, 3);
  await editor.button("Heat map").click();
  const ticks = Number(await chart(page).getAttribute("aria-valuemax")) + 1;
  await expect(editor.node("selector").locator(".figure")).toHaveText("100%");
  await expect(editor.node("eat").locator(".figure")).toHaveText(`${Math.round((100 * visits) / ticks)}%`);
  await page.getByLabel("Heat map of").selectOption("Aborts");
  await expect(editor.node("work")).toHaveClass(/heat-5/);
  await expect(editor.node("eat")).toHaveClass(/heat-0/);
});

test("a recording whose tree is in no file shows it as it ran, to be saved as a new one", async ({ editor, page }) => {
  editor.run("demo", "overworld", "--time", "48h", "--record", "party.rec");
  await editor.open({}, ["party.rec"]);
  await expect(page.getByText("This is the tree as it ran")).toBeVisible();
  await showsTick(page, 0);
  await expect(page.getByRole("row", { name: "$target" })).toHaveClass("changed");
  await page.getByRole("slider", { name: "All ticks" }).fill("13");
  const [line] = editor.run("why", "party.rec", "--tick", "13").match(/.* because .*/);
  await expect(page.getByRole("group", { name: "Why", exact: true })).toContainText(line.replaceAll("`", ""));

  await editor.press("Control+s");
  await editor.writeAs("party.bt");
  await expect(editor.node("utility")).toHaveAttribute("data-mark");
  await expect(notes(page)).toBeEmpty();
});

test("a refusal goes when the game has taken a mended file, or has started again", async ({ editor, page }) => {
  const town = await attachToTown(editor);
  const refuse = async () => {
    await editor.text.fill(CITIZEN.replace("work", "dance"));
    await editor.save();
    await expect(notes(page)).toContainText("did not take the file");
    await expect(page.getByText("the game took it")).toHaveCount(0);
  };
  await refuse();
  await page.reload();
  await expect(notes(page)).toContainText("did not take the file");
  await town.stop();
  editor.write("citizen.bt", CITIZEN);
  await editor.town("citizen.bt", "30");
  await editor.shows(CITIZEN);
  await expect(standing(page)).toContainText("Running");
  await expect(notes(page)).toBeEmpty();

  await refuse();
  await editor.text.fill(CITIZEN.replace("work", "wait 1s"));
  await editor.save();
  await expect(page.getByText("the game took it")).toBeVisible();
  await expect(notes(page)).toBeEmpty();
});

test("a game that has paused itself is not said to be running", async ({ editor, page }) => {
  const town = await attachToTown(editor);
  town.type("");
  await expect(standing(page)).toHaveText("Not ticking · citizen 0");
  await turnTo(page, "citizen 5");
  await expect(editor.node("selector")).toHaveAttribute("data-mark");
  town.type("");
  await expect(standing(page)).toHaveText("Running · citizen 5");
});

test("the page of a demo goes on after the demo's restart", async ({ editor, page }) => {
  let demo = await editor.demo("overworld");
  await editor.visit(demo);
  await expect(page.getByLabel("Agents found")).toHaveText("5 agents");
  await expect(standing(page)).toContainText(" · ");
  await editor.press("]");
  await expect(page.getByRole("list", { name: "Recorded agents" })).toBeVisible();
  const whom = await standing(page).textContent();
  for (let restarts = 0; restarts < 2; restarts++) {
    await demo.stop();
    await expect(page.locator("#banners")).toContainText("does not answer");
    await expect(page.locator("body")).not.toContainText("gumption edit");
    await expect(standing(page)).toHaveText("Not answering");
    demo = await editor.demo("overworld", "--port", new URL(page.url()).port);
    await expect(page).toHaveURL(new RegExp(`^${demo.line.match(/http:\S+/)[0]}`));
    await expect(standing(page)).toContainText(whom.replace(/.* ·/, "Running ·"));
    await expect(page.locator("#banners")).toBeEmpty();
  }
  await editor.find("utility");
  await page.getByRole("button", { name: "succeeds", exact: true }).click();
  await stopAfter(page, -1, "utility.* succeeded");
});

test("a recording stays open at its tick through the server's restart", async ({ editor, page }) => {
  editor.run("demo", "overworld", "--time", "48h", "--record", "party.rec");
  await editor.open({}, ["party.rec"]);
  await showsTick(page, 0);
  await goBackTo(page, 13);
  await showsTick(page, 13);
  await editor.server.stop();
  const { address } = await editor.serve(["party.rec"], new URL(page.url()).port);
  await expect(page).toHaveURL(new RegExp(`^${address}`));
  await editor.button("Step").click();
  await showsTick(page, 14);
});

test("past ticks and recordings are drawn with the settings that they had, and all count", async ({ editor, page }) => {
  const tree = "tree citizen\n  selector\n    check false\n    wait 7s\n";
  await attachTo(editor, tree, "3");
  await reaches(page, 10);
  const before = await pause(editor);
  await editor.text.fill(tree.replace("    check false\n", "").replace("7s", "9s"));
  await expect(editor.node("wait")).toContainText("9s");
  await expect(notes(page)).toContainText("This tick ran with other nodes or settings");
  await editor.save();
  await editor.button("Resume").click();
  await reaches(page, before + 5);
  await expect(notes(page)).toBeEmpty();
  const last = await pause(editor);

  const showsBoth = async () => {
    const ticks = last + 1 - Number(await chart(page).getAttribute("aria-valuemin"));
    await goBackTo(page, before);
    await expect(editor.node("wait")).toContainText("7s");
    await expect(editor.node("check")).toBeVisible();
    await expect(notes(page)).toContainText("Drawn as it ran");
    await goBackTo(page, last);
    await expect(editor.node("wait")).toContainText("9s");
    await expect(editor.node("check")).toHaveCount(0);
    await editor.button("Heat map").click();
    await expect(page.locator("#legend")).toContainText(`over ${ticks.toLocaleString("en")} ticks`);
    await expect(editor.node("wait").locator(".figure")).toHaveText("100%");
  };
  await showsBoth();
  await editor.button("Save as recording").click();
  await editor.writeAs("day.rec");
  await editor.button("Debug something else").click();
  await page.getByRole("button", { name: "day.rec" }).click();
  await expect(standing(page)).toContainText("Recording of ticks");
  await showsBoth();
});

for (const game of ["colony", "guard", "lumberjack", "overworld", "stealth"])
  test(`the ${game} demo's own text is the tree that runs`, async ({ editor, page }) => {
    await editor.visit(await editor.demo(game));
    await reaches(page, 1);
    await pause(editor);
    await expect(editor.canvas.locator("[data-mark]").first()).toBeVisible();
    await expect(notes(page)).toBeEmpty();
  });

test("at 960 px the tick's number and every button are in view", async ({ editor, page }) => {
  await page.setViewportSize({ width: 960, height: 700 });
  await attachToTown(editor);
  await goBackTo(page, 1);
  await expect(editor.button("Back to live")).toBeVisible();
  const parts = page.locator("#history > header > *");
  await expect(parts.filter({ hasText: "Tick 1 " })).toBeVisible();
  for (const part of await parts.all()) {
    await expect(part).toBeInViewport({ ratio: 0.99 });
    expect(await part.evaluate((element) => element.scrollWidth - element.clientWidth)).toBe(0);
  }
  await editor.button("Save as recording").click();
  await editor.writeAs("narrow.rec");
});
