/** Tells its listeners that something has changed. */
export class Signal {
  /** @type {(() => void)[]} */
  #listeners = [];
  /** @type {(() => void)[]} */
  #waiting = [];

  /** @param {() => void} listener */
  listen(listener) {
    this.#listeners.push(listener);
  }

  /** Resolves when it is next sent. @returns {Promise<void>} */
  next() {
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  send() {
    for (const resolve of this.#waiting.splice(0)) resolve();
    for (const listener of this.#listeners) listener();
  }
}
