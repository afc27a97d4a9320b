// A response curve as a graph with handles. The line is the engine's own, and a handle only changes settings.

import { quote, unquote } from "../text/words.js";
import { curvePath } from "./cards.js";
import { clamp, fill, html, svg, track } from "./dom.js";

/** @import { Editing } from "../model/editing.js" */
/** @import { Words } from "../text/words.js" */
/** @typedef {{ name: string, x: number, y: number, move: (x: number, y: number) => Record<string, string>, remove?: Record<string, string> }} Handle */

const [LEFT, TOP, WIDTH, HEIGHT] = [26, 10, 300, 120];

/** The settings that each curve takes, with their defaults. @type {Record<string, Record<string, number>>} */
const CURVES = {
  polynomial: { exponent: 2 },
  logistic: { steepness: 10, midpoint: 0.5 },
  logit: { steepness: 10, midpoint: 0.5 },
  bell: { midpoint: 0.5, width: 0.15 },
  step: { midpoint: 0.5 },
  points: { points: NaN },
};
const SHAPE_SETTINGS = [...new Set(Object.values(CURVES).flatMap(Object.keys))];

/** @param {Words} words */
const curveName = (words) =>
  unquote(words.setting("curve")?.value ?? (words.setting("points") ? "points" : "linear")).toLowerCase();

/** Whether a setting is only for other curves than this line's. @param {string} setting @param {Words} words */
export const isForOtherCurves = (setting, words) =>
  SHAPE_SETTINGS.includes(setting) && !(setting in (CURVES[curveName(words)] ?? {}));

/** The steps that give a line another curve, and drop what only the old one took. @param {string} name @returns {((words: Words) => string)[]} */
export function changeCurve(name) {
  const stray = SHAPE_SETTINGS.filter((setting) => !(setting in (CURVES[name] ?? {})));
  const points = (/** @type {Words} */ words) =>
    words.withSetting("points", words.setting("points")?.value ?? '"0:0 0.5:0.8 1:1"');
  return [
    (words) => words.withSetting("curve", name),
    ...stray.map((setting) => (/** @type {Words} */ words) => words.withSetting(setting, "")),
    ...(name === "points" ? [points] : []),
  ];
}

/** @param {number} number */
const rounded = (number) => `${Number(number.toFixed(2))}`;

/** @param {Words} words */
function pointsOf(words) {
  const pairs = unquote(words.setting("points")?.value ?? "")
    .trim()
    .split(/,?\s+/);
  return pairs.map((pair) => pair.split(":").map(parseFloat));
}

/** @param {number[][]} points */
const spellPoints = (points) => ({ points: quote(points.map((point) => point.join(":")).join(" ")) });

/** @param {Words} words @param {number[]} samples @returns {Handle[]} */
function handlesOf(words, samples) {
  const name = curveName(words);
  const number = (/** @type {string} */ key) => Number(unquote(words.setting(key)?.value ?? `${CURVES[name]?.[key]}`));
  const at = (/** @type {number} */ x) => samples[Math.round(clamp(x, 0, 1) * (samples.length - 1))] / 1000;
  const [middle, steepness, width] = ["midpoint", "steepness", "width"].map(number);
  // The second handle is on whichever side of the midpoint has more room.
  const side = middle > 0.5 ? -1 : 1;
  const knee = clamp(middle + (side * 2) / steepness, 0, 1);
  const steepAt = (/** @type {number} */ along) => ({
    steepness: rounded(2 / Math.max(Math.abs(along - middle), 0.01)),
  });
  /** @param {number} y @returns {Handle} */
  const midpoint = (y) => ({ name: "midpoint", x: middle, y, move: (x) => ({ midpoint: rounded(x) }) });

  switch (name) {
    case "linear":
    case "polynomial": {
      const exponent = (/** @type {number} */ y) => rounded(Math.log(clamp(y, 0.01, 0.99)) / Math.log(0.5));
      return [
        {
          name: "exponent",
          x: 0.5,
          y: 0.5 ** (number("exponent") || 1),
          move: (_, y) => ({ curve: "polynomial", exponent: exponent(y) }),
        },
      ];
    }
    case "logistic":
      return [midpoint(at(middle)), { name: "steepness", x: knee, y: at(knee), move: steepAt }];
    case "logit": {
      const reach = (/** @type {number} */ y) =>
        samples.findIndex((score) => score >= Math.floor(y * 1000)) / (samples.length - 1);
      return [
        { name: "midpoint", x: reach(middle), y: middle, move: (_, y) => ({ midpoint: rounded(y) }) },
        { name: "steepness", x: reach(knee), y: knee, move: (_, y) => steepAt(y) },
      ];
    }
    case "bell": {
      const flank = clamp(middle + side * width, 0, 1);
      return [
        midpoint(1),
        {
          name: "width",
          x: flank,
          y: at(flank),
          move: (x) => ({ width: rounded(Math.max(Math.abs(x - middle), 0.01)) }),
        },
      ];
    }
    case "step":
      return [midpoint(0.5)];
    case "points":
      return pointsOf(words).map(([x, y], index, points) => {
        const between = (/** @type {number} */ to) =>
          clamp(+rounded(to), points[index - 1]?.[0] ?? 0, points[index + 1]?.[0] ?? 1);
        const remove = points.length > 1 ? spellPoints(points.toSpliced(index, 1)) : undefined;
        return {
          name: `point ${index + 1}`,
          x,
          y,
          remove,
          move: (x, y) => spellPoints(points.with(index, [between(x), +rounded(y)])),
        };
      });
    default:
      return [];
  }
}

export class CurveGraph {
  #plot = svg("g");
  #graph = svg("svg", { viewBox: `0 0 ${LEFT + WIDTH + 12} ${TOP + HEIGHT + 20}` }, this.#plot);
  #hint = html("figcaption");
  element = html("figure", { class: "curve", "aria-label": "Response curve" }, this.#graph, this.#hint);
  #editing;
  /** @type {Words | undefined} */
  #words;

  /** @param {Editing} editing */
  constructor(editing) {
    this.#editing = editing;
    this.#graph.addEventListener("dblclick", (event) => {
      if (!this.#words || curveName(this.#words) !== "points") return;
      const added = this.#at(event).map((part) => +rounded(part));
      this.#write(spellPoints([...pointsOf(this.#words), added].sort((a, b) => a[0] - b[0])));
    });
  }

  /** @param {Words} words @param {number[]} samples */
  show(words, samples) {
    this.#words = words;
    const focused = this.#plot.contains(document.activeElement) && document.activeElement?.getAttribute("aria-label");
    // A setting that is a parameter or a variable has no place on the graph.
    const handles = handlesOf(words, samples)
      .filter(({ x, y }) => Number.isFinite(x + y))
      .map((handle) => this.#drawHandle(handle));
    const line = curvePath(samples, [LEFT, TOP, WIDTH, HEIGHT]);
    const grid = [0, 1, 2, 3, 4].map(
      (step) => `M${LEFT + (WIDTH * step) / 4} ${TOP}v${HEIGHT}M${LEFT} ${TOP + (HEIGHT * step) / 4}h${WIDTH}`,
    );
    /** @param {number} x @param {number} y @param {string} text @param {string} anchor */
    const label = (x, y, text, anchor) => svg("text", { x, y, "text-anchor": anchor }, text);
    fill(this.#plot, [
      svg("path", { class: "grid", d: grid.join("") }),
      svg("path", { class: "area", d: `${line}V${TOP + HEIGHT}H${LEFT}z` }),
      svg("path", { class: "line", d: line }),
      label(LEFT - 9, TOP + 4, "1", "end"),
      label(LEFT - 9, TOP + HEIGHT + 3, "0", "end"),
      label(LEFT, TOP + HEIGHT + 17, words.setting("from")?.value ?? "0", "start"),
      label(LEFT + WIDTH / 2, TOP + HEIGHT + 17, "input", "middle"),
      label(LEFT + WIDTH, TOP + HEIGHT + 17, words.setting("to")?.value ?? "1", "end"),
      ...handles,
    ]);
    handles.find((handle) => handle.getAttribute("aria-label") === focused)?.focus();
    this.#hint.textContent = curveName(words) === "points" ? "Double-click to add a point. Delete removes one." : "";
  }

  /** @param {Handle} handle */
  #drawHandle({ name, x, y, move, remove }) {
    const pointerdown = (/** @type {PointerEvent} */ gesture) =>
      track((event) => this.#write(move(...this.#at(event)), gesture));
    const keydown = (/** @type {KeyboardEvent} */ event) => {
      const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
      if (step) this.#write(move(clamp(x + step[0] / 50, 0, 1), clamp(y + step[1] / 50, 0, 1)));
      else if (remove && ["Delete", "Backspace"].includes(event.key)) this.#write(remove);
      else return;
      event.preventDefault();
    };
    const place = { cx: LEFT + x * WIDTH, cy: TOP + (1 - y) * HEIGHT, r: 6 };
    const value = { "aria-valuenow": x, "aria-valuetext": `${rounded(x)} scores ${rounded(y)}` };
    return svg("circle", {
      ...place,
      ...value,
      role: "slider",
      "aria-label": `${name} handle`,
      tabindex: 0,
      pointerdown,
      keydown,
    });
  }

  /** The input and the score under the pointer. @param {MouseEvent} event @returns {[number, number]} */
  #at({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.#graph.getScreenCTM()?.inverse());
    return [clamp((x - LEFT) / WIDTH, 0, 1), clamp(1 - (y - TOP) / HEIGHT, 0, 1)];
  }

  /** @param {Record<string, string>} settings @param {unknown} [gesture] */
  #write(settings, gesture) {
    this.#editing.rewrite(
      Object.entries(settings).map(
        ([key, value]) =>
          (words) =>
            words.withSetting(key, value),
      ),
      gesture,
    );
  }
}
