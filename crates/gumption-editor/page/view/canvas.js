// The picture. Only what is near the screen is in the page, so a large tree costs little more than a small one.

import { ancestry } from "../model/outline.js";
import { Camera } from "./camera.js";
import { CardStates } from "./card-states.js";
import { appearance, boxOf, drawCard, edgePath } from "./cards.js";
import { fill, part, refill, set, svg } from "./dom.js";
import { chooseNames, drawBlocks, drawName } from "./overview.js";
import { drawArrow, drawFrame } from "./state-chart.js";

/** @import { Box } from "../types.js" */
/** @import { TreeDocument } from "../model/document.js" */
/** @import { Card } from "../model/outline.js" */
/** @import { Overlay } from "../model/overlay.js" */
/** @import { NodeMarks } from "../model/marks.js" */

/** The screen pixels drawn beyond each edge. A pan within them only moves what is there. */
const OVERDRAW = 200;
/** Below this zoom a card cannot be read, and the overview takes its place. */
const FAR = 0.5;
/** The part of a state's heading that has its name. */
const NAME_WIDTH = 240;
/** The least zoom at which a file opens. A chart is wide, and says more as a whole. */
const [READABLE, LEGIBLE] = [0.75, 0.6];

/** @param {Box} a @param {Box} b */
const overlap = (a, b) => a[0] < b[0] + b[2] && b[0] < a[0] + a[2] && a[1] < b[1] + b[3] && b[1] < a[1] + a[3];

/** @param {Box} a @param {Box} b */
const contains = (a, b) => a[0] <= b[0] && a[1] <= b[1] && a[0] + a[2] >= b[0] + b[2] && a[1] + a[3] >= b[1] + b[3];

/** All that is drawn for a card. @param {Card} card @returns {Box} */
function extentOf(card) {
  if (!card.target) return card.chart?.frame ?? boxOf(card);
  const [across, down] = [0, 1].map((axis) => card.chart?.route.map((point) => point[axis]) ?? []);
  const [left, top] = [Math.min(...across), Math.min(...down)];
  return [left, top, Math.max(...across) - left, Math.max(...down) - top];
}

export class Canvas {
  element = part("canvas");
  camera = new Camera(
    this.element,
    () => this.#schedule(),
    () => this.#keepInView(),
  );
  /** Shows where a dragged node would go. */
  dropMark = svg("path", { class: "drop" });
  /** Shows a line that is being drawn. */
  sketch = svg("g", { class: "sketch" });

  #doc;
  #overlay;
  #states;
  #edges = svg("path", { class: "edges" });
  #plannedEdges = svg("path", { class: "edges plan" });
  #runningEdges = svg("path", { class: "edges running" });
  #blocks = svg("g", { class: "blocks" });
  #cards = svg("g");
  #frames = svg("g");
  #arrows = svg("g");
  #names = svg("g");
  // prettier-ignore
  #world = svg("g", {},
    this.#frames, this.#edges, this.#plannedEdges, this.#runningEdges, this.#arrows, this.#blocks, this.#names,
    this.#cards, this.dropMark, this.sketch,
  );
  /** @type {import("./overview.js").Name[]} */
  #named = [];
  /** The overview holds for one zoom, and cards for any. @type {{ area: Box, farZoom: number | undefined } | undefined} */
  #covered;
  #isScheduled = false;
  #needsFit = true;
  /** @type {Card | undefined} */
  #lastSelected;
  /** @type {string | undefined} */
  #followed;

  /** @param {TreeDocument} doc @param {Overlay} overlay @param {NodeMarks} nodeMarks */
  constructor(doc, overlay, nodeMarks) {
    this.#doc = doc;
    this.#overlay = overlay;
    this.#states = new CardStates(doc, overlay, nodeMarks);
    this.element.append(this.#world);
    doc.onLoad.listen(() => (this.#needsFit = true));
    doc.onOutline.listen(() => this.#takeOutline());
    doc.onSelection.listen(() => this.#takeSelection());
    overlay.onChange.listen(() => this.#takeTick());
    nodeMarks.onChange.listen(() => this.#redraw());
    this.element.addEventListener("pointerdown", () => overlay.follow(false), { capture: true });
    this.element.addEventListener("wheel", (event) => this.#turnWheel(event), { passive: false });
  }

  /** What is drawn. */
  get outline() {
    return this.#overlay.outline ?? this.#doc.outline;
  }

  /** @param {Card[]} cards */
  highlight(cards) {
    this.#states.matches = new Set(cards.map(({ id }) => id));
    this.#redraw();
  }

  /** @param {number} [leastZoom] */
  fit(leastZoom) {
    const far = (/** @type {number} */ axis) =>
      this.outline.shown.map(extentOf).reduce((most, box) => Math.max(most, box[axis] + box[axis + 2]), 1);
    this.camera.fit(far(0) + 40, far(1), leastZoom);
  }

  /** A line's label is one thing, until the line is selected and its guard can be. @param {{ x: number, y: number }} point @param {number} [slack] */
  cardAt({ x, y }, slack = 0) {
    const isThere = (/** @type {Box} */ box) => overlap(box, [x - slack, y - slack / 2, 2 * slack, slack]);
    const named = this.#named.find(({ box }) => isThere(box))?.card;
    const card = named ?? this.outline.shown.findLast((card) => isThere(boxOf(card)));
    const line = card?.chart?.form === "guard" ? ancestry(card).find(({ target }) => target) : undefined;
    return line && !ancestry(this.#doc.selected).some(({ id }) => id === line.id) ? line : card;
  }

  /** The card that an element of the picture is a part of. @param {Element | null} element */
  cardOf(element) {
    return this.outline.byId.get(element?.closest("[data-card]")?.getAttribute("data-card") ?? "");
  }

  /** @param {WheelEvent} event */
  #turnWheel(event) {
    event.preventDefault();
    this.#overlay.follow(false);
    const scale = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 16;
    const [x, y] = [event.deltaX * scale, event.deltaY * scale];
    // A pinch comes in small steps and a wheel in large ones.
    if (event.ctrlKey || event.metaKey)
      this.camera.zoomBy(Math.exp((-Math.sign(y) * Math.min(Math.abs(y), 20)) / 100), event);
    else if (event.shiftKey && x === 0) this.camera.pan(-y, 0);
    else this.camera.pan(-x, -y);
  }

  #takeOutline() {
    const { selected, isBusy } = this.#doc;
    const before = this.#lastSelected;
    if (this.#needsFit && !isBusy) {
      this.#needsFit = false;
      this.#showStart();
    } else if (before?.box && selected?.box && before.id === selected.id && before.name === selected.name) {
      // The node that was folded or changed stays under the pointer.
      const shift = (/** @type {number} */ axis) => (boxOf(before)[axis] - boxOf(selected)[axis]) * this.camera.zoom;
      this.camera.pan(shift(0), shift(1));
      this.#lastSelected = selected;
    }
    this.#redraw();
  }

  /** The top of the picture. If a chart starts there, then that, however far to the right it is. */
  #showStart() {
    const { cards, shown } = this.outline;
    const first = shown.find(({ chart }) => chart?.isFirst);
    if (cards.length === 0) return this.camera.fit(600, 300);
    this.fit(first ? LEGIBLE : READABLE);
    const [view, [left, top, width]] = [this.camera.view(), first ? boxOf(first) : [0, Infinity, 0]];
    if (top > view[1] + view[3] / 2 || left + width < view[0] + view[2]) return;
    const right = view[0] + view[2] / 2 - left - Math.min(width, view[2]) / 2;
    this.camera.pan(right * this.camera.zoom, -top * this.camera.zoom);
  }

  #takeSelection() {
    const { selected } = this.#doc;
    const shown = selected && this.outline.byId.get(selected.id);
    if (selected && shown?.box && selected !== this.#lastSelected) {
      this.#reveal(shown);
      if (selected.id !== this.#overlay.stop) this.#overlay.follow(false);
    }
    this.#lastSelected = selected;
    set(this.element, { "aria-activedescendant": selected && `card-${selected.id}` });
    this.#redraw();
  }

  /** What runs, if the camera follows that, or else the selection. */
  #keepInView() {
    const card = this.outline.byId.get(this.#followed ?? this.#doc.selected?.id ?? "");
    if (card?.box) this.#reveal(card);
  }

  /** Of a state that is larger than the screen, its heading's start. @param {Card} card */
  #reveal(card) {
    const [left, top, width, height] = boxOf(card);
    this.camera.reveal([left, top, card.chart?.frame ? Math.min(width, NAME_WIDTH) : width, height]);
  }

  /** When something else starts to run, it is brought into view. */
  #takeTick() {
    const { byId } = this.outline;
    const running = Object.entries(this.#overlay.frame?.marks ?? {}).filter(([, mark]) => mark === "running");
    const cards = running.flatMap(([id]) => byId.get(id) ?? []).filter((card) => card.box);
    const [deepest] = cards.sort((a, b) => b.depth - a.depth);
    const { isFollowing, stop, heat } = this.#overlay;
    const followed = isFollowing && !stop && !heat ? deepest : undefined;
    if (followed && followed.id !== this.#followed) this.#reveal(followed);
    this.#followed = followed?.id;
    this.#redraw();
  }

  #redraw() {
    this.#covered = undefined;
    this.#schedule();
  }

  #schedule() {
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    requestAnimationFrame(() => {
      this.#isScheduled = false;
      const { x, y, zoom } = this.camera;
      const farZoom = zoom < FAR ? zoom : undefined;
      if (!this.#covered || this.#covered.farZoom !== farZoom || !contains(this.#covered.area, this.camera.view())) {
        this.#covered = { area: this.camera.view(OVERDRAW), farZoom };
        this.#draw(this.#covered.area, farZoom);
      }
      this.#world.setAttribute("transform", `translate(${x} ${y}) scale(${zoom})`);
      this.#holdNamesInView();
    });
  }

  /** A state's name slides along its heading, so that it shows while any of a wide state does. */
  #holdNamesInView() {
    const [edge] = this.camera.view();
    for (const element of this.#cards.querySelectorAll(".heading")) {
      const [left, , width] = this.cardOf(element)?.box ?? [edge, 0, 0];
      const slide = Math.max(Math.min(edge - left, width - NAME_WIDTH), 0);
      /** @type {SVGElement} */ (element).style.setProperty("--slide", `${slide}px`);
    }
  }

  /** @param {Box} area @param {number | undefined} farZoom */
  #draw(area, farZoom) {
    const { shown } = this.outline;
    const near = shown.filter((card) => overlap(boxOf(card), area));
    this.#world.classList.toggle("far", Boolean(farZoom));
    this.#states.plan = this.#overlay.stepsUnder(this.outline);
    this.#drawEdges(shown, area);
    this.#drawCharts(shown.filter((card) => card.chart && overlap(extentOf(card), area)));
    this.#drawCards(farZoom ? [] : near);
    this.#drawOverview(farZoom ? near.filter(({ chart }) => chart?.form !== "guard") : [], farZoom ?? 1);
  }

  /** @param {Card[]} shown @param {Box} area */
  #drawEdges(shown, area) {
    let [edges, planned, running] = ["", "", ""];
    for (const card of shown) {
      if (!card.parent || card.parent.chart) continue;
      const [own, above] = [boxOf(card), boxOf(card.parent)];
      const isRunning = this.#overlay.marks.get(card.id) === "running";
      const isNear = (/** @type {Box} */ box) => box[1] + box[3] > area[1] && box[1] < area[1] + area[3];
      // The first and the last child's lines make the whole trunk.
      const isEnd = card === card.parent.children[0] || card === card.parent.children.at(-1);
      const crosses = isNear([0, Math.min(own[1], above[1]), 0, Math.abs(own[1] - above[1]) + own[3] + above[3]]);
      if (isRunning && crosses) running += edgePath(card.parent, card);
      else if (this.#states.plan.has(card) && crosses) planned += edgePath(card.parent, card);
      else if (isNear(own) || (isEnd && crosses)) edges += edgePath(card.parent, card);
    }
    set(this.#edges, { d: edges });
    set(this.#plannedEdges, { d: planned });
    set(this.#runningEdges, { d: running });
  }

  /** @param {Card[]} cards */
  #drawCharts(cards) {
    const frames = cards.filter((card) => card.chart?.frame).map((card) => ({ card, state: this.#states.of(card) }));
    const arrows = cards.filter((card) => card.target).map((card) => ({ card, state: this.#states.of(card) }));
    /** Where arrows cross, one that stands out is on top. @param {(typeof arrows)[number]} arrow */
    const height = ({ state }) =>
      Number(Boolean(state.light)) + 2 * Number(state.isSelected) + Number(state.stress === "near") / 2;
    arrows.sort((a, b) => height(a) - height(b));
    refill(
      this.#frames,
      frames,
      ({ card, state }) => JSON.stringify([card.id, card.box, card.chart, card.worst, state.mark, state.isSelected]),
      ({ card, state }) => drawFrame(card, state),
    );
    refill(
      this.#arrows,
      arrows,
      ({ card, state }) => JSON.stringify([card.id, card.chart, state.light, state.stress]),
      ({ card, state }) => drawArrow(card, state),
    );
  }

  /** An element serves any card that looks like it, as an edit renumbers and moves most cards. @param {Card[]} cards */
  #drawCards(cards) {
    refill(
      this.#cards,
      cards.map((card) => ({ card, state: this.#states.of(card) })),
      ({ card, state }) => appearance(card, state),
      ({ card, state }) => drawCard(card, state),
      (element, { card }) =>
        set(element, {
          id: `card-${card.id}`,
          "data-card": card.id,
          transform: `translate(${boxOf(card)[0]} ${boxOf(card)[1]})`,
        }),
    );
  }

  /** @param {Card[]} cards @param {number} zoom */
  #drawOverview(cards, zoom) {
    const { marks, heat } = this.#overlay;
    const stressOf = (/** @type {Card} */ card) =>
      this.#states.isSelected(card) ? "selected" : this.#states.matches.has(card.id) ? "match" : card.worst;
    const colourOf = (/** @type {Card} */ card) =>
      stressOf(card) ?? (heat && `heat-${heat.get(card.node)?.level ?? 0}`) ?? marks.get(card.id) ?? card.family;
    const isStressed = (/** @type {Card} */ card) => Boolean(stressOf(card)) || marks.get(card.id) === "running";
    this.#named = chooseNames(cards, zoom, isStressed);
    const named = new Set(this.#named.map(({ card }) => card));
    const nameless = cards.filter((card) => !named.has(card) && !card.target);
    fill(this.#blocks, drawBlocks(nameless, colourOf));
    refill(
      this.#names,
      this.#named,
      ({ card, text, box }) => `${text} ${box} ${colourOf(card)}`,
      (name) => drawName(name, zoom, colourOf(name.card)),
    );
  }
}
