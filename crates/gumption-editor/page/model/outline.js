// The server's picture of one text, with its cards linked.

/** @import { Box, Problem, SentCard, SentOutline } from "../types.js" */

/** @typedef {[x: number, y: number]} Point */

/**
 * @typedef {object} ChartPart What a card is in a state chart. Its `box` is then a heading, a label, or a row of one.
 * @property {"chart" | "state" | "line" | "guard"} form
 * @property {[part: string, text: string][]} rows What it shows in place of its text.
 * @property {Box | null} frame
 * @property {Box | null} anyState Where a chart's lines from any state start.
 * @property {boolean} isFirst
 * @property {boolean} isSealed
 * @property {boolean} isUrgent
 * @property {number | null} to The card that a line leads to.
 * @property {Point[]} route A line's corners, from start to tip.
 */

/**
 * @typedef {object} Links
 * @property {string} node Its id without the calls, which it shares with the same node in other calls.
 * @property {Card | null} parent
 * @property {Card[]} children As shown: an opened `run` has its tree's root.
 * @property {Card[]} below As written.
 * @property {Card | undefined} target The state that its arrow leads to.
 * @property {number} line 0 in a used file.
 * @property {number} last The last line under it.
 * @property {number} depth
 * @property {number} size How many cards are under it.
 * @property {Problem[]} problems
 * @property {string | undefined} worst The severity of its problems, and of those folded into it.
 */

/** @typedef {Omit<SentCard, "parent" | "line"> & Links} Card */

export const SEVERITIES = ["error", "warning", "hint"];

/** @param {string | undefined} one @param {string | undefined} other */
const worse = (one, other) => SEVERITIES.find((severity) => severity === one || severity === other);

/** The calls that a card is shown under. @param {string} id */
export const callsOf = (id) => id.slice(0, id.lastIndexOf("/") + 1);

/** @param {Card} card */
export const labelOf = (card) => card.text.map(([, text]) => text).join(" ");

/** From the card itself upward. @param {Card | null | undefined} card */
export function ancestry(card) {
  const cards = [];
  for (; card; card = card.parent) cards.push(card);
  return cards;
}

export class Outline {
  /** @type {Card[]} */
  cards = [];
  /** @type {Map<string, Card>} */
  byId = new Map();

  /** @param {SentOutline} sent */
  constructor({ cards, trees, problems, used } = { cards: [], trees: [], problems: [], used: [] }) {
    this.trees = trees;
    this.problems = problems;
    this.used = used;
    for (const sent of cards) this.#add(sent);
    for (const card of this.cards) if (card.chart?.form === "line") card.target = this.cards[card.chart.to ?? 0];
    this.shown = this.cards.filter((card) => card.box);
    this.headings = this.cards.filter((card) => !card.parent);

    for (const problem of problems) this.byId.get(`${problem.line}`)?.problems.push(problem);
    for (const card of this.cards.toReversed()) {
      if (card.node !== card.id) card.problems = this.home(card)?.problems ?? [];
      for (const { severity } of card.problems) card.worst = worse(card.worst, severity);
      if (card.parent && !card.box) card.parent.worst = worse(card.parent.worst, card.worst);
      card.last = card.below.at(-1)?.last ?? card.line;
      if (card.parent) card.parent.size += card.size + 1;
    }
  }

  /** @param {SentCard} sent */
  #add(sent) {
    const parent = sent.parent === null ? null : this.cards[sent.parent];
    const { id, kind, name, family, isReactive, text, box, task, curve, link, chart } = sent;
    const [node, line, depth] = [id.slice(callsOf(id).length), sent.line ?? 0, parent ? parent.depth + 1 : 0];
    // Spelt out, so that all cards have one shape, which is much quicker to make and to read.
    /** @type {Card} */
    // prettier-ignore
    const card = {
      id, node, line, kind, name, family, isReactive, text, box, task, curve, link, chart,
      target: undefined, parent, depth, children: [], below: [], problems: [], worst: undefined, last: 0, size: 0,
    };
    parent?.children.push(card);
    if (parent && callsOf(parent.id) === callsOf(card.id)) parent.below.push(card);
    this.cards.push(card);
    this.byId.set(card.id, card);
  }

  /** The same node in its own tree, if that is in this file. @param {Card | undefined} card */
  home(card) {
    return card && this.byId.get(`${card.line}`);
  }

  /** The card with this id, or else any card of its node. @param {string} id */
  find(id) {
    const node = id.slice(callsOf(id).length);
    return this.byId.get(id) ?? this.byId.get(node) ?? this.cards.find((card) => card.node === node);
  }

  /** Whether it hides anything. A folded state still shows its lines. @param {Card} card */
  isFolded(card) {
    return card.children.length > 0 ? card.children.some((child) => !child.box) : this.isCall(card);
  }

  /** Whether it is a `run` that can be opened in place. @param {Card} card */
  isCall(card) {
    return card.kind === "run" && this.trees.some((tree) => tree.name === card.name);
  }
}
