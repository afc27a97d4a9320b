import { expect } from "@playwright/test";
import { example, test } from "./editor.js";
import { boxesOf, expectApart, lines } from "./picture.js";

const names = (editor) => editor.canvas.locator(".name text");

for (const width of [960, 1440]) {
  test(`Fit names the overworld's trees and options at ${width} px`, async ({ editor, page }) => {
    await page.setViewportSize({ width, height: 700 });
    await editor.open({ "a.bt": example("crates/gumption-demos/trees/overworld.bt") });
    await editor.button("Fit").click();
    await expect(names(editor)).toContainText(["tree party"]);
    const wanted = ["retreat", "battle", "shop", "raid", "idle", "tree travel", "attack"];
    expect(await names(editor).allTextContents()).toEqual(expect.arrayContaining(wanted));
    await names(editor).getByText("battle").click();
    await expect(editor.settings).toContainText("battle");
  });
}

test("at every zoom there is text that can be read, and none covers another", async ({ editor }) => {
  const branch = (n) => [`    sequence @job_${n}`, `      ready_${n}?`, `      work_${n}`];
  await editor.open({
    "a.bt": lines("tree town", "  selector", ...Array.from({ length: 300 }, (_, n) => branch(n)).flat()),
  });
  await editor.find("sequence memory @job_150");
  await editor.press("0");
  for (let step = 0; step < 11; step++) {
    await editor.press("-", "-");
    await editor.settled();
    const texts = await boxesOf(editor.canvas.locator(".name text, .card > .head"));
    expect(texts.filter(({ height }) => height >= 7).length).toBeGreaterThan(8);
    expectApart(await boxesOf(editor.canvas.locator(".name rect")));
  }
  await expect(editor.canvas.locator(".name.selected")).toHaveText("@job_150");
});

test("a `run` says which file its tree is in, and that file's nodes link to their lines", async ({ editor, page }) => {
  const main = lines(
    'use "lib/moves.bt"',
    "tree main",
    "  sequence",
    "    run travel",
    "    run rest",
    "tree rest",
    "  nap",
  );
  await editor.open({
    "a.bt": main,
    "lib/moves.bt": lines("# Moves.", "tree travel", "  sequence", "    aim!", "    step"),
  });
  await expect(editor.node("run travel")).toContainText("in lib/moves.bt");
  await expect(editor.node("run rest").getByRole("link")).toHaveCount(0);
  const expectAt = async (start) => {
    await expect(page).toHaveURL(/moves\.bt/);
    await expect(editor.node(start)).toHaveAttribute("aria-selected", "true");
    await editor.turnTo("a.bt");
  };
  const open = async () => {
    await editor.find("run travel");
    if ((await editor.node("run travel").getAttribute("aria-expanded")) === "false") await editor.press("Space");
    await editor.settled();
  };
  await page.getByRole("link", { name: "Open lib/moves.bt at line 2" }).click();
  await expectAt("tree travel");
  await open();
  await editor.find("step");
  await page.getByRole("link", { name: "Open lib/moves.bt at line 5" }).click();
  await expectAt("step");
  await open();
  await editor.find("aim!");
  await editor.press("o");
  await expectAt("aim!");
});

test("a narrower window keeps the picture and the selection in view", async ({ editor, page }) => {
  await page.setViewportSize({ width: 1900, height: 800 });
  await editor.open({ "a.bt": lines("tree main", "  repeat", "    sequence", "      timeout 5s", "        walk") });
  await editor.settled();
  await page.setViewportSize({ width: 960, height: 800 });
  await expect(editor.node("sequence")).toBeInViewport({ ratio: 1 });
  await page.setViewportSize({ width: 1900, height: 800 });
  await editor.select("walk");
  await page.setViewportSize({ width: 960, height: 800 });
  await expect(editor.node("walk").locator(".body")).toBeInViewport({ ratio: 1 });
});
