// Where the agents are. It asks the game only for those in view, so zooming in shows more of them.

import { nameOf } from "../model/agents.js";
import { fill, html, set, svg, track } from "./dom.js";
import { icon } from "./icons.js";
import { tintOfAgent } from "./tints.js";

/** @import { App } from "../app.js" */
/** @import { Agent, Area } from "../model/debug-types.js" */

/** The picture's own units, which are pixels in a wide window. */
const [WIDTH, HEIGHT] = [248, 140];
const MARGIN = 14;
/** The pixels within which a click finds an agent, and after which a press is a drag. */
const [REACH, THRESHOLD] = [12, 4];

export class AgentMap {
  #dots = svg("g");
  #ring = svg("circle", { class: "ring", r: 7 });
  #picture = svg(
    "svg",
    { role: "img", "aria-label": "Map", viewBox: `0 0 ${WIDTH} ${HEIGHT}` },
    this.#dots,
    this.#ring,
  );
  #caption = html("span");
  #whole = html("button", { "aria-label": "Whole map", title: "Whole map", click: () => this.reset() }, icon("fit"));
  element = html("div", { class: "map" }, this.#picture, this.#caption, this.#whole);

  #agents;
  #debug;
  /** The place in the middle, and the pixels to a unit. */
  #view = { x: 0, y: 0, scale: 1 };
  /** All that has been seen. It only grows, so that the map holds still while agents move. @type {Area | undefined} */
  #bounds;

  /** @param {App} app */
  constructor({ debug }) {
    const { agents } = debug;
    this.#agents = agents;
    this.#debug = debug;
    debug.onSubject.listen(() => this.reset());
    agents.onChange.listen(() => this.#draw());
    set(this.#picture, {
      pointerdown: (event) => this.#press(event),
      pointermove: (event) => this.#name(this.#agentAt(event)),
      pointerleave: () => this.#name(undefined),
    });
    this.#picture.addEventListener("wheel", (event) => this.#zoom(event), { passive: false });
    this.#draw();
  }

  reset() {
    this.#bounds = this.#agents.area = undefined;
    this.#agents.refresh();
  }

  /** The game's y is upwards. @param {[number, number]} position */
  #pixel([x, y]) {
    const view = this.#view;
    return [WIDTH / 2 + (x - view.x) * view.scale, HEIGHT / 2 - (y - view.y) * view.scale];
  }

  /** @param {Area} area */
  #fit([least, most]) {
    const [[left, bottom], [right, top]] = this.#bounds ?? [least, most];
    const low = /** @type {[number, number]} */ ([Math.min(left, least[0]), Math.min(bottom, least[1])]);
    const high = /** @type {[number, number]} */ ([Math.max(right, most[0]), Math.max(top, most[1])]);
    this.#bounds = [low, high];
    const scale = Math.min((WIDTH - 2 * MARGIN) / (high[0] - low[0]), (HEIGHT - 2 * MARGIN) / (high[1] - low[1]));
    this.#view = { x: (low[0] + high[0]) / 2, y: (low[1] + high[1]) / 2, scale: Number.isFinite(scale) ? scale : 1 };
  }

  #draw() {
    const { found, area } = this.#agents;
    this.element.hidden = !found?.bounds;
    this.#whole.hidden = !area;
    if (!found?.bounds) return void (this.#bounds = undefined);
    if (!area) this.#fit(found.bounds);
    const dot = (/** @type {Agent} */ { position }) => `M${this.#pixel(position ?? [0, 0]).map(Math.round)}h0`;
    const paths = [...Map.groupBy(found.mapped, tintOfAgent)];
    fill(
      set(this.#dots, { "stroke-width": found.mapped.length > 400 ? 3 : found.mapped.length > 50 ? 5 : 8 }),
      paths.map(([tint, agents]) => svg("path", { class: tint, d: agents.map(dot).join("") })),
    );
    const watched = this.#debug.sight?.agent;
    const position = (found.mapped.find(({ id }) => id === watched?.id) ?? watched)?.position;
    const [cx, cy] = position ? this.#pixel(position).map(Math.round) : [-WIDTH, 0];
    set(this.#ring, { cx, cy });
  }

  /** @param {MouseEvent} event */
  #offset({ clientX, clientY }) {
    const { left, top, width } = this.#picture.getBoundingClientRect();
    return [clientX - left, clientY - top].map((pixels) => (pixels * WIDTH) / width);
  }

  /** @param {MouseEvent} event */
  #agentAt(event) {
    const [across, down] = this.#offset(event);
    const distance = (/** @type {Agent} */ { position }) => {
      const [x, y] = this.#pixel(position ?? [0, 0]);
      return Math.hypot(x - across, y - down);
    };
    const near = this.#agents.found?.mapped.filter((agent) => distance(agent) < REACH);
    return near?.sort((a, b) => distance(a) - distance(b))[0];
  }

  /** @param {Agent | undefined} agent */
  #name(agent) {
    this.#caption.textContent = agent ? [nameOf(agent), agent.path[0], agent.doing].filter(Boolean).join(" · ") : "";
  }

  /** @param {PointerEvent} start */
  #press(start) {
    const [{ x, y, scale }, agent] = [this.#view, this.#agentAt(start)];
    let isDrag = false;
    const move = (/** @type {PointerEvent} */ event) => {
      const [across, down] = this.#offset(event).map((now, axis) => now - this.#offset(start)[axis]);
      isDrag ||= Math.hypot(across, down) > THRESHOLD;
      if (isDrag) this.#moveTo(x - across / scale, y + down / scale, scale);
    };
    track(move, (end) => end && !isDrag && this.#agents.watch(agent));
  }

  /** @param {WheelEvent} event */
  #zoom(event) {
    event.preventDefault();
    const [{ x, y, scale }, [across, down]] = [this.#view, this.#offset(event)];
    const next = scale * Math.exp((-Math.sign(event.deltaY) * Math.min(Math.abs(event.deltaY), 30)) / 100);
    const shift = 1 / scale - 1 / next;
    this.#moveTo(x + (across - WIDTH / 2) * shift, y - (down - HEIGHT / 2) * shift, next);
  }

  /** @param {number} x @param {number} y @param {number} scale */
  #moveTo(x, y, scale) {
    const [across, up] = [WIDTH / 2 / scale, HEIGHT / 2 / scale];
    this.#view = { x, y, scale };
    this.#agents.area = [
      [x - across, y - up],
      [x + across, y + up],
    ];
    this.#draw();
    this.#agents.refresh();
  }
}
