// How each card stands: with the selection, the search, the shown tick and the breakpoints.

import { forcedWord, triggersOf } from "../model/marks.js";

/** @import { TreeDocument } from "../model/document.js" */
/** @import { NodeMarks } from "../model/marks.js" */
/** @import { Card } from "../model/outline.js" */
/** @import { Overlay, Step } from "../model/overlay.js" */
/** @import { CardState } from "./cards.js" */

export class CardStates {
  /** The ids of what the search has found. @type {Set<string>} */
  matches = new Set();
  /** The steps at or under each card. @type {Map<Card, Step[]>} */
  plan = new Map();
  #doc;
  #overlay;
  #nodeMarks;

  /** @param {TreeDocument} doc @param {Overlay} overlay @param {NodeMarks} nodeMarks */
  constructor(doc, overlay, nodeMarks) {
    this.#doc = doc;
    this.#overlay = overlay;
    this.#nodeMarks = nodeMarks;
  }

  /** @param {Card} card @returns {CardState} */
  of(card) {
    const { marks, scores, heat, stop, isLive } = this.#overlay;
    const nodeMark = isLive ? this.#nodeMarks.byNode.get(card.node) : undefined;
    const breakpoint = card.node === stop ? "hit" : nodeMark?.breaks.length ? "set" : "unset";
    return {
      isSelected: this.isSelected(card),
      isMatch: this.matches.has(card.id),
      isFolded: (this.#overlay.outline ?? this.#doc.outline).isFolded(card),
      mark: marks.get(card.id),
      score: scores.get(card.id),
      heat: heat?.get(card.node),
      breakpoint: isLive && triggersOf(card).length > 0 ? breakpoint : undefined,
      forced: forcedWord(nodeMark),
      // One that shows steps under it leaves the numbers to those.
      steps: card.children.some((child) => child.box && this.plan.has(child)) ? undefined : this.plan.get(card),
      light: card.target && this.#lightOf(card, card.target),
      stress: card.target && this.#stressOf(card, card.target),
      isLeaving: card.kind === "state" && this.#isLeaving(card),
    };
  }

  /** @param {Card} card */
  isSelected(card) {
    const own = this.#overlay.outline ? this.#doc.outline.byId.get(card.id) : card;
    return own !== undefined && this.#doc.isSelected(own);
  }

  /** @param {Card} state */
  #isLeaving(state) {
    return state.children.some(({ id, kind }) => kind === "leave" && this.#overlay.marks.get(id) === "running");
  }

  /** @param {Card} line @param {Card} target */
  #lightOf(line, target) {
    if (!this.#overlay.lines.has(line.id)) return this.#overlay.followed.has(line.id) ? "taken" : undefined;
    const isUnderWay = target.parent?.children.some((state) => this.#isLeaving(state));
    return isUnderWay || this.#overlay.followed.has(line.id) ? "fresh" : "taken";
  }

  /** A selected state's own lines stand out from the others of its chart. @param {Card} line @param {Card} target */
  #stressOf(line, target) {
    const { selected } = this.#doc;
    if (this.isSelected(line)) return "selected";
    if (!selected || selected.parent?.id !== target.parent?.id || selected.target) return undefined;
    return line.parent?.id === selected.id ? "near" : target.id === selected.id ? undefined : "aside";
  }
}
