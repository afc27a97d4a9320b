// How one card and the line to it are drawn.

import { labelOf } from "../model/outline.js";
import { svg } from "./dom.js";
import { ICONS } from "./icons.js";
import { guardParts, headingParts, labelParts, pill, pillWidth, rankOf } from "./state-chart.js";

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
 * @property {import("../model/overlay.js").Step[] | undefined} steps Its places in a plan.
 * @property {import("./state-chart.js").Light} light
 * @property {string | undefined} stress For a line, how it stands to the selection.
 * @property {boolean} isLeaving For a state, that its `leave` runs.
 */

/** Siblings share a trunk this far before their column. */
const TRUNK = 14;
const BEND = 8;
const MOST_STEPS = 3;
const LINK_ICON = "M5 11l6-6M6 5h5v5";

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
  const { text, family, kind, isReactive, curve, worst, problems, depth, line, link, chart } = card;
  // An edit changes the lines of problems and the sizes of branches, which seldom show.
  const [messages, hidden] = [problems.map(({ message }) => message), state.isFolded ? hiddenBy(card) : canFold(card)];
  const inChart = chart && [
    chart.form,
    chart.rows,
    boxOf(card).slice(2),
    chart.frame?.[3],
    card.target && rankOf(card),
  ];
  return JSON.stringify([
    text,
    family,
    kind,
    isReactive,
    curve,
    worst,
    messages,
    hidden,
    depth,
    !line,
    link,
    inChart,
    state,
  ]);
}

/** A state's lines stay when it is folded. @param {Card} card */
const canFold = (card) => card.children.some((child) => !child.target || card.chart?.form === "chart");

/** @param {Card} card */
const hiddenBy = (card) => card.children.reduce((count, child) => count + (child.box ? 0 : child.size + 1), 0);

/** @param {Card} card @param {CardState} state */
export function drawCard(card, state) {
  const { isSelected, isMatch, isFolded, mark, score, heat, breakpoint, forced, steps, light, stress } = state;
  const [[, , width, height], form] = [boxOf(card), card.chart?.form];
  const isSmall = form === "line" || form === "guard";
  const flags = {
    reactive: card.isReactive && !isSmall,
    selected: isSelected,
    match: isMatch,
    foreign: card.link && !card.line,
    invalid: card.kind === "invalid",
    heading: form === "state",
    label: form === "line",
    guard: form === "guard",
    urgent: card.chart?.isUrgent,
    near: stress === "near",
    [`heated heat-${heat?.level}`]: heat,
  };
  const classes = Object.entries(flags).flatMap(([name, isOn]) => (isOn ? [name] : []));
  const gap = form === "guard" ? 0.5 : 3.5;
  const halo = { x: -gap, y: -gap, width: width + 2 * gap, height: height + 2 * gap, rx: radiusOf(card) + gap };
  return svg(
    "g",
    {
      class: `card ${card.family} ${classes.join(" ")}`,
      role: "treeitem",
      "aria-label": labelOf(card),
      "aria-level": card.depth + 1,
      "aria-selected": isSelected,
      "aria-expanded": isFolded || canFold(card) ? !isFolded : undefined,
      "data-mark": mark,
      "data-light": light,
      "data-breakpoint": breakpoint,
      "data-forced": forced,
      "data-problem": card.worst,
    },
    card.problems.length > 0 && svg("title", {}, card.problems.map(({ message }) => message).join("\n")),
    // A selected state has its halo around its frame.
    ((isSelected && form !== "state") || isMatch || breakpoint === "hit") && svg("rect", { class: "halo", ...halo }),
    ...partsOf(card, state),
    card.link && drawLink(card, card.link),
    (isFolded || (canFold(card) && !isSmall)) && drawFold(card, isFolded),
    score !== undefined && drawScore(card, score),
    steps && drawSteps(steps),
    heat?.label && !isSmall && drawTag("figure", heat.label, width - 6 - pillWidth(heat.label), -9),
    forced && drawTag("forced", `forced ${forced}`, width + (card.curve ? 44 : 9), height / 2 - 7.5),
    breakpoint &&
      svg(
        "circle",
        { class: "breakpoint", cx: -5, cy: height / 2, r: form === "guard" ? 4 : 6 },
        svg("title", {}, "Breakpoint"),
      ),
    mark && !isSmall && !(form === "state" && mark === "running") && drawDot(mark, width - 3),
    card.worst && drawDot(card.worst, form === "guard" ? width + 6 : 2),
  );
}

/** @param {Card} card */
function radiusOf(card) {
  const usual = card.family === "condition" ? Math.min(boxOf(card)[3] / 2, 15) : 7;
  return { chart: usual, state: 10, line: 11, guard: 4 }[card.chart?.form ?? "chart"];
}

/** @param {Card} card @param {CardState} state */
function partsOf(card, { isLeaving }) {
  if (card.chart?.form === "state") return headingParts(card, isLeaving);
  if (card.chart?.form === "line") return labelParts(card);
  if (card.chart?.form === "guard") return guardParts(card);
  const [[, , width, height], radius] = [boxOf(card), radiusOf(card)];
  const sparkline = /** @type {Box} */ ([width - (card.link ? 58 : 42), height / 2 - 8, 28, 16]);
  return [
    svg("rect", { class: "body", width, height, rx: radius }),
    svg("rect", { class: "badge", x: 5, y: height / 2 - 10, width: 20, height: 20, rx: radius > 7 ? 10 : 5 }),
    svg("path", { class: "sign", d: ICONS[card.family], transform: `translate(8 ${height / 2 - 7}) scale(0.875)` }),
    ...card.text.map(([part, text], row) => svg("text", { class: part, x: 33, y: 19.5 + row * 16 }, text)),
    card.curve && svg("path", { class: "sparkline", d: curvePath(card.curve, sparkline) }),
  ];
}

/** @param {Card} card @param {[string, number]} link */
function drawLink(card, [path, line]) {
  const [[, , width, height], name] = [boxOf(card), `Open ${path} at line ${line}`];
  const x = width - (card.target || card.chart?.form === "guard" ? 9 : 15);
  return svg(
    "g",
    { class: "link", role: "link", "aria-label": name, transform: `translate(${x} ${Math.min(height / 2, 15)})` },
    svg("title", {}, name),
    svg("circle", { r: 8 }),
    svg("path", { d: LINK_ICON, transform: "translate(-8 -8)" }),
  );
}

/** @param {Card} card @param {boolean} isFolded */
function drawFold(card, isFolded) {
  const [, , width, height] = boxOf(card);
  const label = !isFolded ? "−" : `+${hiddenBy(card) || ""}`;
  const wide = 7 + 7 * label.length;
  // Arrows meet a state's side, so its fold is inside.
  const x = card.chart?.form === "state" ? width - wide - 29 : width + 4;
  return svg(
    "g",
    { class: `fold ${isFolded ? "folded" : ""}`, transform: `translate(${x} ${height / 2})` },
    svg("rect", { y: -7, width: wide, height: 14, rx: 7 }),
    svg("text", { x: wide / 2, y: 3.5 }, label),
  );
}

/** Of many, those from the last that is done. @param {import("../model/overlay.js").Step[]} steps */
function drawSteps(steps) {
  const done = steps.filter(({ stage }) => stage === "done").length;
  const shown = steps.slice(Math.max(Math.min(done - 1, steps.length - MOST_STEPS), 0)).slice(0, MOST_STEPS);
  const tags = shown.map(({ number, stage }) => [`step ${stage}`, `${number}`]);
  if (steps.length > shown.length) tags.push(["figure", `× ${steps.length}`]);
  const left = (/** @type {number} */ index) => tags.slice(0, index).reduce((x, [, text]) => x + pillWidth(text), 14);
  return svg("g", { class: "steps" }, ...tags.map(([kind, text], index) => drawTag(kind, text, left(index), -9)));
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

/** @param {string} kind @param {string} text @param {number} x @param {number} y */
const drawTag = (kind, text, x, y) => svg("g", { class: `tag ${kind}` }, ...pill(text, x, y));

/** @param {string} name @param {number} x */
function drawDot(name, x) {
  const sign = svg("path", { d: ICONS[name], transform: "translate(-5.6 -5.6) scale(0.7)" });
  return svg("g", { class: `dot ${name}`, transform: `translate(${x} 1)` }, svg("circle", { r: 8 }), sign);
}
