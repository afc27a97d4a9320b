// How one card and the line to it are drawn.

import { labelOf } from "../model/outline.js";
import { svg } from "./dom.js";
import { ICONS } from "./icons.js";

/** @import { Box } from "../types.js" */
/** @import { Card } from "../model/outline.js" */

/**
 * @typedef {object} CardState
 * @property {boolean} isSelected
 * @property {boolean} isMatch
 * @property {boolean} isFolded
 * @property {string | undefined} mark
 * @property {number | undefined} score
 * @property {import("../model/overlay.js").Heat | undefined} heat
 * @property {"unset" | "set" | "hit" | undefined} breakpoint None where there can be none.
 * @property {string | undefined} forced
 */

/** Siblings share a trunk this far before their column. */
const TRUNK = 14;
const BEND = 8;

/** The box of a card that shows. @param {Card} card */
export const boxOf = (card) => /** @type {Box} */ (card.box);

/** @param {Card} parent @param {Card} child */
export function edgePath(parent, child) {
  const [[parentLeft, parentTop, parentWidth, parentHeight], [left, top, , height]] = [boxOf(parent), boxOf(child)];
  const [from, to, trunk] = [parentTop + parentHeight / 2, top + height / 2, left - TRUNK];
  const bend = Math.min(Math.abs(to - from), BEND) * Math.sign(to - from);
  return `M${parentLeft + parentWidth} ${from}H${trunk}V${to - bend}Q${trunk} ${to} ${trunk + BEND} ${to}H${left}`;
}

/** @param {number[]} samples @param {Box} box */
export function curvePath(samples, [left, top, width, height]) {
  const x = (/** @type {number} */ index) => (left + (index / (samples.length - 1)) * width).toFixed(1);
  return `M${samples.map((score, index) => `${x(index)} ${(top + height * (1 - score / 1000)).toFixed(1)}`).join("L")}`;
}

/** All that its drawing depends on, which is neither its id nor its position. @param {Card} card @param {CardState} state */
export function appearance(card, state) {
  const { text, family, kind, isReactive, curve, worst, problems, size, children, depth, line } = card;
  // An edit changes the lines of problems and the sizes of branches, which seldom show.
  const [messages, hidden] = [problems.map(({ message }) => message), state.isFolded ? size : children.length > 0];
  return JSON.stringify([text, family, kind, isReactive, curve, worst, messages, hidden, depth, !line, state]);
}

/** @param {Card} card @param {CardState} state */
export function drawCard(card, { isSelected, isMatch, isFolded, mark, score, heat, breakpoint, forced }) {
  const [, , width, height] = boxOf(card);
  const radius = card.family === "condition" ? Math.min(height / 2, 15) : 7;
  const flags = {
    reactive: card.isReactive,
    selected: isSelected,
    match: isMatch,
    foreign: !card.line,
    invalid: card.kind === "invalid",
    [`heated heat-${heat?.level}`]: heat,
  };
  const classes = Object.entries(flags).flatMap(([name, isOn]) => (isOn ? [name] : []));
  const canFold = isFolded || card.children.length > 0;
  return svg(
    "g",
    {
      class: `card ${card.family} ${classes.join(" ")}`,
      role: "treeitem",
      "aria-label": labelOf(card),
      "aria-level": card.depth + 1,
      "aria-selected": isSelected,
      "aria-expanded": canFold ? !isFolded : undefined,
      "data-mark": mark,
      "data-breakpoint": breakpoint,
      "data-forced": forced,
      "data-problem": card.worst,
    },
    card.problems.length > 0 && svg("title", {}, card.problems.map(({ message }) => message).join("\n")),
    (isSelected || isMatch || breakpoint === "hit") &&
      svg("rect", { class: "halo", x: -3.5, y: -3.5, width: width + 7, height: height + 7, rx: radius + 3 }),
    svg("rect", { class: "body", width, height, rx: radius }),
    svg("rect", { class: "badge", x: 5, y: height / 2 - 10, width: 20, height: 20, rx: radius > 7 ? 10 : 5 }),
    svg("path", { class: "sign", d: ICONS[card.family], transform: `translate(8 ${height / 2 - 7}) scale(0.875)` }),
    ...card.text.map(([part, text], row) => svg("text", { class: part, x: 33, y: 19.5 + row * 16 }, text)),
    card.curve && svg("path", { class: "sparkline", d: curvePath(card.curve, [width - 42, height / 2 - 8, 28, 16]) }),
    canFold && drawFold(card, isFolded),
    score !== undefined && drawScore(card, score),
    heat?.label && drawTag("figure", heat.label, width - 6 - tagWidth(heat.label), -9),
    forced && drawTag("forced", `forced ${forced}`, width + (card.curve ? 44 : 9), height / 2 - 7.5),
    breakpoint && svg("circle", { class: "breakpoint", cx: -5, cy: height / 2, r: 6 }, svg("title", {}, "Breakpoint")),
    mark && drawDot(mark, width - 3),
    card.worst && drawDot(card.worst, 2),
  );
}

/** @param {Card} card @param {boolean} isFolded */
function drawFold(card, isFolded) {
  const [, , width, height] = boxOf(card);
  const label = !isFolded ? "−" : card.size > 0 ? `+${card.size}` : "+";
  const wide = 7 + 7 * label.length;
  return svg(
    "g",
    { class: `fold ${isFolded ? "folded" : ""}`, transform: `translate(${width + 4} ${height / 2})` },
    svg("rect", { y: -7, width: wide, height: 14, rx: 7 }),
    svg("text", { x: wide / 2, y: 3.5 }, label),
  );
}

/** An option has its score as a bar along its foot too. @param {Card} card @param {number} score */
function drawScore(card, score) {
  const [, , width, height] = boxOf(card);
  const [x, y] = card.kind === "option" ? [width - 46, -9] : [width + 6, height / 2 - 8];
  return svg(
    "g",
    { class: "score" },
    card.kind === "option" &&
      svg("rect", { class: "bar", x: 6, y: height - 4, width: (width - 12) * score, height: 3, rx: 1.5 }),
    svg("rect", { x, y, width: 34, height: 16, rx: 8 }),
    svg("text", { x: x + 17, y: y + 11.5 }, score.toFixed(2)),
  );
}

/** @param {string} text */
const tagWidth = (text) => 10 + 6 * text.length;

/** @param {string} kind @param {string} text @param {number} x @param {number} y */
function drawTag(kind, text, x, y) {
  const width = tagWidth(text);
  return svg(
    "g",
    { class: `tag ${kind}` },
    svg("rect", { x, y, width, height: 15, rx: 7.5 }),
    svg("text", { x: x + width / 2, y: y + 11 }, text),
  );
}

/** @param {string} name @param {number} x */
function drawDot(name, x) {
  const sign = svg("path", { d: ICONS[name], transform: "translate(-5.6 -5.6) scale(0.7)" });
  return svg("g", { class: `dot ${name}`, transform: `translate(${x} 1)` }, svg("circle", { r: 8 }), sign);
}
