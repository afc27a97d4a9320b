// Changes across the project's files, and questions about names. The server works them out.

import { ServerError } from "./server.js";

/** @import { TreeDocument } from "./document.js" */
/** @import { Change, Files } from "./files.js" */

/**
 * @typedef {object} Place A name in the shown file. Without a `column`, the first on its line that fits.
 * @property {number} line From 1.
 * @property {number} [column] In UTF-16 units, from 0.
 * @property {string} [kind] `tree`, `key`, `parameter`, `state`, `label` or `signal`.
 * @property {string} [name]
 */

export class Refactoring {
  #doc;
  #files;
  #refuse;

  /** @param {TreeDocument} doc @param {Files} files @param {(why: string) => void} refuse */
  constructor(doc, files, refuse) {
    this.#doc = doc;
    this.#files = files;
    this.#refuse = refuse;
  }

  /** Returns whether it was done. If not, the user has been told why. @param {Place} place @param {string} name */
  async rename(place, name) {
    try {
      return Boolean(await this.change(`Rename to \`${name}\``, { action: "rename", name }, place));
    } catch (error) {
      if (!(error instanceof ServerError)) throw error;
      this.#refuse(error.message);
      return false;
    }
  }

  /** Makes one step of it, and returns the files that it changed. @param {string} title @param {object} request @param {Place} place */
  async change(title, request, place) {
    /** @type {string[] | undefined} */
    let paths;
    await this.#ask(request, place, (/** @type {{ changes: Change[], focus: number | null }} */ { changes, focus }) => {
      // A rename that was committed by a click elsewhere must leave the selection there.
      const isSelected = this.#doc.selected?.id === `${place.line}`;
      if (changes.length > 0) this.#files.change(title, changes, (isSelected && focus) || undefined);
      paths = changes.map(({ path }) => path);
    });
    return paths;
  }

  /** The answer to a question that changes nothing. @param {string} action @param {Place} place @returns {Promise<any>} */
  async find(action, place) {
    let found;
    await this.#ask({ action }, place, (answer) => (found = answer));
    return found;
  }

  /** A refusal is thrown. @param {object} request @param {Place} place @param {(answer: any) => void} take */
  #ask(request, place, take) {
    const mark = this.#doc.mark(`${place.line}`);
    const question = () => {
      const line = Number(mark.now());
      if (line) return { ...request, place: { ...place, line } };
      return void this.#refuse("That line has gone meanwhile, so nothing was done.");
    };
    return this.#doc.ask("refactor", question, take).finally(mark.release);
  }
}
