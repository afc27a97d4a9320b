import { expect } from "@playwright/test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "./editor.js";

const MAIN = 'use "lib/moves.bt" # shared\n\ntree guard\n  sequence\n    look\n    run walk pace=2\n';
const MOVES = "tree walk pace=1\n  step speed=$pace\n";
const OTHER = 'use "lib/moves.bt"\r\n\r\ntree scout\r\n  run walk\r\n';
const PROJECT = { "main.bt": MAIN, "lib/moves.bt": MOVES, "other.bt": OTHER };

const onDisk = (editor) => Object.fromEntries(Object.keys(PROJECT).map((path) => [path, editor.read(path)]));

/** Puts the caret in the first place where the text has this. */
async function caretIn(editor, words) {
  await editor.settled();
  await editor.text.focus();
  await editor.text.evaluate(
    (area, words) => area.setSelectionRange(...Array(2).fill(area.value.indexOf(words) + 1)),
    words,
  );
}

async function answer(editor, typed) {
  await editor.page.getByRole("dialog").getByRole("textbox").fill(typed);
  await editor.press("Enter");
}

async function saveAll(editor) {
  await editor.button("Save all").click();
  await expect(editor.button("Save all")).toBeHidden();
}

test("the list shows which files have unsaved work and which have errors", async ({ editor }) => {
  await editor.open({ ...PROJECT, "bad.bt": "tree bad\n  wait soon\n" });
  await expect(editor.file("bad.bt")).toHaveAccessibleName("bad.bt, 1 error");
  await editor.turnTo("lib/moves.bt");
  await editor.text.fill(MOVES.replace("pace=1", "pace"));
  await expect(editor.file("lib/moves.bt")).toHaveAccessibleName(/^lib\/moves.bt, unsaved changes/);
  await expect(editor.file("other.bt")).toHaveAccessibleName("other.bt, 1 error");

  // A mistake in a used file counts there alone.
  await editor.text.fill(`${MOVES}tree nap\n  wait soon\n`);
  await expect(editor.file("lib/moves.bt")).toHaveAccessibleName(/1 error/);
  await expect(editor.file("other.bt")).toHaveAccessibleName("other.bt");

  await editor.button("Discard the changes to lib/moves.bt").click();
  await editor.shows(MOVES);
  await editor.button("Undo").click();
  await editor.shows(/tree nap/);

  editor.write("late.bt", MOVES);
  rmSync(join(editor.folder, "bad.bt"));
  await expect(editor.file("late.bt")).toBeVisible();
  await expect(editor.file("bad.bt")).toBeHidden();
});

test("problems, Try and Export see the unsaved text of a used file", async ({ editor, page }) => {
  await editor.open(PROJECT);
  await editor.turnTo("lib/moves.bt");
  await editor.text.fill("tree walk\n  hop\n");
  await editor.turnTo("main.bt");
  await expect(page.getByRole("region", { name: "Problems" })).toContainText("pace");
  await editor.text.fill(MAIN.replace(" pace=2", ""));
  await editor.button("Try").click();
  await expect(page.locator("#trial")).toContainText("hop");
  await editor.button("Export").click();
  await editor.writeAs("all.btp");
  expect(editor.read("all.btp")).toContain("hop");
  expect(onDisk(editor)).toEqual(PROJECT);
});

test("a new file is listed and can be used before it is saved, and Save all saves everything", async ({
  editor,
  page,
}) => {
  await editor.open(PROJECT);
  await editor.button("New file").click();
  await answer(editor, "./other");
  await expect(page.getByRole("dialog")).toContainText("other.bt exists already");
  await answer(editor, "../outside");
  await expect(page.getByRole("dialog")).toContainText("is in no folder under");
  await answer(editor, "lib/rest");
  await expect(page).toHaveTitle(/lib\/rest\.bt/);
  await editor.text.fill("tree rest\n  sit\n");
  await editor.turnTo("main.bt");
  await editor.text.fill(`use "lib/rest.bt"\n${MAIN}    run rest\n`);
  await editor.settled();
  await expect(page.locator("#problems")).toBeHidden();

  await page.reload();
  await editor.ready();
  await editor.press("Control+o");
  await expect(page.getByRole("option", { name: "lib/rest.bt" })).toContainText("Unsaved");
  await editor.press("Escape");
  await saveAll(editor);
  expect(editor.read("lib/rest.bt")).toBe("tree rest\n  sit\n");
  expect(editor.read("main.bt")).toContain("run rest");
});

test("Save all saves what it can, and names what it cannot", async ({ editor, page }) => {
  await editor.open(PROJECT);
  await editor.text.fill(`${MAIN}# mine\n`);
  await editor.turnTo("lib/moves.bt");
  await editor.text.fill(`${MOVES}# mine\n`);
  editor.write("main.bt", `${MAIN}# theirs\n`);
  await editor.press("Control+Shift+s");
  await expect(page.locator("#notice")).toContainText(/Saved lib\/moves\.bt.*main\.bt has changed on disk/s);
  expect(editor.read("main.bt")).toContain("theirs");
  await expect(editor.file("main.bt")).toHaveAccessibleName(/changed on disk/);
});

test("a tree is renamed in every file, saved as one, and undone as one from any of them", async ({ editor, page }) => {
  await editor.open(PROJECT);
  await editor.select("run walk");
  await editor.press("F2");
  await page.getByRole("option", { name: /^walk/ }).click();
  await answer(editor, "scout");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("scout");
  await answer(editor, "stroll");
  await editor.shows(MAIN.replace("walk", "stroll"));
  await expect(editor.node("run stroll")).toHaveAttribute("aria-selected", "true");
  expect(onDisk(editor)).toEqual(PROJECT);

  await editor.save();
  await expect(editor.button("Save all")).toBeHidden();
  for (const [path, text] of Object.entries(PROJECT)) expect(editor.read(path)).toBe(text.replace("walk", "stroll"));

  await page.reload();
  await editor.ready();
  await editor.turnTo("other.bt");
  await editor.press("Control+z");
  await editor.shows(/run walk/);
  await saveAll(editor);
  expect(onDisk(editor)).toEqual(PROJECT);
  await editor.button("Redo").click();
  await editor.turnTo("lib/moves.bt");
  await editor.shows(/tree stroll/);
});

test("a rename reaches a hundred files, and is still one undo after a reload", async ({ editor, page }) => {
  const user = (index) => `use "lib/moves.bt"\ntree user${index}\n  sequence\n${"    run walk\n".repeat(20)}`;
  const users = Array.from({ length: 100 }, (_, index) => [`user${index}.bt`, user(index)]);
  await editor.open({ "user0.bt": "", ...Object.fromEntries(users), "lib/moves.bt": MOVES });
  await caretIn(editor, "walk");
  await editor.press("F2");
  await answer(editor, "stroll");
  await expect(page.locator("#files .discard:visible")).toHaveCount(101);
  await page.reload();
  await editor.ready();
  await saveAll(editor);
  expect(editor.read("user99.bt")).toBe(user(99).replaceAll("walk", "stroll"));
  await editor.button("Undo").click();
  await saveAll(editor);
  for (const [path, text] of users) expect(editor.read(path)).toBe(text);
});

test("an undo across files stops at later work in one of them", async ({ editor, page }) => {
  await editor.open(PROJECT);
  await caretIn(editor, "walk");
  await editor.button("Rename").click();
  await answer(editor, "stroll");
  await editor.shows(/stroll/);
  await editor.turnTo("lib/moves.bt");
  await editor.text.fill(`${MOVES.replace("walk", "stroll")}# later\n`);
  await editor.turnTo("main.bt");
  await editor.press("Control+z");
  await expect(page.getByRole("dialog")).toContainText("also changed lib/moves.bt");
  await editor.button("Open lib/moves.bt").click();
  await editor.shows(/# later/);
  await editor.press("Control+z", "Control+z");
  await editor.shows(MOVES);
  await expect(editor.button("Save all")).toBeHidden();
});

test("every kind of name is renamed from the caret", async ({ editor }) => {
  const text = `tree main
  key $health int initial=3
  states
    state idle "😀"
      to alert when=($health < 2)
      sequence
        cooldown 1s @gate
          send ping
        refresh @gate
        run nap length=1s
    state alert
      await ping

tree nap length=2s
  wait $length
`;
  await editor.open({ "main.bt": text });
  let expected = text;
  for (const name of ["health", "alert", "gate", "ping", "length", "nap"]) {
    await caretIn(editor, name);
    await editor.press("F2");
    await answer(editor, `${name}2`);
    await editor.shows((expected = expected.replaceAll(name, `${name}2`)));
    await expect(editor.text).toBeFocused();
  }
});

test("a dialog does not act on a text that has changed under it", async ({ editor, page }) => {
  await editor.open(PROJECT);
  await editor.select("look");
  await editor.press("x");
  await expect(page.getByRole("dialog")).toBeVisible();
  const theirs = MAIN.replace("look", "listen\n    look");
  editor.write("main.bt", theirs);
  await editor.shows(theirs);
  await answer(editor, "peek");
  await expect(page.getByRole("dialog")).toContainText("has changed meanwhile");
  await editor.shows(theirs);
});

test("uses and definitions lead into other files", async ({ editor, page }) => {
  await editor.open(PROJECT);
  await editor.select("run walk");
  await editor.press("Control+b");
  await expect(page).toHaveTitle(/lib\/moves\.bt/);
  await expect(editor.canvas.locator("[aria-selected=true]")).toHaveAccessibleName(/walk/);

  await caretIn(editor, "walk");
  await editor.button("Find uses").click();
  await expect(page.getByRole("dialog").getByRole("option")).toHaveText([/moves.bt:1/, /main.bt:6/, /other.bt:4/]);
  await page.getByRole("option", { name: "other.bt" }).click();
  await expect(page).toHaveTitle(/other\.bt/);
  const selected = () => editor.text.evaluate((area) => area.value.slice(area.selectionStart, area.selectionEnd));
  await expect.poll(selected).toBe("walk");

  await caretIn(editor, "lib/");
  await editor.press("F12");
  await expect(page).toHaveTitle(/lib\/moves\.bt/);
  await editor.select("step");
  await editor.button("Go to definition").click();
  await page.getByRole("option", { name: /^step/ }).click();
  await expect(page.locator("#notice")).toContainText("is a task");
});

test("a branch is extracted and inlined, and what cannot be says why", async ({ editor, page }) => {
  const text =
    "tree guard\n  key $pace int initial=2\n  selector\n    sequence\n      look\n      step speed=$pace\n    rest\n";
  await editor.open({ "guard.bt": text });
  const notice = page.locator("#notice");
  await editor.canvas.focus();
  await editor.press("x");
  await expect(notice).toContainText("Select a node first");
  await editor.select("selector");
  await editor.press("F2");
  await expect(notice).toContainText("no name on this line");
  await editor.press("i");
  await expect(notice).toContainText("run");

  await editor.select("sequence");
  await editor.button("Extract to a subtree").click();
  await answer(editor, "guard");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("guard");
  await answer(editor, "patrol");
  await editor.shows(/run patrol pace=\$pace\n.*tree patrol pace/s);
  await expect(editor.node("run patrol")).toHaveAttribute("aria-selected", "true");
  const extracted = await editor.text.inputValue();

  await editor.press("i");
  await expect(editor.node("run patrol")).toHaveCount(0);
  await editor.shows(/selector\n {4}sequence\n {6}look\n {6}step speed=\$pace\n {4}rest/);
  await editor.press("Control+z");
  await editor.shows(extracted);
  await editor.press("Control+z");
  await editor.shows(text);
});

test("a broken manifest is named, stops no work, and is taken up once it is mended", async ({ editor, page }) => {
  const manifest = '{"gumption_tasks": 1, "tasks": [{"name": "juggle", "kind": "action"}]}';
  await editor.open({ ...PROJECT, "tasks.json": manifest }, ["main.bt", "--tasks", "tasks.json"]);
  for (const spoil of [() => editor.write("tasks.json", "{ broken"), () => rmSync(join(editor.folder, "tasks.json"))]) {
    spoil();
    await expect(page.locator("#banners")).toContainText("The manifest tasks.json");
    await page.reload();
    await editor.ready();
    await expect(page.locator("#banners")).toContainText("The manifest tasks.json");
    await expect(page.locator("#palette")).toContainText("selector");
    await editor.select("look");
    editor.write("tasks.json", manifest);
    await expect(page.locator("#banners")).toBeEmpty();
    await expect(page.locator("#palette")).toContainText("juggle");
  }
});

test("text that is written to another folder still finds the files that it uses", async ({ editor, page }) => {
  await editor.open({ ...PROJECT, "old.btp": "Name old\nTask go\nEnd\n" });
  for (const [path, used] of [
    ["out/deep/main.bt", "../../lib/moves.bt"],
    ["lib/main.bt", "moves.bt"],
  ]) {
    await editor.button("Export").click();
    await editor.writeAs(path);
    expect(editor.read(path)).toBe(MAIN.replace("lib/moves.bt", used));
    editor.run("check", path);
  }
  await editor.button("Export").click();
  await page.getByLabel("File name").fill("lib/moves.bt");
  await editor.button("Write file").click();
  await expect(page.getByRole("dialog")).toContainText("cannot take that file's place");
  await editor.press("Escape");

  await editor.turnTo("old.btp");
  await editor.text.fill(MAIN);
  await editor.button("Save").click();
  await editor.writeAs("out/old.bt");
  await editor.shows(MAIN.replace("lib/", "../lib/"));
  editor.run("convert", "main.bt", "--to", "bt", "-o", "out/converted.bt");
  editor.run("check", "out/old.bt", "out/converted.bt");
});

test("Export offers a format that can hold the tree", async ({ editor, page }) => {
  await editor.open({ "a.bt": "" });
  for (const [text, written] of [
    ["tree a\n  invert\n    success\n", "a.json"],
    ["tree a\n  cooldown 2s\n    wait 1s..3s\n", "a.btp"],
    ["tree a\n  wait soon\n", "a-copy.bt"],
  ]) {
    await editor.text.fill(text);
    await editor.button("Export").click();
    await editor.button("Write file").click();
    await expect(page.getByText(`Wrote ${written}`)).toBeVisible();
  }
});

test("a converted node with a bad setting shows itself and the cause", async ({ editor, page }) => {
  const body = '<Sequence><Repeat num_cycles="lots"><Go/></Repeat><Script code="a :="/></Sequence>';
  await editor.open({ "a.xml": `<root BTCPP_format="4"><BehaviorTree ID="A">${body}</BehaviorTree></root>` });
  const problems = page.getByRole("region", { name: "Problems" });
  await expect(problems).toContainText("lots");
  await expect(problems).toContainText(":= has nothing after it");
  await editor.shows(/Script code="a :="/);
  await editor.select("repeat");
  await editor.set("count", "3");
  await expect(problems).not.toContainText("lots");
});
