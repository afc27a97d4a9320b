// The nodes that can be added: as a panel to click or drag from, and as a list to type into.

import { keepingUp } from "../model/keeping-up.js";
import { showPicker } from "./dialogs.js";
import { fill, html, part, prose, refill } from "./dom.js";
import { chip, icon } from "./icons.js";

/** @import { App } from "../app.js" */
/** @import { Entry } from "../model/catalog.js" */
/** @import { NewNode } from "../model/editing.js" */
/** @import { Pointer } from "./pointer.js" */

/** Of one group. More would slow every frame, and bury the groups below. */
const MOST_ROWS = 60;
const HINT = "Click a node to add it, or drag it into the tree.";
/** What a task that is typed in can be, and the sign that says so. */
const NEW_TASKS = [{ family: "action" }, { family: "condition", mark: "?" }, { family: "instant", mark: "!" }];

/** @param {App} app @param {Pointer} pointer */
export function mountPalette({ doc, files, catalog, editing, canvas }, pointer) {
  const filter = html("input", {
    type: "search",
    placeholder: "Filter nodes",
    "aria-label": "Filter nodes",
    input: () => show(),
  });
  const [list, help] = [html("div", { class: "scroll" }), html("footer", {}, HINT)];

  const button = (/** @type {Entry} */ entry) => {
    const explain = () => fill(help, [html("b", {}, entry.label), ...prose(entry.help)]);
    const click = () => {
      editing.add(entry.node);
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
  /** @typedef {Entry | { heading: string } | { note: string }} Item */
  const group = (/** @type {[string, Entry[]]} */ [heading, entries]) => [
    { heading },
    ...entries.slice(0, MOST_ROWS),
    ...(entries.length > MOST_ROWS ? [{ note: `Filter to find ${entries.length - MOST_ROWS} more.` }] : []),
  ];
  const draw = (/** @type {Item} */ item) =>
    "heading" in item ? html("h3", {}, item.heading) : "note" in item ? html("small", {}, item.note) : button(item);
  const show = () => {
    const wanted = filter.value.trim().toLowerCase();
    const entries = catalog.entries.filter(({ label, help }) => `${label} ${help}`.toLowerCase().includes(wanted));
    /** @type {Item[]} */
    const items = [...Map.groupBy(entries, (entry) => entry.group)].flatMap(group);
    refill(list, items.length > 0 ? items : [{ note: "Nothing matches." }], (item) => JSON.stringify(item), draw);
  };
  list.addEventListener("pointerleave", () => fill(help, [HINT]));
  fill(part("palette"), [html("label", { class: "search" }, icon("search"), filter), list, help]);
  catalog.onChange.listen(show);

  const load = keepingUp(async () => void (doc.path && (await catalog.loadFile(doc.draft))));
  // Most edits name no new task, tree or file.
  let named = "";
  const loadIfRenamed = () => {
    const { trees, used, cards } = doc.outline;
    const tasks = new Set(cards.map(({ task }) => task && task[0] + task[1]));
    if (named !== (named = JSON.stringify([doc.path, files.paths, used, trees, [...tasks]]))) load();
  };
  for (const signal of [doc.onOutline, files.onChange]) signal.listen(loadIfRenamed);
  catalog.onLoad.listen(load);
  // Another program may have changed the trees of another file.
  addEventListener("focus", load);
}

/** @param {App} app @param {string} title @param {(entry: Entry) => unknown} suits @param {(node: NewNode) => void} take */
export function pickNode({ catalog }, title, suits, take) {
  const offer = (/** @type {string} */ typed) => suggest(catalog.entries, typed, suits);
  showPicker(title, "A name, or a whole line such as  wait 2s", offer, (entry) => take(entry.node));
}

/** Those that start with what was typed, then new tasks of that name, then those that have it anywhere. @param {Entry[]} all @param {string} typed @param {(entry: Entry) => unknown} suits */
function suggest(all, typed, suits) {
  const [wanted, [word]] = [typed.toLowerCase(), typed.split(" ")];
  const entries = all.filter(suits);
  const rank = (/** @type {Entry} */ entry) => entry.label.toLowerCase().indexOf(wanted);
  const isExact = (/** @type {Entry} */ { label }) =>
    NEW_TASKS.some(({ mark = "" }) => label.toLowerCase() === wanted + mark);
  const starting = entries.filter((entry) => rank(entry) === 0).sort((a, b) => +isExact(b) - +isExact(a));
  const having = entries.filter((entry) => rank(entry) > 0);
  if (!typed || starting.some(({ label }) => label.toLowerCase() === wanted)) return [...starting, ...having];

  // With more after it, as `run patrol speed=2`, an entry still brings the file that it needs.
  const begun = all.filter(({ label }) => `${wanted} `.startsWith(`${label.toLowerCase()} `));
  const known = begun.sort((a, b) => b.label.length - a.label.length)[0];
  if (known) {
    const whole = { ...known, label: typed, node: { ...known.node, text: typed } };
    return [...(suits(known) && word !== typed ? [whole] : []), ...starting, ...having];
  }
  const marked = NEW_TASKS.filter(({ mark }) => mark && word.endsWith(mark)).map(({ family }) => ({
    family,
    mark: undefined,
  }));
  const fresh = (marked.length > 0 ? marked : NEW_TASKS).map(({ family, mark }) => {
    const label = word + (mark ?? "") + typed.slice(word.length);
    return { label, node: { text: typed, mark }, family, help: `A new ${family}, for the game to supply.`, group: "" };
  });
  return [...starting, ...fresh.filter(suits), ...having];
}
