// What the page has of one file: its text, the version on disk that this began from, and its undo.

/** @import { Opened } from "../types.js" */

/** @typedef {{ id: string, name: string, paths: string[] }} Group One change to several files, which is undone as one. */
/** @typedef {{ start: number, end: number, text: string }} Patch */
/** @typedef {Patch & { line?: number, group?: Group }} Step The way to the next version, and the line to select there. */
/** @typedef {"past" | "future"} Way */

export class FileBuffer {
  /** What is on disk, while that and the text have both changed. @type {Opened | undefined} */
  clash;
  /** Whether it is a text that no file has, such as a game's tree. */
  isLoose = false;
  /** Whether the user has asked for this file, and has yet to save it. */
  isNew = false;
  /** @type {Step[]} */
  past = [];
  /** @type {Step[]} */
  future = [];
  /** The files that have changed together with it since its last save. One saved alone would break the others. @type {string[]} */
  partners = [];
  /** How it looked when it was left. @type {{ text: string, line?: number, folded: Set<string>, opened: Set<string> } | undefined} */
  view;
  /** @type {unknown} */
  #gesture;

  /** @param {string} path @param {Opened} base */
  constructor(path, base) {
    this.path = path;
    this.base = base;
    this.text = base.text;
  }

  get isUnsaved() {
    return this.text !== this.base.text || this.clash !== undefined || (this.isNew && this.base.version === null);
  }

  /** Changes with the same `gesture` in a row are one step. @param {string} text @param {{ line?: number, gesture?: unknown, group?: Group }} [how] `line` is selected by the undo. */
  change(text, { line, gesture, group } = {}) {
    const last = gesture !== undefined && gesture === this.#gesture ? this.past.pop() : undefined;
    const before = last ? patched(this.text, last) : this.text;
    this.past.push({ ...patch(text, before), line: last ? last.line : line, group });
    this.future = [];
    this.#become(text, gesture, group);
  }

  /** Undoes or redoes a step, and returns the line to select. @param {Way} way @param {number} [line] The one that is selected now. */
  travel(way, line) {
    const step = this[way].pop();
    if (!step) return undefined;
    const text = patched(this.text, step);
    this[opposite(way)].push({ ...patch(text, this.text), line, group: step.group });
    this.#become(text, undefined, step.group);
    return step.line;
  }

  /** @param {string} text @param {unknown} gesture @param {Group | undefined} group */
  #become(text, gesture, group) {
    this.text = text;
    this.#gesture = gesture;
    if (text === this.clash?.text) [this.base, this.clash] = [this.clash, undefined];
    if (group) this.partners = [...new Set([...this.partners, ...group.paths])];
    if (!this.isUnsaved) this.partners = [];
  }
}

/** @param {Way} way @returns {Way} */
export const opposite = (way) => (way === "past" ? "future" : "past");

/** @param {string} from @param {string} to @returns {Patch} */
function patch(from, to) {
  const shortest = Math.min(from.length, to.length);
  let [start, kept] = [0, 0];
  while (start < shortest && from[start] === to[start]) start++;
  while (kept < shortest - start && from[from.length - kept - 1] === to[to.length - kept - 1]) kept++;
  return { start, end: from.length - kept, text: to.slice(start, to.length - kept) };
}

/** @param {string} from @param {Patch} patch */
const patched = (from, { start, end, text }) => from.slice(0, start) + text + from.slice(end);
