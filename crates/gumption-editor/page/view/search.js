// Finds nodes by any word on their cards, folded ones too.

import { labelOf } from "../model/outline.js";
import { html, notify } from "./dom.js";
import { icon } from "./icons.js";

/** @import { App } from "../app.js" */
/** @import { Card } from "../model/outline.js" */

/** @param {App} app */
export function searchBox({ doc, canvas }) {
  const input = html("input", {
    id: "find",
    type: "search",
    placeholder: "Find in the tree",
    "aria-label": "Find in the tree",
  });
  const count = html("output");
  /** @type {Card[]} */
  let matches = [];

  const find = () => {
    const wanted = input.value.trim().toLowerCase();
    matches = wanted ? doc.outline.cards.filter((card) => labelOf(card).toLowerCase().includes(wanted)) : [];
    const at = matches.findIndex((card) => card === doc.selected);
    count.value = !wanted ? "" : at < 0 ? `${matches.length}` : `${at + 1} of ${matches.length}`;
    canvas.highlight(matches);
  };
  const step = (/** @type {number} */ by) => {
    const at = matches.findIndex((card) => card === doc.selected);
    if (matches.length > 0) doc.select(matches.at(at < 0 ? Math.min(by, 0) : (at + by) % matches.length));
    else notify(input.value.trim() ? "No node of this file has those words." : "Type a word to find.");
  };
  input.addEventListener("input", () => {
    find();
    if (matches[0]?.box && !matches.some((card) => card === doc.selected)) doc.select(matches[0]);
  });
  input.addEventListener("keydown", (event) => {
    if (event.key === "Enter") doc.whenCurrent(() => step(event.shiftKey ? -1 : 1));
    if (event.key !== "Escape") return;
    input.value = "";
    find();
  });
  doc.onSelection.listen(find);
  return html("label", { class: "search" }, icon("search"), input, count);
}
