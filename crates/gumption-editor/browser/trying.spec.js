import { expect } from "@playwright/test";
import { example, realFile, test } from "./editor.js";
import { answer, boxesOf, expectApart, expectTick, lines, tick } from "./picture.js";

async function expectScenarioToPass(editor) {
  await editor.button("Save as scenario").click();
  await editor.writeAs("run.test.json");
  expect(editor.run("test", "run.test.json")).toContain("1 passed, 0 failed");
  return JSON.parse(editor.read("run.test.json"));
}

test("the guard is interrupted by hand, scrubbed back, and saved as a scenario", async ({ editor, page }) => {
  await editor.open({ "guard.bt": example("examples/guard.bt") });
  await editor.button("Try").click();
  await tick(editor, 0);
  await expect(editor.node("patrol")).toHaveAttribute("data-mark", "running");
  await page.getByRole("radiogroup", { name: "can_see" }).getByRole("radio", { name: "success" }).click();
  await tick(editor, 1);
  await expect(editor.node("patrol")).toHaveAttribute("data-mark", "aborted");
  await expect(page.getByRole("log")).toContainText("patrol is aborted by chase");
  await editor.select("chase");
  await editor.press("2");
  await tick(editor, 2);

  await page.getByRole("slider", { name: "Tick" }).click({ position: { x: 5, y: 20 } });
  await expect(editor.node("can_see?")).toHaveAttribute("data-mark", "failure");
  expect((await expectScenarioToPass(editor)).script).toEqual({ can_see: "FSS", chase: "RF", patrol: "RR" });

  await editor.button("Play").click();
  await expect(page.getByTitle("Tick 5:")).toBeVisible();
  await editor.button("Pause").click();
  await editor.select("wait");
  await editor.press("Delete");
  await expect(page.getByText("No tick yet")).toBeVisible();
});

test("the manual's first character is built and tried by its steps", async ({ editor, page }) => {
  await editor.open({}, ["guard.bt"]);
  for (const line of ["selector", "sequence reactive", "can_see?"]) await editor.pick("a", line);
  await editor.pick("Enter", "chase");
  await editor.select("selector");
  await editor.pick("a", "patrol");
  await editor.button("Try").click();
  await tick(editor, 0);
  await answer(editor, "can_see", "success").click();
  await tick(editor, 1);
  await expect(page.getByRole("log")).toContainText("patrol is aborted by chase");
  await editor.save();
  expect(example("docs/editor.md").replaceAll("\r", "")).toContain(`bt\n${editor.read("guard.bt")}\`\`\``);
});

test("scores, keys, targets and signals are set by hand", async ({ editor, page }) => {
  await editor.open({ "hunter.bt": example("examples/hunter.bt") });
  await editor.button("Try").click();
  const arrows = page.getByLabel("$arrows", { exact: true });
  await page.getByLabel("nearness", { exact: true }).fill("0.8");
  await tick(editor, 0);
  await expect(editor.node("option shoot")).toContainText("0.88");
  await expect(editor.node("option restock")).toContainText("0.10");
  await tick(editor, 1);
  await expect(arrows).toHaveValue("1");
  await arrows.fill("0");
  await tick(editor, 2);
  await expect(editor.node("gather_sticks")).toHaveAttribute("data-mark", "running");
  await editor.button("Send hit with the next tick").click();
  await tick(editor, 3);
  await expect(editor.node("gather_sticks")).toHaveAttribute("data-mark", "aborted");
  expect(await expectScenarioToPass(editor)).toMatchObject({ writes: { 2: { arrows: 0 } }, signals: { 3: ["hit"] } });
});

test("a run of an imported tree passes as a scenario of the original file", async ({ editor }) => {
  await editor.open({ "door.json": realFile("behavior3/files/efbenson__behavior3Test__openDoor.json") });
  await editor.button("Try").click();
  await tick(editor, 0);
  await tick(editor, 1);
  expect((await expectScenarioToPass(editor)).tree).toBe("door.json");
});

const WATCH = lines(
  ...["tree watch", "  key $ammo int initial=3", "  selector", "    sequence", "      on hit", "      flinch"],
  ...["    sequence", "      sees?", "      shoot", "    patrol"],
);

async function tryWatch(editor, ticks) {
  await editor.open({ "a.bt": WATCH });
  await editor.button("Try").click();
  for (let number = 0; number < ticks; number++) await tick(editor, number);
}

async function goBack(editor, number) {
  await editor.page.getByRole("slider", { name: "Tick" }).click({ position: { x: 14 * number + 7, y: 20 } });
  await expectTick(editor, number);
}

const expectRunning = (editor, start) => expect(editor.node(start)).toHaveAttribute("data-mark", "running");
const expectLast = (editor, number) =>
  expect(editor.page.getByRole("slider", { name: "Tick" })).toHaveAttribute("aria-valuemax", `${number}`);

test("an answer given after going back takes the run another way from there", async ({ editor, page }) => {
  await tryWatch(editor, 4);
  await goBack(editor, 1);
  await answer(editor, "sees", "success").click();
  await expect(page.getByText("Tick replaces 2 later ticks")).toBeVisible();
  await tick(editor, 2);
  await expectRunning(editor, "shoot");
  await expectLast(editor, 2);
  expect((await expectScenarioToPass(editor)).script).toEqual({ sees: "FFS", patrol: "RR", shoot: "R" });
});

test("so do a key, a signal and a time", async ({ editor, page }) => {
  await tryWatch(editor, 3);
  const ammo = page.getByLabel("$ammo", { exact: true });
  await goBack(editor, 0);
  await ammo.fill("9");
  await tick(editor, 1);
  await expectLast(editor, 1);
  await goBack(editor, 0);
  await editor.button("Send hit with the next tick").click();
  await tick(editor, 1);
  await expectRunning(editor, "flinch");
  await goBack(editor, 0);
  await page.getByLabel("seconds a tick").fill("2");
  await tick(editor, 1);
  await expect(page.getByText("Tick 1 · 2.25 s")).toBeVisible();
  const scenario = await expectScenarioToPass(editor);
  expect(scenario).toMatchObject({ seconds: [0.25, 2], writes: { 1: { ammo: 9 } }, signals: { 1: ["hit"] } });
});

test("after going back the answers are those of the next tick, and left alone they keep the run", async ({
  editor,
}) => {
  await tryWatch(editor, 2);
  await answer(editor, "sees", "success").click();
  await tick(editor, 2);
  await tick(editor, 3);
  await goBack(editor, 0);
  await expect(answer(editor, "sees", "failure")).toBeChecked();
  await tick(editor, 1);
  await expect(answer(editor, "sees", "success")).toBeChecked();
  await tick(editor, 2);
  await expectRunning(editor, "shoot");
  await expectLast(editor, 3);
});

test("an edit that leaves the tree the same keeps the run, and undo brings back one that was ended", async ({
  editor,
  page,
}) => {
  await tryWatch(editor, 2);
  const same = [
    `# A comment.\n\n${WATCH}`,
    WATCH.replace("    patrol", '    ## Goes round.\n    patrol "Rounds" # slowly'),
    WATCH.replaceAll("  ", "\t"),
    `${WATCH}\ntree spare\n  rest\n`,
  ];
  for (const [index, text] of same.entries()) {
    await editor.text.fill(text);
    await editor.settled();
    await tick(editor, 2 + index);
    await goBack(editor, 0);
    await expectRunning(editor, "patrol");
    await expect(editor.node("sees?")).toHaveAttribute("data-mark", "failure");
    await goBack(editor, 2 + index);
    await expectRunning(editor, "patrol");
  }
  for (const other of [WATCH.replace("initial=3", "initial=4"), `${WATCH}    wait soon\n`]) {
    await editor.text.fill(other);
    await expect(page.getByText("No tick yet")).toBeVisible();
    await editor.canvas.press("Control+z");
    await expectTick(editor, 5);
  }
  await tick(editor, 6);
  await editor.save();
  expect((await expectScenarioToPass(editor)).expect).toHaveLength(7);
});

test("a change to a used file ends the run, unless it is a comment", async ({ editor, page }) => {
  await editor.open({ "a.bt": 'use "b.bt"\ntree a\n  run b\n', "b.bt": "tree b\n  walk\n" });
  await editor.button("Try").click();
  await tick(editor, 0);
  editor.write("b.bt", "# Legs.\ntree b\n  walk\n");
  await expect(page.getByRole("link", { name: "Open b.bt at line 2" })).toBeVisible();
  await tick(editor, 1);
  editor.write("b.bt", "tree b\n  swim\n");
  await expect(page.getByText("No tick yet")).toBeVisible();
  await expect(answer(editor, "swim", "running")).toBeChecked();
});

test("a refused tick says why, and loses nothing that was to go with it", async ({ editor, page }) => {
  await tryWatch(editor, 1);
  const [ammo, seconds] = [page.getByLabel("$ammo", { exact: true }), page.getByLabel("seconds a tick")];
  const [hit, refusal] = [editor.button("Send hit with the next tick"), page.locator("#trial").getByRole("alert")];
  await hit.click();
  await ammo.fill("many");
  await editor.button("Tick").click();
  await expect(refusal).toContainText("ammo");
  await expect(hit).toHaveAttribute("aria-pressed", "true");
  await expect(ammo).toHaveValue("many");
  await ammo.fill("7");
  await seconds.fill("soon");
  await editor.button("Tick").click();
  await expect(refusal).toContainText("a tick cannot take soon");
  await seconds.fill("1");
  await tick(editor, 1);
  await expectRunning(editor, "flinch");
  await expect(ammo).toHaveValue("7");
  await expect(hit).toHaveAttribute("aria-pressed", "false");
  await expect(refusal).toBeHidden();
});

test("a tick's time may have a unit, and a score that is no number is refused aloud", async ({ editor, page }) => {
  await editor.open({ "a.bt": lines("tree a", "  utility", "    option hide", "      consider fear", "      hide") });
  await editor.button("Try").click();
  for (const [number, [typed, clock]] of [
    ["500ms", 0.5],
    ["2s", 2.5],
    ["250 ms", 2.75],
    [".25", 3],
    ["0", 3],
  ].entries()) {
    await page.getByLabel("seconds a tick").fill(typed);
    await editor.button("Tick").click();
    await expect(page.getByText(`Tick ${number} · ${clock} s`)).toBeVisible();
  }
  await page.getByLabel("fear", { exact: true }).fill("high");
  await editor.press("Enter");
  await expect(page.getByText("The score of fear is a number")).toBeVisible();
});

test("at 960 px the timeline has all its controls and its tick, side by side", async ({ editor, page }) => {
  await page.setViewportSize({ width: 960, height: 700 });
  await tryWatch(editor, 2);
  const [[around], parts] = [
    await boxesOf(page.locator("#timeline")),
    await boxesOf(page.locator("#timeline header > *")),
  ];
  expectApart(parts);
  expect(parts.filter(({ left, right, width }) => left < around.left || right > around.right || width < 24)).toEqual(
    [],
  );
  const clipped = (all) => all.filter((part) => part.scrollWidth > part.clientWidth + 1).map((part) => part.outerHTML);
  expect(await page.locator("#timeline output, #trial .scroll, #trial .name").evaluateAll(clipped)).toEqual([]);
});
