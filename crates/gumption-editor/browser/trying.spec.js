import { expect } from "@playwright/test";
import { example, realFile, test } from "./editor.js";

async function tick(editor, number) {
  await editor.button("Tick").click();
  await expect(editor.page.getByRole("slider", { name: "Tick" })).toHaveAttribute("aria-valuenow", `${number}`);
}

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
