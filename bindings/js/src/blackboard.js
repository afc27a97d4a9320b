import { inTransit, refer } from "./objects.js";
import { ownHolder, request } from "./runtime.js";
import { hash, load, save } from "./saves.js";

/** @import { LoadOptions, SaveOptions, Value } from "./types.js" */

/** The keys that trees declare as `shared`. The agents that have one are a squad. */
export class SharedBlackboard {
  /**
   * @internal
   * @type {number}
   */
  number = ownHolder(this, request("board.new"));
  /** @type {unknown[]} */
  #held = [];

  /**
   * @param {string} key
   * @returns {any}
   */
  get(key) {
    return request("board.get", this.number, key);
  }

  /**
   * Writes a key, or with `undefined` clears it.
   * @param {string} key
   * @param {Value} value
   */
  set(key, value) {
    request("board.set", this.number, key, refer(value));
  }

  /**
   * Signals the whole squad.
   * @param {string} name
   * @param {Value} [value]
   */
  signal(name, value) {
    request("board.signal", this.number, name, refer(value));
  }

  /** @param {SaveOptions} [options] */
  save(options = {}) {
    return save(this, options);
  }

  /**
   * Load it after its agents. Returns a line for each thing that was lost.
   * @param {Uint8Array | ArrayBuffer} bytes
   * @param {LoadOptions} [options]
   */
  load(bytes, options = {}) {
    return load(this, bytes, options);
  }

  /** @param {SaveOptions} [options] */
  hash(options = {}) {
    return hash(this, options);
  }

  /**
   * @internal
   * @param {import("./runtime.js").Notice} notice
   */
  heed({ objects }) {
    inTransit.push(this.#held);
    this.#held = objects;
  }
}
