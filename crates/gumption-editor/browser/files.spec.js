import { expect } from "@playwright/test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { example, realFile, test } from "./editor.js";

const GUARD = example("examples/guard.bt");

test("a save changes only the edited line, and undo gives the original bytes", async ({ editor }) => {
  const text = `\ufeff${GUARD.trimEnd().replaceAll("\n", "\r\n").replace("\r\n", "\n")}`;
  await editor.open({ "guard.bt": Buffer.from(text, "utf16le") });
  await editor.select("chase");
  await editor.set("speed", "5");
  await editor.save();
  expect(editor.bytes("guard.bt").toString("utf16le")).toBe(text.replace("speed=3", "speed=5"));

  await editor.pick("w", "timeout");
  await editor.select("wait");
  await editor.press("Shift+ArrowUp", "ArrowLeft", "Shift+ArrowUp", "d", "Delete", "Delete");
  await expect(editor.node("can_see?")).toHaveCount(0);
  await editor.text.press("Control+End");
  await editor.page.keyboard.type(" # the end");
  await editor.save();
  while (await editor.button("Undo").isEnabled()) {
    await editor.press("Control+z");
    await editor.settled();
  }
  await editor.save();
  expect(editor.bytes("guard.bt")).toEqual(Buffer.from(text, "utf16le"));
  await editor.press("Control+Shift+z");
  await editor.shows(/speed=5/);
});

test("a change on disk shows up, and a clash is put to the user", async ({ editor, page }) => {
  await editor.open({ "guard.bt": GUARD });
  editor.write("guard.bt", GUARD.replace("patrol", "stroll"));
  await editor.select("stroll");
  await editor.set("speed", "7");
  await editor.shows(/stroll speed=7/);

  const theirs = GUARD.replace("patrol", "march");
  editor.write("guard.bt", theirs);
  await editor.press("Control+s");
  await expect(page.getByText("Choose which version to keep")).toBeVisible();
  expect(editor.read("guard.bt")).toBe(theirs);
  await editor.button("Compare").click();
  await expect(page.locator(".differs")).toHaveText([/march speed=1/, /stroll speed=7/]);
  await editor.press("Escape");

  await editor.button("Take the disk's").click();
  await editor.shows(theirs);
  await editor.button("Undo").click();
  await editor.shows(/stroll speed=7/);
  editor.write("guard.bt", GUARD);
  await editor.button("Keep mine").click();
  await editor.save();
  expect(editor.read("guard.bt")).toContain("stroll speed=7");
});

test("unsaved work outlasts a reload and a visit to another file, and still meets a clash", async ({
  editor,
  page,
}) => {
  await editor.open({ "guard.bt": GUARD, "nap.bt": "tree nap\n  wait 2s\n" }, ["."]);
  await page.getByRole("option", { name: "guard.bt" }).click();
  await editor.select("chase");
  await editor.set("speed", "9");
  await editor.shows(/speed=9/);
  await page.reload();
  await editor.shows(/speed=9/);
  expect(editor.read("guard.bt")).toBe(GUARD);

  await editor.ready();
  await editor.pick("Control+o", "nap");
  await editor.shows(/tree nap/);
  editor.write("guard.bt", `${GUARD}# theirs\n`);
  await editor.pick("Control+o", "guard");
  await expect(editor.button("Keep mine")).toBeVisible();
  await editor.shows(/speed=9/);
});

test("each of two tabs keeps its own unsaved work", async ({ editor, page }) => {
  await editor.open({ "guard.bt": GUARD });
  const text = (await editor.newTab()).getByRole("textbox", { name: "Text", exact: true });
  await expect(text).toHaveValue(GUARD);
  await text.fill(`${GUARD}# theirs\n`);
  await editor.text.fill(`${GUARD}# mine\n`);
  await text.page().reload();
  await expect(text).toHaveValue(/# theirs/);
  await text.fill(GUARD);
  await page.reload();
  await editor.shows(/# mine/);
});

test("a file that goes with its folder stays open, and a save brings both back", async ({ editor, page }) => {
  await editor.open({}, ["."]);
  await editor.pick("Control+o", "ai/Wächter #1");
  await expect(page).toHaveTitle(/Wächter/);
  await expect(page.locator("#banners")).toBeEmpty();
  await editor.text.fill(GUARD);
  await editor.save();

  rmSync(join(editor.folder, "ai"), { recursive: true });
  await expect(page.locator("#banners")).toContainText("ai/Wächter #1.bt has been moved or deleted");
  await editor.save();
  expect(editor.read("ai/Wächter #1.bt")).toBe(GUARD);
  await expect(page.locator("#banners")).toBeEmpty();
});

test("a file that cannot be opened says why", async ({ editor, page }) => {
  await editor.open({ "guard.bt": GUARD, "old.bt": Buffer.from("tree sömn\n", "latin1") });
  await editor.pick("Control+o", "old");
  await expect(page.locator("#notice")).toContainText(/cannot open old\.bt.*not UTF-8/s);
  await editor.shows(GUARD);
});

test("a real Behavior3 file is edited and exported, and replaced only when told", async ({ editor, page }) => {
  const original = realFile("behavior3/files/efbenson__behavior3Test__openDoor.json");
  await editor.open({ "door.json": original });
  const before = editor.run("convert", "door.json", "--to", "bt");
  await editor.shows(before);
  await editor.press("ArrowRight", "ArrowRight");
  await editor.pick("a", "Knock times=3");
  await editor.shows(/Knock/);

  await editor.button("Export").click();
  await editor.button("Write file").click();
  await expect(page.getByText("door.json exists already")).toBeVisible();
  expect(editor.bytes("door.json")).toEqual(original);
  await editor.writeAs("knock.json");
  expect(editor.run("convert", "knock.json", "--to", "bt")).toBe(`${before}    Knock times=3 compat.loose\n`);

  await editor.button("Export").click();
  await editor.button("Write file").click();
  await editor.button("Replace it").click();
  await expect(page.getByText("Wrote door.json")).toBeVisible();
  expect(editor.read("door.json")).toBe(editor.read("knock.json"));
  await expect(page.locator("#state")).toHaveText("Converted");
});

test("a real XML file is edited, exported, and saved as .bt", async ({ editor, page }) => {
  const original = realFile("btcpp/files/WATonomous__wato_monorepo__stop_sign.xml");
  await editor.open({ "stop.xml": original });
  await editor.press("ArrowRight", "ArrowRight");
  await editor.pick("w", "timeout 90s");
  await editor.shows(/timeout 90s/);
  const edited = await editor.text.inputValue();

  await editor.button("Export").click();
  await page.getByLabel("Format").selectOption("Behavior3 JSON");
  await expect(page.getByRole("dialog")).toContainText("cannot write");
  await page.getByLabel("Format").selectOption("Postfix text");
  await editor.writeAs("stop.btp");
  expect(editor.run("convert", "stop.btp", "--to", "bt")).toBe(edited);

  await editor.button("Save").click();
  await editor.writeAs("stop.bt");
  await expect(page).toHaveTitle("stop.bt – gumption");
  expect([editor.read("stop.bt"), editor.bytes("stop.xml")]).toEqual([edited, original]);
});
