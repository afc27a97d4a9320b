// The settings of the selected node.

import { spellState, statesAround } from "../model/starters.js";
import { description } from "../text/edits.js";
import { isOneWord, quote, spellName, unquote } from "../text/words.js";
import { changeCurve, CurveGraph, isForOtherCurves } from "./curve.js";
import { fill, html, part, prose } from "./dom.js";
import { choiceField, isComputed, settingField, textField } from "./fields.js";
import { chip } from "./icons.js";
import { describeProblem } from "./problems.js";

/** @import { App } from "../app.js" */
/** @import { Card } from "../model/outline.js" */
/** @import { Words } from "../text/words.js" */
/** @import { SettingSpec } from "../types.js" */
/** @import { Field } from "./fields.js" */

/** @typedef {{ key: string, value: string, make: () => Field }} Row A field is kept for as long as its `key` is. */

/** What follows each keyword. @type {Record<string, string>} */
const ARGUMENTS = { run: "tree", on: "signal", consider: "input", case: "value", ensure: "key", key: "key" };

const DEBUG_HINT = "Select a node to see why it runs or does not, and its figures and settings.";

export class Inspector {
  /** For the debugger, above the settings. */
  nodeDebug = html("div");
  #app;
  #element = part("inspector");
  #heading = html("header");
  #form = html("div");
  #graph;
  /** @type {Map<string, Field>} */
  #fields = new Map();
  /** @type {string | undefined} */
  #shownId;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
    this.#graph = new CurveGraph(app.editing);
    fill(this.#element, [this.#heading, this.nodeDebug, this.#form]);
    app.doc.onSelection.listen(() => this.#show());
    app.doc.onOutline.listen(() => this.#show());
    app.debug.onSubject.listen(() => this.#show());
    this.#element.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && event.target instanceof HTMLInputElement) app.canvas.element.focus();
    });
  }

  focus() {
    const first = /** @type {HTMLElement | null} */ (this.#form.querySelector("input, select"));
    first?.focus();
    if (first instanceof HTMLInputElement) first.select();
  }

  #show() {
    const { doc, catalog, debug } = this.#app;
    const card = doc.selected;
    if (card?.id !== this.#shownId) this.#fields.clear();
    this.#shownId = card?.id;
    fill(
      this.#heading,
      !card
        ? [html("p", { class: "quiet" }, debug.subject ? DEBUG_HINT : "Select a node to see its settings.")]
        : [
            html(
              "h2",
              {},
              chip(card.family),
              html("span", {}, card.text[0][1]),
              card.task && html("small", {}, card.task[1]),
            ),
            html("p", {}, ...prose(card.line ? catalog.helpOf(card) : "This node is in another file.")),
            ...card.problems.map((problem) =>
              html("p", { class: `problem ${problem.severity}` }, ...describeProblem(problem)),
            ),
          ],
    );
    this.#showRows(card?.line ? this.#rows(card) : []);
  }

  /** Leaves in place the fields that stay, so that typing and dragging are not disturbed. @param {Row[]} rows */
  #showRows(rows) {
    this.#fields = new Map(rows.map(({ key, make }) => [key, this.#fields.get(key) ?? make()]));
    const elements = [...this.#fields.values()].map((field) => field.element);
    for (const child of [...this.#form.children]) if (!elements.includes(child)) child.remove();
    elements.forEach(
      (element, index) =>
        this.#form.children[index] === element || this.#form.insertBefore(element, this.#form.children[index] ?? null),
    );
    for (const { key, value } of rows) this.#fields.get(key)?.show(value);
  }

  /** @param {Card} card @returns {Row[]} */
  #rows(card) {
    const { doc, editing } = this.#app;
    if (card.kind === "invalid") {
      const commit = (/** @type {string} */ text) => editing.retype(text);
      return [{ key: "line", value: doc.lines[card.line - 1].text.trim(), make: () => textField("line", commit) }];
    }
    const words = editing.words(card);
    const samples = card.curve;
    const graph = samples && {
      key: "graph",
      value: "",
      make: () => ({ element: this.#graph.element, show: () => {} }),
    };
    if (samples) this.#graph.show(words, samples);
    return [
      ...this.#identity(card, words),
      ...(graph ? [graph] : []),
      ...this.#settings(card, words),
      ...this.#notes(card, words),
    ];
  }

  /** Its name, or what follows its keyword. @param {Card} card @param {Words} words @returns {Row[]} */
  #identity(card, words) {
    const { editing, catalog } = this.#app;
    const argument = words.find("argument")?.value;
    /** @param {string} label @param {string} value @param {(typed: string) => void} commit */
    const row = (label, value, commit) => [
      { key: `head ${label} ${card.kind}`, value, make: () => textField(label, (typed) => typed && commit(typed)) },
    ];
    const write = (/** @type {string} */ value) => editing.rewrite((now) => now.withWord("argument", value));

    if (card.kind === "tree") return row("name", card.name, (name) => editing.renameTree(name));
    if (card.kind === "state") return row("name", card.name, (name) => editing.renameState(name));
    if (card.kind === "to") return [this.#target(card)];
    if (card.kind === "refresh") {
      const aim = (/** @type {string} */ label) =>
        editing.rewrite((now) => now.withWord("label", spellName(label.replace(/^@/, ""))));
      return row("clears", `@${unquote(words.find("label")?.value ?? "")}`, aim);
    }
    if (argument === undefined) {
      const rename = (/** @type {string} */ name) =>
        editing.rewrite((now) => now.withHead(catalog.spell(name, card.kind)));
      return card.task && card.kind !== "for" ? row("task", card.name, rename) : [];
    }
    if (card.expression) return row("expression", argument, write);
    const label = ARGUMENTS[card.kind] ?? "name";
    if (label === "key") return row(label, argument, (key) => write(key.startsWith("$") ? key : `$${spellName(key)}`));
    if (label === "value") return row(label, argument, (value) => write(isOneWord(value) ? value : quote(value)));
    const spell = (/** @type {string} */ typed) => {
      if (label !== "input" || !/[$(<]/.test(typed)) return spellName(typed);
      return isComputed(typed) ? typed : `(${typed})`;
    };
    return row(label, unquote(argument), (typed) => write(spell(typed)));
  }

  /** The state that a line leads to. @param {Card} line @returns {Row} */
  #target(line) {
    const names = [...new Set([...statesAround(line).map(({ name }) => name), line.name])];
    const lead = (/** @type {string} */ index) =>
      this.#app.editing.rewrite((now) => now.withSetting("name", spellState(names[Number(index)])));
    const choices = names.map((name, index) => /** @type {[string, string]} */ ([`${index}`, name]));
    const make = () => choiceField("state", choices, lead, "The state that it leads to.");
    return { key: JSON.stringify(names), value: `${names.indexOf(line.name)}`, make };
  }

  /** @param {Card} card @param {Words} words @returns {Row[]} */
  #settings(card, words) {
    const { doc, catalog, editing } = this.#app;
    const known = catalog.grammar(card, doc.outline).settings;
    const isKnown = (/** @type {string} */ key) => known.some(({ name }) => name.toLowerCase() === key.toLowerCase());
    /** @type {SettingSpec[]} */
    const others = words.all.flatMap(({ key }) => (key && !isKnown(key) ? [{ name: key, type: "other" }] : []));
    // A planner's `memory` has no opposite, and is a flag like any other.
    const hasModes = (!card.task || card.kind === "composite") && isKnown("reactive");
    const modes = known.filter(({ name }) => hasModes && ["reactive", "memory"].includes(name));
    const isImported = doc.text.includes("compat.");
    const isOffered = (/** @type {SettingSpec} */ { name }) =>
      name.startsWith("compat.")
        ? isImported && !card.task
        : !(card.kind === "consider" && isForOtherCurves(name, words));
    const isIdentity = (/** @type {SettingSpec} */ { name }) => name === "name" && ["state", "to"].includes(card.kind);
    const specs = [...known, ...others].filter(
      (spec) => !modes.includes(spec) && !isIdentity(spec) && (words.setting(spec.name) || isOffered(spec)),
    );

    const rows = specs.map((spec) => {
      const value = words.setting(spec.name)?.value ?? "";
      const isFlag = spec.type === "bool" && !catalog.taskOf(card)?.settings.includes(spec);
      /** @type {import("./fields.js").Commit} */
      const commit = (typed, gesture) => {
        const isCurve = card.kind === "consider" && spec.name === "curve";
        editing.rewrite(isCurve ? changeCurve(typed) : (now) => now.withSetting(spec.name, typed, isFlag), gesture);
      };
      // A flag or a choice that reads a key needs a text field instead.
      const isFree = ["bool", "choice"].includes(spec.type) && isComputed(value);
      return { key: JSON.stringify([spec, isFree]), value, make: () => settingField(spec, value, commit) };
    });
    const takesAny = card.kind === "tree" || (card.task && card.kind !== "option" && !catalog.taskOf(card));
    return [
      ...(modes.length > 0 ? [this.#mode(card, modes)] : []),
      ...rows,
      ...(takesAny ? [this.#newSetting(card)] : []),
    ];
  }

  /** @param {Card} card @param {SettingSpec[]} modes @returns {Row} */
  #mode(card, modes) {
    const commit = (/** @type {string} */ mode) =>
      this.#app.editing.rewrite(
        modes.map(
          ({ name }) =>
            (now) =>
              now.withSetting(name, name === mode ? "true" : "", true),
        ),
      );
    /** @type {[string, string][]} */
    const choices = modes.map(({ name }) => [name, name]);
    const value = card.isReactive ? "reactive" : "memory";
    const help = "Reactive starts from the first child on every tick. Memory goes straight to the running one.";
    return { key: "mode", value, make: () => choiceField("mode", choices, commit, help) };
  }

  /** @param {Card} card @returns {Row} */
  #newSetting(card) {
    const label = card.kind === "tree" ? "add parameter" : "add setting";
    const commit = (/** @type {string} */ typed) => typed && this.#app.editing.rewrite((now) => now.withMore(typed));
    return { key: label, value: "", make: () => textField(label, commit, { placeholder: "name=value" }) };
  }

  /** @param {Card} card @param {Words} words @returns {Row[]} */
  #notes(card, words) {
    const { doc, editing } = this.#app;
    const title = (/** @type {string} */ text) => editing.rewrite((now) => now.withWord("title", text && quote(text)));
    const label = (/** @type {string} */ text) =>
      editing.rewrite((now) => now.withWord("label", text && spellName(text.replace(/^@/, ""))));
    const written = (/** @type {"title" | "label"} */ role) => unquote(words.find(role)?.value ?? "");
    const describe = (/** @type {string} */ text) => editing.describe(text);
    return [
      { key: "notes", value: "", make: () => ({ element: html("h3", {}, "Notes"), show: () => {} }) },
      { key: "title", value: written("title"), make: () => textField("title", title, { isProse: true }) },
      ...(["tree", "refresh"].includes(card.kind)
        ? []
        : [{ key: "label", value: written("label"), make: () => textField("label", label) }]),
      {
        key: "description",
        value: description(doc.lines, card),
        make: () => textField("description", describe, { isLong: true, isProse: true }),
      },
    ];
  }
}
