// The `.bt` text. A plain text area takes the typing, over a coloured copy of the lines that are in view.

import { indentOf, indentUnit, split, trace } from "../text/lines.js";
import { fill, html, part, refill, set } from "./dom.js";

/** @import { App } from "../app.js" */

/** As in the style sheet. */
const LINE_HEIGHT = 19;
/** Typing after a pause of this many milliseconds is a new step to undo. */
const PAUSE = 1000;
/** A text area lays out all its lines at each change, so past this many it waits for a pause or for the focus. */
const LONG = 300;
const TOKEN =
  /(?<string>"(?:[^"\\]|\\.)*"|`(?:[^`\\]|\\.)*`|'[^']*')|(?<comment>#.*)|(?<variable>\$\w+|<[\w.-]+>|@[\w.-]+)|(?<setting>[\w.]+=(?!=))|(?<number>(?<![\w.])-?\d[\w.]*)|[\w.]+/g;

export class Source {
  #doc;
  #area = html("textarea", {
    "aria-label": "Text",
    placeholder: "The same tree, as text",
    wrap: "off",
    spellcheck: "false",
    autocapitalize: "off",
  });
  #colours = html("div", { class: "colours", "aria-hidden": true });
  #numbers = html("div", { class: "numbers", "aria-hidden": true });
  #lines = split("");
  #typing = { until: 0 };
  #overdue = 0;
  /** The text area's, kept because asking for them in the middle of an edit would lay the page out an extra time. */
  #window = { scrollTop: 0, scrollLeft: 0, clientHeight: 0 };

  /** @param {App} app */
  constructor({ doc }) {
    this.#doc = doc;
    const area = this.#area;
    fill(part("source"), [this.#colours, area, this.#numbers]);
    doc.onText.listen(() => this.#takeText());
    doc.onOutline.listen(() => this.#paint());
    doc.onSelection.listen(() => this.#takeSelection());
    area.addEventListener("focus", () => this.#fillArea());
    area.addEventListener("input", () => this.#type());
    area.addEventListener("scroll", () => this.#measure());
    area.addEventListener("keydown", (event) => this.#press(event));
    for (const name of ["keyup", "pointerup"]) area.addEventListener(name, () => this.#selectCaretLine());
    new ResizeObserver(() => this.#measure()).observe(area);
  }

  get #caretLine() {
    return this.#area.value.slice(0, this.#area.selectionStart).split("\n").length;
  }

  #takeText() {
    this.#lines = split(this.#doc.text);
    clearTimeout(this.#overdue);
    const isJustOpened = this.#doc.past.length === 0;
    if (isJustOpened || this.#lines.length < LONG || this.#area === document.activeElement) this.#fillArea();
    else this.#overdue = setTimeout(() => this.#fillArea(), PAUSE);
  }

  #fillArea() {
    const area = this.#area;
    const [old, text] = [area.value, this.#lines.map((line) => line.text).join("\n")];
    if (old !== text) {
      // Only what differs is replaced, which keeps the scroll and is quick in a long text.
      const shortest = Math.min(old.length, text.length);
      let [start, kept] = [0, 0];
      while (start < shortest && old[start] === text[start]) start++;
      while (kept < shortest - start && old.at(-kept - 1) === text.at(-kept - 1)) kept++;
      area.setRangeText(text.slice(start, text.length - kept), start, old.length - kept, "end");
    }
    this.#takeSelection();
  }

  #type() {
    if (performance.now() > this.#typing.until) this.#typing = { until: 0 };
    this.#typing.until = performance.now() + PAUSE;
    const lines = trace(this.#area.value, this.#doc.text);
    this.#doc.apply({ lines, focus: lines[this.#caretLine - 1] }, this.#typing);
  }

  /** Enter keeps the indent, and Tab changes that of the selected lines. @param {KeyboardEvent} event */
  #press(event) {
    const area = this.#area;
    const { value, selectionStart: start, selectionEnd: end } = area;
    const lineStart = value.slice(0, start).lastIndexOf("\n") + 1;
    if (event.isComposing || event.ctrlKey || event.metaKey) return;
    if (event.key === "Enter") {
      area.setRangeText(`\n${indentOf(value.slice(lineStart, start))}`, start, end, "end");
    } else if (event.key === "Tab") {
      const unit = indentUnit(this.#lines);
      const lineEnd = `${value}\n`.indexOf("\n", Math.max(start, end - 1));
      const shift = (/** @type {string} */ line) =>
        !event.shiftKey ? unit + line : line.startsWith(unit) ? line.slice(unit.length) : line;
      area.setRangeText(
        value.slice(lineStart, lineEnd).split("\n").map(shift).join("\n"),
        lineStart,
        lineEnd,
        start === end ? "end" : "select",
      );
    } else {
      return;
    }
    event.preventDefault();
    this.#type();
  }

  #selectCaretLine() {
    const card = this.#doc.outline.byId.get(`${this.#caretLine}`);
    if (card && this.#doc.isCurrent && card.line !== this.#doc.selected?.line) this.#doc.select(card);
  }

  #takeSelection() {
    const [area, line] = [this.#area, this.#doc.selected?.line];
    if (line && area !== document.activeElement) {
      const { scrollTop, clientHeight } = this.#window;
      const top = (line - 1) * LINE_HEIGHT - scrollTop;
      if (top < 0 || top > clientHeight - 2 * LINE_HEIGHT) area.scrollTop = scrollTop + top - clientHeight / 2;
    }
    this.#paint();
  }

  #measure() {
    const { scrollTop, scrollLeft, clientHeight } = this.#area;
    this.#window = { scrollTop, scrollLeft, clientHeight };
    this.#paint();
  }

  #paint() {
    const { scrollTop, scrollLeft, clientHeight } = this.#window;
    const { outline, selected } = this.#doc;
    const first = Math.max(Math.floor(scrollTop / LINE_HEIGHT) - 1, 0);
    const shown = this.#lines.slice(first, first + Math.ceil(clientHeight / LINE_HEIGHT) + 2);
    const problems = new Map(outline.problems.toReversed().map(({ line, severity }) => [line, severity]));
    const rows = shown.map(({ text, from = 0 }) => ({ text, from, family: outline.byId.get(`${from}`)?.family }));
    const stateOf = (/** @type {number} */ line) =>
      line === selected?.line ? "selected" : selected && line > selected.line && line <= selected.last && "within";
    refill(
      this.#colours,
      rows,
      ({ text, family }) => `${family} ${text}`,
      ({ text, family }) => html("div", {}, ...colour(text, family)),
      (row, { from }) => set(row, { class: stateOf(from) }),
    );
    refill(
      this.#numbers,
      rows,
      ({ from }) => `${from}`,
      ({ from }) => html("div", {}, `${from}`),
      (row, { from }) => set(row, { class: problems.get(from) }),
    );
    const top = first * LINE_HEIGHT - scrollTop;
    this.#colours.style.translate = `0 ${top}px`;
    this.#colours.style.textIndent = `${-scrollLeft}px`;
    this.#numbers.style.translate = `0 ${top}px`;
  }
}

/** The first word has the colour of its card. @param {string} line @param {string | undefined} family */
function colour(line, family) {
  const pieces = [];
  let copied = 0;
  for (const { 0: text, index, groups = {} } of line.matchAll(TOKEN)) {
    const kind =
      copied === 0 && family && !groups.comment ? `head ${family}` : Object.keys(groups).find((name) => groups[name]);
    pieces.push(line.slice(copied, index), kind ? html("span", { class: kind }, text) : text);
    copied = index + text.length;
  }
  return [...pieces, line.slice(copied)];
}
