import { expect } from "@playwright/test";
import { test } from "./editor.js";

const lines = (...all) => all.map((line) => `${line}\n`).join("");
const state = (page) => page.locator("#state");
const notice = (page) => page.locator("#notice");

/** Opens `a.bt` with a manifest of these tasks, each a name, a kind and the types of its settings. */
function openWithTasks(editor, text, ...tasks) {
  const setting = ([name, type]) => ({ name, type, required: false, doc: "" });
  const task = ([name, kind, types = {}]) => ({ name, kind, doc: "", settings: Object.entries(types).map(setting) });
  const manifest = JSON.stringify({ gumption_tasks: 1, tasks: tasks.map(task) });
  return editor.open({ "a.bt": text, "tasks.json": manifest }, ["a.bt", "--tasks", "tasks.json"]);
}

/** Has the server take its time, and returns the calls that it gets. */
async function slowDown(page, calls = /api\/(edit|form|outline|copy)$/) {
  const seen = [];
  await page.route(calls, async (route) => {
    seen.push(route.request().url().split("/").at(-1));
    await new Promise((resolve) => setTimeout(resolve, 120));
    await route.continue();
  });
  return seen;
}

test("renaming a key renames its uses, only once it is committed, and is one undo", async ({ editor, page }) => {
  const tree = (key) =>
    lines("tree a", `  key ${key} initial=1`, "  sequence", `    check ${key} > 0`, `    heal by=${key}`);
  await editor.open({ "a.bt": tree("$health") });
  await editor.select("key");
  await editor.press("e");
  await page.keyboard.type("$life");
  await expect(state(page)).toHaveText("Unsaved changes");
  await editor.shows(tree("$health"));
  await editor.press("Enter");
  await editor.shows(tree("$life"));
  await editor.press("Control+z");
  await editor.shows(tree("$health"));
});

test("renaming a tree or a parameter reaches the files that use it", async ({ editor }) => {
  const caller = (tree, speed) => lines('use "lib.bt"', "tree a", `  run ${tree} ${speed}=2`);
  await editor.open({ "lib.bt": lines("tree leg speed=1", "  walk pace=$speed"), "a.bt": caller("leg", "speed") });
  await editor.select("tree leg");
  await editor.set("name", "stage");
  await editor.set("parameter", "haste");
  await editor.set("haste", "3");
  await editor.shows(lines("tree stage haste=3", "  walk pace=$haste"));
  await editor.turnTo("a.bt");
  await editor.shows(caller("stage", "haste"));
});

test("a taken name is refused, and redirects nothing", async ({ editor, page }) => {
  const text = (name) =>
    lines("tree a", "  sequence", "    run old", `    run ${name}`, "tree old", "  one", `tree ${name}`, "  two");
  await editor.open({ "a.bt": text("other") });
  await editor.select("tree other");
  await editor.set("name", "old");
  await expect(notice(page)).toContainText("is taken");
  await expect(editor.field("name")).toHaveAttribute("aria-invalid", "true");
  await expect(state(page)).toHaveText("Unsaved changes");
  await editor.set("name", "other2");
  await editor.shows(text("other2"));
  await expect(editor.field("name")).not.toHaveAttribute("aria-invalid");
});

test("a label and a signal are renamed with their uses, and one node can take another signal", async ({ editor }) => {
  const text = (label, sent, awaited) =>
    lines(
      "tree a",
      "  sequence",
      `    limit 1 @${label}`,
      `      send ${sent}`,
      `    refresh @${label}`,
      `    await ${awaited}`,
    );
  await editor.open({ "a.bt": text("once", "ping", "ping") });
  await editor.select("limit");
  await editor.set("label", "@rarely");
  await editor.select("send");
  await editor.set("rename signal", "alarm");
  await editor.shows(text("rarely", "alarm", "alarm"));
  await editor.set("name", "cheer");
  await editor.shows(text("rarely", "cheer", "alarm"));
});

test("values are taken as people type them", async ({ editor }) => {
  const tree = (...children) => lines("tree a", "  sequence", ...children.map((line) => `    ${line}`));
  await openWithTasks(editor, tree("wait 1s", "go"), ["go", "action", { to: "vector", with: "entity" }]);
  await editor.select("wait");
  await editor.set("duration", "1s .. 3s");
  await editor.select("go");
  await editor.set("to", "1, 0, 2");
  await editor.set("with", "#7");
  await editor.shows(tree("wait 1s..3s", "go to=(vec(1, 0, 2)) with=(entity(7))"));
  await expect(editor.field("to")).toHaveValue("1, 0, 2");
  await editor.save();
  editor.run("check", "a.bt", "--tasks", "tasks.json");
});

test("a refused value stays in its field with the reason, and is never called saved", async ({ editor, page }) => {
  await editor.open({ "a.bt": lines("tree a", "  wait 1s") });
  await editor.select("wait");
  await editor.set("duration", "a little while");
  await expect(editor.settings).toContainText("It takes a duration");
  await expect(editor.field("duration")).toBeFocused();
  await editor.set("title", "Rest");
  await editor.shows(lines("tree a", '  wait 1s "Rest"'));
  await editor.press("Control+s");
  await expect.poll(() => editor.read("a.bt")).toContain("Rest");
  await expect(editor.field("duration")).toHaveValue("a little while");
  await expect(state(page)).toHaveText("Unsaved changes");
  await editor.field("duration").press("Escape");
  await expect(editor.field("duration")).toHaveValue("1s");
  await expect(state(page)).toHaveText("Saved");

  await editor.set("duration", "not so long");
  await expect(editor.field("duration")).toHaveAttribute("aria-invalid", "true");
  await editor.select("tree");
  await expect(notice(page)).toHaveText("duration keeps its old value, in place of: not so long");
  await expect(state(page)).toHaveText("Saved");
});

test("a half-typed description is unsaved, and goes to its own node whatever comes next", async ({ editor, page }) => {
  await editor.open({ "a.bt": lines("tree a", "  sequence", "    one", "    two") });
  await editor.select("one");
  await editor.field("description").fill("Half\na thought");
  await expect(state(page)).toHaveText("Unsaved changes");
  await editor.save();
  expect(editor.read("a.bt")).toContain("    ## Half\n    ## a thought\n    one\n");
  await editor.field("description").fill("Whole");
  await editor.select("two");
  await editor.shows(lines("tree a", "  sequence", "    ## Whole", "    one", "    two"));
  await expect(editor.field("description")).toHaveValue("");
});

test("a suggested name can be typed as it is shown, and a stray value has a field", async ({ editor }) => {
  const tree = (...children) => lines("tree a", "  sequence", ...children.map((line) => `    ${line}`));
  await openWithTasks(editor, tree("can_se", "patrol 3"), ["can_see", "condition"], ["patrol", "action"]);
  await editor.select("can_se");
  await editor.set("task", "can_see?");
  await editor.select("patrol");
  await expect(editor.field("value")).toHaveValue("3");
  await editor.set("value", "");
  await editor.shows(tree("can_see?", "patrol"));
});

test("a problem's advice is a button, in the list and on its node", async ({ editor, page }) => {
  const text = (task, time) =>
    lines("tree a", "  sequence", `    ${task} # look`, `    wait ${time}`).replaceAll("\n", "\r\n");
  await openWithTasks(editor, text("can_se?", "2"), ["can_see", "condition"]);
  await page.getByRole("region", { name: "Problems" }).getByRole("button", { name: "Change to can_see" }).click();
  await editor.select("wait");
  await editor.settings.getByRole("button", { name: "2s" }).click();
  await editor.save();
  expect(editor.read("a.bt")).toBe(text("can_see?", "2s"));
  await expect(page.getByRole("region", { name: "Problems" })).toBeHidden();
});

test("tabbing through the page changes no text, and Tab indents once the text is being edited", async ({
  editor,
  page,
}) => {
  const text = lines("tree a", "  sequence", "    one", "    two");
  await editor.open({ "a.bt": text });
  await editor.select("one");
  await editor.field("description").press("Tab");
  await expect(editor.text).toBeFocused();
  await editor.press("Shift+Tab");
  await expect(editor.field("description")).toBeFocused();
  await editor.press("Tab", "Tab");
  await expect(editor.text).not.toBeFocused();
  await editor.shows(text);
  await expect(state(page)).toHaveText("Saved");
  await editor.text.click();
  await editor.press("Control+End", "ArrowUp", "Tab");
  await editor.shows(text.replace("two", "  two"));
});

test("with a slow server, keys for a field wait for it, and commands keep their order", async ({ editor, page }) => {
  await editor.open({ "a.bt": lines("tree a", "  sequence", "    wait 1s", "    one") });
  await editor.select("one");
  await slowDown(page);
  await editor.press("d", "Shift+ArrowUp", "Shift+ArrowUp", "ArrowDown", "e");
  await page.keyboard.type("25x");
  await editor.press("Backspace", "Enter", "Shift+ArrowDown");
  await editor.shows(lines("tree a", "  sequence", "    one", "    one", "    wait 25s"));
  await editor.press("Control+x", "Control+v", "Control+v");
  await editor.shows(lines("tree a", "  sequence", "    one", "    one", "    wait 25s", "    wait 25s"));
});

test("every press of a key moves a handle, however slow the server", async ({ editor, page }) => {
  const tree = (curve) => lines("tree a", "  utility", "    option flee", `      consider fear ${curve}`, "      hide");
  await editor.open({ "a.bt": tree("curve=logistic") });
  await editor.select("consider");
  await editor.field("midpoint handle").focus();
  await slowDown(page);
  await editor.press(...Array(10).fill("ArrowRight"));
  await editor.shows(tree("curve=logistic midpoint=0.7"));
  await expect(editor.field("midpoint handle")).toBeFocused();
  await editor.field("curve").selectOption("points");
  await editor.field("point 2 handle").focus();
  await editor.press("ArrowLeft", "ArrowDown", "ArrowLeft", "ArrowDown", "ArrowDown");
  await editor.shows(tree('curve=points points="0:0 0.46:0.74 1:1"'));
});

test("a slider's drag skips the steps that find no time, ends on the last, and is one undo", async ({
  editor,
  page,
}) => {
  const tree = (weight) => lines("tree a", "  utility", `    option flee${weight}`, "      hide");
  await editor.open({ "a.bt": tree("") });
  await editor.select("option");
  await editor.field("weight slider").hover();
  const calls = await slowDown(page, /api\/edit$/);
  await editor.field("weight slider").evaluate((slider) => {
    for (let step = 99; step >= 25; step--) {
      slider.value = step / 100;
      slider.dispatchEvent(new Event("input"));
    }
  });
  await editor.shows(tree(" weight=0.25"));
  expect(calls).toHaveLength(2);
  await editor.button("Undo").click();
  await editor.shows(tree(""));
});

test("what is typed while the server is away is applied when it is back", async ({ editor, page }) => {
  await editor.open({ "a.bt": lines("tree a", "  sequence", "    wait 1s") });
  await editor.select("wait");
  await expect(editor.field("duration")).toBeEnabled();
  await page.route(/api\//, (route) => route.abort());
  await editor.field("duration").fill("4");
  await editor.press("Enter", "d");
  await expect(page.locator("#banners")).toContainText("2 commands");
  await expect(state(page)).not.toHaveText("Saved");
  await page.unroute(/api\//);
  await editor.shows(lines("tree a", "  sequence", "    wait 4s", "    wait 4s"));
});
