// What a run puts over the picture, whether it is a trial, a game or a recording.

import { callsOf } from "./outline.js";
import { Signal } from "./signal.js";

/** @import { Frame } from "../types.js" */
/** @typedef {{ level: number, label: string }} Heat Its level is from 0, for never, to 5. */

export class Overlay {
  /** @type {Frame | undefined} */
  frame;
  /** Of the shown tick, by card. @type {Map<string, string>} */
  marks = new Map();
  /** @type {Map<string, number>} */
  scores = new Map();
  /** By node. It takes the place of the marks and the scores. @type {Map<string, Heat> | undefined} */
  heat;
  /** The node whose breakpoint holds the game. @type {string | undefined} */
  stop;
  /** Whether nodes show their breakpoints and forced answers. */
  isLive = false;
  /** Whether the camera goes to what starts to run. It stops when the user takes hold of the picture. */
  isFollowing = true;
  onChange = new Signal();

  /** @param {Frame | undefined} frame @param {Record<string, number>} [scores] @param {Map<string, Heat>} [heat] */
  show(frame, scores = {}, heat = undefined) {
    this.frame = frame;
    this.heat = heat;
    this.marks = heat ? new Map() : withHomes(frame?.marks ?? {}, (mark) => mark === "running");
    this.scores = heat ? new Map() : withHomes(scores, () => true);
    this.onChange.send();
  }

  /** @param {boolean} isOn */
  follow(isOn) {
    if (this.isFollowing === isOn) return;
    this.isFollowing = isOn;
    this.onChange.send();
  }
}

/** Gives what happened in a call to the called tree's own cards too. @template T @param {Record<string, T>} byPlace @param {(value: T) => boolean} prevails */
function withHomes(byPlace, prevails) {
  const all = new Map(Object.entries(byPlace));
  for (const [place, value] of Object.entries(byPlace)) {
    for (let id = place; callsOf(id);) {
      id = id.slice(id.indexOf("/") + 1);
      if (!all.has(id) || prevails(value)) all.set(id, value);
    }
  }
  return all;
}
