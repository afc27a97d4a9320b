// Leads from a node to the other file that it, or the tree that it runs, is written in.

import { notify } from "./dom.js";

/** @import { App } from "../app.js" */
/** @import { Card } from "../model/outline.js" */

/** @param {App} app @param {Card | undefined} card */
export async function followLink({ files }, card) {
  if (card?.link) await files.open(...card.link);
  else notify("Select a node of another file, or a `run` of a tree in one.");
}

/** @param {App} app */
export function mountLinks(app) {
  const { canvas } = app;
  /** @param {PointerEvent} event */
  const press = (event) => {
    const card = canvas.cardOf(/** @type {Element} */ (event.target).closest(".link"));
    if (!card || event.button !== 0) return;
    event.preventDefault();
    event.stopPropagation();
    canvas.element.focus();
    followLink(app, card);
  };
  canvas.element.addEventListener("pointerdown", press, { capture: true });
}
