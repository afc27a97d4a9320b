// Searches of the game's job boards and squads, which are made again for as long as the game runs.

import { Poller } from "./poller.js";
import { Signal } from "./signal.js";

/** @import { Debugger } from "./debugger.js" */

/** @typedef {{ name: string, agent: number | null }} Who */
/** @template R @typedef {{ rows: R[], count: number }} Excerpt */
/** @typedef {"stuck" | "taken" | "waiting"} Group */
/**
 * @typedef {object} JobRequest
 * @property {string} id
 * @property {string} title
 * @property {number} priority
 * @property {Group} group
 * @property {string} state
 * @property {Who | null} worker
 * @property {number | null} backIn
 * @property {{ worker: Who, reason: string | null, count: number } | null} failure
 * @property {boolean} isUnserved
 * @property {Excerpt<Who>} refusedBy
 */
/** @typedef {{ resource: string, amount: number | null, worker: Who, request: string }} Reservation */
/**
 * @typedef {object} Board
 * @property {string} name
 * @property {string[]} boards
 * @property {number} seconds
 * @property {number[]} groups
 * @property {Excerpt<JobRequest>} requests
 * @property {Excerpt<Reservation>} reservations
 */
/** @typedef {{ name: string, of: string | null, slots: number, holders: Excerpt<Who> }} Claim */
/**
 * @typedef {object} Squad
 * @property {number} id
 * @property {string} name
 * @property {Excerpt<Who>} members
 * @property {Excerpt<[string, string | null]>} keys
 * @property {Excerpt<[string, number]>} cooldowns
 * @property {Excerpt<Claim>} claims
 */
/** @typedef {{ receiver: Who, signals: Excerpt<{ name: string, value: string | null, seconds: number }> }} SignalQueue */
/** @typedef {{ any: boolean, squads: Excerpt<Squad>, queues: Excerpt<SignalQueue> }} Squads */

/** Between searches. Out of view, one only tells whether there is anything to show. */
const [IN_VIEW, OUT_OF_VIEW] = [300, 1500];

/** @template Answer */
export class LiveSearch {
  /** None while the game is not running, or has nothing of the kind. @type {Answer | undefined} */
  answer;
  onChange = new Signal();

  #poller;

  /** @param {Debugger} debug @param {string} call @param {() => object | undefined} question None while out of view. */
  constructor(debug, call, question) {
    let due = 0;
    this.#poller = new Poller(debug, IN_VIEW, async () => {
      const [asked, isRunning] = [question(), debug.sight?.isRunning];
      if (isRunning && !asked && performance.now() < due) return;
      due = isRunning ? performance.now() + OUT_OF_VIEW : 0;
      // The looks tell of a game that does not answer.
      this.answer = (isRunning ? await debug.ask(call, asked).catch(() => null) : null) ?? undefined;
      this.onChange.send();
    });
    debug.onTab.listen(() => this.ask());
  }

  ask() {
    return this.#poller.poll();
  }
}
