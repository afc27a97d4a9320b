// The game's agents that fit a search: the first few for the list, and a sample for the map.

import { Poller } from "./poller.js";
import { Signal } from "./signal.js";

/** @import { Agent, Area, Found, GameNode } from "./debug-types.js" */
/** @import { Debugger } from "./debugger.js" */

const [MOST_LISTED, MOST_MAPPED] = [60, 1200];
const PACE_MILLISECONDS = 300;

/** @param {{ id: number, name: string }} agent */
export const nameOf = ({ name, id }) => name || `#${id}`;

export class Agents {
  words = "";
  /** The node that they must be running. @type {{ node: GameNode, name: string } | undefined} */
  place;
  /** The part of the map that is in view, or none for all of it. @type {Area | undefined} */
  area;
  /** @type {Found | undefined} */
  found;
  /** What the game has against the words. @type {string | undefined} */
  refusal;
  /** Whether `found` is still the answer to an earlier search. */
  isSearching = false;
  onChange = new Signal();
  /** Sent when something other than the search box has asked for agents. */
  onAsked = new Signal();

  #debug;
  #poller;

  /** @param {Debugger} debug */
  constructor(debug) {
    this.#debug = debug;
    this.#poller = new Poller(debug, PACE_MILLISECONDS, () => this.#ask());
    let versions = "";
    debug.onChange.listen(() => {
      // The game's name for a node is another node's in a new tree.
      const isNew = versions !== (versions = JSON.stringify([debug.sight?.process, debug.sight?.behaviors]));
      if (isNew && this.place) this.find(this.words, undefined);
    });
  }

  /** @param {string} words @param {Agents["place"]} place */
  find(words, place) {
    [this.words, this.place, this.isSearching] = [words, place, true];
    this.onChange.send();
    this.refresh();
  }

  /** Brings the list into view, with these. @param {string} words @param {Agents["place"]} [place] */
  lookFor(words, place) {
    this.find(words, place);
    this.onAsked.send();
  }

  refresh() {
    this.#poller.poll();
  }

  async #ask() {
    const [{ words, place, area }, { subject, sight }] = [this, this.#debug];
    const search = { words, node: place?.node, area, most_listed: MOST_LISTED, most_mapped: MOST_MAPPED };
    const answer = sight?.isRunning ? await this.#debug.ask("agents", search).catch((error) => error) : undefined;
    if (subject !== this.#debug.subject) return;
    [this.found, this.refusal] = answer instanceof Error ? [undefined, answer.message] : [answer, undefined];
    this.isSearching = words !== this.words || place !== this.place;
    this.onChange.send();
  }

  /** The best match for the search as it is now, which the list may not show yet. @returns {Promise<Agent | undefined>} */
  async first() {
    return (await this.#debug.ask("agents", { words: this.words, node: this.place?.node, most_listed: 1 })).listed[0];
  }

  /** Turns to an agent, which is recorded from then on. @param {{ id: number } | undefined} agent */
  async watch(agent) {
    if (agent) await this.#debug.ask("watch", { agent: agent.id });
  }

  /** Ends an agent's recording, and drops its ticks. @param {{ id: number }} agent */
  async unwatch({ id }) {
    await this.#debug.ask("unwatch", { agent: id });
  }

  /** Turns to the next in the list, or the one before. @param {1 | -1} way */
  turn(way) {
    const listed = this.found?.listed ?? [];
    const at = listed.findIndex(({ id }) => id === this.#debug.sight?.agent?.id);
    return this.watch(listed.at(at < 0 ? 0 : (at + way) % listed.length));
  }
}
