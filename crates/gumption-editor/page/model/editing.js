// What the user can do to the selected nodes, and where a node may go.

import * as edits from "../text/edits.js";
import { withFreshLabels } from "../text/labels.js";
import { indentOf } from "../text/lines.js";
import { spellName, Words } from "../text/words.js";
import { ancestry } from "./outline.js";

/** @import { Catalog } from "./catalog.js" */
/** @import { TreeDocument } from "./document.js" */
/** @import { Card } from "./outline.js" */
/** @typedef {"inside" | "before" | "after"} Side */
/** @typedef {{ parent: Card, before?: Card }} Insertion */

/** Nodes that stand under one kind of parent only. */
const HOMES = new Map([
  ["option", "utility"],
  ["consider", "option"],
  ["case", "switch"],
  ["default", "switch"],
  ["key", "tree"],
]);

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

  /** The selected branches as they are written, in order, without those that are in another. */
  get branches() {
    const homes = new Set(this.#doc.selection.flatMap((card) => this.#doc.outline.home(card) ?? []));
    const isTop = (/** @type {Card} */ card) => !ancestry(card.parent).some((above) => homes.has(above));
    return [...homes].filter(isTop).sort((a, b) => a.line - b.line);
  }

  /** @param {Card} parent @param {string} kind @param {Card[]} arriving If they come from elsewhere in the tree. */
  #hasRoom(parent, kind, arriving) {
    if (HOMES.has(kind)) return parent.kind === HOMES.get(kind);
    if (["utility", "switch"].includes(parent.kind) || kind === "tree") return false;
    const others = parent.below.filter(
      (child) => !arriving.some(({ id }) => id === child.id) && !HOMES.has(child.kind),
    );
    const most = ["tree", "option"].includes(parent.kind) ? 1 : this.#catalog.mostChildren(parent);
    return others.length + Math.max(arriving.length, 1) <= most;
  }

  /** The place on that side of a card, if such a node can go there. @param {Card | undefined} shown @param {Side} side @param {string} kind @param {Card[]} [moving] @returns {Insertion | undefined} */
  insertion(shown, side, kind, moving = []) {
    const card = this.#doc.outline.home(shown);
    const parent = side === "inside" ? card : card?.parent;
    if (
      !card ||
      !parent ||
      ![kind, ...moving.map(({ kind }) => kind)].every((kind) => this.#hasRoom(parent, kind, moving))
    )
      return undefined;
    if (ancestry(card).some((above) => moving.some(({ id }) => id === above.id))) return undefined;
    const before = side === "inside" ? undefined : parent.below[parent.below.indexOf(card) + Number(side === "after")];
    // Keys and considerations come ahead of the branch that they belong to.
    const body = parent.below.find((child) => !HOMES.has(child.kind));
    if (["key", "consider"].includes(kind)) return { parent, before: before ?? body };
    return { parent, before: before && ["key", "consider"].includes(before.kind) ? body : before };
  }

  /** Adds text by the selection, or as near as it can stand. @param {string} text @param {Side} [side] */
  add(text, side = "inside") {
    this.#doc.whenCurrent(() => {
      const [{ lines, outline, selected, path }, kind] = [this.#doc, edits.keywordOf(text)];
      if (!kind) return;
      if (kind === "tree") return this.#doc.apply(edits.insert(lines, { parent: null }, text));
      if (outline.headings.length === 0) {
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
    const { lines } = this.#doc;
    const further = HOMES.has(kind) ? ancestry(card).map((above) => this.insertion(above, "after", kind)) : [];
    const nearby = [side, "inside", "after"].map((near) => this.insertion(card, /** @type {Side} */ (near), kind));
    const isCrowded = side !== "inside" && card.parent?.parent && !HOMES.has(card.kind) && !HOMES.has(kind);
    const insertion = [...(isCrowded ? nearby.slice(0, 1) : nearby), ...further].find(Boolean);
    if (insertion) return this.#doc.apply(edits.insert(lines, insertion, text));
    if (HOMES.has(kind)) return this.#refuse(`\`${kind}\` goes under \`${HOMES.get(kind)}\`. Select one first.`);
    if (card.kind === "tree" || HOMES.has(card.kind)) {
      const holder = ["key", "consider"].includes(card.kind) ? card.parent : card;
      const body = holder?.below.find((child) => !HOMES.has(child.kind));
      return body ? this.#addBy(body, "inside", kind, text) : this.#refuse("There is no room for it here.");
    }
    // The parent is full, so the two share its place.
    this.#doc.apply(edits.wrap(lines, card, "sequence", { text, isBefore: side === "before" }));
  }

  /** @param {string} text @param {Insertion} insertion */
  insert(text, insertion) {
    this.#doc.apply(edits.insert(this.#doc.lines, insertion, text));
  }

  /** @param {Card[]} cards @param {Insertion} insertion */
  move(cards, insertion) {
    this.#doc.apply(edits.move(this.#doc.lines, cards, insertion));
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
      const { branches } = this;
      const [card, fixed] = [branches[0], branches.find(({ kind }) => ["tree", "key", "consider"].includes(kind))];
      if (fixed || !card.parent) this.#refuse(`A \`${fixed?.kind}\` cannot be wrapped.`);
      else if (branches.some(({ parent }) => parent !== card.parent))
        this.#refuse("Only siblings can be wrapped together.");
      else if (branches.length > 1) this.#doc.apply(edits.wrapAll(this.#doc.lines, card.parent, branches, content));
      else if (card.parent?.kind !== "random") this.#doc.apply(edits.wrap(this.#doc.lines, card, content));
      else {
        const { lines } = edits.rewrite(this.#doc.lines, card, this.words(card).withSetting("weight", ""));
        this.#doc.apply(edits.wrap(lines, card, content + this.#share(card)));
      }
    });
  }

  /** Under `random`, a weight belongs to the place and not to the node. @param {Card} card */
  #share(card) {
    const weight = card.parent?.kind === "random" && this.words(card).setting("weight");
    return weight ? ` weight=${weight.value}` : "";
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
      else this.rewrite((words) => words.withContent(content + this.#share(card)));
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
