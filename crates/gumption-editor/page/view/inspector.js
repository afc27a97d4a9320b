// The settings of the selected node. The server says which fields its line has, and spells what is typed in them.

import { keepingUp } from "../model/keeping-up.js";
import { call } from "../model/server.js";
import { Signal } from "../model/signal.js";
import { CurveGraph } from "./curve.js";
import { fill, html, notify, part, prose } from "./dom.js";
import { formField } from "./form-fields.js";
import { chip } from "./icons.js";
import { holdKeys } from "./type-ahead.js";

/** @import { App } from "../app.js" */
/** @import { Changes } from "../model/editing.js" */
/** @import { Card } from "../model/outline.js" */
/** @import { CurveShape } from "./curve.js" */
/** @import { FormField, Row } from "./form-fields.js" */
/** @import { Problems } from "./problems.js" */
/** @typedef {{ help: string, rows: Row[], notes: Row[], curve: CurveShape | null }} Form */

const DEBUG_HINT = "Select a node to see why it runs or does not, and its figures and settings.";
const NO_SERVER = "Its settings will show when the editor's server answers again.";

export class Inspector {
  /** For the debugger, above the settings. */
  nodeDebug = html("div");
  #app;
  #problems;
  #title = html("div");
  #help = html("p");
  #problemList = html("div");
  /** It is disabled while it shows the node that was selected before. */
  #fieldset = html("fieldset");
  /** @type {NodeForm | undefined} */
  #form;
  /** Whether the fields may not show what the document has. */
  #isStale = true;
  #onSettled = new Signal();
  #load = keepingUp(() => this.#fetchForm());

  /** @param {App} app @param {Problems} problems */
  constructor(app, problems) {
    const { doc, debug, catalog, canvas } = (this.#app = app);
    this.#problems = problems;
    const heading = html("header", {}, this.#title, this.#help, this.#problemList);
    fill(part("inspector"), [heading, this.nodeDebug, this.#fieldset]);
    for (const signal of [doc.onSelection, doc.onOutline, debug.onSubject, catalog.onLoad])
      signal.listen(() => this.#show());
    problems.onChange.listen(() => this.#showProblems());
    doc.onBusy.listen(() => (doc.trouble ? this.#showTrouble() : this.#isStale && doc.isCurrent && this.#load()));
    part("inspector").addEventListener("keydown", (event) => {
      if (event.key === "Enter" && !event.isComposing && event.target instanceof HTMLInputElement)
        canvas.element.focus();
    });
  }

  /** Goes to the first field. What is typed before that is there is kept for it. */
  focus() {
    holdKeys(async () => {
      const { doc } = this.#app;
      while ((this.#isStale || !doc.isCurrent) && !doc.trouble)
        await Promise.race([this.#onSettled.next(), doc.onBusy.next()]);
      const first = /** @type {HTMLElement | null} */ (this.#fieldset.querySelector(":is(input, select):enabled"));
      first?.focus();
      if (first instanceof HTMLInputElement) first.select();
      if (!first) notify(doc.selected ? (this.#help.textContent ?? "") : "Select a node first.");
      return Boolean(first);
    });
  }

  #show() {
    const { doc, debug } = this.#app;
    const card = doc.selected;
    if (this.#form && this.#form.card !== card) {
      this.#form.close();
      this.#form = undefined;
      this.#fieldset.disabled = true;
    }
    const kind = card?.task && html("small", {}, card.task[1]);
    fill(this.#title, [card && html("h2", {}, chip(card.family), html("span", {}, card.text[0][1]), kind)]);
    this.#showProblems();
    this.#isStale = Boolean(card?.line);
    if (card?.line) return void (doc.trouble ? this.#showTrouble() : this.#load());
    const hint = debug.subject ? DEBUG_HINT : "Select a node to see its settings.";
    if (!card?.link) return this.#showNoForm(card ? "This node is in another file." : hint);
    const [path, line] = card.link;
    this.#showNoForm(`This node is in ${path}, and is changed there.`);
    const open = html("button", { class: "plain", click: () => this.#app.files.open(path, line) }, "Open that file");
    fill(this.#fieldset, [open]).disabled = false;
  }

  #showProblems() {
    this.#problems.fill(this.#problemList, this.#app.doc.selected?.problems ?? []);
  }

  #showTrouble() {
    if (!this.#form && this.#app.doc.selected?.line) this.#showNoForm(NO_SERVER);
  }

  /** @param {string} why */
  #showNoForm(why) {
    fill(this.#help, [why]);
    fill(this.#fieldset, []);
    this.#onSettled.send();
  }

  async #fetchForm() {
    const { doc } = this.#app;
    const [card, { lines }] = [doc.selected, doc];
    if (!card?.line || !this.#isStale || doc.trouble) return;
    // In a drag the text is ahead of the picture, whose line numbers these are.
    const text = lines.map((line) => line.text).join("\n");
    /** @type {Form | null} */
    const form = await call("form", { ...doc.draft, text, line: card.line }).catch((error) => {
      if (error.isUnreachable) doc.refresh();
      else this.#showNoForm(error.message);
      this.#isStale = error.isUnreachable;
      return null;
    });
    if (!form || (card !== doc.selected && (!this.#form || this.#form.card !== doc.selected))) return;
    const isCurrent = doc.isCurrent && lines === doc.lines;
    this.#form ??= new NodeForm(this.#app, card, () => this.#show());
    this.#form.show(this.#fieldset, form, card, isCurrent);
    this.#fieldset.disabled = false;
    fill(this.#help, prose(form.help));
    this.#isStale = !isCurrent;
    this.#onSettled.send();
  }
}

/** The fields of one node, which stay in place through edits so that typing and dragging are not disturbed. */
class NodeForm {
  #app;
  #mark;
  #onCommit;
  #graph = new CurveGraph((changes, gesture) => this.#set(changes, gesture));
  #notesHeading = html("h3", {}, "Notes");
  /** @type {Map<string, { row: Row, field: FormField }>} */
  #fields = new Map();

  /** @param {App} app @param {Card} card @param {() => void} onCommit */
  constructor(app, card, onCommit) {
    this.#app = app;
    this.#mark = app.doc.mark(card.id);
    this.#onCommit = onCommit;
  }

  /** Wherever edits have moved it. */
  get card() {
    return this.#app.doc.outline.byId.get(this.#mark.now() ?? "") ?? null;
  }

  /** Hands in what is still being typed, and gives up what was refused. */
  close() {
    for (const { field } of this.#fields.values()) field.close?.();
    this.#mark.release();
    this.#fields.clear();
  }

  /** @param {Element} element @param {Form} form @param {Card} card @param {boolean} isCurrent If not, edits are on their way that the form lacks. */
  show(element, { rows, notes, curve }, card, isCurrent) {
    const old = this.#fields;
    this.#fields = new Map();
    const draw = (/** @type {Row} */ row) => {
      const key = JSON.stringify([row.label, row.field, row.control, row.help, row.placeholder]);
      /** @type {{ row: Row, field: FormField }} */
      const entry = old.get(key) ?? {
        row,
        field: formField(row, (typed, gesture) => this.#commit(entry.row, typed, gesture)),
      };
      this.#fields.set(key, Object.assign(entry, { row }));
      const mode = card.isReactive ? "reactive" : "memory";
      if (isCurrent || !old.has(key)) entry.field.show(row.field === "mode" ? mode : row.value);
      return entry.field.element;
    };
    const elements = [...rows.map(draw), ...(notes.length > 0 ? [this.#notesHeading] : []), ...notes.map(draw)];
    if (curve && card.curve) {
      this.#graph.show(curve, card.curve, isCurrent);
      elements.splice(1, 0, this.#graph.element);
    }
    for (const [key, { field }] of old) if (!this.#fields.has(key)) field.close?.();
    for (const child of [...element.children]) if (!elements.includes(child)) child.remove();
    for (const [index, child] of elements.entries())
      if (element.children[index] !== child) element.insertBefore(child, element.children[index] ?? null);
  }

  /** @param {Row} row @param {string} typed @param {unknown} gesture */
  async #commit({ field, renames, value }, typed, gesture) {
    const { card } = this;
    if (!renames || (field && !typed)) return this.#set([[field, typed]], gesture);
    if (!card) return false;
    if (typed === value) return true;
    // A line can have several parameters. Any other name may have been changed by an edit that is on its way.
    const place = {
      line: card.line,
      kind: renames.kind,
      name: renames.kind === "parameter" ? renames.name : undefined,
    };
    return this.#app.refactoring.rename(place, typed).finally(this.#onCommit);
  }

  /** @param {Changes} changes @param {unknown} gesture */
  async #set(changes, gesture) {
    const { card } = this;
    if (!card) notify("That node has gone, so what was typed for it is lost.");
    return card ? this.#app.editing.set(card, changes, gesture).finally(this.#onCommit) : false;
  }
}
