// A response curve as a graph with handles. The line is the engine's own, and a handle only changes settings.

import { reasonOf } from "../model/editing.js";
import { curvePath } from "./cards.js";
import { clamp, fill, html, notify, refill, set, svg, track } from "./dom.js";

/** @import { Changes } from "../model/editing.js" */
/** @typedef {{ name: string, numbers: Record<string, number>, points: number[][], ends: [string, string] }} CurveShape */

/**
 * @typedef {object} Handle
 * @property {string} name
 * @property {number} x
 * @property {number} y
 * @property {"x" | "y"} [axis] The only one that it moves along.
 * @property {(x: number, y: number) => Partial<CurveShape>} move
 * @property {Partial<CurveShape>} [remove]
 */

const [LEFT, TOP, WIDTH, HEIGHT] = [26, 10, 300, 120];
/** How far an arrow key moves a handle. */
const STEP = 0.02;
/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** @param {number} number */
const rounded = (number) => Number(number.toFixed(2));

/** @param {CurveShape} shape @param {number[]} samples @returns {Handle[]} */
function handlesOf({ name, numbers, points }, samples) {
  const at = (/** @type {number} */ x) => samples[Math.round(clamp(x, 0, 1) * (samples.length - 1))] / 1000;
  const { midpoint: middle, steepness, width, exponent } = numbers;
  // The second handle is on whichever side of the midpoint has more room.
  const side = middle > 0.5 ? -1 : 1;
  const knee = clamp(middle + (side * 2) / steepness, 0, 1);
  const away = (/** @type {number} */ along) => Math.max(Math.abs(along - middle), 0.01);
  const steepAt = (/** @type {number} */ along) => ({ numbers: { steepness: rounded(2 / away(along)) } });
  const middleAt = (/** @type {number} */ along) => ({ numbers: { midpoint: rounded(along) } });
  /** @param {number} y @returns {Handle} */
  const midpoint = (y) => ({ name: "midpoint", x: middle, y, axis: "x", move: middleAt });

  switch (name) {
    case "linear":
    case "polynomial": {
      const exponentAt = (/** @type {number} */ y) => rounded(Math.log(clamp(y, 0.01, 0.99)) / Math.log(0.5));
      /** @type {Handle["move"]} */
      const move = (_, y) => ({ name: "polynomial", numbers: { exponent: exponentAt(y) } });
      return [{ name: "exponent", x: 0.5, y: 0.5 ** exponent, axis: "y", move }];
    }
    case "logistic":
      return [midpoint(at(middle)), { name: "steepness", x: knee, y: at(knee), axis: "x", move: steepAt }];
    case "logit": {
      const reach = (/** @type {number} */ y) =>
        samples.findIndex((score) => score >= Math.floor(y * 1000)) / (samples.length - 1);
      return [
        { name: "midpoint", x: reach(middle), y: middle, axis: "y", move: (_, y) => middleAt(y) },
        { name: "steepness", x: reach(knee), y: knee, axis: "y", move: (_, y) => steepAt(y) },
      ];
    }
    case "bell": {
      const flank = clamp(middle + side * width, 0, 1);
      const move = (/** @type {number} */ x) => ({ numbers: { width: rounded(away(x)) } });
      return [midpoint(1), { name: "width", x: flank, y: at(flank), axis: "x", move }];
    }
    case "step":
      return [midpoint(0.5)];
    default:
      return points.map(([x, y], index) => {
        const between = (/** @type {number} */ to) =>
          clamp(rounded(to), points[index - 1]?.[0] ?? 0, points[index + 1]?.[0] ?? 1);
        return {
          name: `point ${index + 1}`,
          x,
          y,
          remove: points.length > 1 ? { points: points.toSpliced(index, 1) } : undefined,
          move: (x, y) => ({ points: points.with(index, [between(x), rounded(y)]) }),
        };
      });
  }
}

export class CurveGraph {
  #plot = svg("g");
  #handles = svg("g");
  #graph = svg("svg", { viewBox: `0 0 ${LEFT + WIDTH + 12} ${TOP + HEIGHT + 20}` }, this.#plot, this.#handles);
  #hint = html("figcaption");
  element = html("figure", { class: "curve", "aria-label": "Response curve" }, this.#graph, this.#hint);
  #write;
  /** With the changes that are on their way, so that a handle never waits for the server. @type {CurveShape} */
  #shape = { name: "", numbers: {}, points: [], ends: ["", ""] };
  /** @type {number[]} */
  #samples = [];

  /** @param {(changes: Changes, gesture: unknown) => Promise<boolean>} write */
  constructor(write) {
    this.#write = write;
    this.#graph.addEventListener("dblclick", (event) => {
      if (this.#shape.name !== "points")
        return notify("Only the curve `points` takes points. Choose it under `curve`.");
      this.#change({ points: [...this.#shape.points, this.#at(event).map(rounded)].sort((a, b) => a[0] - b[0]) });
    });
  }

  /** @param {CurveShape} shape @param {number[]} samples @param {boolean} isCurrent If not, it lacks the latest changes. */
  show(shape, samples, isCurrent) {
    if (isCurrent || !this.#shape.name) this.#shape = shape;
    this.#samples = samples;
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
      label(LEFT, TOP + HEIGHT + 17, shape.ends[0], "start"),
      label(LEFT + WIDTH / 2, TOP + HEIGHT + 17, "input", "middle"),
      label(LEFT + WIDTH, TOP + HEIGHT + 17, shape.ends[1], "end"),
    ]);
    this.#showHandles();
    this.#hint.textContent = shape.name === "points" ? "Double-click to add a point. Delete removes one." : "";
  }

  /** A setting that is a parameter or a variable has no place on the graph. */
  get #placed() {
    return handlesOf(this.#shape, this.#samples).filter(({ x, y }) => Number.isFinite(x + y));
  }

  #showHandles() {
    const place = (/** @type {Element} */ circle, /** @type {Handle} */ { x, y }) => {
      const value = { "aria-valuenow": x, "aria-valuetext": `${rounded(x)} scores ${rounded(y)}` };
      set(circle, { cx: LEFT + x * WIDTH, cy: TOP + (1 - y) * HEIGHT, ...value });
    };
    refill(
      this.#handles,
      this.#placed,
      ({ name }) => name,
      ({ name }) => this.#drawHandle(name),
      place,
    );
  }

  /** @param {string} name */
  #drawHandle(name) {
    const handle = () => this.#placed.find((handle) => handle.name === name);
    const pointerdown = (/** @type {PointerEvent} */ gesture) =>
      track((event) => this.#change(handle()?.move(...this.#at(event)), gesture));
    /** Presses in a row are one step to undo. */
    let presses = {};
    const keydown = (/** @type {KeyboardEvent} */ event) => {
      const [now, arrow] = [handle(), ARROWS[event.key]];
      if (!now || !(arrow || ["Delete", "Backspace"].includes(event.key))) return;
      event.preventDefault();
      if (arrow) {
        const [right, up] = now.axis === "x" ? [arrow[0] + arrow[1], 0] : now.axis ? [0, arrow[0] + arrow[1]] : arrow;
        this.#change(now.move(clamp(now.x + right * STEP, 0, 1), clamp(now.y + up * STEP, 0, 1)), presses);
      } else if (now.remove) this.#change(now.remove);
      else
        notify(now.axis ? "Only the points of a `points` curve can be removed." : "A curve needs one point at least.");
    };
    const blur = () => (presses = {});
    return svg("circle", {
      r: 6,
      role: "slider",
      "aria-label": `${name} handle`,
      tabindex: 0,
      pointerdown,
      keydown,
      blur,
    });
  }

  /** The input and the score under the pointer. @param {MouseEvent} event @returns {[number, number]} */
  #at({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.#graph.getScreenCTM()?.inverse());
    return [clamp((x - LEFT) / WIDTH, 0, 1), clamp(1 - (y - TOP) / HEIGHT, 0, 1)];
  }

  /** @param {Partial<CurveShape> | undefined} change @param {unknown} [gesture] */
  #change(change, gesture) {
    if (!change) return;
    this.#shape = { ...this.#shape, ...change, numbers: { ...this.#shape.numbers, ...change.numbers } };
    this.#showHandles();
    const points = change.points?.map((point) => point.join(":")).join(" ");
    const settings = Object.entries({ curve: change.name, ...change.numbers, points }).filter(
      ([, value]) => value !== undefined,
    );
    /** @type {Changes} */
    const changes = settings.map(([setting, value]) => [{ setting }, `${value}`]);
    this.#write(changes, gesture).catch((error) => notify(reasonOf(error)));
  }
}
