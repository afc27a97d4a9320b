// What all of a game's agents are doing, asked for from time to time.

import { Poller } from "./poller.js";
import { Signal } from "./signal.js";

/** @import { CrowdFigures } from "./debug-types.js" */
/** @import { Debugger } from "./debugger.js" */

const PACE_MILLISECONDS = 500;

export class Crowd {
  /** @type {CrowdFigures | undefined} */
  figures;
  /** Whether its chart takes the place of the agent's timeline. */
  isShown = false;
  onChange = new Signal();

  #debug;
  /** The key of the choice to chart. @type {string | undefined} */
  #choice;
  #poller;

  /** @param {Debugger} debug */
  constructor(debug) {
    this.#debug = debug;
    this.#poller = new Poller(debug, PACE_MILLISECONDS, () => this.#ask());
    debug.onSubject.listen(() => {
      this.figures = this.#choice = undefined;
      this.show(false);
    });
    debug.onStop.listen(() => this.show(false));
  }

  /** @param {boolean} isShown */
  show(isShown) {
    this.isShown = isShown;
    this.onChange.send();
  }

  /** @param {string} key */
  chart(key) {
    this.#choice = key;
    this.refresh();
  }

  refresh() {
    this.#poller.poll();
  }

  async #ask() {
    const { sight, subject } = this.#debug;
    const request = { choice: this.#choice, behavior: sight?.agent?.behavior };
    // The looks tell of a game that does not answer.
    const figures = sight?.isRunning ? await this.#debug.ask("crowd", request).catch(() => undefined) : undefined;
    if (figures === null || subject !== this.#debug.subject) return;
    this.figures = figures;
    // So that the chart stays when the page turns to an agent of another tree.
    if (this.isShown) this.#choice ??= figures?.chart?.key;
    this.onChange.send();
  }
}
