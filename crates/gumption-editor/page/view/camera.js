// Which part of the picture is on screen.

import { clamp } from "./dom.js";

/** @import { Box } from "../types.js" */

const [LEAST_ZOOM, MOST_ZOOM] = [0.01, 2.5];
/** Wide enough to keep a node clear of the floating tools. */
const MARGIN = 56;

/** A drag this near an edge scrolls. */
const EDGE = 32;

export class Camera {
  x = MARGIN;
  y = MARGIN;
  zoom = 1;
  #element;
  #onMove;
  /** Kept, because asking for it in the middle of an edit would lay the page out an extra time. */
  #size = { width: 0, height: 0 };

  /** @param {Element} element @param {() => void} onMove @param {() => void} onResize For a new width, which keeps the middle. */
  constructor(element, onMove, onResize) {
    this.#element = element;
    this.#onMove = onMove;
    new ResizeObserver(([entry]) => {
      const wider = this.#size.width > 0 ? entry.contentRect.width - this.#size.width : 0;
      this.#size = entry.contentRect;
      this.pan(wider / 2, 0);
      if (Math.abs(wider) >= 1) onResize();
    }).observe(element);
  }

  get #screen() {
    return this.#element.getBoundingClientRect();
  }

  /** What is in view, with so many screen pixels more on each side. @returns {Box} */
  view(extra = 0) {
    const [{ width, height }, { x, y, zoom }] = [this.#size, this];
    return [(-x - extra) / zoom, (-y - extra) / zoom, (width + 2 * extra) / zoom, (height + 2 * extra) / zoom];
  }

  /** Where the pointer is in the picture. @param {MouseEvent} event */
  at({ clientX, clientY }) {
    const { left, top } = this.#screen;
    return { x: (clientX - left - this.x) / this.zoom, y: (clientY - top - this.y) / this.zoom };
  }

  /** @param {MouseEvent} event */
  isUnder({ clientX, clientY }) {
    const { left, top, right, bottom } = this.#screen;
    return clientX >= left && clientX <= right && clientY >= top && clientY <= bottom;
  }

  /** One frame's worth, for a drag. @param {MouseEvent} event */
  scrollNearEdge(event) {
    const { left, top, right, bottom } = this.#screen;
    /** @param {number} at @param {number} low @param {number} high */
    const push = (at, low, high) => (Math.max(low + EDGE - at, 0) - Math.max(at - high + EDGE, 0)) / 2;
    if (this.isUnder(event)) this.pan(push(event.clientX, left, right), push(event.clientY, top, bottom));
  }

  /** @param {number} right @param {number} down */
  pan(right, down) {
    this.x += right;
    this.y += down;
    this.#onMove();
  }

  /** About the pointer, or else the middle. @param {number} factor @param {MouseEvent} [event] */
  zoomBy(factor, event) {
    const [left, top, width, height] = this.view();
    const { x, y } = event ? this.at(event) : { x: left + width / 2, y: top + height / 2 };
    const before = this.zoom;
    this.zoom = clamp(before * factor, LEAST_ZOOM, MOST_ZOOM);
    this.pan(x * (before - this.zoom), y * (before - this.zoom));
  }

  /** Shows all of a picture of this size, or its top if that would take less than `leastZoom`. @param {number} width @param {number} height */
  fit(width, height, leastZoom = LEAST_ZOOM) {
    const screen = (this.#size = this.#screen);
    this.zoom = clamp(Math.min((screen.width - MARGIN) / width, (screen.height - 2 * MARGIN) / height), leastZoom, 1);
    this.x = Math.max((screen.width - width * this.zoom) / 2, MARGIN / 2);
    this.y = Math.max((screen.height - height * this.zoom) / 2, MARGIN);
    this.#onMove();
  }

  /** Moves no more than it takes to see a box. One that was far away goes to the middle. @param {Box} box */
  reveal([left, top, width, height]) {
    const [viewLeft, viewTop, viewWidth, viewHeight] = this.view(-MARGIN / 2);
    const right = Math.max(viewLeft - left, Math.min(0, viewLeft + viewWidth - left - width));
    const down = Math.max(
      viewTop - top + MARGIN / 2 / this.zoom,
      Math.min(0, viewTop + viewHeight - top - height - MARGIN / this.zoom),
    );
    const centred = viewTop + viewHeight / 2 - top - height / 2;
    this.pan(right * this.zoom, (Math.abs(down) > viewHeight / 4 ? centred : down) * this.zoom);
  }
}
