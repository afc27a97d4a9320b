// What the user can do to the selected nodes, and where a node may go.

import * as edits from "../text/edits.js";
import { numbered, withFreshLabels } from "../text/labels.js";
import { indentOf } from "../text/lines.js";
import { spellName, unquote, Words } from "../text/words.js";
import { shareOf } from "./catalog.js";
import { ancestry } from "./outline.js";
import { childrenOf, placeholderIn, spellState, statesAround, withChildren, withFittingNames } from "./starters.js";

/** @import { Catalog } from "./catalog.js" */
/** @import { TreeDocument } from "./document.js" */
/** @import { Card } from "./outline.js" */
/** @typedef {"inside" | "before" | "after"} Side */
/** @typedef {{ parent: Card, before?: Card, replaces?: boolean }} Insertion What it goes before may give way to it. */

/** Nodes that stand under certain kinds of parent only. */
const HOMES = new Map([
  ["option", ["utility"]],
  ["consider", ["option"]],
  ["case", ["switch"]],
  ["default", ["switch"]],
  ["key", ["tree"]],
  ["state", ["states"]],
  ["to", ["state", "states"]],
  ["enter", ["state"]],
  ["exit", ["state"]],
  ["leave", ["state"]],
]);
const HOOKS = ["enter", "exit", "leave"];
/** These come ahead of the branch or the states that they belong to. */
const AHEAD = ["key", "consider", "to", ...HOOKS];

export class Editing {
  #doc;
  #catalog;
  #refuse;

  /** @param {TreeDocument} doc @param {Catalog} catalog @param {(why: string) => void} refuse */
  constructor(doc, catalog, refuse) {
    this.#doc = doc;
    this.#catalog = catalog;
    this.#refuse = refuse;
  }

  /** @param {Card} card */
  words(card) {
    const { lines, outline } = this.#doc;
    return new Words(lines[card.line - 1].text, this.#catalog.grammar(card, outline));
  }

  /** @param {string} text */
  kindOf(text) {
    return this.#catalog.kindOf(text, this.#doc.outline);
  }

  /** The selected branches as they are written, in order, without those that are in another. */
  get branches() {
    const homes = new Set(this.#doc.selection.flatMap((card) => this.#doc.outline.home(card) ?? []));
    const isTop = (/** @type {Card} */ card) => !ancestry(card.parent).some((above) => homes.has(above));
    return [...homes].filter(isTop).sort((a, b) => a.line - b.line);
  }

  /** @param {Card} parent @param {string} kind @param {Card[]} arriving If they come from elsewhere in the tree. */
  #hasRoom(parent, kind, arriving) {
    const staying = parent.below.filter((child) => !arriving.some(({ id }) => id === child.id));
    if (HOOKS.includes(kind) && staying.some((child) => child.kind === kind)) return false;
    if (HOMES.has(kind)) return Boolean(HOMES.get(kind)?.includes(parent.kind));
    if (["utility", "switch", "states"].includes(parent.kind) || kind === "tree") return false;
    const others = staying.filter((child) => !HOMES.has(child.kind));
    const most = ["tree", "option", "state"].includes(parent.kind) ? 1 : this.#catalog.mostChildren(parent);
    return others.length + Math.max(arriving.length, 1) <= most;
  }

  /** The place on that side of a card, if such a node can go there. @param {Card | undefined} shown @param {Side} side @param {string} kind @param {Card[]} [moving] @returns {Insertion | undefined} */
  insertion(shown, side, kind, moving = []) {
    const card = this.#doc.outline.home(shown);
    const parent = side === "inside" ? card : card?.parent;
    if (!card || !parent || ancestry(card).some((above) => moving.some(({ id }) => id === above.id))) return undefined;
    const placeholder = placeholderIn(parent, ({ line }) => this.#doc.lines[line - 1].text);
    const isOneBranch = !HOMES.has(kind) && kind !== "tree" && moving.length <= 1 && moving[0]?.parent !== parent;
    if (placeholder && isOneBranch && side === "inside") return { parent, before: placeholder, replaces: true };
    if (![kind, ...moving.map(({ kind }) => kind)].every((kind) => this.#hasRoom(parent, kind, moving)))
      return undefined;
    const before = side === "inside" ? undefined : parent.below[parent.below.indexOf(card) + Number(side === "after")];
    const body = parent.below.find((child) => !HOMES.has(child.kind) || child.kind === "state");
    if (AHEAD.includes(kind)) return { parent, before: before ?? body };
    return { parent, before: before && AHEAD.includes(before.kind) && kind !== "state" ? body : before };
  }

  /** Adds text by the selection, or as near as it can stand. @param {string} text @param {Side} [side] */
  add(text, side = "inside") {
    this.#doc.whenCurrent(() => {
      const [{ lines, outline, selected, path }, kind] = [this.#doc, this.kindOf(text)];
      if (!kind) return;
      if (kind === "tree") return this.#doc.apply(edits.insert(lines, { parent: null }, text));
      if (outline.headings.length === 0) {
        text = withChildren(text, kind);
        const name = spellName(path.replace(/^.*\/|\.[^./]*$/g, ""));
        const tree = edits.insert(lines, { parent: null }, `tree ${name}`);
        const line = tree.lines.findIndex((added) => added === tree.focus) + 1;
        return this.#doc.apply(edits.insert(tree.lines, { parent: { line, last: line, below: [] } }, text));
      }
      const card = this.#own(selected ?? outline.headings[0]);
      if (!card) return;
      const { line, last } = ancestry(card).at(-1) ?? card;
      const tree = lines.slice(line - 1, last).map(({ text }) => text);
      this.#addBy(card, side, kind, withFreshLabels(text, tree.join("\n")));
    });
  }

  /** @param {Card} card @param {Side} side @param {string} kind @param {string} text @returns {void} */
  #addBy(card, side, kind, text) {
    const further = HOMES.has(kind) ? ancestry(card).map((above) => this.insertion(above, "after", kind)) : [];
    const nearby = [side, "inside", "after"].map((near) => this.insertion(card, /** @type {Side} */ (near), kind));
    const isCrowded = side !== "inside" && card.parent?.parent && !HOMES.has(card.kind) && !HOMES.has(kind);
    const state = ancestry(card).find((above) => above.kind === "state");
    if (HOOKS.includes(kind) && state?.below.some((child) => child.kind === kind))
      return this.#refuse(`This state has its \`${kind}\` already.`);
    const insertion = [...(isCrowded ? nearby.slice(0, 1) : nearby), ...further].find(Boolean);
    if (insertion) return this.insert(text, insertion);
    if (HOMES.has(kind)) return this.#refuse(`\`${kind}\` goes under \`${HOMES.get(kind)?.[0]}\`. Select one first.`);
    if (card.kind === "tree" || HOMES.has(card.kind)) {
      const holder = ["key", "consider"].includes(card.kind) ? card.parent : card;
      const body = holder?.below.find((child) => !HOMES.has(child.kind));
      return body ? this.#addBy(body, "inside", kind, text) : this.#refuse("There is no room for it here.");
    }
    // The parent is full, so the two share its place.
    const added = this.#completed(text, card);
    if (added)
      this.#doc.apply(edits.wrap(added.lines, card, "sequence", { text: added.text, isBefore: side === "before" }));
  }

  /** @param {string} text @param {Insertion} insertion */
  insert(text, insertion) {
    const added = this.#completed(text, insertion.parent);
    if (added) this.#arrive(edits.insert(added.lines, insertion, added.text), insertion);
  }

  /** @param {import("../text/edits.js").Edit} edit @param {Insertion} insertion */
  #arrive({ lines, focus }, { before, replaces }) {
    const gone = replaces && before && this.#doc.lines[before.line - 1];
    this.#doc.apply({ lines: lines.filter((line) => line !== gone), focus });
  }

  /** New text with all that it needs by this card, and the lines to add it to. @param {string} text @param {Card} near */
  #completed(text, near) {
    const { lines, outline } = this.#doc;
    if (text.trim() !== "refresh @label")
      return { lines, text: withFittingNames(withChildren(text, this.kindOf(text)), near) };
    const tree = ancestry(near).at(-1);
    const cards = outline.cards.filter((card) => card.id === card.node && ancestry(card).at(-1) === tree);
    const labelOf = (/** @type {Card} */ card) => unquote(this.words(card).find("label")?.value ?? "");
    const clearable = cards.filter(({ kind }) => ["cooldown", "limit"].includes(kind));
    const target = clearable.find(labelOf) ?? clearable[0];
    if (!target) return void this.#refuse("`refresh` clears a `cooldown` or a `limit`. Add one first.");
    const taken = new Set(cards.map(labelOf));
    const label = spellName(labelOf(target) || (taken.has(target.kind) ? numbered(target.kind, taken) : target.kind));
    return { ...edits.rewrite(lines, target, this.words(target).withWord("label", label)), text: `refresh @${label}` };
  }

  /** @param {Card[]} cards @param {Insertion} insertion */
  move(cards, insertion) {
    this.#arrive(edits.move(this.#doc.lines, cards, insertion), insertion);
  }

  /** Moves it among its siblings, out beside its parent, or into the sibling above. @param {"up" | "down" | "out" | "in"} way */
  nudge(way) {
    this.#withSelected((card) => {
      const siblings = card.parent?.below ?? [];
      const [above, under] = [-1, 1].map((step) => siblings[siblings.indexOf(card) + step]);
      /** @type {Record<string, [Card | undefined, Side]>} */
      const ways = {
        up: [above, "before"],
        down: [under, "after"],
        out: [card.parent ?? undefined, "after"],
        in: [above, "inside"],
      };
      const insertion = this.insertion(...ways[way], card.kind, [card]);
      if (insertion) this.move([card], insertion);
    });
  }

  remove() {
    this.#withSelected(() => {
      const [{ lines, outline }, branches] = [this.#doc, this.branches];
      const [{ parent, line }] = branches;
      const kept = (parent?.below ?? outline.headings).filter((sibling) => !branches.includes(sibling));
      const next = kept.find((sibling) => sibling.line > line) ?? kept.at(-1) ?? parent;
      // From the last, so that the others keep their line numbers.
      const rest = branches.reduceRight((rest, branch) => edits.remove(rest, branch).lines, lines);
      this.#doc.apply({ lines: rest, focus: next ? lines[next.line - 1] : undefined });
    });
  }

  /** @param {string} content */
  wrap(content) {
    this.#withSelected(() => {
      const [{ branches }, kind] = [this, this.kindOf(content)];
      const [card, fixed] = [branches[0], branches.find(({ kind }) => ["tree", "state", ...AHEAD].includes(kind))];
      if (fixed || !card.parent) this.#refuse(`A \`${fixed?.kind}\` cannot be wrapped.`);
      else if (branches.some(({ parent }) => parent !== card.parent))
        this.#refuse("Only siblings can be wrapped together.");
      else if (branches.length > 1 && kind !== "achieve" && childrenOf(kind).length > 0)
        this.#refuse("It takes one branch, so wrap these in a `sequence` first.");
      else if (branches.length > 1) this.#doc.apply(edits.wrapAll(this.#doc.lines, card.parent, branches, content));
      else this.#doc.apply(this.#wrapped(card, content));
    });
  }

  /** @param {Card} card @param {string} content */
  #wrapped(card, content) {
    const [share, kind] = [this.#share(card), this.kindOf(content)];
    const [first, second] = childrenOf(kind);
    let { lines } = this.#doc;
    const name = shareOf(card)?.name;
    if (name && share) ({ lines } = edits.rewrite(lines, card, this.words(card).withSetting(name, "")));
    if (kind !== "states")
      return edits.wrap(lines, card, content + share, second ? { text: first, isBefore: true } : undefined);
    const { start, end } = edits.extent(lines, card);
    return edits.wrap(
      edits.wrap(lines, card, first).lines,
      { line: start + 1, last: end + 1, below: [] },
      content + share,
    );
  }

  /** Its weight or its cost, for the node that takes its place. @param {Card} card */
  #share(card) {
    const name = shareOf(card)?.name;
    const word = name && this.words(card).setting(name);
    return word ? ` ${name}=${word.value}` : "";
  }

  unwrap() {
    this.#withSelected((card) => {
      if (!card.parent || card.below.length === 0) this.#refuse("Only a node with children can be unwrapped.");
      else this.#doc.apply(edits.unwrap(this.#doc.lines, card));
    });
  }

  /** @param {string} content */
  replace(content) {
    this.#withSelected((card) => {
      if (card.kind === "tree") this.#refuse("A `tree` cannot be replaced.");
      else {
        const added = this.#completed(content, card.parent ?? card);
        if (!added) return;
        const [line, ...children] = added.text.split("\n");
        const edit = edits.rewrite(added.lines, card, this.words(card).withContent(line + this.#share(card)));
        const needsChildren = children.length > 0 && card.below.length === 0;
        const { lines } = needsChildren ? edits.insert(edit.lines, { parent: card }, children.join("\n")) : edit;
        this.#doc.apply({ ...edit, lines });
      }
    });
  }

  duplicate() {
    this.#withSelected(() => {
      const text = this.copy();
      if (this.#doc.selection.length > 1) this.#doc.select(this.branches.at(-1));
      this.add(text, "after");
    });
  }

  /** The selected branches as text. */
  copy() {
    return this.branches.map((card) => edits.copy(this.#doc.lines, card)).join("");
  }

  /** Changes the selected line, by steps that each see the result of the last. @param {((words: Words) => string)[] | ((words: Words) => string)} steps @param {unknown} [gesture] */
  rewrite(steps, gesture) {
    const change = (/** @type {Card} */ card) => {
      const { lines, outline } = this.#doc;
      const grammar = this.#catalog.grammar(card, outline);
      const text = [steps].flat().reduce((line, step) => step(new Words(line, grammar)), lines[card.line - 1].text);
      this.#doc.apply(edits.rewrite(lines, card, text), gesture);
    };
    this.#withSelected(change);
  }

  /** Writes the selected line anew. @param {string} text */
  retype(text) {
    this.#withSelected((card) => {
      const { lines } = this.#doc;
      this.#doc.apply(edits.rewrite(lines, card, indentOf(lines[card.line - 1].text) + text));
    });
  }

  /** Renames the selected tree, and every `run` of it in this file. @param {string} name */
  renameTree(name) {
    this.#withSelected((tree) => {
      const { outline } = this.#doc;
      const calls = outline.cards.filter((card) => card.kind === "run" && card.name === tree.name && card.line);
      /** @type {import("../text/edits.js").Edit} */
      let edit = { lines: this.#doc.lines };
      for (const card of [...calls, tree]) {
        edit = edits.rewrite(edit.lines, card, this.words(card).withWord("argument", spellName(name)));
      }
      this.#doc.apply(edit);
    });
  }

  /** Renames the selected state, and every line to it. @param {string} name */
  renameState(name) {
    this.#withSelected((state) => {
      const states = statesAround(state);
      if (states.some((other) => other !== state && other.name === name))
        return this.#refuse(`There is a state \`${name}\` here already.`);
      const parts = [state.parent, ...states].flatMap((card) => card?.below ?? []);
      /** @type {import("../text/edits.js").Edit} */
      let edit = { lines: this.#doc.lines };
      for (const card of [...parts.filter((card) => card.kind === "to" && card.name === state.name), state]) {
        edit = edits.rewrite(edit.lines, card, this.words(card).withSetting("name", spellState(name)));
      }
      this.#doc.apply(edit);
    });
  }

  /** @param {string} text */
  describe(text) {
    this.#withSelected((card) => this.#doc.apply(edits.describe(this.#doc.lines, card, text)));
  }

  /** @param {(card: Card) => void} work */
  #withSelected(work) {
    this.#doc.whenCurrent(() => {
      const card = this.#doc.selected && this.#own(this.#doc.selected);
      if (card) work(card);
    });
  }

  /** @param {Card} card */
  #own(card) {
    const home = this.#doc.outline.home(card);
    if (!home) this.#refuse("This node is in another file. Open that file to change it.");
    return home;
  }
}
