// The ticks of a run, and which of them is shown. It does not know where they come from.

import { Signal } from "./signal.js";

/** @import { Frame } from "./run-types.js" */
/** @import { Overlay } from "./overlay.js" */

/**
 * @typedef {object} TickSource
 * @property {() => Promise<boolean>} step Shows the next tick, and tells whether there was one.
 */

/** Playing takes as long as the ticks do, within these milliseconds for each. */
const [LEAST_PAUSE, MOST_PAUSE] = [16, 2000];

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

  /** Takes other ticks from the same source. @param {Frame[]} frames @param {number} index */
  load(frames, index) {
    this.frames = frames;
    this.#show(index);
  }

  /** Makes a tick the last. It is shown, unless the user has turned to an earlier one. @param {number} number @param {Frame} frame */
  put(number, frame) {
    this.frames.splice(number, Infinity, frame);
    this.seek(this.index >= number - 1 ? number : this.index);
  }

  /** @param {number} index */
  seek(index) {
    this.#overlay.isFollowing = true;
    this.#show(index);
  }

  /** @param {number} index */
  #show(index) {
    this.index = Math.min(Math.max(index, 0), this.frames.length - 1);
    // Scores stand until they are next computed, as a utility node with memory does not score on every tick.
    const scored = this.frames.findLast((frame, at) => at <= this.index && Object.keys(frame.scores).length > 0);
    this.#overlay.show(this.frame, scored?.scores);
    this.onChange.send();
  }

  /** Returns whether there was a next tick. */
  async step() {
    return (await this.source?.step()) ?? false;
  }

  async play() {
    const spell = (this.#playing = {});
    this.onChange.send();
    try {
      while (this.#playing === spell) {
        const began = performance.now();
        if (!(await this.step())) break;
        const seconds = (this.frame?.seconds ?? 0) - (this.frames[this.index - 1]?.seconds ?? 0);
        const due = began + Math.min(Math.max(1000 * seconds, LEAST_PAUSE), MOST_PAUSE);
        await new Promise((resolve) => setTimeout(resolve, due - performance.now()));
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
