// Asks a game something again and again, while it runs and the page is in view. A hidden page costs it nothing.

/** @import { Debugger } from "./debugger.js" */

export class Poller {
  #debug;
  #pace;
  #ask;
  #timer = 0;
  #isAsking = false;
  #isStale = false;

  /** It also asks when the game starts and ends. @param {Debugger} debug @param {number} pace In milliseconds. @param {() => Promise<void>} ask */
  constructor(debug, pace, ask) {
    this.#debug = debug;
    this.#pace = pace;
    this.#ask = ask;
    let stood = "";
    debug.onChange.listen(() => {
      const { isRunning, isPaused, agent } = debug.sight ?? {};
      if (stood !== (stood = `${isRunning} ${isPaused} ${Boolean(agent)}`)) this.poll();
    });
    document.addEventListener("visibilitychange", () => this.poll());
  }

  /** Asks now, or as soon as the last question is answered. */
  async poll() {
    clearTimeout(this.#timer);
    this.#isStale = true;
    if (this.#isAsking || document.hidden) return;
    [this.#isAsking, this.#isStale] = [true, false];
    await this.#ask().finally(() => (this.#isAsking = false));
    if (this.#isStale) this.poll();
    else if (this.#debug.sight?.isRunning) this.#timer = setTimeout(() => this.poll(), this.#pace);
  }
}
