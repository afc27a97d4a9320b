// Half a screen beside the game is enough: every control can be seen and reached, in every mode.

import { expect } from "@playwright/test";
import { CITIZEN, example, test } from "./editor.js";

const LONG = "characters/guards of the northern gate/the night watch and its captain.bt";
const PROJECT = {
  [LONG]: example("examples/guard.bt"),
  "citizen.bt": CITIZEN,
  ...Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`more/${index}.bt`, "tree nap\n  wait soon\n"])),
};

/** Runs in the page. A control may be out of view only above or below, in something that scrolls. */
function faultsOfLayout() {
  const scope = document.querySelector("dialog") ?? document.body;
  const controls = [...scope.querySelectorAll("button, input, select, textarea, summary, #state")];
  const nameOf = (control) => control.ariaLabel || control.placeholder || control.textContent;
  const [faults, seen] = [[], []];
  for (const control of controls.filter((control) => control.checkVisibility({ visibilityProperty: true }))) {
    const { left, right, y, width, height } = control.getBoundingClientRect();
    let [top, bottom] = [y, y + height];
    const isText = control.matches("select, textarea, input:not([type=checkbox], [type=radio])");
    if (width < (isText ? 36 : 10) || height < 10) faults.push(`${nameOf(control)} is too small`);
    if (control.matches("button") && control.scrollWidth > control.clientWidth + 1)
      faults.push(`${nameOf(control)} spills its label`);
    for (let box = control.parentElement; box && top < bottom; box = box.parentElement) {
      const { overflowY, contain } = getComputedStyle(box);
      if (overflowY === "visible" && contain !== "strict" && box !== document.body) continue;
      const edge = box.getBoundingClientRect();
      if (["auto", "scroll"].includes(overflowY))
        [top, bottom] = [Math.max(top, edge.top), Math.min(bottom, edge.bottom)];
      const isCutDown = top < bottom && (top < edge.top - 1 || bottom > edge.bottom + 1);
      if (left < edge.left - 1 || right > edge.right + 1 || isCutDown) faults.push(`${nameOf(control)} is cut off`);
    }
    if (bottom - top < 2) continue;
    for (const other of seen.filter((other) => !other.control.contains(control))) {
      const across = Math.min(right, other.right) - Math.max(left, other.left);
      const down = Math.min(bottom, other.bottom) - Math.max(top, other.top);
      if (across > 1 && down > 1) faults.push(`${nameOf(control)} overlaps ${nameOf(other.control)}`);
    }
    seen.push({ control, left, right, top, bottom });
  }
  return seen.length > 0 || scope !== document.body ? faults : ["there are no controls"];
}

/** `SCREENSHOTS=folder` keeps a picture of each screen in both themes. */
async function inspect(editor, screen) {
  const { page } = editor;
  const shown = () =>
    page.locator("#toolbar button:visible, #stage button:visible, main > section button:visible").count();
  let wide;
  for (const [width, height] of [
    [1440, 900],
    [960, 720],
  ]) {
    await page.setViewportSize({ width, height });
    await editor.settled();
    expect.soft(await page.evaluate(faultsOfLayout), `${screen} at ${width} px`).toEqual([]);
    expect.soft(await shown(), `the buttons of ${screen}`).toBe((wide ??= await shown()));
    for (const colorScheme of process.env.SCREENSHOTS ? ["dark", "light"] : []) {
      await page.emulateMedia({ colorScheme });
      await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
      await page.screenshot({ path: `${process.env.SCREENSHOTS}/${screen}-${width}-${colorScheme}.png` });
    }
  }
}

async function openProject(editor, path) {
  await editor.open(PROJECT, ["."]);
  await editor.page.getByRole("dialog").getByRole("combobox").fill(path);
  await editor.press("Enter");
  await expect(editor.file(path)).toHaveAttribute("aria-current", "page");
  await expect(editor.file("more/0.bt")).toHaveAccessibleName(/error/);
}

test("while editing, with banners and in every dialog", async ({ editor, page }) => {
  await openProject(editor, LONG);
  await editor.text.fill(`${PROJECT[LONG]}    wait soon\n`);
  editor.write(LONG, `${PROJECT[LONG]}# theirs\n`);
  await expect(editor.button("Keep mine")).toBeVisible();
  await editor.find("chase");
  await inspect(editor, "edit");

  await editor.text.fill(PROJECT[LONG]);
  await editor.find("chase");
  const dialogs = {
    open: "Control+o",
    export: "Control+e",
    new: "n",
    extract: "x",
    uses: "Control+u",
    add: "a",
    keys: "?",
  };
  for (const [name, key] of Object.entries(dialogs)) {
    await editor.press(key);
    await expect(page.getByRole("dialog")).toBeVisible();
    await inspect(editor, name);
    await editor.press("Escape");
  }
});

test("in a trial", async ({ editor }) => {
  await openProject(editor, LONG);
  await editor.find("chase");
  await editor.button("Try").click();
  for (let tick = 0; tick < 3; tick++) await editor.button("Tick").click();
  await inspect(editor, "try");
});

test("in the debugger", async ({ editor }) => {
  await openProject(editor, "citizen.bt");
  await editor.town("citizen.bt", "20");
  await editor.button("Debug").click();
  await editor.button("Pause").click();
  await editor.button("Heat map").click();
  await editor.select("work");
  await inspect(editor, "debug");
});
