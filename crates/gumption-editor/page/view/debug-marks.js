// The list of breakpoints and forced answers.

import { forcedWord, TRIGGERS, UNFORCED } from "../model/marks.js";
import { counted, html, prose, refill } from "./dom.js";
import { icon } from "./icons.js";

/** @import { App } from "../app.js" */
/** @import { NodeMark } from "../model/marks.js" */
/** @import { Card } from "../model/outline.js" */
/** @typedef {{ id: string, kind: string, name: string, words: string, label: string, show: () => unknown, remove: () => unknown }} Row */

/** @param {App} app */
export function markList({ doc, files, nodeMarks, debug }) {
  const clear = html("button", { click: () => nodeMarks.clear() }, "Clear all");
  const list = html("div", { role: "list", "aria-label": "Breakpoints and forced answers" });
  const hint = html(
    "small",
    {},
    ...prose("On a node, `B` sets a breakpoint, `Shift+B` one for any agent, and `1` or `2` force a result."),
  );

  /** @param {[string, NodeMark]} entry @returns {Row[]} */
  const rowsOf = ([id, nodeMark]) => {
    const [name, trouble] = [doc.outline.find(id)?.text[0][1] ?? "a node in a closed call", debug.sight?.troubles[id]];
    const withCard = (/** @type {(card: Card) => void} */ work) => () => {
      const card = doc.outline.find(id);
      if (card) work(card);
    };
    /** @param {string} kind @param {string} words @param {string} label @param {Partial<NodeMark>} undo */
    const row = (kind, words, label, undo) => {
      const [show, remove] = [withCard((card) => doc.pick(card)), withCard((card) => nodeMarks.set(card, undo))];
      return { id, kind, name, words, label, show, remove };
    };
    const { breaks, isForAll, condition } = nodeMark;
    const when = [
      breaks.map((trigger) => TRIGGERS[trigger]).join(", "),
      isForAll && "for any agent",
      condition && `if ${condition}`,
    ];
    const forced = forcedWord(nodeMark);
    return [
      breaks.length > 0 &&
        row("breakpoint", trouble ?? when.filter(Boolean).join(" "), `Remove the breakpoint on ${name}`, {
          breaks: [],
        }),
      forced && row("forced", (breaks.length === 0 && trouble) || `forced ${forced}`, `Stop forcing ${name}`, UNFORCED),
    ].flatMap((entry) => entry || []);
  };
  /** @param {[string, number]} entry @returns {Row} */
  const rowOfFile = ([path, count]) => ({
    id: path,
    kind: "breakpoint",
    name: path,
    words: counted(count, "breakpoint"),
    label: `Remove the breakpoints in ${path}`,
    show: () => files.open(path),
    remove: () => nodeMarks.clearIn(path),
  });
  const draw = (/** @type {Row} */ { kind, name, words, label, show, remove }) =>
    html(
      "div",
      { role: "listitem", class: kind },
      html("button", { click: show }, html("i"), html("bdi", {}, name), html("small", { title: words }, words)),
      html("button", { "aria-label": label, title: label, click: remove }, icon("failure")),
    );
  const show = () => {
    const rows = [...[...nodeMarks.byNode].flatMap(rowsOf), ...[...nodeMarks.elsewhere].map(rowOfFile)];
    refill(list, rows, JSON.stringify, draw);
    clear.hidden = rows.length === 0;
    hint.hidden = rows.length > 0;
  };
  nodeMarks.onChange.listen(show);
  debug.onChange.listen(show);
  return html(
    "section",
    { class: "pins" },
    html("h3", {}, "Breakpoints", clear),
    html("div", { class: "scroll" }, list, hint),
  );
}
