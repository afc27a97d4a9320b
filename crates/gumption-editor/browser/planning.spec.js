import { expect } from "@playwright/test";
import { test } from "./editor.js";
import { answer, lines, tick } from "./picture.js";

const CAMP = lines(
  "tree camp",
  "  key $wood int initial=1",
  "  key $warm bool initial=false",
  "  achieve $warm",
  "    sequence cost=2",
  "      check $wood >= 2",
  "      effect $wood -= 2; $warm = true",
  "        light_fire",
  "    sequence cost=3",
  "      sticks_near?",
  "      effect $wood += 1",
  "        gather_sticks",
);

test("the three nodes come ready to run, and are set in the inspector", async ({ editor, page }) => {
  await editor.open({ "a.bt": lines("tree a", "  sequence", "    walk") });
  for (const keyword of ["plan", "achieve", "effect"]) {
    await editor.find("sequence");
    await page.locator("#palette").getByRole("button", { name: keyword, exact: true }).click();
  }
  await editor.save();
  const run = editor.run("run", "a.bt");
  expect(run).toContain("made-up results: walk\n\n");
  expect(run).toContain("set    $done = true");
  expect(run).not.toContain("fault");

  await editor.find("plan");
  await editor.field("memory").check();
  await editor.set("effort", "50");
  await editor.find("achieve");
  await editor.set("expression", "$warm");
  await editor.set("limit", "900");
  await editor.set("expression", "not $cold and $n >= 3");
  await editor.find("effect");
  await editor.field("expected").check();
  await editor.set("expression", '$n -= 1; $mood = "a # b"');
  await editor.set("title", "Spend");
  await editor.shows(
    lines(
      ...["tree a", "  sequence", "    walk", "    plan memory effort=50", "      success"],
      ...["    achieve not $cold and $n >= 3 limit=900", "      success"],
      ...['    effect $n -= 1; $mood = "a # b" expected "Spend"', "      success"],
    ),
  );
});

test("an expression is found after flags and in brackets, and a game's own `effect` has none", async ({ editor }) => {
  const tree = (goal, assignment, task) =>
    lines("tree a", `  achieve memory ${goal} @goal`, `    effect ${assignment} # why`, `      ${task} $here`);
  await editor.open({ "a.bt": tree("( $a or $b )", "expected $a = true", "effect") });
  await editor.select("achieve");
  await expect(editor.field("expression")).toHaveValue("( $a or $b )");
  await expect(editor.field("memory")).toBeChecked();
  await editor.set("expression", "$b");
  await editor.find("effect $a");
  await expect(editor.field("expression")).toHaveValue("$a = true");
  await editor.set("expression", "$b = true");
  await editor.settled();
  await editor.field("expected").uncheck();
  await editor.find("effect $here");
  await expect(editor.field("expression")).toHaveCount(0);
  await editor.set("task", "sparkle");
  await editor.shows(tree("$b", "$b = true", "sparkle"));
});

test("a cost belongs to the place under `achieve`", async ({ editor }) => {
  const tree = (...children) => lines("tree a", "  achieve $n >= 3", ...children);
  await editor.open({ "a.bt": tree("    effect $n += 1", "      chop") });
  await editor.select("chop");
  await expect(editor.field("cost")).toHaveCount(0);
  await editor.select("effect");
  await editor.set("cost", "$n + 1");
  await editor.shows(tree("    effect $n += 1 cost=($n + 1)", "      chop"));
  await editor.select("effect");
  await editor.pick("w", "sequence");
  await editor.shows(tree("    sequence cost=($n + 1)", "      effect $n += 1", "        chop"));
});

test("a trial tells of plans and of their absence, and passes as a scenario", async ({ editor, page }) => {
  await editor.open({ "camp.bt": CAMP });
  await editor.button("Try").click();
  await tick(editor, 0);
  await expect(page.getByRole("log")).toContainText("achieve $warm finds no way, blocked by");
  await expect(editor.node("achieve")).toHaveAttribute("data-mark", "failure");

  await answer(editor, "sticks_near", "success").click();
  await tick(editor, 1);
  await expect(page.getByRole("log")).toContainText("achieve $warm finds a way: gather_sticks, light_fire");
  await expect(editor.node("gather_sticks")).toHaveAttribute("data-mark", "running");
  await expect(editor.node("light_fire")).not.toHaveAttribute("data-mark", /./);

  await answer(editor, "gather_sticks", "success").click();
  await tick(editor, 2);
  await expect(page.getByRole("log")).toContainText("effect $wood += 1 is made");
  await expect(editor.node("sequence memory cost=3")).toHaveAttribute("data-mark", "success");
  await expect(editor.node("effect $wood -= 2")).toHaveAttribute("data-mark", "running");

  await editor.button("Save as scenario").click();
  await editor.writeAs("run.test.json");
  expect(editor.run("test", "run.test.json")).toContain("1 passed, 0 failed");
  const plans = JSON.parse(editor.read("run.test.json")).expect.map(({ plan }) => plan);
  expect(plans).toEqual([undefined, ["gather_sticks", "light_fire"], ["light_fire"]]);
});

test("a recording shows a planner thinking, and then its plan", async ({ editor, page }) => {
  const tree = lines("tree a", "  key $n initial=0", "  achieve $n >= 3 effort=2", "    effect $n += 1", "      step");
  editor.write("a.bt", tree);
  const ticks = editor.run("run", "a.bt", "--json", "--record", "a.rec").trim().split("\n");
  const planned = ticks.findIndex((line) => JSON.parse(line).plan);
  await editor.open({}, ["a.rec"]);
  await expect(page.getByRole("log")).toContainText("achieve $n >= 3 thinks");
  await expect(editor.node("achieve")).toHaveAttribute("data-mark", "running");
  await expect(editor.node("step")).not.toHaveAttribute("data-mark", /./);
  await page.getByRole("slider", { name: "All ticks" }).fill(`${planned}`);
  await expect(page.getByRole("log")).toContainText("finds a way: step, step, step");
  await expect(editor.node("step")).toHaveAttribute("data-mark", "running");
});

/** Each step in the bar, with how it stands. */
const steps = (page) =>
  page
    .getByRole("list", { name: /^Plan of/ })
    .locator("[data-stage]")
    .evaluateAll((all) => all.map((step) => `${step.dataset.stage}: ${step.textContent}`));

test("a plan shows its steps in order, with those that are done, the one that runs, and repeats", async ({
  editor,
  page,
}) => {
  await editor.open({ "camp.bt": CAMP.replace("initial=1", "initial=0").replace("gather_sticks", "wait 1s") });
  await editor.button("Try").click();
  await page.getByLabel("seconds a tick").fill("700ms");
  await answer(editor, "sticks_near", "success").click();
  await tick(editor, 0);
  expect(await steps(page)).toEqual(["running: wait 1 of 2", "ahead: 3light_fire"]);
  await expect(editor.node("wait").locator(".step")).toHaveText(["1", "2"]);
  await expect(editor.node("light_fire").locator(".step.ahead")).toHaveText("3");
  await tick(editor, 1);
  expect(await steps(page)).toEqual(["running: wait 2 of 2", "ahead: 3light_fire"]);
  await expect(editor.node("wait").locator(".step.done")).toHaveText("1");
  await tick(editor, 2);
  expect(await steps(page)).toEqual(["done: wait × 2", "running: light_fire"]);

  await page.getByRole("list", { name: "Plan of achieve $warm" }).getByText("light_fire").click();
  await expect(editor.node("light_fire")).toHaveAttribute("aria-selected", "true");
  await answer(editor, "light_fire", "success").click();
  await tick(editor, 3);
  expect(await steps(page)).toEqual([]);
});

test("a recording shows a long plan around its present step, and a `run` the steps in its tree", async ({
  editor,
  page,
}) => {
  const tree = lines("tree a", "  key $n initial=0", "  plan", "    run climb $n", "tree climb n", "  selector");
  const climb = [
    "check $n >= 150",
    "sequence",
    "  effect $n += 1",
    "    wait 1s",
    "  running_start!",
    "  run climb $n",
  ];
  editor.write("a.bt", tree + lines(...climb.map((line) => `    ${line}`)));
  editor.run("run", "a.bt", "--ticks", "2", "--record", "a.rec");
  await editor.open({}, ["a.rec"]);
  await expect(page.getByRole("list", { name: "Plan of plan" })).toContainText("291 more");
  expect((await steps(page)).slice(0, 2)).toEqual(["running: wait", "ahead: 2running_start"]);
  await expect(editor.node("run climb").first().locator(".step.running")).toHaveText("1");
});

test("what a planner chooses is not drawn as reactive, and what it only runs is", async ({ editor }) => {
  const choice = (indent, label) => [`selector @${label}`, "  one", "  two"].map((line) => " ".repeat(indent) + line);
  const tree = lines(
    ...["tree a", "  sequence", "    plan", "      sequence", ...choice(8, "direct"), "        timeout 1s"],
    ...[...choice(10, "in_step"), "        run only", "        run both", "    run both"],
    ...["tree only", ...choice(2, "called"), "tree both", ...choice(2, "shared")],
  );
  await editor.open({ "a.bt": tree });
  await editor.canvas.press("f");
  for (const label of ["direct", "called"])
    await expect(editor.node(`selector planned @${label}`)).not.toHaveClass(/reactive/);
  for (const label of ["in_step", "shared"])
    await expect(editor.node(`selector reactive @${label}`)).toHaveClass(/reactive/);
  await editor.select("run both");
  await editor.press("Space");
  await expect(editor.node("selector planned @shared")).toHaveCount(1);
  expect(editor.run("draw", "a.bt")).toMatch(/selector +planned +@direct/);
});
