// Which files the project has, and which of them have errors.

import { call } from "./server.js";
import { Signal } from "./signal.js";

/** @import { TreeDocument } from "./document.js" */
/** @import { Files } from "./files.js" */
/** @typedef {{ path: string, isOnDisk: boolean, errors: number, warnings: number }} Listed */

const PERIOD_MILLISECONDS = 1000;
/** The pause is at least this many times the work, so that a large folder costs little. */
const REST = 4;

export class Survey {
  /** @type {Map<string, Listed>} */
  byPath = new Map();
  onChange = new Signal();
  #doc;
  #files;

  /** @param {TreeDocument} doc @param {Files} files */
  constructor(doc, files) {
    this.#doc = doc;
    this.#files = files;
  }

  /** For as long as the page is open. */
  async watch() {
    for (;;) {
      const start = performance.now();
      // Whatever is wrong with the server, the poll of the files tells of it.
      if (!document.hidden) await call("survey", this.#doc.draft).then(this.#take, () => {});
      const pause = Math.max(PERIOD_MILLISECONDS, REST * Math.min(performance.now() - start, 5000));
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
  }

  #take = (/** @type {Listed[]} */ listed) => {
    this.#files.takeListing(listed.filter(({ isOnDisk }) => isOnDisk).map(({ path }) => path));
    if (JSON.stringify(listed) === JSON.stringify([...this.byPath.values()])) return;
    this.byPath = new Map(listed.map((file) => [file.path, file]));
    this.onChange.send();
  };
}
