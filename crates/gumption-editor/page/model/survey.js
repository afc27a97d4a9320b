// Which files the project has, and which of them have errors.

import { call } from "./server.js";
import { Signal } from "./signal.js";

/** @import { TreeDocument } from "./document.js" */
/** @import { Files } from "./files.js" */
/** @typedef {{ path: string, isOnDisk: boolean, errors: number, warnings: number }} Listed */

/** The least pauses, in milliseconds and as multiples of the work, so that a large folder costs a running game little. */
const [AFTER_EDIT, AT_REST] = [
  { least: 300, rest: 2 },
  { least: 1000, rest: 30 },
];
const LONGEST_PAUSE = 20_000;

/** @param {{ least: number, rest: number }} pace @param {number} work */
const pause = ({ least, rest }, work) =>
  new Promise((resolve) => setTimeout(resolve, Math.min(Math.max(least, rest * work), LONGEST_PAUSE)));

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
    let wake = () => {};
    this.#doc.onBuffers.listen(() => wake());
    addEventListener("focus", () => wake());
    for (;;) {
      const start = performance.now();
      const edited = new Promise((resolve) => (wake = () => resolve(undefined)));
      // Whatever is wrong with the server, the poll of the files tells of it.
      if (!document.hidden) await call("survey", this.#doc.draft).then(this.#take, () => {});
      const work = performance.now() - start;
      await Promise.race([pause(AT_REST, work), Promise.all([edited, pause(AFTER_EDIT, work)])]);
    }
  }

  #take = (/** @type {Listed[]} */ listed) => {
    this.#files.takeListing(listed.filter(({ isOnDisk }) => isOnDisk).map(({ path }) => path));
    if (JSON.stringify(listed) === JSON.stringify([...this.byPath.values()])) return;
    this.byPath = new Map(listed.map((file) => [file.path, file]));
    this.onChange.send();
  };
}
