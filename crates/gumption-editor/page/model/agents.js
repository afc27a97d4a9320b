// The game's agents that have the words searched for: the first few for the list, and a sample for the map.

import { Signal } from "./signal.js";

/** @import { Agent, Area, Found } from "./debug-types.js" */
/** @import { Debugger } from "./debugger.js" */

const [MOST_LISTED, MOST_MAPPED] = [60, 1200];
/** Between searches. The game tells of more agents after each, so it is short while their number grows. */
const [HURRIED, SETTLED] = [30, 300];

/** @param {Agent} agent */
export const nameOf = ({ name, id }) => name || `#${id}`;

export class Agents {
  words = "";
  /** The part of the map that is in view, or none for all of it. @type {Area | undefined} */
  area;
  /** @type {Found | undefined} */
  found;
  onChange = new Signal();

  #debug;
  #timer = 0;
  #isSearching = false;
  #isStale = false;

  /** @param {Debugger} debug */
  constructor(debug) {
    this.#debug = debug;
    let wasRunning = false;
    debug.onChange.listen(() => wasRunning === (wasRunning = Boolean(debug.sight?.isRunning)) || this.search());
    document.addEventListener("visibilitychange", () => this.search());
  }

  /** Searches now, and again from time to time. A hidden page costs the game no searches. */
  async search() {
    clearTimeout(this.#timer);
    this.#isStale = true;
    if (this.#isSearching || document.hidden) return;
    const [{ words, area }, known] = [this, this.found?.known];
    [this.#isSearching, this.#isStale] = [true, false];
    const search = { words, area, most_listed: MOST_LISTED, most_mapped: MOST_MAPPED };
    const isRunning = this.#debug.sight?.isRunning;
    // The looks tell of a game that does not answer.
    this.found = isRunning ? await this.#debug.ask("agents", search).catch(() => undefined) : undefined;
    this.#isSearching = false;
    this.onChange.send();
    const isGrowing = this.found && this.found.known - (known ?? -Infinity) > MOST_LISTED;
    if (this.#isStale) this.search();
    else if (isRunning) this.#timer = setTimeout(() => this.search(), isGrowing ? HURRIED : SETTLED);
  }

  /** The best match for the words as they are now, which the list may not show yet. @returns {Promise<Agent | undefined>} */
  async first() {
    return (await this.#debug.ask("agents", { words: this.words, most_listed: 1, most_mapped: 0 })).listed[0];
  }

  /** @param {Agent | undefined} agent */
  async watch(agent) {
    if (agent && agent.id !== this.#debug.sight?.agent?.id) await this.#debug.ask("watch", { agent: agent.id });
  }

  /** Watches the next in the list, or the one before. @param {1 | -1} way */
  turn(way) {
    const listed = this.found?.listed ?? [];
    const at = listed.findIndex(({ id }) => id === this.#debug.sight?.agent?.id);
    return this.watch(listed.at(at < 0 ? 0 : (at + way) % listed.length));
  }
}
