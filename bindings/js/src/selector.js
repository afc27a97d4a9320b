import { own, request } from "./runtime.js";
import { hash, load, save } from "./saves.js";

/**
 * Chooses by score as a `utility` node does, and runs nothing.
 * @template {string} Option
 */
export class Selector {
  /**
   * @internal
   * @type {number}
   */
  number;

  /**
   * @param {readonly Option[]} options
   * @param {{ margin?: number, hold?: number }} [settings] A choice stays for `hold` seconds, and until another leads by `margin`.
   */
  constructor(options, settings) {
    this.number = own(this, request("selector.new", options, settings));
  }

  /**
   * Returns the choice. With every score at 0 there is none.
   * @param {number} seconds
   * @param {Record<Option, number> | number[]} scores From 0 to 1, by name or in order.
   * @returns {Option | undefined}
   */
  update(seconds, scores) {
    return request("selector.update", this.number, seconds, scores);
  }

  /** @returns {Option | undefined} */
  get choice() {
    return request("selector.choice", this.number);
  }

  reset() {
    request("selector.reset", this.number);
  }

  save() {
    return save(this, {});
  }

  /** @param {Uint8Array | ArrayBuffer} bytes */
  load(bytes) {
    return load(this, bytes, {});
  }

  hash() {
    return hash(this, {});
  }
}
