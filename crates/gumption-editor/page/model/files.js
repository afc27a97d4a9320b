// Keeps the buffers and their files in step. Nothing is overwritten on either side unless the user says so.

import { Backups } from "./backups.js";
import { FileBuffer } from "./buffer.js";
import { plainPath } from "./paths.js";
import { serialQueue } from "./queue.js";
import { Reconnection } from "./reconnect.js";
import { call, ServerError } from "./server.js";
import { Signal } from "./signal.js";

/** @import { Opened } from "../types.js" */
/** @import { Entry } from "./backups.js" */
/** @import { Catalog } from "./catalog.js" */
/** @import { TreeDocument } from "./document.js" */

/** @typedef {{ path: string, text: string, disk: Opened | null }} Change `disk` is there unless the page gave the old text. */

const POLL_MILLISECONDS = 250;
/** A server that is silent for this long is taken to be away. */
const PATIENCE_MILLISECONDS = 20_000;

const BY_NAME = new Intl.Collator("en", { numeric: true });

const pause = () => new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));

export class Files {
  root = "";
  /** Why the file or the server cannot be reached. @type {string | undefined} */
  trouble;
  isServerAway = false;
  /** Why the game's tasks cannot be read. @type {string | undefined} */
  manifestTrouble;
  backups = new Backups();
  reconnection = new Reconnection(() => this.root);
  onChange = new Signal();

  #doc;
  #catalog;
  #commitFields;
  /** @type {string[]} */
  #onDisk = [];
  #surroundings = "";
  /** Opening, saving and polling take turns, so that none sees another half done. */
  #inTurn = serialQueue();

  /** @param {TreeDocument} doc @param {Catalog} catalog @param {() => void} commitFields */
  constructor(doc, catalog, commitFields) {
    this.#doc = doc;
    this.#catalog = catalog;
    this.#commitFields = commitFields;
    doc.onBuffers.listen(() => this.#changed());
    this.backups.onChange.listen(() => this.#changed());
  }

  get isLoose() {
    return this.#doc.buffer.isLoose;
  }

  get unsaved() {
    return [...this.#doc.buffers.values()].filter((buffer) => buffer.isUnsaved);
  }

  /** The project's trees, with those that only the browser has. */
  get paths() {
    const others = [...this.unsaved, ...this.backups.others, this.#doc].map(({ path }) => path);
    return [...new Set([...this.#onDisk, ...others])].filter(Boolean).sort(BY_NAME.compare);
  }

  /** @returns {Promise<{ files: string[], recordings: string[], firstFile: string | null, firstGame: number | null }>} */
  async list() {
    const listing = await call("folder");
    this.root = listing.root;
    this.reconnection.key = listing.handoverKey;
    this.takeListing(listing.files);
    return listing;
  }

  /** @param {string[]} paths The trees on disk. */
  takeListing(paths) {
    if (`${paths}` === `${this.#onDisk}`) return;
    this.#onDisk = paths;
    this.onChange.send();
  }

  /** Waits for the server, takes up the work that the browser has kept, and returns the listing. */
  async start() {
    for (;;) {
      const answers = await Promise.all([this.list(), this.#loadCatalog()]).catch((error) => this.#tell(error));
      if (answers) {
        this.backups.unpack(location.hash);
        for (const buffer of await this.backups.restore(this.root)) this.#doc.buffers.set(buffer.path, buffer);
        this.#tell(undefined);
        return answers[0];
      }
      await pause();
    }
  }

  /** Hands in what the fields hold, and waits until the text has every command so far. */
  async flush() {
    this.#commitFields();
    await this.#doc.finishCommands();
    // A field hears that it was taken a moment after the text has changed.
    await new Promise((resolve) => setTimeout(resolve));
    await this.#doc.finishCommands();
  }

  /** Shows a file, with its unsaved work and its undo. @param {string} path @param {number} [line] To select. */
  async open(path, line) {
    path = plainPath(path);
    if (path === this.#doc.path) return void (line && this.#doc.goTo(line));
    await this.#turnTo(line, async () => {
      const known = this.#doc.buffers.get(path);
      if (known?.isLoose) return known;
      try {
        return this.#bufferOf(path, await call("open", { path }));
      } catch (error) {
        // Unsaved work stays within reach, whatever has become of its file.
        if (known?.isUnsaved && error instanceof ServerError && !error.isUnreachable) return known;
        throw error;
      }
    });
  }

  /** Shows a file that a save will make. @param {string} path */
  async create(path) {
    await this.open(path);
    this.#doc.buffer.isNew = this.#doc.buffer.base.version === null;
    this.#changed();
  }

  /** Opens a text that can only be saved under a new name. @param {string} name @param {string} text */
  openText(name, text) {
    return this.#turnTo(undefined, async () => {
      const { encoding } = await call("open", { path: name });
      return this.#bufferOf(name, { text, version: "", encoding, isConverted: true, losses: [] }, true);
    });
  }

  /** @param {number | undefined} line @param {() => Promise<FileBuffer>} find */
  async #turnTo(line, find) {
    await this.flush();
    await this.#inTurn(async () => {
      const buffer = await find();
      await this.#doc.finishCommands();
      this.#doc.load(buffer, line);
    });
  }

  /** @param {string} path @param {Opened} disk */
  #bufferOf(path, disk, isLoose = false) {
    const known = this.#doc.buffers.get(path);
    // A text that is gone from the disk, and was not changed here, is not brought back unasked. Undo has it.
    if (known && disk.version === null && !known.isUnsaved) {
      known.base = disk;
      this.#doc.replace(disk.text, known);
    }
    const buffer = known ?? new FileBuffer(path, disk);
    buffer.isLoose = isLoose;
    this.#doc.buffers.set(path, buffer);
    this.#meet(buffer, disk);
    return buffer;
  }

  /** Takes a refactoring's new texts as one step. @param {string} name @param {Change[]} changes @param {number} [focus] */
  change(name, changes, focus) {
    const texts = new Map();
    for (const { path, text, disk } of changes)
      texts.set(disk ? this.#bufferOf(path, disk) : this.#doc.buffers.get(path), text);
    this.#doc.replaceTogether(name, texts, focus);
  }

  /** These, and the unsaved files that must be saved with them. @param {FileBuffer[]} buffers */
  withPartners(buffers) {
    const all = new Set(buffers);
    for (const { path } of all) {
      for (const other of this.unsaved) if (other.partners.includes(path)) all.add(other);
    }
    return [...all];
  }

  /** Returns whether it was saved. If not, there is a clash. @param {FileBuffer} buffer */
  save(buffer) {
    return this.#inTurn(async () => {
      if (buffer.clash) return false;
      const [{ path, text }, { version: over, encoding }] = [buffer, buffer.base];
      try {
        const { version } = await call("write", { format: "bt", path, text, encoding, over });
        Object.assign(buffer, { base: { ...buffer.base, text, version }, isNew: false, partners: [] });
        this.#onDisk = [...new Set([...this.#onDisk, path])].sort();
        this.#changed();
        return true;
      } catch (error) {
        if (!(error instanceof ServerError && error.isConflict)) throw error;
        this.#meet(buffer, await call("open", { path }));
        return !buffer.clash && !buffer.isUnsaved;
      }
    });
  }

  /** Goes on in a file to which the document has just been written, as that reads back. @param {string} path */
  moveTo(path) {
    return this.#inTurn(async () => {
      const [doc, base] = [this.#doc, await call("open", { path })];
      // Unsaved work on the file that was replaced stays in that file's undo.
      const replaced = doc.buffers.get(path);
      const buffer = replaced?.isUnsaved ? replaced : doc.buffer;
      doc.buffers.delete(doc.path);
      this.backups.forget(doc.path);
      doc.buffers.set(path, Object.assign(buffer, { path, base, clash: undefined, isLoose: false, isNew: false }));
      if (buffer !== doc.buffer) doc.load(buffer);
      doc.replace(base.text);
      doc.refresh();
      this.#changed();
    });
  }

  /** Ends a clash. Undo brings back what gave way. @param {"mine" | "theirs"} winner */
  settle(winner) {
    const { buffer, text: mine } = this.#doc;
    const disk = buffer.clash;
    if (!disk) return;
    Object.assign(buffer, { clash: undefined, base: disk });
    this.#doc.replace(disk.text);
    if (winner === "mine") this.#doc.replace(mine);
    this.#changed();
  }

  /** Goes back to what is on disk. Undo brings the changes back. @param {FileBuffer} buffer */
  revert(buffer) {
    Object.assign(buffer, { base: buffer.clash ?? buffer.base, clash: undefined, isNew: false });
    this.#doc.replace(buffer.base.text, buffer);
    this.#changed();
  }

  /** What other tabs have of a file, where that is neither what this one has nor what is on disk. @param {string} path */
  otherVersions(path) {
    const buffer = this.#doc.buffers.get(path);
    const isNews = (/** @type {Entry} */ { backup }) => ![buffer?.text, buffer?.base.text].includes(backup.text);
    return this.backups.others.filter((entry) => entry.path === path && isNews(entry));
  }

  /** Takes another tab's work on the shown file. Undo brings back this tab's. @param {Entry} entry */
  takeVersion(entry) {
    const { buffer } = this.#doc;
    const disk = buffer.clash ?? buffer.base;
    this.#doc.replace(entry.backup.text ?? buffer.text);
    // It may have begun from an older file, whose successor it must not overwrite unasked.
    buffer.base = entry.backup.base;
    this.#meet(buffer, disk);
  }

  /** Gives up a closed tab's work on the shown file. Undo brings it back. @param {Entry} entry */
  dropVersion(entry) {
    const { text } = this.#doc;
    this.#doc.replace(entry.backup.text ?? text);
    this.#doc.replace(text);
    this.backups.discard(entry);
    this.#changed();
  }

  /** Looks for changes to the files in hand and to the manifest, for as long as the page is open. */
  async watch() {
    for (;;) {
      await pause();
      await this.backups.lookForClosedTabs();
      this.#tell(await this.#inTurn(() => this.#poll()).catch((error) => error));
      if (this.isServerAway) await this.reconnection.search();
      else this.#doc.recover();
    }
  }

  /** @param {ServerError | undefined} error */
  #tell(error) {
    if (error?.message === this.trouble) return;
    this.trouble = error?.message;
    this.isServerAway = Boolean(error?.isUnreachable);
    this.onChange.send();
  }

  async #poll() {
    const { buffer: shown, outline } = this.#doc;
    const buffers = [...new Set([shown, ...this.unsaved])].filter(({ path, isLoose }) => path && !isLoose);
    const paths = [...buffers.map(({ path }) => path), ...outline.used];
    const { versions, manifest } = await call("poll", { paths }, AbortSignal.timeout(PATIENCE_MILLISECONDS));
    const surroundings = JSON.stringify([versions.slice(buffers.length), manifest]);
    if (surroundings !== this.#surroundings) {
      await this.#loadCatalog();
      this.#surroundings = surroundings;
      this.#doc.refresh();
    }
    // The shown file is last, as only its trouble is told.
    for (const [index, buffer] of [...buffers.entries()].reverse()) {
      if (versions[index] === (buffer.clash ?? buffer.base).version) continue;
      const met = call("open", { path: buffer.path }).then((disk) => this.#meet(buffer, disk));
      await (buffer === shown ? met : met.catch(() => {}));
    }
  }

  async #loadCatalog() {
    const [{ trouble }] = await Promise.all([call("manifest"), this.#catalog.load()]);
    this.manifestTrouble = trouble ?? undefined;
    this.onChange.send();
  }

  /** @param {FileBuffer} buffer @param {Opened} disk */
  #meet(buffer, disk) {
    // A deleted file's text stays. It often comes back a moment later, as in a checkout.
    if (disk.version === null) disk = { ...buffer.base, version: null };
    const isNews = disk.text !== buffer.base.text && disk.text !== buffer.text;
    buffer.clash = isNews && buffer.text !== buffer.base.text ? disk : undefined;
    if (!buffer.clash) {
      buffer.base = disk;
      if (isNews) this.#doc.replace(disk.text, buffer);
    }
    this.#changed();
  }

  #changed() {
    const { buffers } = this.#doc;
    for (const buffer of buffers.values()) this.backups.keep(buffer);
    for (const entry of this.backups.others) {
      const buffer = buffers.get(entry.path);
      if (!entry.isOpen && buffer && buffer.text === entry.backup.text) this.backups.takeOver(entry, buffer);
    }
    this.onChange.send();
  }
}
