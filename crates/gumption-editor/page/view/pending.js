// The fields that hold text which the document lacks: half typed, or refused.

import { Signal } from "../model/signal.js";

class PendingFields {
  onChange = new Signal();
  /** @type {Map<Element, { label: string, commit: () => unknown }>} */
  #fields = new Map();

  /** @param {Element} element @param {string} label @param {() => unknown} commit Hands its text in, as Enter does. */
  add(element, label, commit) {
    this.#fields.set(element, { label, commit });
    this.onChange.send();
  }

  /** @param {Element} element */
  delete(element) {
    if (this.#fields.delete(element)) this.onChange.send();
  }

  get labels() {
    return this.#present().map(({ label }) => label);
  }

  commit() {
    for (const { commit } of this.#present()) commit();
  }

  #present() {
    for (const element of this.#fields.keys()) if (!element.isConnected) this.#fields.delete(element);
    return [...this.#fields.values()];
  }
}

export const pending = new PendingFields();
