// Breakpoints and forced answers. They stay on their nodes through edits, and the browser keeps each file's breakpoints.

import { Signal } from "./signal.js";
import { recall, remember } from "./storage.js";

/** @import { TreeDocument } from "./document.js" */
/** @import { Files } from "./files.js" */
/** @import { Card } from "./outline.js" */
/** @typedef {{ breaks: string[], isForAll?: boolean, condition?: string, result?: boolean, score?: number }} NodeMark */

/** What a breakpoint can wait for, as the game and as the user call it. @type {Record<string, string>} */
export const TRIGGERS = { Start: "starts", Success: "succeeds", Failure: "fails", Abort: "is aborted" };

/** @param {Card} card */
export function triggersOf({ kind }) {
  if (["tree", "key", "consider", "invalid"].includes(kind)) return [];
  const isBrief = ["condition", "instant", "check", "set"].includes(kind);
  return Object.keys(TRIGGERS).filter((trigger) => trigger !== "Abort" || !isBrief);
}

/** What can be forced on it. @param {Card} card */
export function forceOf({ task }) {
  if (task?.[1] === "scorer") return "score";
  return ["condition", "instant", "action"].includes(task?.[1] ?? "") ? "result" : undefined;
}

/** What is forced, in a word. @param {NodeMark | undefined} nodeMark */
export function forcedWord(nodeMark) {
  if (nodeMark?.result !== undefined) return nodeMark.result ? "success" : "failure";
  return nodeMark?.score?.toString();
}

export class NodeMarks {
  /** By node, in every call of its tree. @type {Map<string, NodeMark>} */
  byNode = new Map();
  /** How many breakpoints each file that was open before has. They go on holding. @type {Map<string, number>} */
  elsewhere = new Map();
  onChange = new Signal();
  #doc;
  #files;
  #isNewFile = false;
  /** The file that `byNode` is of, and how many breakpoints that has. */
  #open = { path: "", count: 0 };

  /** @param {TreeDocument} doc @param {Files} files */
  constructor(doc, files) {
    this.#doc = doc;
    this.#files = files;
    doc.carry(this.byNode);
    doc.onLoad.listen(() => {
      if (this.#open.count > 0) this.elsewhere.set(this.#open.path, this.#open.count);
      this.elsewhere.delete(doc.path);
      this.byNode.clear();
      this.#isNewFile = true;
    });
    doc.onOutline.listen(() => doc.isBusy || this.#takeOutline());
  }

  /** @param {Card} card @param {Partial<NodeMark>} change */
  set(card, change) {
    this.#put(card.node, change);
    this.#changed();
  }

  /** @param {Card} card @param {boolean} [isForAll] Whether any agent is to hit it. A breakpoint for one becomes that. */
  toggleBreakpoint(card, isForAll = false) {
    const { breaks = [], isForAll: wasForAll } = this.byNode.get(card.node) ?? {};
    if (breaks.length > 0) this.set(card, isForAll && !wasForAll ? { isForAll } : { breaks: [] });
    else this.set(card, { breaks: triggersOf(card).slice(0, 1), isForAll });
  }

  /** Removes the breakpoints of a file that is not open. @param {string} path */
  clearIn(path) {
    this.elsewhere.delete(path);
    remember(this.#keyOf(path), null);
    this.onChange.send();
  }

  clear() {
    for (const path of this.elsewhere.keys()) this.clearIn(path);
    this.setAll({ breaks: [], ...UNFORCED });
  }

  /** Leaves out the files that are not open, whose breakpoints come back when they are. */
  leaveOthers() {
    this.elsewhere.clear();
  }

  /** @param {Partial<NodeMark>} change */
  setAll(change) {
    for (const node of this.byNode.keys()) this.#put(node, change);
    this.#changed();
  }

  /** @param {string} node @param {Partial<NodeMark>} change */
  #put(node, change) {
    const nodeMark = { breaks: [], ...this.byNode.get(node), ...change };
    if (nodeMark.breaks.length === 0) nodeMark.isForAll = nodeMark.condition = undefined;
    if (nodeMark.breaks.length > 0 || forcedWord(nodeMark)) this.byNode.set(node, nodeMark);
    else this.byNode.delete(node);
  }

  #takeOutline() {
    if (this.#isNewFile) {
      /** @type {[node: string, text: string, breaks: string[], scope?: Partial<NodeMark>][]} */
      const kept = recall(this.#keyOf(this.#doc.path)) ?? [];
      for (const [node, text, breaks, scope] of kept)
        if (text === this.#textOf(node)) this.#put(node, { breaks, ...scope });
      this.#isNewFile = false;
    }
    this.#changed();
  }

  #changed() {
    const kept = [...this.byNode].map(([node, { breaks, isForAll, condition }]) => [
      node,
      this.#textOf(node),
      breaks,
      { isForAll, condition },
    ]);
    // Until the new file's outline has come, its own have not been recalled.
    if (this.#isNewFile) return;
    this.#open = {
      path: this.#doc.path,
      count: [...this.byNode.values()].filter(({ breaks }) => breaks.length).length,
    };
    remember(this.#keyOf(this.#doc.path), kept.length > 0 ? kept : null);
    this.onChange.send();
  }

  /** @param {string} node */
  #textOf(node) {
    return this.#doc.lines[Number(node) - 1]?.text;
  }

  /** @param {string} path */
  #keyOf(path) {
    return `breakpoints ${this.#files.root}/${path}`;
  }
}

/** @type {Partial<NodeMark>} */
export const UNFORCED = { result: undefined, score: undefined };
