// What the user can do to nodes. The server works out each edit, and they take their turns in the document's queue.

import { call, ServerError } from "./server.js";

/** @import { Line } from "../text/lines.js" */
/** @import { TreeDocument } from "./document.js" */
/** @import { Card } from "./outline.js" */
/** @typedef {"inside" | "before" | "after"} Side */
/** @typedef {{ text: string, mark?: string, needs?: string }} NewNode What was typed, picked or pasted. */
/** @typedef {NewNode | Card[]} Load A new node, or nodes to move. */
/** @typedef {{ card?: Card, side: Side }} Target An empty file has no card to aim at. */
/** @typedef {[field: unknown, typed: string][]} Changes */

/** @typedef {{ lines: (number | Line)[], focus: number | null, note: string | null }} Edited A number is that line, as it was. */

export class Editing {
  #doc;
  #say;
  /** The step of a drag that waits for its turn, which later steps overtake. @type {{ gesture: unknown, changes: Changes, done?: Promise<boolean> } | undefined} */
  #waitingStep;

  /** @param {TreeDocument} doc @param {(text: string, tone?: "done") => void} say */
  constructor(doc, say) {
    this.#doc = doc;
    this.#say = say;
  }

  /** Adds by the selection, or as near as it can stand. @param {NewNode} node @param {Side} [side] */
  add(node, side = "inside") {
    return this.#add(() => node, side);
  }

  /** Adds text, which may still be on its way from a copy. @param {() => string} text */
  paste(text) {
    return this.#add(() => ({ text: text() }), "inside");
  }

  /** @param {() => NewNode} node @param {Side} side */
  #add(node, side) {
    const describe = () => ({ do: "add", node: node(), side, line: this.#doc.selected && lineOf(this.#doc.selected) });
    return this.#aloud(this.#edit(describe));
  }

  /** @param {Load} load @param {Target} target */
  drop(load, { card, side }) {
    const cards = [...(card ? [card] : []), ...(Array.isArray(load) ? load : [])];
    return this.#aloud(this.#editCards(cards, ([line, ...lines]) => dropping(load, lines, line, side)));
  }

  /** Where a drop would land, or why it would not. @param {Load} load @param {Target} target @returns {Promise<Target | string | undefined>} */
  async preview(load, { card, side }) {
    const { draft, outline, isCurrent } = this.#doc;
    if (!isCurrent) return undefined;
    try {
      const lines = Array.isArray(load) ? load.map(lineOf) : [];
      const place = await call("place", { ...draft, edit: dropping(load, lines, card && lineOf(card), side) });
      return place ? { card: outline.byId.get(`${place[0]}`), side: place[1] } : undefined;
    } catch (error) {
      return reasonOf(error);
    }
  }

  /** Moves the selection among its siblings, out beside its parent, or into the sibling above. @param {"up" | "down" | "out" | "in"} way */
  nudge(way) {
    return this.#editSelection((lines) => ({ do: "nudge", lines, way }));
  }

  remove() {
    return this.#editSelection((lines) => ({ do: "remove", lines }));
  }

  /** @param {NewNode} node */
  wrap(node) {
    return this.#editSelection((lines) => ({ do: "wrap", lines, node }));
  }

  unwrap() {
    return this.#editSelection((lines) => ({ do: "unwrap", line: lines.at(-1) }));
  }

  /** @param {NewNode} node */
  replace(node) {
    return this.#editSelection((lines) => ({ do: "replace", line: lines.at(-1), node }));
  }

  duplicate() {
    return this.#editSelection((lines) => ({ do: "duplicate", lines }));
  }

  /** Adds a `to` line to a state or to `states`, and a state for it if none is given. @param {Card} from @param {Card} [to] */
  addLine(from, to) {
    return this.#aloud(this.#editCards(to ? [from, to] : [from], ([line, state]) => ({ do: "connect", line, state })));
  }

  /** @param {Card} card A `to` line. @param {Card} to */
  retarget(card, to) {
    return this.#aloud(this.#editCards([card, to], ([line, state]) => ({ do: "retarget", line, state })));
  }

  /** Gives the selected branches as text, before any later command runs. @param {(text: string) => void} take @param {boolean} [isCut] */
  copy(take, isCut = false) {
    const question = () => ({ lines: this.#selectedLines(), isCut });
    const answer = (/** @type {{ text: string, edited: Edited | null }} */ { text, edited }) => {
      take(text);
      if (edited) this.#apply(edited);
    };
    return this.#aloud(this.#ask("copy", question, answer));
  }

  /**
   * Fills fields of a card. Steps with the same `gesture` are undone as one, and those that find no time are skipped.
   * It rejects with the reason if they are refused.
   * @param {Card} card @param {Changes} changes @param {unknown} [gesture]
   */
  set(card, changes, gesture) {
    if (gesture && this.#waitingStep?.gesture === gesture && this.#waitingStep.done) {
      this.#waitingStep.changes = changes;
      return this.#waitingStep.done;
    }
    const step = (this.#waitingStep = {
      gesture,
      changes,
      done: /** @type {Promise<boolean> | undefined} */ (undefined),
    });
    const leave = () => this.#waitingStep === step && (this.#waitingStep = undefined);
    const describe = (/** @type {number[]} */ [line]) => {
      leave();
      return { do: "set", line, changes: step.changes };
    };
    return (step.done = this.#editCards([card], describe, gesture).finally(leave));
  }

  /** Applies one of the ways to mend a problem. @param {{ line: number | null, message: string }} problem @param {string} title */
  fix({ line, message }, title) {
    const mark = this.#doc.mark(`${line}`);
    const question = () => ({ line: Number(mark.now()) || null, message, title });
    return this.#aloud(this.#ask("fix", question, (text) => this.#doc.replace(text)).finally(mark.release));
  }

  /** @param {(lines: number[]) => object} describe */
  #editSelection(describe) {
    return this.#aloud(this.#edit(() => describe(this.#selectedLines())));
  }

  /** The cards are followed through the edits that come first. @param {Card[]} cards @param {(lines: number[]) => object} describe @param {unknown} [gesture] */
  async #editCards(cards, describe, gesture) {
    const marks = cards.map(lineOf).map((line) => this.#doc.mark(`${line}`));
    const lines = () => marks.map((mark) => Number(mark.now()) || refuse("That node has gone meanwhile."));
    return this.#edit(() => describe(lines()), gesture).finally(() => marks.forEach((mark) => mark.release()));
  }

  /** @param {() => object} describe @param {unknown} [gesture] */
  #edit(describe, gesture) {
    const question = () => ({ edit: describe() });
    return this.#ask("edit", question, (edited) => this.#apply(edited, gesture));
  }

  /** As `doc.ask`, for a question that may throw a refusal. @param {string} name @param {() => object} question @param {(answer: any) => void} take */
  async #ask(name, question, take) {
    let refusal;
    const tryQuestion = () => {
      try {
        return question();
      } catch (error) {
        refusal = error;
        return undefined;
      }
    };
    const isTaken = await this.#doc.ask(name, tryQuestion, take);
    if (refusal) throw refusal;
    return isTaken;
  }

  /** @param {Edited} edited @param {unknown} [gesture] */
  #apply({ lines: sent, focus, note }, gesture) {
    const { lines: old, text } = this.#doc;
    const lines = sent.map((line) => (typeof line === "number" ? old[line - 1] : line));
    this.#doc.apply({ lines, focus: focus ? lines[focus - 1] : undefined }, gesture);
    // A node that passes its twin leaves the text as it was.
    if (focus && this.#doc.text === text) this.#doc.select(this.#doc.outline.byId.get(`${focus}`));
    if (note) this.#say(note, "done");
  }

  /** @param {Promise<boolean>} edit */
  #aloud(edit) {
    return edit.catch((error) => {
      this.#say(reasonOf(error));
      return false;
    });
  }

  #selectedLines() {
    const { selection } = this.#doc;
    return selection.length > 0 ? selection.map(lineOf) : refuse("Select a node first.");
  }
}

class Refusal extends Error {}

/** @param {string} why @returns {never} */
function refuse(why) {
  throw new Refusal(why);
}

/** Why an edit was refused. Any other error is thrown again. @param {unknown} error */
export function reasonOf(error) {
  if (error instanceof Refusal || error instanceof ServerError) return error.message;
  throw error;
}

/** @param {Card} card */
const lineOf = (card) => card.line || refuse("This node is in another file. Open that file to change it.");

/** @param {Load} load @param {number[]} lines @param {number | undefined} line @param {Side} side */
const dropping = (load, lines, line, side) =>
  Array.isArray(load) ? { do: "move", lines, line, side } : { do: "add", node: load, line, side };
