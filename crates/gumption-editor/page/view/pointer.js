// What the pointer does in the picture: select, fold, pan, and drag nodes to their places.

import { boxOf } from "./cards.js";
import { html, set, track } from "./dom.js";
import { chip } from "./icons.js";

/** @import { App } from "../app.js" */
/** @import { Entry } from "../model/catalog.js" */
/** @import { Side, Insertion } from "../model/editing.js" */
/** @import { Card } from "../model/outline.js" */

/** The pixels after which a press is a drag. */
const THRESHOLD = 5;
/** A drag this near an edge scrolls. */
const EDGE = 32;

export class Pointer {
  #canvas;
  #doc;
  #editing;
  #nodeMarks;

  /** @param {App} app @param {() => void} onOpen */
  constructor({ canvas, doc, editing, nodeMarks }, onOpen) {
    this.#nodeMarks = nodeMarks;
    this.#canvas = canvas;
    this.#doc = doc;
    this.#editing = editing;
    canvas.element.addEventListener("pointerdown", (event) => this.#press(event));
    canvas.element.addEventListener("dblclick", (event) => canvas.cardAt(canvas.camera.at(event)) && onOpen());
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (event.button > 1) return;
    // A field that is being typed in gives its value to the old selection.
    this.#canvas.element.focus();
    const doc = this.#doc;
    /** The card whose part this is, if one was pressed. @param {string} selector */
    const owner = (selector) => {
      const element = /** @type {Element} */ (event.target).closest(selector)?.parentElement;
      return element && doc.outline.byId.get(element.id.replace("card-", ""));
    };
    const [folding, stopping] = [owner(".fold"), owner(".breakpoint")];
    if (folding) return doc.toggleFold(folding);
    if (stopping) return this.#nodeMarks.toggleBreakpoint(stopping);

    const card = event.button === 0 ? this.#canvas.cardAt(this.#canvas.camera.at(event)) : undefined;
    if (!card) return this.#pan(event);
    if (event.shiftKey || event.ctrlKey || event.metaKey) return doc.toggle(card);
    const home = doc.outline.home(card);
    const load = doc.isSelected(card) ? this.#editing.branches : home ? [home] : [];
    const label = { family: card.family, label: load.length > 1 ? `${load.length} nodes` : card.text[0][1] };
    const pick = () => doc.pick(card);
    if (home && load.every(({ parent }) => parent))
      this.#drag(event, label, load, (insertion) => this.#editing.move(load, insertion), pick);
    else pick();
  }

  /** @param {PointerEvent} last */
  #pan(last) {
    track((event) => {
      this.#canvas.camera.pan(event.clientX - last.clientX, event.clientY - last.clientY);
      last = event;
    });
  }

  /** Takes a new node from the palette. @param {PointerEvent} event @param {Entry} entry */
  carry(event, entry) {
    this.#drag(event, entry, this.#editing.kindOf(entry.line), (insertion) =>
      this.#editing.insert(entry.line, insertion),
    );
    // An empty file has no card to aim at.
    if (this.#doc.outline.cards.length === 0)
      track(
        () => {},
        (end) => end && this.#isOver(end) && this.#editing.add(entry.line),
      );
  }

  /**
   * @param {PointerEvent} start
   * @param {{ family: string, label: string }} look
   * @param {Card[] | string} load Nodes to move, or the kind of a new one.
   * @param {(place: Insertion) => void} drop
   * @param {() => void} [click] For a press that never became a drag.
   */
  #drag(start, { family, label }, load, drop, click) {
    const ghost = html("div", { class: "ghost" }, chip(family), label);
    const { text, isCurrent } = this.#doc;
    let last = start;
    const scroll = () => {
      if (!ghost.isConnected) return;
      this.#scrollNearEdge(last);
      set(this.#canvas.dropMark, { d: this.#target(last, load)?.mark });
      requestAnimationFrame(scroll);
    };
    const move = (/** @type {PointerEvent} */ event) => {
      last = event;
      ghost.style.translate = `${event.clientX + 12}px ${event.clientY + 10}px`;
      if (ghost.isConnected || Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) < THRESHOLD)
        return;
      document.body.append(ghost);
      scroll();
    };
    track(move, (event) => {
      const target = ghost.isConnected && event && this.#target(event, load);
      if (!ghost.isConnected) click?.();
      ghost.remove();
      set(this.#canvas.dropMark, { d: undefined });
      // The lines must still be those that the drag began on.
      if (target && isCurrent && this.#doc.isCurrent && this.#doc.text === text) drop(target.insertion);
    });
  }

  /** @param {PointerEvent} event */
  #isOver({ clientX, clientY }) {
    const { left, top, right, bottom } = this.#canvas.element.getBoundingClientRect();
    return clientX >= left && clientX <= right && clientY >= top && clientY <= bottom;
  }

  /** @param {PointerEvent} event */
  #scrollNearEdge(event) {
    const { left, top, right, bottom } = this.#canvas.element.getBoundingClientRect();
    /** @param {number} at @param {number} low @param {number} high */
    const push = (at, low, high) => (Math.max(low + EDGE - at, 0) - Math.max(at - high + EDGE, 0)) / 2;
    if (this.#isOver(event))
      this.#canvas.camera.pan(push(event.clientX, left, right), push(event.clientY, top, bottom));
  }

  /** A card's middle takes a child, and its upper and lower edges a sibling. @param {PointerEvent} event @param {Card[] | string} load */
  #target(event, load) {
    const point = this.#canvas.camera.at(event);
    const card = this.#isOver(event) && (this.#canvas.cardAt(point) ?? this.#canvas.cardAt(point, 28));
    if (!card) return undefined;
    const [left, top, width, height] = boxOf(card);
    const down = (point.y - top) / height;
    /** @type {Side[]} */
    const sides = [down < 0.5 ? "before" : "after"];
    sides.splice(Math.abs(down - 0.5) < 0.27 ? 0 : 1, 0, "inside");
    for (const side of sides) {
      const insertion =
        typeof load === "string"
          ? this.#editing.insertion(card, side, load)
          : this.#editing.insertion(card, side, load[0].kind, load);
      const line = `M${left} ${side === "before" ? top - 4 : top + height + 4}h${Math.max(width, 120)}`;
      const frame = `M${left - 4} ${top - 4}h${width + 8}v${height + 8}h${-width - 8}z`;
      if (insertion) return { insertion, mark: side === "inside" ? frame : line };
    }
    return undefined;
  }
}
