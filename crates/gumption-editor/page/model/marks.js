// Breakpoints and forced answers. They stay on their nodes through edits, and the browser keeps each file's breakpoints.

import { Signal } from "./signal.js";
import { recall, remember } from "./storage.js";

/** @import { TreeDocument } from "./document.js" */
/** @import { Files } from "./files.js" */
/** @import { Card } from "./outline.js" */
/** @typedef {{ breaks: string[], result?: boolean, score?: number }} NodeMark */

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
  onChange = new Signal();
  #doc;
  #files;
  #isNewFile = false;

  /** @param {TreeDocument} doc @param {Files} files */
  constructor(doc, files) {
    this.#doc = doc;
    this.#files = files;
    doc.carry(this.byNode);
    doc.onLoad.listen(() => {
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

  /** @param {Card} card */
  toggleBreakpoint(card) {
    this.set(card, { breaks: this.byNode.get(card.node)?.breaks.length ? [] : triggersOf(card).slice(0, 1) });
  }

  /** @param {Partial<NodeMark>} change */
  setAll(change) {
    for (const node of this.byNode.keys()) this.#put(node, change);
    this.#changed();
  }

  /** @param {string} node @param {Partial<NodeMark>} change */
  #put(node, change) {
    const nodeMark = { breaks: [], ...this.byNode.get(node), ...change };
    if (nodeMark.breaks.length > 0 || forcedWord(nodeMark)) this.byNode.set(node, nodeMark);
    else this.byNode.delete(node);
  }

  #takeOutline() {
    if (this.#isNewFile) {
      /** @type {[node: string, text: string, breaks: string[]][]} */
      const kept = recall(this.#key) ?? [];
      for (const [node, text, breaks] of kept) if (text === this.#textOf(node)) this.#put(node, { breaks });
      this.#isNewFile = false;
    }
    this.#changed();
  }

  #changed() {
    const kept = [...this.byNode].map(([node, { breaks }]) => [node, this.#textOf(node), breaks]);
    remember(this.#key, kept.length > 0 ? kept : null);
    this.onChange.send();
  }

  /** @param {string} node */
  #textOf(node) {
    return this.#doc.lines[Number(node) - 1]?.text;
  }

  get #key() {
    return `breakpoints ${this.#files.root}/${this.#doc.path}`;
  }
}

/** @type {Partial<NodeMark>} */
export const UNFORCED = { result: undefined, score: undefined };
