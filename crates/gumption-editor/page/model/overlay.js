// What a run puts over the picture, whether it is a trial, a game or a recording.

import { ancestry, callsOf } from "./outline.js";
import { Signal } from "./signal.js";

/** @import { Card, Outline } from "./outline.js" */
/** @import { Frame, Plan } from "./run-types.js" */
/** @typedef {{ number: number, stage: string }} Step One place of a node in a plan. */
/** @typedef {{ level: number, label: string }} Heat Its level is from 0, for never, to 5. */

/** How a plan's step stands. @param {number} index @param {number} done */
export const stageOf = (index, done) => (index < done ? "done" : index === done ? "running" : "ahead");

export class Overlay {
  /** @type {Frame | undefined} */
  frame;
  /** Of the shown tick, by card. @type {Map<string, string>} */
  marks = new Map();
  /** @type {Map<string, number>} */
  scores = new Map();
  /** The lines that led to the present states. @type {Set<string>} */
  lines = new Set();
  /** Those that were taken in this very tick. @type {Set<string>} */
  followed = new Set();
  /** @type {Plan[]} */
  plans = [];
  /** The tree that the shown tick ran, if that is drawn in place of the document's. @type {Outline | undefined} */
  outline;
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
    this.lines = setWithHomes(heat ? [] : (frame?.lines ?? []));
    this.followed = setWithHomes(heat ? [] : (frame?.followed ?? []));
    this.plans = heat ? [] : (frame?.plans ?? []);
    this.onChange.send();
  }

  /** Each card between a planner and its steps, with the steps at it or under it. @param {Outline} outline */
  stepsUnder(outline) {
    /** @type {Map<Card, Step[]>} */
    const byCard = new Map();
    for (const { place: planner, steps, first, done } of this.plans) {
      const plannerNode = planner.slice(callsOf(planner).length);
      for (const [offset, [place]] of steps.entries()) {
        const step = { number: first + offset + 1, stage: stageOf(first + offset, done) };
        // A step in a call counts for that `run`, and for the called tree's own cards.
        const nodes = place.split("/");
        const calls = nodes.map((_, end) => nodes.slice(0, end + 1)).slice(planner.split("/").length - 1);
        const ids = calls.flatMap((call) => call.map((_, start) => call.slice(start).join("/")));
        const cards = ids.flatMap((id) => {
          const path = ancestry(outline.byId.get(id));
          return path.slice(
            0,
            path.findIndex(({ node, parent }) => node === plannerNode || !parent),
          );
        });
        for (const card of new Set(cards)) byCard.set(card, [...(byCard.get(card) ?? []), step]);
      }
    }
    return byCard;
  }

  /** @param {Outline | undefined} outline */
  showTree(outline) {
    if (this.outline === outline) return;
    this.outline = outline;
    this.onChange.send();
  }

  /** @param {boolean} isOn */
  follow(isOn) {
    if (this.isFollowing === isOn) return;
    this.isFollowing = isOn;
    this.onChange.send();
  }
}

/** @param {string[]} places */
const setWithHomes = (places) =>
  new Set(withHomes(Object.fromEntries(places.map((place) => [place, true])), () => true).keys());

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
