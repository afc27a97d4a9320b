// What the tests of the picture and of trials share.

import { expect } from "@playwright/test";

export const lines = (...all) => all.map((line) => `${line}\n`).join("");

/** Ticks, and waits for the tick of this number. */
export async function tick(editor, number) {
  await editor.button("Tick").click();
  await expectTick(editor, number);
}

export const expectTick = (editor, number) =>
  expect(editor.page.getByRole("slider", { name: "Tick" })).toHaveAttribute("aria-valuenow", `${number}`);

export const answer = (editor, task, name) =>
  editor.page.getByRole("radiogroup", { name: task, exact: true }).getByRole("radio", { name });

/** The screen boxes of all that a locator finds. */
export const boxesOf = (locator) =>
  locator.evaluateAll((all) => all.map((element) => element.getBoundingClientRect().toJSON()));

export function expectApart(boxes) {
  const overlap = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 0.5 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 0.5;
  expect(boxes.flatMap((box, index) => boxes.slice(0, index).filter((other) => overlap(box, other)))).toEqual([]);
}
