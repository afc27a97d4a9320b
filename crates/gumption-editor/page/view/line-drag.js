// Makes a chart's lines and turns them to other states, by dragging or from a list.

import { ancestry } from "../model/outline.js";
import { showPicker } from "./dialogs.js";
import { fill, notify, svg, track } from "./dom.js";
import { arrowPaths, partOf, STATE_RADIUS } from "./state-chart.js";

/** @import { App } from "../app.js" */
/** @import { Box } from "../types.js" */
/** @import { Card, Point } from "../model/outline.js" */

/** The screen pixels after which a press is a drag, and after which it can end in the state that it began in. */
const [THRESHOLD, LOOP] = [5, 30];

/** @param {Box | null | undefined} box @param {Point} point */
const holds = (box, [x, y]) =>
  Boolean(box && x >= box[0] && x <= box[0] + box[2] && y >= box[1] && y <= box[1] + box[3]);

/** The `states` node of a state, of a line, or of that node itself. @param {Card} card */
const chartOf = (card) => /** @type {Card} */ (ancestry(card).find(({ kind }) => kind === "states"));

/** @param {Card} chart */
const statesOf = (chart) => chart.children.filter(({ kind }) => kind === "state");

/** A line gets another target, and anything else a new line. @param {App} app @param {Card} card @param {Card | undefined} state None for a new one. */
function lead({ doc, editing }, card, state) {
  const [own, target] = [card, state].map((shown) => doc.outline.home(shown));
  if (!own) notify("This chart is in another file. Open that file to change it.");
  else if (own.kind !== "to") editing.addLine(own, target);
  else if (target) editing.retarget(own, target);
}

/** Asks where a line is to lead: the selected one, or a new one from the selected state. @param {App} app */
export function pickTarget(app) {
  const card = ancestry(app.doc.selected).find(({ kind }) => ["to", "state", "states"].includes(kind));
  if (!card || !chartOf(card)) return notify("Select a state first, or `states` for a line from any state.");
  const states = statesOf(chartOf(card)).map((state) => ({ label: state.name, family: "state", state }));
  const choices =
    card.kind === "to" ? states : [...states, { label: "a new state", family: "state", state: undefined }];
  const from = card.kind === "state" ? card.name : "any state";
  showPicker(
    card.kind === "to" ? "Turn the line to" : `A line from ${from} to`,
    "The name of a state",
    (typed) => {
      const found = choices.filter(({ label }) => label.toLowerCase().includes(typed.toLowerCase()));
      return typed ? found.sort((a, b) => a.label.length - b.label.length) : found;
    },
    ({ state }) => lead(app, card, state),
  );
}

/** @param {App} app */
export function mountLineDrag(app) {
  const { canvas, doc } = app;
  /** @param {PointerEvent} event */
  const press = (event) => {
    const target = /** @type {Element} */ (event.target);
    const isPlain = event.button === 0 && !event.shiftKey && !event.ctrlKey && !event.metaKey;
    if (!isPlain || event.defaultPrevented || target.closest(".fold, .breakpoint, .grip")) return;
    const pressed = canvas.cardAt(canvas.camera.at(event));
    const card = pressed ?? canvas.cardOf(target.closest(".arrow, .frame.inner, .any-state"));
    if (
      !card ||
      (pressed ? pressed.chart?.form !== "state" : !card.chart) ||
      (card.chart?.form === "state" && card.kind !== "state")
    )
      return;
    event.preventDefault();
    event.stopPropagation();
    // A field that is being typed in gives its value to the old selection.
    canvas.element.focus();
    drag(app, event, card, () => {
      doc.pick(card);
      if (target.closest(".handle, .unused")) doc.whenCurrent(() => pickTarget(app));
    });
  };
  canvas.element.addEventListener("pointerdown", press, { capture: true });
}

/** @param {App} app @param {PointerEvent} start @param {Card} card @param {() => void} click For a press that never became a drag. */
function drag(app, start, card, click) {
  const { canvas, doc } = app;
  const at = (/** @type {PointerEvent} */ event) => /** @type {Point} */ (Object.values(canvas.camera.at(event)));
  const [chart, { text }] = [chartOf(card), doc];
  const origin = card.target ? partOf(card).route[0] : at(start);
  let [last, furthest, isOver] = [start, 0, false];

  /** A state; or on the chart's ground, the chart, for a new state. */
  const aim = () => {
    const state = statesOf(chart).find((state) => holds(state.chart?.frame, at(last)));
    if (!canvas.camera.isUnder(last) || (state === card && furthest < LOOP)) return undefined;
    return state ?? (!card.target && holds(partOf(chart).frame, at(last)) && furthest >= LOOP ? chart : undefined);
  };
  const show = () => {
    if (isOver) return;
    canvas.camera.scrollNearEdge(last);
    fill(canvas.sketch, sketch(origin, at(last), aim(), chart));
    requestAnimationFrame(show);
  };
  const move = (/** @type {PointerEvent} */ event) => {
    const wasDrag = furthest >= THRESHOLD;
    [last, furthest] = [event, Math.max(furthest, Math.hypot(event.x - start.x, event.y - start.y))];
    if (!wasDrag && furthest >= THRESHOLD && canvas.outline === doc.outline) show();
  };
  track(move, (event) => {
    isOver = true;
    fill(canvas.sketch, []);
    if (!event) return;
    const target = aim();
    if (furthest < THRESHOLD || (target && target === card.target)) click();
    else if (canvas.outline !== doc.outline)
      notify("This is the tree of an earlier tick. Go back to live to change it.");
    else if (doc.text !== text) notify("The text has changed meanwhile, so draw the line again.");
    else if (target) lead(app, card, target === chart ? undefined : target);
    else if (furthest >= LOOP) notify("A line leads to a state of its own `states` node.");
  });
}

/** @param {Point} from @param {Point} to @param {Card | undefined} target @param {Card} chart */
function sketch(from, to, target, chart) {
  const { line, head } = arrowPaths([from, to]);
  const [x, y, width, height] = target === chart ? [to[0] - 55, to[1] + 4, 110, 34] : (target?.chart?.frame ?? []);
  return [
    target && svg("rect", { class: target === chart ? "new" : "", x, y, width, height, rx: STATE_RADIUS }),
    target === chart && svg("text", { x: to[0], y: to[1] + 25 }, "new state"),
    svg("path", { class: "stroke", d: line }),
    svg("path", { d: head }),
  ];
}
