// A source of ticks with no game: the real engine runs the document, and the user answers for its tasks.

import { Answers, ofSort } from "./answers.js";
import { call } from "./server.js";
import { Signal } from "./signal.js";
import { serialQueue } from "./queue.js";

/** @import { Frame, Started } from "./run-types.js" */
/** @import { Answer, Given, Sort } from "./answers.js" */
/** @import { TreeDocument } from "./document.js" */
/** @import { Outline } from "./outline.js" */
/** @import { Playback } from "./playback.js" */
/** @typedef {{ trial: number | undefined, frames: Frame[], given: Given[], index: number }} Run */

/** What each kind of task can answer. The first is its answer at the start. @type {Record<string, string[]>} */
export const ANSWERS = {
  condition: ["failure", "success"],
  instant: ["success", "failure"],
  sure: ["success"],
  action: ["running", "success", "failure"],
  composite: ["sequence", "selector"],
};

const [USUAL_SECONDS, USUAL_SCORE] = ["0.25", 0.5];

export class Trial {
  /** @type {string | null} */
  main = null;
  /** @type {Started | undefined} */
  started;
  /** These two hold for a whole run. @type {Map<string, string>} */
  variables = new Map();
  /** @type {Map<string, string>} */
  targets = new Map();
  /** Why the last tick was refused, until an answer changes. */
  refusal = "";
  onChange = new Signal();

  #doc;
  #playback;
  #answers = new Answers();
  /** The last run that an edit has ended. It comes back if the tree does. @type {Run | undefined} */
  #ended;
  /** The one that the ticks have their names from. @type {Outline | undefined} */
  #outline;
  /** Starts and ticks reach the server in order. */
  #inTurn = serialQueue();

  /** @param {TreeDocument} doc @param {Playback} playback */
  constructor(doc, playback) {
    this.#doc = doc;
    this.#playback = playback;
    doc.onLoad.listen(() => this.isOn && this.stop());
    // A used file can change the tree too, and only the outline tells of that.
    for (const signal of [doc.onText, doc.onOutline]) signal.listen(() => this.isOn && this.#catchUp());
  }

  get isOn() {
    return this.#playback.source === this;
  }

  /** The number of the tick that the answers are for. */
  get #tick() {
    return this.#playback.index + 1;
  }

  /** Whether the next tick will take the place of later ones. */
  get diverges() {
    return this.#answers.differAt(this.#tick);
  }

  /** Starts from the beginning, with the same answers. */
  start() {
    this.#answers.turnTo(this.#tick, []);
    this.#ended = this.#outline = undefined;
    this.#playback.attach(this);
    return this.#catchUp();
  }

  stop() {
    this.#answers.turnTo(this.#tick, []);
    this.main = null;
    this.started = this.#ended = undefined;
    this.#playback.attach(undefined);
    this.onChange.send();
  }

  /** Goes on with the run if the text still has its tree, and otherwise starts another. */
  #catchUp() {
    return this.#inTurn(async () => {
      await this.#doc.settled();
      const [{ outline }, { frames }, trial] = [this.#doc, this.#playback, this.started?.trial];
      if (!this.isOn || outline === this.#outline) return;
      if (!outline.trees.some((tree) => tree.name === this.main)) this.main = null;
      const present = frames.length > 0 ? { trial, frames, given: this.#answers.given, index: 0 } : undefined;
      const run = present ?? this.#ended;
      const started = await this.#begin(run?.trial, present ? undefined : trial);
      if (frames !== this.#playback.frames) return;
      if (present) present.index = this.#playback.index;

      [this.started, this.#outline, this.refusal] = [started, outline, ""];
      if (run && started.renamed) {
        const names = new Map(Object.entries(started.renamed));
        if (!present) this.#answers.turnTo(this.#tick, run.given);
        this.#ended = undefined;
        this.#playback.load(names.size > 0 ? run.frames.map((frame) => renamed(frame, names)) : run.frames, run.index);
      } else if (present) {
        this.#ended = present;
        this.#answers.turnTo(this.#tick, []);
        this.#playback.attach(this);
      }
      this.onChange.send();
    });
  }

  /** @param {number | undefined} resumes @param {number | undefined} replaces @returns {Promise<Started>} */
  async #begin(resumes, replaces) {
    const [variables, targets] = [this.variables, this.targets].map((map) => Object.fromEntries(map));
    /** @type {Started} */
    const started = await call("start", { ...this.#doc.draft, main: this.main, variables, targets, resumes, replaces });
    const fresh = started.tasks.filter(([name, kind]) => kind === "targets" && !this.targets.has(name));
    for (const [name] of fresh) this.targets.set(name, "#1, #2");
    return fresh.length > 0 ? this.#begin(resumes, started.trial) : started;
  }

  /** What the next tick gets. @param {Sort} sort @param {string} [name] */
  get(sort, name = "") {
    const answer = this.#answers.get(this.#tick, sort, name);
    return sort === "seconds" ? answer || USUAL_SECONDS : sort === "score" ? (answer ?? USUAL_SCORE) : answer;
  }

  /** @param {Sort} sort @param {string} name @param {Answer} answer */
  set(sort, name, answer) {
    this.#answers.set(sort, name, answer);
    this.refusal = "";
    this.onChange.send();
  }

  /** @param {[name: string, kind: string]} task */
  result([name, kind]) {
    return ANSWERS[kind].find((answer) => answer === this.get("result", name)) ?? ANSWERS[kind][0];
  }

  /** @param {[name: string, kind: string]} task @param {string} answer */
  answer([name, kind], answer) {
    if (ANSWERS[kind]?.includes(answer)) this.set("result", name, answer);
  }

  /** Shows the next tick. It is a new one at the end of the run, or if its answers have changed. */
  step() {
    return this.#inTurn(async () => {
      const [{ started }, { frames }, number] = [this, this.#playback, this.#tick];
      if (started?.trial === undefined) return false;
      if (number < frames.length && !this.diverges) {
        this.#answers.pass();
        this.#playback.seek(number);
        return true;
      }
      const given = this.#given(started);
      try {
        const frame = await call("tick", { trial: started.trial, number, ...asStep(given, started) });
        if (frames !== this.#playback.frames) return false;
        this.#answers.spend(number, given);
        this.refusal = "";
        this.#playback.put(number, frame);
        return true;
      } catch (error) {
        this.refusal = /** @type {Error} */ (error).message;
        return false;
      } finally {
        this.onChange.send();
      }
    });
  }

  /** With the answers that were never set, so that a later change can be told from none. @param {Started} started */
  #given({ tasks }) {
    const given = this.#answers.at(this.#tick).set("seconds ", this.get("seconds"));
    for (const [name, kind] of tasks) {
      if (kind === "scorer") given.set(`score ${name}`, this.get("score", name));
      if (ANSWERS[kind]) given.set(`result ${name}`, this.result([name, kind]));
    }
    return given;
  }
}

/** @param {Given} given @param {Started} started */
function asStep(given, { keys }) {
  const writes = Object.entries(ofSort(given, "write")).filter(([name]) => keys?.some(([key]) => key === name));
  return {
    seconds: given.get("seconds "),
    results: ofSort(given, "result"),
    scores: ofSort(given, "score"),
    writes: Object.fromEntries(writes),
    signals: Object.keys(ofSort(given, "signal")),
    carried: ofSort(given, "carried"),
    taken: Object.keys(ofSort(given, "taken")),
  };
}

/** A tick whose nodes have moved to other lines. @param {Frame} frame @param {Map<string, string>} names @returns {Frame} */
function renamed(frame, names) {
  const id = (/** @type {string} */ place) => place.replace(/[^/]+/g, (node) => names.get(node) ?? node);
  /** @template T @param {Record<string, T>} byPlace */
  const rekeyed = (byPlace) => Object.fromEntries(Object.entries(byPlace).map(([place, value]) => [id(place), value]));
  return {
    ...frame,
    marks: rekeyed(frame.marks),
    scores: rekeyed(frame.scores),
    lines: frame.lines.map(id),
    followed: frame.followed.map(id),
    plans: frame.plans.map((plan) => ({
      ...plan,
      place: id(plan.place),
      steps: plan.steps.map(([place, name]) => [id(place), name]),
    })),
    events: frame.events.map((event) => ({ ...event, place: id(event.place) })),
  };
}
