// The ticks of a run, and which of them is shown. It does not know where they come from.

import { Signal } from "./signal.js";

/** @import { Frame } from "../types.js" */
/** @import { Overlay } from "./overlay.js" */

/**
 * @typedef {object} TickSource
 * @property {() => Promise<Frame | undefined>} next Makes one more tick, if it can.
 * @property {number} seconds The time between ticks while playing.
 */

export class Playback {
  /** @type {TickSource | undefined} */
  source;
  /** @type {Frame[]} */
  frames = [];
  index = -1;
  onChange = new Signal();
  /** Stands for the spell of playing that is under way. @type {object | undefined} */
  #playing;
  #overlay;

  /** @param {Overlay} overlay */
  constructor(overlay) {
    this.#overlay = overlay;
  }

  /** @returns {Frame | undefined} */
  get frame() {
    return this.frames[this.index];
  }

  get isPlaying() {
    return this.#playing !== undefined;
  }

  /** Starts afresh. With no source, nothing is shown. @param {TickSource | undefined} source */
  attach(source) {
    this.source = source;
    this.frames = [];
    this.#playing = undefined;
    this.seek(-1);
  }

  /** Adds a tick, and shows it unless the user is looking at an earlier one. @param {Frame} frame */
  push(frame) {
    const isAtEnd = this.index === this.frames.length - 1;
    this.frames.push(frame);
    this.seek(this.index + Number(isAtEnd));
  }

  /** @param {number} index */
  seek(index) {
    this.index = Math.min(Math.max(index, 0), this.frames.length - 1);
    // Scores stand until they are next computed, as a utility node with memory does not score on every tick.
    const scored = this.frames.findLast((frame, at) => at <= this.index && Object.keys(frame.scores).length > 0);
    this.#overlay.isFollowing = true;
    this.#overlay.show(this.frame, scored?.scores);
    this.onChange.send();
  }

  /** Shows the next tick, which at the end of the timeline is a new one. Returns whether there was one. */
  async step() {
    if (this.index < this.frames.length - 1) {
      this.seek(this.index + 1);
      return true;
    }
    const frames = this.frames;
    const frame = await this.source?.next();
    if (!frame || frames !== this.frames) return false;
    this.push(frame);
    return true;
  }

  async play() {
    const spell = (this.#playing = {});
    this.onChange.send();
    try {
      while (this.#playing === spell) {
        const due = new Promise((resolve) => setTimeout(resolve, Math.max(1000 * (this.source?.seconds ?? 0), 16)));
        if (!(await this.step())) break;
        await due;
      }
    } finally {
      if (this.#playing === spell) this.pause();
    }
  }

  pause() {
    this.#playing = undefined;
    this.onChange.send();
  }
}
