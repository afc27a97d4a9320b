// How a state chart is drawn: its frames, its arrows, and the headings and labels that stand for their nodes.

import { svg } from "./dom.js";
import { ICONS } from "./icons.js";

/** @import { Box } from "../types.js" */
/** @import { Card, ChartPart, Point } from "../model/outline.js" */
/** @typedef {"taken" | "fresh" | undefined} Light A line that led to the present state is fresh while it is being taken. */

export const STATE_RADIUS = 10;
const BEND = 9;
const [HEAD_LENGTH, HEAD_WIDTH] = [9, 4.5];
/** From a state's top to the arrow that marks it as the first. */
const START_DEPTH = 17;
const ARROW_ICON = "M3.5 8h9M9 4.5 12.5 8 9 11.5";

/** What a card is in its chart. It must be something. @param {Card} card */
export const partOf = (card) => /** @type {ChartPart} */ (card.chart);

/** @param {Box} box */
const rectOf = ([x, y, width, height]) => ({ x, y, width, height });

/** @param {Point} from @param {Point} to */
const distance = (from, to) => Math.hypot(to[0] - from[0], to[1] - from[1]);

/** The point so far from one towards another. @param {Point} from @param {Point} to @param {number} length @returns {Point} */
function towards(from, to, length) {
  const share = length / (distance(from, to) || 1);
  return [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share];
}

/** A line with round corners, and its head. @param {Point[]} route */
export function arrowPaths(route) {
  const [before, tip] = route.slice(-2);
  const neck = towards(tip, before, HEAD_LENGTH);
  const points = [...route.slice(0, -1), neck];
  const corners = points.slice(1, -1).map((corner, index) => {
    const [from, to] = [points[index], points[index + 2]];
    const bend = Math.min(BEND, distance(from, corner) / 2, distance(corner, to) / 2);
    return `L${towards(corner, from, bend)}Q${corner} ${towards(corner, to, bend)}`;
  });
  const [across, down] = [0, 1].map((axis) => ((tip[axis] - neck[axis]) * HEAD_WIDTH) / HEAD_LENGTH);
  const head = `M${tip}L${neck[0] - down} ${neck[1] + across}L${neck[0] + down} ${neck[1] - across}z`;
  return { line: `M${points[0]}${corners.join("")}L${neck}`, head };
}

/** @param {Card} card @param {{ light: Light, stress: string | undefined }} state */
export function drawArrow(card, { light, stress }) {
  const { route, isUrgent } = partOf(card);
  const { line, head } = arrowPaths(route);
  const [cx, cy] = route[route.length - 1];
  return svg(
    "g",
    { class: `arrow ${stress ?? ""} ${isUrgent ? "urgent" : ""}`, "data-card": card.id, "data-light": light },
    svg("path", { class: "reach", d: line }),
    svg("path", { class: "casing", d: line }),
    svg("path", { class: "stroke", d: line }),
    svg("path", { class: "head", d: head }),
    svg("circle", { class: "tail", cx: route[0][0], cy: route[0][1], r: 2.5 }),
    svg("circle", { class: "tip", cx, cy, r: 9 }, svg("title", {}, "Drag to another state")),
  );
}

/** The frame of a chart or of a state. @param {Card} card @param {{ mark: string | undefined, isSelected: boolean }} state */
export function drawFrame(card, { mark, isSelected }) {
  const { form, frame, isFirst, isSealed } = partOf(card);
  const [left, top, width, height] = /** @type {Box} */ (frame);
  if (form === "chart") return drawGround(card, [left, top, width, height], mark);
  const around = (/** @type {number} */ gap) => ({
    ...rectOf([left - gap, top - gap, width + 2 * gap, height + 2 * gap]),
    rx: STATE_RADIUS + gap,
  });
  const start = arrowPaths([
    [left - 26, top + START_DEPTH],
    [left, top + START_DEPTH],
  ]);
  return svg(
    "g",
    { class: "frame state inner", "data-card": card.id, "data-mark": mark, "data-problem": card.worst },
    mark === "running" && svg("rect", { class: "glow", ...around(5) }),
    isSelected && svg("rect", { class: "halo", ...around(isSealed ? 6 : 3.5) }),
    isSealed && svg("rect", { class: "seal", ...around(3) }),
    svg("rect", { class: "body", ...around(0) }),
    isFirst &&
      svg(
        "g",
        { class: "start" },
        svg("title", {}, "It starts here"),
        svg("circle", { cx: left - 26, cy: top + START_DEPTH, r: 5 }),
        svg("path", { class: "stroke", d: start.line }),
        svg("path", { d: start.head }),
      ),
  );
}

/** Its heading sits on its upper edge. With no lines from any state, so does the place to draw the first from. @param {Card} card @param {Box} frame @param {string | undefined} mark */
function drawGround(card, [left, top, width, height], mark) {
  const [{ anyState }, [, , headingWidth, headingHeight]] = [partOf(card), /** @type {Box} */ (card.box)];
  const edge = top + headingHeight / 2;
  const any = anyState ?? [Math.max(left + width - 104, left + headingWidth + 26), edge - 11, 88, 22];
  return svg(
    "g",
    { class: "frame state", "data-card": card.id, "data-mark": mark },
    svg("rect", { class: "ground", ...rectOf([left + 10, edge, width - 10, top + height - edge]), rx: 14 }),
    svg(
      "g",
      { class: `any-state ${anyState ? "" : "unused"}` },
      svg("title", {}, "Drag to a state, for a line from every state that is not sealed"),
      svg("rect", { ...rectOf(any), rx: anyState ? STATE_RADIUS : 11 }),
      svg("text", { x: any[0] + any[2] / 2, y: any[1] + any[3] / 2 + 4 }, "any state"),
    ),
  );
}

/** The top of a state's frame. @param {Card} card @param {boolean} isLeaving */
export function headingParts(card, isLeaving) {
  const [{ rows, frame }, [, , width, height]] = [partOf(card), /** @type {Box} */ (card.box)];
  const [r, foot] = [STATE_RADIUS - 1, frame?.[3] === height ? STATE_RADIUS - 1 : 0];
  const [across, down] = [width - 2 - 2 * r, height - 2 - r - foot];
  const [upper, lower] = [`a${r} ${r} 0 0 1`, `a${foot} ${foot} 0 0 1`];
  const d = `M1 ${1 + r}${upper} ${r} ${-r}h${across}${upper} ${r} ${r}v${down}${lower} ${-foot} ${foot}H${1 + foot}${lower} ${-foot} ${-foot}z`;
  return [
    svg("path", { class: "body", d }),
    svg(
      "g",
      { class: "grip" },
      svg("title", {}, "Drag to move it among the states"),
      svg("rect", { x: 4, y: height / 2 - 12, width: 24, height: 24 }),
      svg("path", { class: "sign", d: ICONS[card.family], transform: `translate(9 ${height / 2 - 8})` }),
    ),
    ...rows.map(([part, text], row) => svg("text", { class: part, x: 31, y: 21.5 + row * 16 }, text)),
    isLeaving && svg("g", { class: "tag leaving aborted" }, ...pill("leaving", width - 74, -8)),
    card.kind === "state" &&
      card.line > 0 &&
      svg(
        "g",
        { class: "handle", transform: `translate(${width - 16} ${height / 2})` },
        svg("title", {}, "Drag to a state for a line, or click to pick one"),
        svg("circle", { r: 9 }),
        svg("path", { d: ARROW_ICON, transform: "translate(-6 -6) scale(0.75)" }),
      ),
  ];
}

/** @param {string} text @param {number} x @param {number} y */
export function pill(text, x, y) {
  const width = pillWidth(text);
  return [svg("rect", { x, y, width, height: 15, rx: 7.5 }), svg("text", { x: x + width / 2, y: y + 11 }, text)];
}

/** @param {string} text */
export const pillWidth = (text) => 10 + 6 * text.length;

/** Lines are asked in order, so one of several shows its number. @param {Card} card */
export function rankOf(card) {
  const lines = card.parent?.children.filter((sibling) => sibling.target) ?? [];
  return lines.length > 1 ? lines.indexOf(card) + 1 : 0;
}

/** A line's label, but for its guard. @param {Card} card */
export function labelParts(card) {
  const [[, , width, height], rank] = [/** @type {Box} */ (card.box), rankOf(card)];
  const sign = card.target === card.parent ? ICONS.restart : ARROW_ICON;
  return [
    svg("rect", { class: "body", width, height, rx: 11 }),
    svg("circle", { class: "badge", cx: 12, cy: 11, r: 7.5 }),
    rank > 0
      ? svg("text", { class: "rank", x: 12, y: 14.5 }, `${rank}`)
      : svg("path", { class: "sign", d: sign, transform: "translate(6.8 5.8) scale(0.65)" }),
    ...partOf(card).rows.map(([part, text], row) => svg("text", { class: part, x: 25, y: 15 + row * 16 }, text)),
  ];
}

/** One node of a guard. @param {Card} card */
export function guardParts(card) {
  const [, , width, height] = /** @type {Box} */ (card.box);
  return [
    svg("rect", { class: "body", x: -1, width: width + 1, height, rx: 4 }),
    ...partOf(card).rows.map(([part, text], row) => svg("text", { class: part, x: 2, y: 12 + row * 16 }, text)),
  ];
}
