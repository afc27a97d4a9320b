// What the pointer does in the picture: select, fold, pan, and drag nodes to their places.

import { keepingUp } from "../model/keeping-up.js";
import { boxOf } from "./cards.js";
import { fill, html, notify, prose, set, track } from "./dom.js";
import { chip } from "./icons.js";

/** @import { App } from "../app.js" */
/** @import { Entry } from "../model/catalog.js" */
/** @import { Load, Target } from "../model/editing.js" */
/** @import { Card } from "../model/outline.js" */

/** The pixels after which a press is a drag. */
const THRESHOLD = 5;
/** The share of a card's height, at its top and at its bottom, that takes a sibling. */
const RIM = 0.23;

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
    if (event.button > 1 || event.defaultPrevented) return;
    // A field that is being typed in gives its value to the old selection.
    this.#canvas.element.focus();
    const doc = this.#doc;
    /** The card whose part this is, if one was pressed. @param {string} selector */
    const owner = (selector) => this.#canvas.cardOf(/** @type {Element} */ (event.target).closest(selector));
    const [folding, stopping] = [owner(".fold"), owner(".breakpoint")];
    if (folding) return doc.toggleFold(folding);
    if (stopping) return this.#nodeMarks.toggleBreakpoint(stopping);

    const card = event.button === 0 ? this.#canvas.cardAt(this.#canvas.camera.at(event)) : undefined;
    if (!card) return this.#pan(event);
    if (event.shiftKey || event.ctrlKey || event.metaKey) return doc.toggle(card);
    // The tree of an earlier tick is only to look at.
    if (this.#canvas.outline !== doc.outline) return doc.pick(card);
    const cards = doc.isSelected(card) ? doc.selection : [card];
    const look = { family: card.family, label: cards.length > 1 ? `${cards.length} nodes` : card.text[0][1] };
    // An edit that was under way may land while they are held.
    const marks = [card, ...cards].map(({ id }) => doc.mark(id));
    const held = () => marks.map((mark) => doc.outline.byId.get(mark.now() ?? ""));
    const load = () => held().flatMap((card) => card ?? []);
    this.#drag(event, look, load, (isClick) => {
      const [pressed] = held();
      if (isClick && pressed) doc.pick(pressed);
      for (const mark of marks) mark.release();
    });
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
    this.#drag(event, entry, () => entry.node);
  }

  /** @param {PointerEvent} start @param {{ family: string, label: string }} look @param {() => Load} load @param {(isClick: boolean) => void} [end] */
  #drag(start, { family, label }, load, end) {
    const why = html("small");
    const ghost = html("div", { class: "ghost" }, chip(family), html("span", {}, label, why));
    let [last, aimed] = [start, ""];
    const preview = keepingUp(async () => {
      const target = this.#target(last);
      const place = target && (await this.#editing.preview(load(), target));
      if (!ghost.isConnected) return;
      fill(why, typeof place === "string" ? prose(place) : []);
      set(this.#canvas.dropMark, { d: typeof place === "object" ? markOf(place) : undefined });
    });
    const follow = () => {
      if (!ghost.isConnected) return;
      this.#canvas.camera.scrollNearEdge(last);
      const target = this.#target(last);
      if (aimed !== (aimed = `${target?.card?.id} ${target?.side} ${this.#doc.isCurrent}`)) preview();
      requestAnimationFrame(follow);
    };
    const move = (/** @type {PointerEvent} */ event) => {
      last = event;
      ghost.style.translate = `${event.clientX + 12}px ${event.clientY + 10}px`;
      if (ghost.isConnected || Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) < THRESHOLD)
        return;
      document.body.append(ghost);
      follow();
    };
    track(move, (event) => {
      const isDrag = ghost.isConnected;
      ghost.remove();
      set(this.#canvas.dropMark, { d: undefined });
      const target = isDrag && event && this.#target(event);
      // Let go where it was pressed, an entry of the palette is clicked.
      const isBack =
        event?.target instanceof Node &&
        start.target instanceof Element &&
        start.target.closest("button")?.contains(event.target);
      if (target && this.#canvas.outline !== this.#doc.outline)
        notify("This is the tree of an earlier tick. Go to the last tick to change it.");
      else if (target) this.#editing.drop(load(), target);
      else if (isDrag && event && !isBack) notify("Nothing was changed. Drop it in the picture, by a node.");
      end?.(!isDrag);
    });
  }

  /** A card's middle takes a child, and what is above or below that a sibling. Blank canvas goes by the nearest card. @param {PointerEvent} event @returns {Target | undefined} */
  #target(event) {
    if (!this.#canvas.camera.isUnder(event)) return undefined;
    const point = this.#canvas.camera.at(event);
    const card = this.#canvas.cardAt(point) ?? nearest(this.#canvas.outline.shown, point);
    if (!card) return { side: "inside" };
    const [, top, , height] = boxOf(card);
    const down = (point.y - top) / height;
    return { card, side: down < RIM ? "before" : down > 1 - RIM ? "after" : "inside" };
  }
}

/** @param {Card[]} cards @param {{ x: number, y: number }} point */
function nearest(cards, { x, y }) {
  let [best, least] = [cards.at(0), Infinity];
  for (const card of cards) {
    const [left, top, width, height] = boxOf(card);
    const distance = Math.hypot(Math.max(left - x, 0, x - left - width), Math.max(top - y, 0, y - top - height));
    if (distance < least) [best, least] = [card, distance];
  }
  return best;
}

/** A frame around the card that takes it, or a line on the side where it goes. @param {Target} place */
function markOf({ card, side }) {
  if (!card?.box) return undefined;
  const [left, top, width, height] = card.box;
  if (side === "inside") return `M${left - 4} ${top - 4}h${width + 8}v${height + 8}h${-width - 8}z`;
  return `M${left} ${side === "before" ? top - 4 : top + height + 4}h${Math.max(width, 120)}`;
}
