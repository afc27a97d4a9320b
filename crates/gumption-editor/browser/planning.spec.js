import { expect } from "@playwright/test";
import { test } from "./editor.js";

const lines = (...all) => all.map((line) => `${line}\n`).join("");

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

async function tick(editor, number) {
  await editor.button("Tick").click();
  await expect(editor.page.getByRole("slider", { name: "Tick" })).toHaveAttribute("aria-valuenow", `${number}`);
}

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
  const answer = (task, name) => page.getByRole("radiogroup", { name: task }).getByRole("radio", { name }).click();
  await editor.open({ "camp.bt": CAMP });
  await editor.button("Try").click();
  await tick(editor, 0);
  await expect(page.getByRole("log")).toContainText("achieve $warm finds no way, blocked by");
  await expect(editor.node("achieve")).toHaveAttribute("data-mark", "failure");

  await answer("sticks_near", "success");
  await tick(editor, 1);
  await expect(page.getByRole("log")).toContainText("achieve $warm finds a way: gather_sticks, light_fire");
  await expect(editor.node("gather_sticks")).toHaveAttribute("data-mark", "running");
  await expect(editor.node("light_fire")).not.toHaveAttribute("data-mark", /./);

  await answer("gather_sticks", "success");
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
