// The list of errors and lints, with a button for each way to mend one.

import { keepingUp } from "../model/keeping-up.js";
import { SEVERITIES } from "../model/outline.js";
import { call } from "../model/server.js";
import { Signal } from "../model/signal.js";
import { counted, fill, html, notify, part, prose, refill, set, write } from "./dom.js";
import { icon } from "./icons.js";

/** @import { App } from "../app.js" */
/** @import { Problem } from "../types.js" */

/** Hundreds of rows would cost each edit more than the picture does. */
const FIRST_ROWS = 12;
/** Fixes need the whole project, so they wait for this many milliseconds with no edit. */
const PAUSE = 150;

/** @param {Problem} problem */
function describeProblem({ severity, message, help }) {
  const sign = html("span", { class: `sign ${severity}`, role: "img", "aria-label": severity }, icon(severity));
  return [sign, html("span", {}, ...prose(message), help && html("small", {}, ...prose(help)))];
}

/** @param {{ line: number | null, message: string }} problem */
const keyOf = ({ line, message }) => `${line} ${message}`;

export class Problems {
  /** Sent when the fixes have come. */
  onChange = new Signal();
  #app;
  #summary = html("summary");
  #rows = html("div");
  #more = html("button", { class: "flat" });
  #showsAll = false;
  /** The titles of each problem's fixes. @type {Map<string, string[]>} */
  #fixes = new Map();
  /** The problem that a row is for by now. @type {WeakMap<Element, Problem>} */
  #problemOf = new WeakMap();
  #loadFixes = keepingUp(() => this.#fetchFixes());

  /** @param {App} app */
  constructor(app) {
    const { doc, debug } = (this.#app = app);
    const list = html("div", { class: "scroll" }, this.#rows, this.#more);
    const details = html("details", { open: true }, this.#summary, list);
    fill(part("problems"), [details]);
    // The debugger needs the room.
    debug.onSubject.listen(() => (details.open = !debug.subject));
    const showAll = (/** @type {boolean} */ showsAll) => {
      this.#showsAll = showsAll;
      this.#show();
    };
    this.#more.addEventListener("click", () => showAll(true));
    doc.onLoad.listen(() => (this.#showsAll = false));
    let pause = 0;
    doc.onOutline.listen(() => {
      this.#show();
      clearTimeout(pause);
      pause = setTimeout(this.#loadFixes, PAUSE);
    });
    this.onChange.listen(() => this.#show());
  }

  /** Shows problems with their fixes. @param {Element} element @param {Problem[]} problems @param {boolean} [isList] Whether a row leads to its node. */
  fill(element, problems, isList = false) {
    const update = (/** @type {Element} */ row, /** @type {Problem} */ problem) => {
      const { lint, line } = problem;
      this.#problemOf.set(row, problem);
      if (isList) write(row.children[0].children[2], [lint, line && `line ${line}`].filter(Boolean).join(" · "));
      // A row keeps its buttons until those for the new text have come.
      const titles = this.#fixes.get(keyOf(problem));
      if (titles) refill(row.children[1], titles, String, (title) => this.#fixButton(row, title));
    };
    // A row serves any problem with its words, as an edit moves most of them to other lines.
    const wordsOf = (/** @type {Problem} */ { severity, message, help }) => `${severity} ${message} ${help}`;
    refill(element, problems, wordsOf, (problem) => this.#row(problem, isList), update);
  }

  /** @param {Problem} problem @param {boolean} isList */
  #row(problem, isList) {
    const row = html("div", { class: `finding ${problem.severity}` });
    const click = () => this.#goTo(this.#problemOf.get(row) ?? problem);
    const text = isList
      ? html("button", { class: "problem", click }, ...describeProblem(problem), html("span", { class: "quiet" }))
      : html("p", { class: "problem" }, ...describeProblem(problem));
    return fill(row, [text, html("div", { class: "fixes" })]);
  }

  /** @param {Element} row @param {string} title */
  #fixButton(row, title) {
    const { editing, canvas } = this.#app;
    const click = () => {
      const problem = this.#problemOf.get(row);
      if (problem) editing.fix(problem, title);
      canvas.element.focus();
    };
    return html("button", { class: "plain", click }, html("span", {}, ...prose(title)));
  }

  /** @param {Problem} problem */
  #goTo({ line }) {
    const { doc, canvas } = this.#app;
    const card = doc.outline.byId.get(`${line}`);
    if (card) doc.pick(card);
    else
      notify(line ? `Line ${line} is no node, so it is only in the text.` : "This problem is on no line of this file.");
    canvas.element.focus();
  }

  #show() {
    const { problems } = this.#app.doc.outline;
    const bySeverity = SEVERITIES.map((severity) => problems.filter((problem) => problem.severity === severity));
    part("problems").hidden = problems.length === 0;
    const counts = bySeverity.flatMap((same) => (same.length > 0 ? counted(same.length, same[0].severity) : []));
    write(this.#summary, counts.join(", "));
    this.fill(this.#rows, bySeverity.flat().slice(0, this.#showsAll ? undefined : FIRST_ROWS), true);
    write(set(this.#more, { hidden: this.#showsAll || problems.length <= FIRST_ROWS }), `Show all ${problems.length}`);
  }

  async #fetchFixes() {
    const { doc } = this.#app;
    await doc.settled();
    const { outline } = doc;
    if (outline.problems.length === 0) return;
    /** @type {{ line: number, message: string, titles: string[] }[]} */
    const found = await call("fixes", doc.draft);
    if (outline !== doc.outline) return;
    this.#fixes = new Map(found.map((fixes) => [keyOf(fixes), fixes.titles]));
    this.onChange.send();
  }
}
