// Keeps the document and its file in step. Nothing is overwritten on either side unless the user says so.

import { call, ServerError } from "./server.js";
import { Signal } from "./signal.js";
import { recall, remember } from "./storage.js";
import { serialQueue } from "./queue.js";

/** @import { Opened } from "../types.js" */
/** @import { Catalog } from "./catalog.js" */
/** @import { TreeDocument } from "./document.js" */

const POLL_MILLISECONDS = 250;

export class Files {
  root = "";
  /** The version that the document started from. @type {Opened} */
  base = { text: "", version: null, encoding: null, isConverted: false, losses: [] };
  /** What is on disk, while that and the document have both changed. @type {Opened | undefined} */
  clash;
  /** Why the file or the server cannot be reached. @type {string | undefined} */
  trouble;
  /** Whether the browser has the unsaved work. */
  isKept = true;
  /** Whether the document is a text that no file has, such as a game's tree. */
  isLoose = false;
  onChange = new Signal();

  #doc;
  #catalog;
  #surroundings = "";
  /** Opening, saving and polling take turns, so that none sees another half done. */
  #inTurn = serialQueue();

  /** @param {TreeDocument} doc @param {Catalog} catalog */
  constructor(doc, catalog) {
    this.#doc = doc;
    this.#catalog = catalog;
    doc.onText.listen(() => this.#changed());
  }

  get isDirty() {
    return this.#doc.text !== this.base.text;
  }

  /** @returns {Promise<{ files: string[], recordings: string[], firstFile: string | null, firstGame: number | null }>} */
  async list() {
    const listing = await call("folder");
    this.root = listing.root;
    return listing;
  }

  /** Opens a file, with any unsaved work on it that the browser has kept. @param {string} path */
  open(path) {
    return this.#inTurn(async () => this.#load(path, await call("open", { path }), false));
  }

  /** Opens a text that can only be saved under a new name. @param {string} name @param {string} text */
  openText(name, text) {
    return this.#inTurn(async () => {
      const { encoding } = await call("open", { path: name });
      this.#load(name, { text, version: "", encoding, isConverted: true, losses: [] }, true);
    });
  }

  /** @param {string} path @param {Opened} disk @param {boolean} isLoose */
  #load(path, disk, isLoose) {
    /** @type {{ base: Opened, text: string } | null} */
    const kept = recall(this.#keyOf(path));
    this.base = kept?.base ?? disk;
    this.isLoose = isLoose;
    this.clash = this.trouble = undefined;
    this.#doc.load(path, this.base.text);
    if (kept) this.#doc.replace(kept.text);
    this.#meet(disk);
  }

  /** Returns whether it was saved. If not, there is a clash. */
  save() {
    return this.#inTurn(async () => {
      if (this.clash) return false;
      const [{ path, text }, { version: over, encoding }] = [this.#doc, this.base];
      try {
        const { version } = await call("write", { format: "bt", path, text, encoding, over });
        this.base = { ...this.base, text, version };
        this.#changed();
        return true;
      } catch (error) {
        if (!(error instanceof ServerError && error.isConflict)) throw error;
        this.#meet(await call("open", { path }));
        return !this.clash && !this.isDirty;
      }
    });
  }

  /** Goes on in a file to which the document has just been written, as that reads back. @param {string} path */
  moveTo(path) {
    return this.#inTurn(async () => {
      this.base = await call("open", { path });
      remember(this.#keyOf(this.#doc.path), null);
      this.clash = undefined;
      this.isLoose = false;
      this.#doc.path = path;
      this.#doc.replace(this.base.text);
      this.#doc.refresh();
      this.#changed();
    });
  }

  /** Ends a clash. Undo brings back what gave way. @param {"mine" | "theirs"} winner */
  settle(winner) {
    const [disk, mine] = [this.clash, this.#doc.text];
    if (!disk) return;
    this.clash = undefined;
    this.base = disk;
    this.#doc.replace(disk.text);
    if (winner === "mine") this.#doc.replace(mine);
    this.#changed();
  }

  /** Looks for changes to the file, to those that it uses and to the manifest, for as long as the page is open. */
  async watch() {
    for (;;) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
      const trouble = await this.#inTurn(() => this.#poll()).then(
        () => undefined,
        (/** @type {Error} */ error) => error.message,
      );
      if (!trouble) this.#doc.recover();
      if (trouble === this.trouble) continue;
      this.trouble = trouble;
      this.onChange.send();
    }
  }

  async #poll() {
    const { path, outline } = this.#doc;
    if (!path) return;
    const { versions, manifest } = await call("poll", { paths: [path, ...outline.used] });
    if (!this.isLoose && versions[0] !== (this.clash ?? this.base).version) this.#meet(await call("open", { path }));
    const surroundings = JSON.stringify([versions.slice(1), manifest]);
    if (surroundings === this.#surroundings) return;
    await this.#catalog.load();
    this.#surroundings = surroundings;
    this.#doc.refresh();
  }

  /** @param {Opened} disk */
  #meet(disk) {
    // A deleted file's text stays. It often comes back a moment later, as in a checkout.
    if (disk.version === null) disk = { ...this.base, version: null };
    const isNews = disk.text !== this.base.text && disk.text !== this.#doc.text;
    this.clash = isNews && this.isDirty ? disk : undefined;
    if (!this.clash) {
      this.base = disk;
      if (isNews) this.#doc.replace(disk.text);
    }
    this.#changed();
  }

  #changed() {
    this.isKept = remember(
      this.#keyOf(this.#doc.path),
      this.isDirty ? { base: this.base, text: this.#doc.text } : null,
    );
    this.onChange.send();
  }

  /** @param {string} path */
  #keyOf(path) {
    return `unsaved ${this.root}/${path}`;
  }
}
