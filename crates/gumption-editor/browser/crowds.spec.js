// The debugger on a whole game: finding agents, stopping for any of them, and what they all do.

import { expect } from "@playwright/test";
import {
  agents,
  attachTo,
  attachToTown,
  chart,
  goBackTo,
  notes,
  pause,
  reaches,
  search,
  showsTick,
  standing,
  stopAfter,
  turnTo,
  why,
} from "./debugger.js";
import { test } from "./editor.js";

const found = (page) => page.getByLabel("Agents found");
const shares = (page) => page.getByRole("group", { name: "Shares", exact: true });
const recorded = (page) => page.getByRole("list", { name: "Recorded agents" }).getByRole("listitem");
const value = (page, key, table = "Blackboard") =>
  page.getByRole("table", { name: table }).getByRole("row", { name: key }).getByRole("cell");

/** Each eats when its hunger passes 60, which takes citizen 29 half as long as citizen 0. */
const STATES = `tree citizen
  key $meals int initial=0
  states
    state toil
      to lunch
        hungry?
      work
    state lunch
      to toil after=success
      sequence
        eat
        set $meals += 1
`;

test("a retreating party among 300 is found by a breakpoint, and by a search", async ({ editor, page }) => {
  await editor.visit(await editor.demo("overworld", "--parties", "300"));
  await expect(found(page)).toHaveText("300 agents");
  await editor.find("option retreat");
  await editor.press("Shift+B");
  await stopAfter(page, -1, "retreat started");
  const name = await notes(page).locator(".stopped bdi").textContent();
  await expect(standing(page)).toHaveText(`Paused · ${name}`);
  await expect(editor.node("option retreat")).toHaveAttribute("data-breakpoint", "hit");
  await expect(why(page)).toContainText(/retreat (won|stayed)/);

  await search(page, "retreat");
  await expect(found(page)).toHaveText(/^\d+ of 300 agents$/);
  const count = await found(page).textContent();
  for (const row of await agents(page).all()) await expect(row).toContainText("retreat");
  await search(page, "option:retreat");
  await expect(found(page)).toHaveText(count);
  await agents(page).last().click();
  await expect(agents(page).last()).toHaveAttribute("aria-selected", "true");
  await expect(editor.node("option retreat")).toHaveAttribute("data-mark", "running");
  await expect(standing(page)).toContainText("Paused");
});

test("agents are found by a state, a key or a node, and a bad search says what is wrong", async ({ editor, page }) => {
  await attachTo(editor, STATES, "30");
  await editor.find("state lunch");
  await editor.press("Shift+B");
  await stopAfter(page, -1, "state lunch started");
  await search(page, "state:lunch");
  await expect(found(page)).toHaveText(/^\d+ of 30 agents$/);
  const lunching = await agents(page).count();
  await search(page, "toil $meals >= 0");
  await expect(agents(page)).toHaveCount(30 - lunching);
  await search(page, "$meals < 0");
  await expect(page.getByText("Nothing matches.")).toBeVisible();
  await search(page, "$meals >");
  await expect(page.locator(".agents .refusal")).not.toBeEmpty();
  await expect(found(page)).toBeEmpty();

  await editor.settings.getByRole("button", { name: `${lunching} agent` }).click();
  await expect(page.getByRole("button", { name: "Now in state lunch" })).toBeVisible();
  await expect(agents(page)).toHaveCount(lunching);
  await page.getByRole("button", { name: "Now in state lunch" }).click();
  await expect(agents(page)).toHaveCount(30);
});

test("a breakpoint for any agent waits for its condition, and a bad one is told", async ({ editor, page }) => {
  await attachTo(editor, STATES, "30");
  await pause(editor);
  await editor.find("eat");
  await editor.press("b");
  await editor.settings.getByRole("button", { name: "any agent" }).click();
  await editor.set("Only if", "$meal > 1");
  await expect(editor.settings.getByRole("alert")).toContainText(/does not hold.*meal/s);

  const meals = Number(await value(page, "$meals").textContent()) + 3;
  await editor.set("Only if", `$meals == ${meals}`);
  await expect(page.getByRole("list", { name: "Breakpoints" })).toContainText(
    `starts for any agent if $meals == ${meals}`,
  );
  await editor.button("Resume").click();
  await stopAfter(page, -1, "eat started");
  await expect(value(page, "$meals")).toHaveText(`${meals}`);

  await page.reload();
  await expect(page.getByRole("list", { name: "Breakpoints" })).toContainText(`for any agent if $meals == ${meals}`);
});

test("a breakpoint holds while another file is open", async ({ editor, page }) => {
  editor.write("other.bt", "tree other\n  wait 1s\n");
  await attachToTown(editor);
  await pause(editor);
  await editor.find("eat");
  await editor.press("Shift+B");
  await editor.turnTo("other.bt");
  await expect(page.getByRole("list", { name: "Breakpoints" })).toHaveText("citizen.bt1 breakpoint");
  await editor.button("Resume").click();
  const tick = await stopAfter(page, -1, "eat started");
  await expect(editor.node("eat")).toHaveAttribute("data-breakpoint", "hit");
  await editor.turnTo("other.bt");
  await page.getByRole("button", { name: "Clear all" }).click();
  await editor.button("Resume").first().click();
  await reaches(page, tick + 100);
});

test("the crowd's chart and heat map count what a search finds", async ({ editor, page }) => {
  await editor.visit(await editor.demo("overworld", "--parties", "300"));
  await reaches(page, 3);
  await pause(editor);
  await search(page, "option:raid");
  const [raiding] = (await found(page).textContent()).split(" ");
  await search(page, "");

  await editor.button("Crowd").click();
  await expect(shares(page).locator("bdi")).toHaveText(["retreat", "battle", "shop", "raid", "idle"]);
  const raid = shares(page).getByRole("button", { name: "raid" });
  await expect(raid.locator("small")).toHaveText(raiding);
  await raid.click();
  await expect(found(page)).toHaveText(`${raiding} of 300 agents`);
  await page.getByRole("button", { name: "Now in raid" }).click();
  await expect(found(page)).toHaveText("300 agents");
  await page.getByRole("img", { name: "Shares over time" }).locator("path", { hasText: "raid" }).dispatchEvent("click");
  await expect(found(page)).toHaveText(`${raiding} of 300 agents`);

  await editor.button("Heat map").click();
  await editor.find("option raid");
  await expect(editor.node("option raid").locator(".figure")).toHaveText(/^\d+%$/);
  await page.getByLabel("Heat map of").selectOption("All agents, now");
  await expect(editor.node("option raid").locator(".figure")).toHaveText(raiding);
  await expect(page.locator("#legend")).toContainText("300 × party");
});

for (const [kind, facts, tree] of [
  ["Stuck", /in work for/, "tree citizen\n  work\n"],
  [
    "Dithering",
    /left.*right|right.*left/,
    "tree citizen\n  states\n    state left\n      to right after=success\n      wait 30ms\n    state right\n      to left after=success\n      wait 30ms\n",
  ],
  [
    "Faulting",
    /has no result/,
    "tree citizen\n  key $none int initial=0\n  selector\n    check 1 % $none > 0\n    work\n",
  ],
  ["Out of budget", /step|budget/, "tree citizen\n  repeat 100000000\n    check true\n"],
])
  test(`the suspects are a click away: ${kind}`, async ({ editor, page }) => {
    await attachTo(editor, tree, "3");
    const button = page.getByRole("group", { name: "Suspects" }).getByRole("button", { name: kind });
    await expect(button).toHaveText(`${kind}3`);
    await button.click();
    await expect(page.getByLabel("Find an agent")).toHaveValue(/^is:/);
    await expect(agents(page)).toHaveText([facts, facts, facts]);
  });

test("turning to another agent and back loses no tick, nor the place in them", async ({ editor, page }) => {
  const town = await attachToTown(editor);
  await reaches(page, 20);
  const first = Number(await chart(page).getAttribute("aria-valuemin"));
  await goBackTo(page, first + 5);
  await showsTick(page, first + 5);
  const reasons = await why(page).textContent();
  const last = Number(await chart(page).getAttribute("aria-valuemax"));
  await turnTo(page, "citizen 7");
  await reaches(page, last + 30);
  await turnTo(page, "citizen 8");
  await expect(recorded(page)).toHaveText(["citizen 0", "citizen 7", "citizen 8"]);

  await recorded(page).getByRole("button", { name: "citizen 0", exact: true }).click();
  await showsTick(page, first + 5);
  await expect(why(page)).toHaveText(reasons);
  await expect(chart(page)).toHaveAttribute("aria-valuemin", `${first}`);
  await goBackTo(page, last + 20);
  await showsTick(page, last + 20);

  await editor.button("Drop the ticks of citizen 8").click();
  await expect(recorded(page)).toHaveText(["citizen 0", "citizen 7"]);
  await town.stop();
  await expect(notes(page)).toContainText("town is not running");
  await recorded(page).getByRole("button", { name: "citizen 7", exact: true }).click();
  await reaches(page, last + 30);
  await editor.button("Save as recording").click();
  await expect(page.getByLabel("File name")).toHaveValue("citizen-7.rec");
  await editor.writeAs("seven.rec");
  expect(editor.run("replay", "seven.rec")).toContain("work");
});

for (const count of ["30", "3000"])
  test(`each of ${count} agents can be looked at in one paused moment`, async ({ editor, page }) => {
    await attachTo(editor, "tree citizen\n  key $age int initial=0\n  set $age += 1\n", count);
    await pause(editor);
    const age = await value(page, "$age").textContent();
    for (const number of [3, 29, 11, 20, 0]) {
      await turnTo(page, `citizen ${number}`);
      await expect(standing(page)).toContainText("Paused");
      await expect(value(page, "$age")).toHaveText(age);
    }
    await editor.button("Step").click();
    await expect(value(page, "$age")).toHaveText(`${Number(age) + 1}`);
  });

test("a colonist's ability runs inside its work, with its keys, breakpoints and reasons", async ({ editor, page }) => {
  await editor.visit(await editor.demo("colony"));
  await reaches(page, 1);
  await editor.find("pick_up");
  await editor.press("Shift+B");
  const tick = await stopAfter(page, -1, "pick_up started");
  const marked = editor.node("pick_up").and(page.locator("[data-mark=running]"));
  await expect(marked.and(page.locator('[data-card*="/"]'))).toHaveAttribute("data-breakpoint", "hit");
  await expect(chart(page)).toContainText("pick_up: tick");
  await expect(value(page, "$crate", "Keys of build")).not.toHaveText("no value");
  await expect(why(page)).toContainText(/doing pick_up because .*in_range was true/);
  await editor.find("holding?");
  await expect(editor.node("holding?").first()).toHaveAttribute("data-mark", "failure");
  await expect(page.getByRole("group", { name: "Why this node" })).toContainText("holding");
  await expect(notes(page)).not.toContainText("other nodes");

  await editor.button("Step").click();
  await showsTick(page, tick + 1);
});

test("the colony takes none of a save that one of its abilities refuses", async ({ editor, page }) => {
  await editor.visit(await editor.demo("colony", "--trees", "."));
  await reaches(page, 1);
  const tree = editor.read("colony.bt");
  for (const [wrong, cause] of [
    [tree.replace("pick_up", "pickup"), "pickup"],
    [tree.replace("tree build site", "tree build site extra").replace("eat 2s", "eat 9s"), "extra"],
  ]) {
    await editor.text.fill(wrong);
    await editor.save();
    await expect(notes(page).locator(".error")).toContainText(cause);
    await expect(page.getByText("the game took it")).toHaveCount(0);
  }
  await editor.button("Draw it as it ran").click();
  await editor.find("eat");
  await expect(editor.node("eat")).toContainText("2s");

  editor.write("colony.bt", tree.replace("eat 2s", "eat 3s"));
  await expect(notes(page)).toBeEmpty();
});
