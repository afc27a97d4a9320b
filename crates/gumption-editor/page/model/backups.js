// The browser's copy of each buffer, with its undo. Every tab writes its own, so none can overwrite another's.

import { FileBuffer } from "./buffer.js";
import { Signal } from "./signal.js";

/** @import { Opened } from "../types.js" */
/** @import { Step } from "./buffer.js" */

/**
 * @typedef {object} Backup
 * @property {Opened} base
 * @property {string} [text] Only if it is unsaved.
 * @property {Step[]} [past]
 * @property {Step[]} [future]
 * @property {string[]} [partners]
 * @property {boolean} [isLoose]
 * @property {boolean} [isNew]
 * @property {number} [time]
 */

/** @typedef {{ key: string, path: string, tab: string, isOpen: boolean, backup: Backup }} Entry `isOpen` is about its tab. */

const PREFIX = "unsaved ";
/** Of undo, and as much of redo. The nearest step is kept whatever its size. */
const MOST_STEP_CHARACTERS = 200_000;
/** How long the undo of a saved file is kept. */
const LIFETIME = 30 * 24 * 3600 * 1000;

export class Backups {
  /** The unsaved work of other tabs, open or closed, the newest first. @type {Entry[]} */
  others = [];
  onChange = new Signal();

  #tab = tabName();
  #prefix = "";
  /** The paths whose unsaved work the browser had no room for. @type {Set<string>} */
  #unkept = new Set();
  /** What each buffer was when it was last written or read. @type {Map<string, unknown[]>} */
  #known = new Map();

  get isComplete() {
    return this.#unkept.size === 0;
  }

  /** The buffers to start with: this tab's from before a reload, and for other files what other tabs have. @param {string} root */
  async restore(root) {
    this.#prefix = `${PREFIX}${root}/`;
    navigator.locks.request(this.#tab, () => new Promise(() => {}));
    for (const { key, backup } of savedOnes()) if (Date.now() - (backup.time ?? 0) > LIFETIME) remove(key);
    addEventListener("storage", ({ key }) => (key?.startsWith(this.#prefix) ?? true) && this.#readOthers());

    const rank = (/** @type {Entry} */ { tab, isOpen, backup }) =>
      tab === this.#tab ? 0 : backup.text === undefined ? 3 : isOpen ? 2 : 1;
    const wanted = (await this.#entries()).filter((entry) => !entry.isOpen || rank(entry) < 3);
    const byPath = Map.groupBy(
      wanted.sort((a, b) => rank(a) - rank(b)),
      ({ path }) => path,
    );
    const buffers = [...byPath.values()].map(([entry]) => {
      const {
        base,
        text = base.text,
        past = [],
        future = [],
        partners = [],
        isLoose = false,
        isNew = false,
      } = entry.backup;
      const buffer = Object.assign(new FileBuffer(entry.path, base), { text, past, future, partners, isLoose, isNew });
      // What an open tab has is still that tab's, until it is changed here.
      if (entry.isOpen) this.#known.set(entry.path, stateOf(buffer));
      else this.takeOver(entry, buffer);
      return buffer;
    });
    await this.#readOthers();
    return buffers;
  }

  /** @param {FileBuffer} buffer */
  keep(buffer) {
    const [state, known] = [stateOf(buffer), this.#known.get(buffer.path)];
    if (state.every((part, index) => part === known?.[index])) return;
    this.#known.set(buffer.path, state);
    const [key, backup] = [this.#keyOf(buffer.path), backupOf(buffer)];
    const isWorthKeeping = buffer.isUnsaved || (!buffer.isLoose && buffer.past.length + buffer.future.length > 0);
    const isKept = isWorthKeeping && (write(key, backup) || (buffer.isUnsaved && writeInFullStorage(key, backup)));
    if (!isKept) remove(key);
    if (isKept || !buffer.isUnsaved) this.#unkept.delete(buffer.path);
    else this.#unkept.add(buffer.path);
  }

  /** @param {string} path */
  forget(path) {
    remove(this.#keyOf(path));
    this.#known.delete(path);
    this.#unkept.delete(path);
  }

  /** Keeps a buffer in place of the closed tab's work that it now has. @param {Entry} entry @param {FileBuffer} buffer */
  takeOver(entry, buffer) {
    this.#known.delete(buffer.path);
    this.keep(buffer);
    if (!this.#unkept.has(buffer.path)) this.discard(entry);
  }

  /** @param {Entry} entry Of a closed tab. */
  discard(entry) {
    remove(entry.key);
    this.others = this.others.filter(({ key }) => key !== entry.key);
  }

  /** Notices the tabs that have closed, which no event tells of. */
  async lookForClosedTabs() {
    if (this.others.length === 0) return;
    const open = await openTabs();
    if (this.others.some(({ tab, isOpen }) => isOpen !== open.has(tab))) await this.#readOthers();
  }

  /** Unsaved work as the end of an address, for a page on another port, which has a storage of its own. @param {FileBuffer[]} buffers */
  pack(buffers) {
    const backups = buffers.map((buffer) => [
      this.#prefix + buffer.path,
      { ...backupOf(buffer), past: [], future: [] },
    ]);
    return `#${new URLSearchParams({ work: JSON.stringify(backups) })}`;
  }

  /** Stores what `pack` made, as a closed tab's work. @param {string} hash */
  unpack(hash) {
    const tab = crypto.randomUUID();
    for (const [key, backup] of parsed(new URLSearchParams(hash.slice(1)).get("work")) ?? []) {
      if (key.startsWith(PREFIX)) writeInFullStorage(`${key}\n${tab}`, backup);
    }
  }

  async #readOthers() {
    this.others = (await this.#entries()).filter(({ tab, backup }) => tab !== this.#tab && backup.text !== undefined);
    this.onChange.send();
  }

  /** Those of this project, the newest first. @returns {Promise<Entry[]>} */
  async #entries() {
    const open = (await openTabs()).add(this.#tab);
    return stored(this.#prefix).map(({ key, backup }) => {
      const [path, tab = ""] = key.slice(this.#prefix.length).split("\n");
      return { key, path, tab, isOpen: open.has(tab), backup };
    });
  }

  /** @param {string} path */
  #keyOf(path) {
    return `${this.#prefix}${path}\n${this.#tab}`;
  }
}

/** It outlasts a reload. It is in the session only between pages, since a duplicated tab gets a copy of that. */
function tabName() {
  const name = attempt(() => sessionStorage.getItem("tab")) ?? crypto.randomUUID();
  const hide = () => attempt(() => sessionStorage.removeItem("tab"));
  hide();
  addEventListener("pageshow", hide);
  addEventListener("pagehide", () => attempt(() => sessionStorage.setItem("tab", name)));
  return name;
}

/** Each holds a lock of its name, which the browser releases however the tab ends. */
const openTabs = async () => new Set((await navigator.locks.query()).held?.map(({ name }) => name));

/** @param {FileBuffer} buffer */
const stateOf = ({ text, base, isUnsaved, past }) => [text, base.version, base.text, isUnsaved, past.at(-1)];

/** @param {FileBuffer} buffer @returns {Backup} */
function backupOf({ base, text, isUnsaved, past, future, partners, isLoose, isNew }) {
  const steps = { past: nearest(past), future: nearest(future) };
  return { base, text: isUnsaved ? text : undefined, ...steps, partners, isLoose, isNew, time: Date.now() };
}

/** @param {Step[]} steps */
function nearest(steps) {
  let room = MOST_STEP_CHARACTERS;
  const last = steps.findLastIndex(
    ({ text, group }) => (room -= text.length + 60 + 30 * (group?.paths.length ?? 0)) < 0,
  );
  return steps.slice(Math.min(last + 1, steps.length - 1));
}

/** The newest first. @param {string} prefix @returns {{ key: string, backup: Backup }[]} */
function stored(prefix) {
  return (attempt(() => Object.keys(localStorage)) ?? [])
    .filter((key) => key.startsWith(prefix))
    .map((key) => ({ key, backup: parsed(localStorage.getItem(key)) }))
    .filter(({ backup }) => typeof backup?.base?.text === "string")
    .sort((a, b) => (b.backup.time ?? 0) - (a.backup.time ?? 0));
}

/** Those of any project that hold only undo. */
const savedOnes = () => stored(PREFIX).filter(({ backup }) => backup.text === undefined);

/** Undo gives way to unsaved text: first that of saved files, from the oldest on, and then its own. @param {string} key @param {Backup} backup */
function writeInFullStorage(key, backup) {
  const spare = savedOnes();
  while (!write(key, backup)) {
    const oldest = spare.pop();
    if (!oldest) return write(key, { ...backup, past: [], future: [] });
    remove(oldest.key);
  }
  return true;
}

/** @param {string} key @param {Backup} backup */
const write = (key, backup) => attempt(() => localStorage.setItem(key, JSON.stringify(backup)) ?? true) ?? false;
/** @param {string} key */
const remove = (key) => attempt(() => localStorage.removeItem(key));
/** @param {string | null} json */
const parsed = (json) => attempt(() => JSON.parse(json ?? "null"));

/** The storage may be full, turned off or damaged. @template T @param {() => T} work */
function attempt(work) {
  try {
    return work();
  } catch {
    return undefined;
  }
}
