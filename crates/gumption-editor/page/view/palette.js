// The nodes that can be added: as a panel to click or drag from, and as a list to type into.

import { showPicker } from "./dialogs.js";
import { fill, html, part, prose } from "./dom.js";
import { chip, icon } from "./icons.js";

/** @import { App } from "../app.js" */
/** @import { Entry } from "../model/catalog.js" */
/** @import { Pointer } from "./pointer.js" */

/** Of one group. More would slow every frame, and bury the groups below. */
const MOST_ROWS = 60;
const HINT = "Click a node to add it, or drag it into the tree.";

/** @param {App} app @param {Pointer} pointer */
export function mountPalette({ doc, catalog, editing, canvas }, pointer) {
  const filter = html("input", {
    type: "search",
    placeholder: "Filter nodes",
    "aria-label": "Filter nodes",
    input: () => show(),
  });
  const [list, help] = [html("div", { class: "scroll" }), html("footer", {}, HINT)];
  let [named, shown] = ["", ""];

  const row = (/** @type {Entry} */ entry) => {
    const explain = () => fill(help, [html("b", {}, entry.label), ...prose(entry.help)]);
    const click = () => {
      editing.add(entry.line);
      canvas.element.focus();
    };
    const pointerdown = (/** @type {PointerEvent} */ event) => event.button === 0 && pointer.carry(event, entry);
    return html(
      "button",
      { class: "entry", click, pointerdown, pointerenter: explain, focus: explain },
      chip(entry.family),
      html("span", {}, entry.label),
    );
  };
  const group = (/** @type {[string, Entry[]]} */ [title, entries]) => [
    html("h3", {}, title),
    ...entries.slice(0, MOST_ROWS).map(row),
    entries.length > MOST_ROWS && html("small", {}, `Filter to find ${entries.length - MOST_ROWS} more.`),
  ];
  const show = () => {
    const wanted = filter.value.trim().toLowerCase();
    const entries = catalog
      .entries(doc.outline)
      .filter(({ label, help }) => `${label} ${help}`.toLowerCase().includes(wanted));
    if (shown === (shown = JSON.stringify(entries))) return;
    fill(list, [...Map.groupBy(entries, (entry) => entry.group)].flatMap(group));
  };
  list.addEventListener("pointerleave", () => fill(help, [HINT]));
  fill(part("palette"), [html("label", { class: "search" }, icon("search"), filter), list, help]);
  // Most edits name no new task or tree.
  const namesOf = () =>
    JSON.stringify([doc.outline.trees, [...new Set(doc.outline.cards.map(({ task }) => task && task[0] + task[1]))]]);
  doc.onOutline.listen(() => named === (named = namesOf()) || show());
  catalog.onChange.listen(show);
}

/** @param {App} app @param {string} title @param {(entry: Entry) => boolean} suits @param {(line: string) => void} take */
export function pickNode({ doc, catalog }, title, suits, take) {
  const offer = (/** @type {string} */ typed) => suggest(catalog.entries(doc.outline), typed, suits);
  showPicker(title, "A name, or a whole line such as  wait 2s", offer, (entry) => take(entry.line));
}

/** Those that start with what was typed, then new tasks of that name, then those that have it anywhere. @param {Entry[]} all @param {string} typed @param {(entry: Entry) => boolean} suits */
function suggest(all, typed, suits) {
  const [wanted, [word]] = [typed.toLowerCase(), typed.split(/\s/)];
  const entries = all.filter(suits);
  const rank = (/** @type {Entry} */ entry) => entry.label.toLowerCase().indexOf(wanted);
  const isExact = (/** @type {Entry} */ entry) => entry.label.toLowerCase().replace(/[?!]$/, "") === wanted;
  const starting = entries.filter((entry) => rank(entry) === 0).sort((a, b) => +isExact(b) - +isExact(a));
  const having = entries.filter((entry) => rank(entry) > 0);
  if (!typed || starting.some(({ label }) => label.toLowerCase() === wanted)) return [...starting, ...having];

  const known = all.find((entry) => entry.label.toLowerCase() === word.toLowerCase());
  if (known)
    return [
      ...(suits(known) && word !== typed ? [{ ...known, label: typed, line: typed }] : []),
      ...starting,
      ...having,
    ];
  const kinds = [
    ["", "action"],
    ["?", "condition"],
    ["!", "instant"],
  ].filter(([mark]) => !/[?!]$/.test(word) || (mark && word.endsWith(mark)));
  const fresh = kinds.map(([mark, family]) => {
    const line = word.replace(/[?!]?$/, mark) + typed.slice(word.length);
    return { label: line, line, family, help: `A new ${family}, for the game to supply.`, group: "" };
  });
  return [...starting, ...fresh.filter(suits), ...having];
}
