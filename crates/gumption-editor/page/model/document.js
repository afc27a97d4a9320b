// The one document: `.bt` text. Undo is a history of texts, and the picture is whatever the server makes of one.

import { join, split, trace } from "../text/lines.js";
import { ancestry, callsOf, Outline } from "./outline.js";
import { call } from "./server.js";
import { Signal } from "./signal.js";

/** @import { Edit } from "../text/edits.js" */
/** @import { Line } from "../text/lines.js" */
/** @import { Card } from "./outline.js" */
/** @typedef {{ text: string, line: number | undefined }} Version */

export class TreeDocument {
  path = "";
  text = "";
  outline = new Outline();
  /** The lines that `outline` was made from. */
  lines = split("");
  /** @type {Card | undefined} */
  selected;
  /** The ids of the cards that are selected with it, until the text changes. @type {Set<string>} */
  #others = new Set();
  /** @type {Version[]} */
  past = [];
  /** @type {Version[]} */
  future = [];

  onLoad = new Signal();
  onText = new Signal();
  onOutline = new Signal();
  onSelection = new Signal();

  /** @type {Set<string>} */
  #folded = new Set();
  /** @type {Set<string>} */
  #opened = new Set();
  /** Where each line went, for each change that `outline` has yet to show. @type {Map<string, number>[]} */
  #moves = [];
  /** The line to select once it does. @type {number | undefined} */
  #focus;
  /** @type {unknown} */
  #gesture;
  #isStale = false;
  /** @type {Promise<void> | undefined} */
  #refreshing;
  /** @type {(() => void)[]} */
  #waiting = [];
  /** @type {Map<string, unknown>[]} */
  #carried = [];

  get draft() {
    return { path: this.path, text: this.text };
  }

  /** With `selected` last. */
  get selection() {
    const others = [...this.#others].flatMap((id) => this.outline.byId.get(id) ?? []);
    return this.selected ? [...others, this.selected] : [];
  }

  /** @param {Card} card */
  isSelected(card) {
    return card === this.selected || this.#others.has(card.id);
  }

  get isBusy() {
    return this.#refreshing !== undefined || this.#isStale;
  }

  /** Whether the outline's line numbers are those of the text, though a new layout may be on its way. */
  get isCurrent() {
    return this.#moves.length === 0 && this.#waiting.length === 0;
  }

  /** @param {string} path @param {string} text */
  load(path, text) {
    this.path = path;
    this.text = text;
    this.past = [];
    this.future = [];
    this.#waiting = [];
    this.#others.clear();
    this.#moves.push(new Map());
    this.#gesture = this.#focus = undefined;
    this.onLoad.send();
    this.refresh();
    this.onText.send();
  }

  /** Changes with the same `gesture` in a row are undone as one. @param {Edit} edit @param {unknown} [gesture] */
  apply({ lines, focus }, gesture) {
    this.#change(join(lines, this.text), lines, focus && lines.indexOf(focus) + 1, gesture);
  }

  /** Takes other text exactly as it is. @param {string} text */
  replace(text) {
    this.#change(text, trace(text, this.text), undefined, undefined);
  }

  /** @param {string} text @param {Line[]} lines @param {number | undefined} focus @param {unknown} gesture */
  #change(text, lines, focus, gesture) {
    if (text === this.text) return;
    if (gesture === undefined || gesture !== this.#gesture) this.past.push(this.#version());
    this.future = [];
    this.#gesture = gesture;
    this.#show({ text, line: focus }, lines);
  }

  undo() {
    this.#travel(this.past, this.future);
  }

  redo() {
    this.#travel(this.future, this.past);
  }

  /** @param {Version[]} from @param {Version[]} to */
  #travel(from, to) {
    const version = from.pop();
    if (!version) return;
    to.push(this.#version());
    this.#gesture = undefined;
    this.#show(version, trace(version.text, this.text));
  }

  #version() {
    return { text: this.text, line: this.#focus ?? this.selected?.line };
  }

  /** @param {Version} version @param {Line[]} lines */
  #show({ text, line }, lines) {
    this.text = text;
    this.#focus = line;
    this.#others.clear();
    this.#moves.push(new Map(lines.map(({ from }, index) => [`${from}`, index + 1])));
    this.refresh();
    this.onText.send();
  }

  /** Selects a card, and unfolds what hides it. @param {Card | undefined} card @param {Card[]} [others] To select with it. */
  select(card, others = []) {
    this.#others = new Set(others.filter((other) => other !== card).map(({ id }) => id));
    this.selected = card;
    this.#focus = undefined;
    if (card && !card.box) {
      for (const above of ancestry(card.parent)) this.#folded.delete(above.id);
      this.refresh();
    }
    this.onSelection.send();
  }

  /** Selects what was clicked, after any waiting edits, which are meant for the old selection. @param {Card} card */
  pick(card) {
    if (this.#waiting.length > 0) this.#waiting.push(() => this.select(this.outline.byId.get(card.id)));
    else this.select(this.outline.byId.get(card.id));
  }

  /** Adds a card to the selection, or takes it out. @param {Card} card */
  toggle(card) {
    const cards = this.isSelected(card) ? this.selection.filter((other) => other !== card) : [...this.selection, card];
    this.select(cards.at(-1), cards);
  }

  /** @param {Card} card */
  isFolded(card) {
    return card.children.length > 0 ? !card.children[0].box : this.outline.isCall(card);
  }

  /** Folds or unfolds a branch. For a `run`, that closes or opens its tree in place. @param {Card} card */
  toggleFold(card) {
    const isCall = this.outline.isCall(card);
    if (!isCall && card.children.length === 0) return;
    const set = isCall ? this.#opened : this.#folded;
    if (!set.delete(card.id)) set.add(card.id);
    this.refresh();
    this.select(card);
  }

  /** Keeps a map's keys on their cards through every edit. @param {Map<string, unknown>} byCard */
  carry(byCard) {
    this.#carried.push(byCard);
  }

  /** Runs `work` when the outline shows the text, so that quick keys never act on old line numbers. @param {() => void} work */
  whenCurrent(work) {
    if (this.isBusy) this.#waiting.push(work);
    else work();
  }

  /** @returns {Promise<void>} */
  settled() {
    return new Promise((resolve) => this.whenCurrent(resolve));
  }

  /** Asks for a new outline. At most one request is under way. */
  refresh() {
    this.#isStale = true;
    this.#refreshing ??= this.#catchUp();
  }

  /** Tries again after a request has failed. */
  recover() {
    if (this.#isStale) this.refresh();
  }

  async #catchUp() {
    try {
      while (this.#isStale) await this.#fetchOutline();
    } catch (error) {
      this.#isStale = true;
      throw error;
    } finally {
      this.#refreshing = undefined;
    }
    this.onOutline.send();
    this.onSelection.send();
    while (!this.isBusy && this.#waiting.length > 0) this.#waiting.shift()?.();
  }

  async #fetchOutline() {
    const [moves, draft] = [[...this.#moves], this.draft];
    const follow = (/** @type {string} */ id) => followed(id, moves);
    const all = (/** @type {Set<string>} */ ids) => [...ids].map(follow).filter((id) => id !== undefined);
    this.#isStale = false;
    const sent = await call("outline", { ...draft, folded: all(this.#folded), opened: all(this.#opened) });

    this.#moves.splice(0, moves.length);
    this.#folded = new Set(all(this.#folded));
    this.#opened = new Set(all(this.#opened));
    for (const byCard of this.#carried) {
      const entries = [...byCard].map(([id, value]) => ({ id: follow(id), value }));
      byCard.clear();
      for (const { id, value } of entries) if (id) byCard.set(id, value);
    }
    this.outline = new Outline(sent);
    this.lines = split(draft.text);
    const kept = ancestry(this.selected)
      .map((card) => follow(card.id))
      .find((id) => id && this.outline.byId.has(id));
    const focus = this.#moves.length === 0 && this.#focus ? [callsOf(kept ?? "") + this.#focus, `${this.#focus}`] : [];
    this.selected = [...focus, kept].map((id) => this.outline.byId.get(id ?? "")).find(Boolean);
    if (this.#moves.length === 0) this.#focus = undefined;
    if (this.selected && !this.selected.box) {
      for (const above of ancestry(this.selected.parent)) this.#folded.delete(above.id);
      this.#isStale = true;
    }
    // The picture keeps up with a drag or with typing, though it is one step behind.
    if (this.#isStale) this.onOutline.send();
  }
}

/** What a card's id has become, unless its line is gone. @param {string} id @param {Map<string, number>[]} moves */
function followed(id, moves) {
  const follow = (/** @type {string} */ line) => moves.reduce((at, move) => `${move.get(at) ?? ""}`, line);
  const steps = id.split("/").map((step) => (step.startsWith("u") ? step : follow(step)));
  return steps.includes("") ? undefined : steps.join("/");
}
