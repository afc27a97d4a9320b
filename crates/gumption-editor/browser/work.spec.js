// No work is lost: to another tab, another file, a reload, a cancelled dialog or a server that is away.

import { expect } from "@playwright/test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { example, test } from "./editor.js";

const GUARD = example("examples/guard.bt");
const NAP = "tree nap\n  sequence\n    yawn\n    wait 2s\n    snore\n";

const textOf = (page) => page.getByRole("textbox", { name: "Text", exact: true });
const portOf = (page) => new URL(page.url()).port;

/** Closes a tab as its user would, who is asked first. */
async function closeAfterPrompt(page) {
  const [prompt] = await Promise.all([page.waitForEvent("dialog"), page.close({ runBeforeUnload: true })]);
  expect(prompt.type()).toBe("beforeunload");
  await Promise.all([page.waitForEvent("close"), prompt.accept()]);
}

/** On the same port, but without the key by which a server tells its address to the last one's page. */
async function serveAsStranger(editor) {
  rmSync(join(editor.folder, ".links"), { recursive: true });
  const server = await editor.serve(["nap.bt"], portOf(editor.page));
  await expect(editor.page.locator("#banners")).toContainText("started again");
  return server;
}

test("the work of a tab that is closed is offered in the other", async ({ editor, page }) => {
  await editor.open({ "nap.bt": NAP });
  const other = await editor.newTab();
  await expect(textOf(other)).toHaveValue(NAP);
  await textOf(other).click();
  await textOf(other).fill(`${NAP}# theirs\n`);
  await editor.text.fill(`${NAP}# mine\n`);
  await expect(page.locator("#banners")).toContainText("Another tab has unsaved changes to nap.bt");
  await closeAfterPrompt(other);

  await editor.save();
  await page.reload();
  await expect(page.locator("#banners")).toContainText("A tab that was closed had unsaved changes");
  await expect(editor.file("nap.bt")).toHaveAccessibleName(/from another tab/);
  await editor.button("Take them").click();
  await editor.shows(/# theirs/);
  // It began from a version that has been saved over since.
  await editor.button("Keep mine").click();
  await expect(page.locator("#banners")).toBeEmpty();
  await editor.button("Undo").click();
  await editor.shows(/# mine/);
});

test("with both tabs closed, the next one has the work of each", async ({ editor, page }) => {
  await editor.open({ "nap.bt": NAP });
  const tabs = [await editor.newTab(), await editor.newTab()];
  const address = page.url();
  await page.goto("about:blank");
  for (const tab of tabs) await expect(textOf(tab)).toHaveValue(NAP);
  for (const [index, tab] of tabs.entries()) {
    await textOf(tab).click();
    await textOf(tab).fill(`${NAP}# tab ${index}\n`);
  }
  for (const tab of tabs) await closeAfterPrompt(tab);
  await page.goto(address);
  await editor.shows(/# tab 1/);
  await editor.button("Leave them").click();
  await expect(page.locator("#banners")).toBeEmpty();
  await editor.button("Undo").click();
  await editor.shows(/# tab 0/);
});

test("undo outlasts a visit to another file and a reload, and so does the version that gave way", async ({
  editor,
  page,
}) => {
  await editor.open({ "nap.bt": NAP, "guard.bt": GUARD });
  const [mine, theirs] = [NAP.replace("yawn", "stretch"), NAP.replace("snore", "dream")];
  await editor.text.fill(mine);
  editor.write("nap.bt", theirs);
  await editor.button("Take the disk's").click();
  await editor.turnTo("guard.bt");
  await expect(editor.button("Undo")).toBeDisabled();
  await editor.turnTo("nap.bt");
  await editor.button("Undo").click();
  await editor.shows(mine);
  await editor.button("Redo").click();

  await editor.turnTo("guard.bt");
  await page.reload();
  await editor.ready();
  await editor.turnTo("nap.bt");
  await editor.shows(theirs);
  for (const text of [mine, NAP]) {
    await editor.button("Undo").click();
    await editor.shows(text);
  }
});

test("a text that is not the disk's is never called saved", async ({ editor, page }) => {
  await editor.open({ "nap.bt": NAP });
  await editor.text.fill(`${NAP}# mine`);
  editor.write("nap.bt", `${NAP}# theirs`);
  await expect(editor.button("Keep mine")).toBeVisible();
  await editor.button("Undo").click();
  await editor.shows(NAP);
  await expect(page.locator("#state")).toHaveText("Unsaved changes");
  await editor.text.fill(`${NAP}# theirs`);
  await expect(page.locator("#state")).toHaveText("Saved");
  await expect(page.locator("#banners")).toBeEmpty();
});

test("a file is found as it was left, and quick keys reach the file that they were meant for", async ({
  editor,
  page,
}) => {
  await editor.open({ "nap.bt": NAP, "guard.bt": GUARD });
  await editor.select("yawn");
  await page.route("**/api/outline", (route) => setTimeout(() => route.continue(), 200));
  await editor.press("Delete", "Delete");
  await editor.turnTo("guard.bt");
  await editor.shows(GUARD);
  await editor.turnTo("nap.bt");
  await editor.shows("tree nap\n  sequence\n    snore\n");
  await expect(editor.node("snore")).toHaveAttribute("aria-selected", "true");
});

test("a cancelled scenario saves nothing, and a written one saves all that it runs", async ({ editor, page }) => {
  const main = 'use "nap.bt"\ntree main\n  run nap\n';
  await editor.open({ "nap.bt": NAP, "main.bt": main, "guard.bt": GUARD });
  await editor.text.fill(NAP.replace("yawn", "stretch"));
  await editor.turnTo("guard.bt");
  await editor.text.fill(`${GUARD}# unrelated\n`);
  await editor.turnTo("main.bt");
  await editor.text.fill(`${main}# edited\n`);
  await editor.button("Try").click();
  await editor.button("Tick").click();
  await editor.button("Save as scenario").click();
  await expect(page.getByRole("dialog")).toContainText(/also saves nap\.bt and main\.bt/);
  await editor.button("Cancel").click();
  await editor.settled();
  expect([editor.read("main.bt"), editor.read("nap.bt")]).toEqual([main, NAP]);

  await editor.button("Save as scenario").click();
  await editor.writeAs("main.test.json");
  editor.run("test", "main.test.json");
  expect(editor.read("guard.bt")).toBe(GUARD);
});

test("what a field holds counts as unsaved, and a save takes it or says that it did not", async ({ editor, page }) => {
  await editor.open({ "nap.bt": NAP, "guard.bt": GUARD });
  const state = page.locator("#state");
  await editor.select("wait");
  await editor.field("description").fill("Half a tho");
  await expect(state).toHaveText("Unsaved changes");
  await editor.save();
  expect(editor.read("nap.bt")).toContain("## Half a tho");

  await editor.field("title").fill("Doze");
  await editor.turnTo("guard.bt");
  await editor.turnTo("nap.bt");
  await editor.shows(/"Doze"/);

  await editor.set("duration", '1s "');
  await editor.press("Control+s");
  await expect(page.locator("#notice")).toContainText("is not saved");
  await expect(state).toHaveText("Unsaved changes");
  expect(editor.read("nap.bt")).toContain("Doze");
});

test("edits wait while the server is away, and go on when it is back with a new token", async ({ editor, page }) => {
  await editor.open({ "nap.bt": NAP, "guard.bt": GUARD });
  const banners = page.locator("#banners");
  await editor.select("yawn");
  await editor.server.stop();
  await editor.press("d", "d", "d");
  await expect(banners).toContainText(/does not answer.*[23] commands/s);
  await editor.press("Control+z");
  await editor.node("snore").locator(".body").click({ force: true });
  await editor.press("Delete");
  await editor.text.press("Control+End");
  await page.keyboard.type("# typed");
  await editor.press("Control+s");
  await expect(page.locator("#notice")).toContainText("does not answer");
  await editor.file("guard.bt").click();
  await expect(page).toHaveTitle(/nap/);

  await editor.serve(["nap.bt"], portOf(page));
  await editor.shows("tree nap\n  sequence\n    yawn\n    yawn\n    yawn\n    wait 2s\n# typed");
  await expect(banners).toBeEmpty();
  await editor.save();
  await page.reload();
  await editor.shows(/# typed/);
});

test("the text is undone with no server, and waiting commands can be dropped", async ({ editor, page }) => {
  await editor.open({ "nap.bt": NAP });
  await editor.select("yawn");
  await editor.server.stop();
  await editor.text.fill(`${NAP}# one`);
  await expect(page.locator("#banners")).toContainText("does not answer");
  await editor.press("Control+z");
  await editor.shows(NAP);
  await editor.canvas.press("Delete");
  await expect(page.locator("#state")).toHaveText("Unsaved changes");
  await editor.button("Drop them").click();

  const { line } = await serveAsStranger(editor);
  await editor.button("Give its address").click();
  await page.getByLabel("Address", { exact: true }).fill(line);
  await editor.press("Enter");
  await editor.settled();
  await editor.shows(NAP);
});

test("a new server's tab has the unsaved work, and shows the old tab the way", async ({ editor, page }) => {
  await editor.open({ "nap.bt": NAP });
  await editor.server.stop();
  await editor.text.fill(`${NAP}# typed`);
  const fresh = await page.context().newPage();
  await fresh.goto((await serveAsStranger(editor)).address);
  await expect(textOf(fresh)).toHaveValue(/# typed/);
  await editor.save();
  expect(editor.read("nap.bt")).toContain("# typed");
});

test("unsaved work follows the server to another port", async ({ editor, page }) => {
  await editor.open({ "nap.bt": NAP, "guard.bt": GUARD });
  await editor.text.fill(`${NAP}# first`);
  await editor.turnTo("guard.bt");
  const old = editor.server;
  const { address } = await editor.serve(["."]);
  await old.stop();
  await editor.text.fill(`${GUARD}# second`);
  await editor.button("Give its address").click();
  await page.getByLabel("Address", { exact: true }).fill(address);
  const [fresh] = await Promise.all([page.context().waitForEvent("page"), editor.button("Go on there").click()]);
  await expect(textOf(fresh)).toHaveValue(/# second/);
  await fresh.getByRole("button", { name: "Save all" }).click();
  await expect(fresh.locator("#notice")).toContainText("Saved");
  expect([editor.read("nap.bt"), editor.read("guard.bt")]).toEqual([`${NAP}# first`, `${GUARD}# second`]);
});

test("a browser with no room says so, and a save still works", async ({ editor, page }) => {
  await editor.open({ "nap.bt": NAP });
  await page.evaluate(() => {
    for (let size = 1 << 22; size > 0; size >>= 1) {
      try {
        for (;;) localStorage.setItem(`${localStorage.length}`, "x".repeat(size));
      } catch {
        continue;
      }
    }
  });
  await editor.text.fill(`${NAP}# mine`);
  await expect(page.locator("#banners")).toContainText("cannot keep your unsaved work");
  await editor.save();
  await expect(page.locator("#banners")).toBeEmpty();
});
