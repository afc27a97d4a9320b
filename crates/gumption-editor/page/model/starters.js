// Completes a new node. A keyword that is not reserved means its node only in that node's shape.

import { numbered } from "../text/labels.js";
import { quote } from "../text/words.js";
import { ancestry } from "./outline.js";

/** @import { Card } from "./outline.js" */

/** The children that a node starts with. @type {Record<string, string[]>} */
const CHILDREN = {
  states: ["state idle"],
  enter: ["success"],
  exit: ["success"],
  leave: ["success"],
  uninterrupted: ["success"],
  pause: ["failure", "success"],
  service: ["success", "success"],
  for: ["success"],
  claim: ["success"],
  plan: ["success"],
  achieve: ["success"],
  effect: ["success"],
};

/** @param {string} kind */
export const childrenOf = (kind) => (Object.hasOwn(CHILDREN, kind) ? CHILDREN[kind] : []);

/** A line alone gets its first children. @param {string} text @param {string} kind */
export const withChildren = (text, kind) =>
  text.trim().includes("\n") ? text : [text.trimEnd(), ...childrenOf(kind)].join("\n  ");

/**
 * The first child that only holds a place for a real one.
 * @param {Card} card @param {(card: Card) => string} lineOf
 */
export const placeholderIn = (card, lineOf) =>
  card.below.find((child, index) => child.kind !== "state" && lineOf(child).trim() === childrenOf(card.kind)[index]);

/** The states that a line under this card can lead to. @param {Card} card */
export const statesAround = (card) =>
  ancestry(card)
    .find(({ kind }) => kind === "states")
    ?.below.filter(({ kind }) => kind === "state") ?? [];

/** As the value of a setting. A flag's word would be read as that flag. @param {string} name */
export const spellState = (name) =>
  /^(?!(sealed|urgent|true|false)$)\p{L}[\p{L}\p{N}_]*$/iu.test(name) ? name : quote(name);

/** A state gets a name of its own, and the palette's line leads to the next state. @param {string} text @param {Card} parent */
export function withFittingNames(text, parent) {
  const names = statesAround(parent).map(({ name }) => name);
  if (text.trim() === "to name" && names.length > 0 && !names.includes("name")) {
    const next = parent.kind === "state" ? names.indexOf(parent.name) + 1 : 0;
    const name = spellState(names[next % names.length]);
    return name.startsWith('"') ? `to name=${name}` : `to ${name}`;
  }
  return text.replace(/^(state\s+)([\p{L}\p{N}_]+)(?=\s|$)/mu, (whole, keyword, name) =>
    parent.kind === "states" && names.includes(name) ? keyword + numbered(name, new Set(names)) : whole,
  );
}
