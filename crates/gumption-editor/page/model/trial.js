// A source of ticks with no game: the real engine runs the document, and the user answers for its tasks.

import { call } from "./server.js";
import { Signal } from "./signal.js";
import { serialQueue } from "./queue.js";

/** @import { Frame, Started } from "../types.js" */
/** @import { TreeDocument } from "./document.js" */
/** @import { Playback } from "./playback.js" */

/** What each kind of task can answer. The first is its answer at the start. @type {Record<string, string[]>} */
export const ANSWERS = {
  condition: ["failure", "success"],
  instant: ["success", "failure"],
  sure: ["success"],
  action: ["running", "success", "failure"],
  composite: ["sequence", "selector"],
};

export class Trial {
  seconds = 0.25;
  /** @type {string | null} */
  main = null;
  /** @type {Started | undefined} */
  started;
  /** These six outlast a restart. @type {Map<string, string>} */
  results = new Map();
  /** @type {Map<string, number>} */
  scores = new Map();
  /** @type {Map<string, string>} */
  variables = new Map();
  /** @type {Map<string, string>} */
  targets = new Map();
  /** The value that each signal carries. @type {Map<string, string>} */
  carried = new Map();
  /** The claims that get no place. @type {Set<string>} */
  taken = new Set();
  /** These two go with the next tick. @type {Map<string, string>} */
  writes = new Map();
  /** @type {Set<string>} */
  signals = new Set();
  onChange = new Signal();

  #doc;
  #playback;
  /** Starts and ticks reach the server in order. */
  #inTurn = serialQueue();

  /** @param {TreeDocument} doc @param {Playback} playback */
  constructor(doc, playback) {
    this.#doc = doc;
    this.#playback = playback;
    doc.onLoad.listen(() => this.isOn && this.stop());
    // Ticks tell of nodes by line, so they hold for one text only.
    doc.onText.listen(() => this.isOn && this.start());
  }

  get isOn() {
    return this.#playback.source === this;
  }

  start() {
    this.#playback.attach(this);
    const frames = this.#playback.frames;
    return this.#inTurn(async () => {
      await this.#doc.settled();
      if (frames !== this.#playback.frames) return;
      if (!this.#doc.outline.trees.some((tree) => tree.name === this.main)) this.main = null;
      this.started = await this.#begin();
      this.onChange.send();
    });
  }

  /** @returns {Promise<Started>} */
  async #begin() {
    const [variables, targets] = [this.variables, this.targets].map((map) => Object.fromEntries(map));
    /** @type {Started} */
    const started = await call("start", { ...this.#doc.draft, main: this.main, variables, targets });
    const fresh = started.tasks.filter(([name, kind]) => kind === "targets" && !this.targets.has(name));
    for (const [name] of fresh) this.targets.set(name, "#1, #2");
    for (const [name, kind] of started.tasks) {
      if (kind === "scorer" && !this.scores.has(name)) this.scores.set(name, 0.5);
      if (ANSWERS[kind]?.includes(this.results.get(name) ?? "") === false) this.results.set(name, ANSWERS[kind][0]);
    }
    for (const key of this.writes.keys()) if (!started.keys?.some(([name]) => name === key)) this.writes.delete(key);
    return fresh.length > 0 ? this.#begin() : started;
  }

  stop() {
    this.main = null;
    this.started = undefined;
    this.#playback.attach(undefined);
    this.onChange.send();
  }

  /** @param {[name: string, kind: string]} task @param {string} answer */
  answer([name, kind], answer) {
    if (ANSWERS[kind]?.includes(answer)) this.results.set(name, answer);
    this.onChange.send();
  }

  /** @returns {Promise<Frame | undefined>} */
  next() {
    return this.#inTurn(async () => {
      const trial = this.started?.trial;
      if (trial === undefined) return undefined;
      const maps = [this.results, this.scores, this.writes, this.carried];
      const [results, scores, writes, carried] = maps.map((map) => Object.fromEntries(map));
      const [signals, taken] = [[...this.signals], [...this.taken]];
      this.writes.clear();
      this.signals.clear();
      return call("tick", { trial, seconds: this.seconds, results, scores, writes, signals, carried, taken }).finally(
        () => this.onChange.send(),
      );
    });
  }
}
