// The nodes that can be added.

import { call } from "./server.js";
import { Signal } from "./signal.js";

/** @import { NewNode } from "./editing.js" */
/** @typedef {{ label: string, node: NewNode, family: string, help: string, group: string, wraps?: boolean }} Entry */

const GROUPS = [
  "Your game",
  "Composites",
  "Utility",
  "States",
  "Planning",
  "Decorators",
  "Leaves",
  "Trees",
  "Other files",
];

export class Catalog {
  /** The manifest's tasks and the built-in nodes. @type {Entry[]} */
  #common = [];
  /** The tasks that only the file names, its trees, and the other files. @type {Entry[]} */
  #own = [];
  onChange = new Signal();
  /** Sent when the manifest has been read. */
  onLoad = new Signal();

  async load() {
    this.#common = await call("catalog");
    this.onChange.send();
    this.onLoad.send();
  }

  /** @param {object} draft */
  async loadFile(draft) {
    this.#own = await call("palette", draft);
    this.onChange.send();
  }

  get entries() {
    return [...this.#common, ...this.#own].sort((a, b) => GROUPS.indexOf(a.group) - GROUPS.indexOf(b.group));
  }
}
