// The picture. Only what is near the screen is in the page, so a large tree costs little more than a small one.

import { forcedWord, triggersOf } from "../model/marks.js";
import { Camera } from "./camera.js";
import { appearance, boxOf, drawCard, edgePath } from "./cards.js";
import { fill, part, refill, set, svg } from "./dom.js";

/** @import { Box } from "../types.js" */
/** @import { TreeDocument } from "../model/document.js" */
/** @import { Card } from "../model/outline.js" */
/** @import { Overlay } from "../model/overlay.js" */
/** @import { NodeMarks } from "../model/marks.js" */

/** The screen pixels drawn beyond each edge. A pan within them only moves what is there. */
const OVERDRAW = 200;
/** Below this zoom no text can be read, and cards are plain blocks. */
const FAR = 0.35;
const READABLE = 0.75;

/** @param {Box} a @param {Box} b */
const overlap = (a, b) => a[0] < b[0] + b[2] && b[0] < a[0] + a[2] && a[1] < b[1] + b[3] && b[1] < a[1] + a[3];

/** @param {Box} a @param {Box} b */
const contains = (a, b) => a[0] <= b[0] && a[1] <= b[1] && a[0] + a[2] >= b[0] + b[2] && a[1] + a[3] >= b[1] + b[3];

export class Canvas {
  element = part("canvas");
  camera = new Camera(this.element, () => this.#schedule());
  /** Shows where a dragged node would go. */
  dropMark = svg("path", { class: "drop" });
  /** @type {Set<Card>} */
  #matches = new Set();

  #doc;
  #overlay;
  #nodeMarks;
  #edges = svg("path", { class: "edges" });
  #runningEdges = svg("path", { class: "edges running" });
  #blocks = svg("g", { class: "blocks" });
  #cards = svg("g");
  #world = svg("g", {}, this.#edges, this.#runningEdges, this.#blocks, this.#cards, this.dropMark);
  /** @type {{ area: Box, isFar: boolean } | undefined} */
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
    this.#nodeMarks = nodeMarks;
    this.element.append(this.#world);
    doc.onLoad.listen(() => (this.#needsFit = true));
    doc.onOutline.listen(() => this.#takeOutline());
    doc.onSelection.listen(() => this.#takeSelection());
    overlay.onChange.listen(() => this.#takeTick());
    nodeMarks.onChange.listen(() => this.#redraw());
    this.element.addEventListener("pointerdown", () => overlay.follow(false));
    this.element.addEventListener("wheel", (event) => this.#turnWheel(event), { passive: false });
  }

  /** @param {Card[]} cards */
  highlight(cards) {
    this.#matches = new Set(cards);
    this.#redraw();
  }

  /** @param {number} [leastZoom] */
  fit(leastZoom) {
    const far = (/** @type {number} */ axis) =>
      this.#doc.outline.shown.reduce((most, card) => Math.max(most, boxOf(card)[axis] + boxOf(card)[axis + 2]), 1);
    this.camera.fit(far(0) + 40, far(1), leastZoom);
  }

  /** @param {{ x: number, y: number }} point @param {number} [slack] */
  cardAt({ x, y }, slack = 0) {
    return this.#doc.outline.shown.find((card) => overlap(boxOf(card), [x - slack, y - slack / 2, 2 * slack, slack]));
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
    const { selected, outline, isBusy } = this.#doc;
    const before = this.#lastSelected;
    if (this.#needsFit && !isBusy) {
      this.#needsFit = false;
      if (outline.cards.length > 0) this.fit(READABLE);
      else this.camera.fit(600, 300);
    } else if (before?.box && selected?.box && before.id === selected.id && before.name === selected.name) {
      // The node that was folded or changed stays under the pointer.
      const shift = (/** @type {number} */ axis) => (boxOf(before)[axis] - boxOf(selected)[axis]) * this.camera.zoom;
      this.camera.pan(shift(0), shift(1));
      this.#lastSelected = selected;
    }
    this.#redraw();
  }

  #takeSelection() {
    const { selected } = this.#doc;
    if (selected?.box && selected !== this.#lastSelected) {
      this.camera.reveal(selected.box);
      if (selected.id !== this.#overlay.stop) this.#overlay.follow(false);
    }
    this.#lastSelected = selected;
    set(this.element, { "aria-activedescendant": selected && `card-${selected.id}` });
    this.#redraw();
  }

  /** When something else starts to run, it is brought into view. */
  #takeTick() {
    const { byId } = this.#doc.outline;
    const running = Object.entries(this.#overlay.frame?.marks ?? {}).filter(([, mark]) => mark === "running");
    const cards = running.flatMap(([id]) => byId.get(id) ?? []).filter((card) => card.box);
    const [deepest] = cards.sort((a, b) => b.depth - a.depth);
    const { isFollowing, stop, heat } = this.#overlay;
    const followed = isFollowing && !stop && !heat ? deepest : undefined;
    if (followed && followed.id !== this.#followed) this.camera.reveal(boxOf(followed));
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
      const isFar = zoom < FAR;
      if (this.#covered?.isFar !== isFar || !contains(this.#covered.area, this.camera.view())) {
        this.#covered = { area: this.camera.view(OVERDRAW), isFar };
        this.#draw(this.#covered.area, isFar);
      }
      this.#world.setAttribute("transform", `translate(${x} ${y}) scale(${zoom})`);
    });
  }

  /** @param {Box} area @param {boolean} isFar */
  #draw(area, isFar) {
    const { shown } = this.#doc.outline;
    let [edges, running] = ["", ""];
    for (const card of shown) {
      if (!card.parent) continue;
      const [own, above] = [boxOf(card), boxOf(card.parent)];
      const isRunning = this.#overlay.marks.get(card.id) === "running";
      const isNear = (/** @type {Box} */ box) => box[1] + box[3] > area[1] && box[1] < area[1] + area[3];
      // The first and the last child's lines make the whole trunk.
      const isEnd = card === card.parent.children[0] || card === card.parent.children.at(-1);
      const crosses = isNear([0, Math.min(own[1], above[1]), 0, Math.abs(own[1] - above[1]) + own[3] + above[3]]);
      if (isRunning && crosses) running += edgePath(card.parent, card);
      else if (isNear(own) || (isEnd && crosses)) edges += edgePath(card.parent, card);
    }
    set(this.#edges, { d: edges });
    set(this.#runningEdges, { d: running });
    const near = shown.filter((card) => overlap(boxOf(card), area));
    this.#drawCards(isFar ? [] : near);
    this.#drawBlocks(isFar ? near : []);
  }

  /** An element serves any card that looks like it, as an edit renumbers and moves most cards. @param {Card[]} cards */
  #drawCards(cards) {
    refill(
      this.#cards,
      cards.map((card) => ({ card, state: this.#stateOf(card) })),
      ({ card, state }) => appearance(card, state),
      ({ card, state }) => drawCard(card, state),
      (element, { card }) =>
        set(element, { id: `card-${card.id}`, transform: `translate(${boxOf(card)[0]} ${boxOf(card)[1]})` }),
    );
  }

  /** @param {Card} card @returns {import("./cards.js").CardState} */
  #stateOf(card) {
    const { marks, scores, heat, stop, isLive } = this.#overlay;
    const nodeMark = isLive ? this.#nodeMarks.byNode.get(card.node) : undefined;
    const breakpoint = card.node === stop ? "hit" : nodeMark?.breaks.length ? "set" : "unset";
    return {
      isSelected: this.#doc.isSelected(card),
      isMatch: this.#matches.has(card),
      isFolded: this.#doc.isFolded(card),
      mark: marks.get(card.id),
      score: scores.get(card.id),
      heat: heat?.get(card.node),
      breakpoint: isLive && triggersOf(card).length > 0 ? breakpoint : undefined,
      forced: forcedWord(nodeMark),
    };
  }

  /** One path for each colour. @param {Card[]} cards */
  #drawBlocks(cards) {
    /** @type {Map<string, string>} */
    const paths = new Map();
    for (const card of cards) {
      const [left, top, width, height] = boxOf(card);
      const stress = this.#doc.isSelected(card) ? "selected" : this.#matches.has(card) ? "match" : card.worst;
      const heat = this.#overlay.heat && `heat-${this.#overlay.heat.get(card.node)?.level ?? 0}`;
      const colour = stress ?? heat ?? this.#overlay.marks.get(card.id) ?? card.family;
      paths.set(colour, `${paths.get(colour) ?? ""}M${left} ${top}h${width}v${height}h${-width}z`);
    }
    fill(
      this.#blocks,
      [...paths].map(([colour, d]) => svg("path", { class: colour, d })),
    );
  }
}
