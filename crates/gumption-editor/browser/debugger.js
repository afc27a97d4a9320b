// A user's ways with the debugger.

import { expect } from "@playwright/test";
import { CITIZEN } from "./editor.js";

export const standing = (page) => page.getByRole("status", { name: "Game" });
export const notes = (page) => page.locator("#debug-notes");
export const why = (page) => page.getByRole("group", { name: "Why", exact: true });
export const chart = (page) => page.getByRole("slider", { name: "Tick", exact: true });
export const shownTick = async (page) => Number((await chart(page).getAttribute("aria-valuenow")) ?? -1);
export const showsTick = (page, tick) => expect(chart(page)).toHaveAttribute("aria-valuenow", `${tick}`);
export const reaches = (page, tick) => expect.poll(() => shownTick(page)).toBeGreaterThanOrEqual(tick);
export const goBackTo = (page, tick) => page.getByRole("slider", { name: "All ticks" }).fill(`${tick}`);
export const agents = (page) => page.getByRole("listbox", { name: "Agents" }).getByRole("option");

export const attachToTown = (editor, ...words) => attachTo(editor, CITIZEN, "30", ...words);

export async function attachTo(editor, tree, ...words) {
  await editor.open({ "citizen.bt": tree });
  const town = await editor.town("citizen.bt", ...words);
  await editor.button("Debug").click();
  await reaches(editor.page, 1);
  return town;
}

/** Waits for a stop after this tick, and returns its own. */
export async function stopAfter(page, earlier, what) {
  const pattern = new RegExp(`Stopped in tick (\\d+): ${what}`);
  let tick;
  await expect
    .poll(async () => (tick = Number((await notes(page).textContent()).match(pattern)?.[1])))
    .toBeGreaterThan(earlier);
  await showsTick(page, tick);
  await expect(standing(page)).toContainText("Paused");
  return tick;
}

/** Returns the tick that it has stopped at. */
export async function pause(editor) {
  await editor.button("Pause").click();
  await expect(standing(editor.page)).toContainText("Paused");
  const last = await chart(editor.page).getAttribute("aria-valuemax");
  await showsTick(editor.page, last);
  return Number(last);
}

/** Waits for the answer. */
export async function search(page, words) {
  await page.getByLabel("Find an agent").fill(words);
  await expect(page.getByRole("listbox", { name: "Agents", includeHidden: true })).toHaveAttribute(
    "aria-busy",
    "false",
  );
}

export async function turnTo(page, name) {
  await search(page, name);
  await page.keyboard.press("Enter");
  await expect(standing(page)).toHaveText(new RegExp(` · ${name}$`));
}
