// The `.bt` text. A plain text area takes the typing, over a coloured copy of the lines that are in view.

import { keepingUp } from "../model/keeping-up.js";
import { call } from "../model/server.js";
import { indentOf, split, trace } from "../text/lines.js";
import { fill, html, part, refill, set } from "./dom.js";

/** @import { App } from "../app.js" */
/** @typedef {[style: string, text: string][]} Pieces A line, cut where its colour changes. */

/** As in the style sheet. */
const LINE_HEIGHT = 19;
/** Typing after a pause of this many milliseconds is a new step to undo. */
const PAUSE = 1000;
/** A text area lays out all its lines at each change, so past this many it waits for a pause or for the focus. */
const LONG = 300;
/** The lines on each side of the view that are coloured ahead of a scroll. */
const MARGIN = 100;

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
  /** Tab indents once the user has turned to the text. On its way through the page it only moves on. */
  #isEditing = false;
  /** What the server has made of the lines in and around the view, by their text. @type {Map<string, Pieces>} */
  #pieces = new Map();
  /** The text and the lines that it was last asked about. */
  #coloured = { text: "", first: 0, end: 0 };
  #loadColours = keepingUp(() => this.#fetchColours());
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
    area.addEventListener("blur", () => (this.#isEditing = false));
    area.addEventListener("pointerdown", () => (this.#isEditing = true));
    area.addEventListener("input", () => this.#type());
    area.addEventListener("scroll", () => this.#measure());
    area.addEventListener("keydown", (event) => this.#press(event));
    for (const name of ["keyup", "pointerup"])
      area.addEventListener(name, () => this.#isEditing && this.#selectCaretLine());
    new ResizeObserver(() => this.#measure()).observe(area);
  }

  get #caretLine() {
    return this.#area.value.slice(0, this.#area.selectionStart).split("\n").length;
  }

  #takeText() {
    const [old, lines] = [this.#lines, split(this.#doc.text)];
    this.#lines = lines;
    // The line that is being typed keeps its colours until the new ones come.
    const typed = lines.findIndex(({ text }, index) => text !== old[index]?.text);
    const pieces = this.#pieces.get(old[typed]?.text);
    if (pieces && !this.#pieces.has(lines[typed].text))
      this.#pieces.set(lines[typed].text, stretch(pieces, lines[typed].text));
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
    this.#isEditing = true;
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
    if (!["Tab", "Shift"].includes(event.key)) this.#isEditing = true;
    if (event.isComposing || event.ctrlKey || event.metaKey || !this.#isEditing) return;
    if (event.key === "Enter") {
      area.setRangeText(`\n${indentOf(value.slice(lineStart, start))}`, start, end, "end");
    } else if (event.key === "Tab") {
      const { outline, lines } = this.#doc;
      const first = outline.cards.find((card) => card.parent && card.line);
      const unit = (first && indentOf(lines[first.line - 1].text)) || "  ";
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

  get #inView() {
    const { scrollTop, clientHeight } = this.#window;
    const first = Math.max(Math.floor(scrollTop / LINE_HEIGHT) - 1, 0);
    return { first, end: first + Math.ceil(clientHeight / LINE_HEIGHT) + 2 };
  }

  get #lacksColours() {
    const [{ first, end }, known] = [this.#inView, this.#coloured];
    return this.#window.clientHeight > 0 && (known.text !== this.#doc.text || first < known.first || end > known.end);
  }

  async #fetchColours() {
    if (!this.#lacksColours) return;
    const [{ first, end }, { text }] = [this.#inView, this.#doc];
    const asked = { text, first: Math.max(first - MARGIN, 0), end: end + MARGIN };
    /** @type {Pieces[]} */
    const lines = await call("colours", asked);
    this.#coloured = asked;
    // The guesses for what has been typed since then are still needed.
    if (text === this.#doc.text) this.#pieces.clear();
    for (const pieces of lines) this.#pieces.set(textOf(pieces), pieces);
    this.#paint();
  }

  #paint() {
    const [{ scrollTop, scrollLeft }, { first, end }] = [this.#window, this.#inView];
    const { outline, selected } = this.#doc;
    const shown = this.#lines.slice(first, end);
    const problems = new Map(outline.problems.toReversed().map(({ line, severity }) => [line, severity]));
    const rows = shown.map(({ text, from = 0 }) => {
      /** @type {Pieces} */
      const pieces = this.#pieces.get(text) ?? [["", text]];
      return { pieces, from, family: outline.byId.get(`${from}`)?.family };
    });
    if (this.#lacksColours) this.#loadColours();
    const stateOf = (/** @type {number} */ line) =>
      line === selected?.line ? "selected" : selected && line > selected.line && line <= selected.last && "within";
    refill(
      this.#colours,
      rows,
      ({ pieces, family }) => JSON.stringify([family, pieces]),
      ({ pieces, family }) => html("div", {}, ...colour(pieces, family)),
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

/** @param {Pieces} pieces */
const textOf = (pieces) => pieces.map(([, text]) => text).join("");

/** The same colours on a changed line: the piece in which the change is takes up the difference. @param {Pieces} pieces @param {string} text @returns {Pieces} */
function stretch(pieces, text) {
  const [before, after] = [[...pieces], /** @type {Pieces} */ ([])];
  let rest = text;
  while (before.length > 1 && rest.endsWith(textOf(before.slice(-1)))) {
    after.unshift(...before.splice(-1));
    rest = text.slice(0, text.length - textOf(after).length);
  }
  while (before.length > 1 && !rest.startsWith(textOf(before.slice(0, -1)))) before.pop();
  const [style = ""] = before.pop() ?? [];
  return [...before, [style, rest.slice(textOf(before).length)], ...after];
}

/** The first word has the colour of its card. @param {Pieces} pieces @param {string | undefined} family */
function colour(pieces, family) {
  const head = pieces.findIndex(([, text]) => text.trim());
  return pieces.map(([style, text], index) => {
    const isHead = index === head && family && ["keyword", "task"].includes(style);
    return style ? html("span", isHead ? { class: `head ${family}` } : { "data-style": style }, text) : text;
  });
}
