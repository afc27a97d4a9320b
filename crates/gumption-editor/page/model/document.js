// The file that is shown: its `.bt` text, and the picture that the server makes of that.

import { join, split, trace } from "../text/lines.js";
import { FileBuffer, opposite } from "./buffer.js";
import { ancestry, callsOf, Outline } from "./outline.js";
import { call, ServerError } from "./server.js";
import { Signal } from "./signal.js";

/** @import { Line } from "../text/lines.js" */
/** @import { Group, Way } from "./buffer.js" */
/** @import { Card } from "./outline.js" */
/** @typedef {{ work: () => void, drop?: () => void }} Job Only the user's own commands can be dropped. */
/** @typedef {{ group: Group, changed: string[] }} Obstacle The files of a group that have changed since. */

export class TreeDocument {
  /** Every file that the page has, by path. @type {Map<string, FileBuffer>} */
  buffers = new Map();
  buffer = new FileBuffer("", { text: "", version: null, encoding: null, isConverted: false, losses: [] });
  outline = new Outline();
  /** The lines that `outline` was made from. */
  lines = split("");
  /** @type {Card | undefined} */
  selected;
  /** The ids of the cards that are selected with it, until the text changes. @type {Set<string>} */
  #others = new Set();
  /** Why the picture cannot follow the text. Commands wait meanwhile. @type {ServerError | undefined} */
  trouble;

  onLoad = new Signal();
  onText = new Signal();
  onOutline = new Signal();
  onSelection = new Signal();
  /** Sent when the text of any buffer has changed. */
  onBuffers = new Signal();
  /** Sent when `isBusy`, `trouble` or `waiting` may have changed. */
  onBusy = new Signal();

  /** @type {Set<string>} */
  #folded = new Set();
  /** @type {Set<string>} */
  #opened = new Set();
  /** The tree that each of these cards shows in place, though it is no `run`. @type {Map<string, string>} */
  #hosts = new Map();
  /** Where each line went, for each change that `outline` has yet to show. @type {Map<string, number>[]} */
  #moves = [];
  /** The line to select once it does. @type {number | undefined} */
  #focus;
  /** The selection that the waiting commands are meant for, once another is shown. @type {{ card?: Card } | undefined} */
  #meant;
  #isStale = false;
  /** @type {Promise<void> | undefined} */
  #refreshing;
  /** @type {Promise<void> | undefined} */
  #asking;
  /** @type {Job[]} */
  #jobs = [];
  /** @type {Set<Map<string, unknown>>} */
  #carried = new Set([this.#hosts]);

  get path() {
    return this.buffer.path;
  }

  get text() {
    return this.buffer.text;
  }

  get past() {
    return this.buffer.past;
  }

  get future() {
    return this.buffer.future;
  }

  /** All that the server needs to see the project as the page does. */
  get draft() {
    const others = [...this.buffers.values()].filter((other) => other !== this.buffer && other.isUnsaved);
    const unsaved = Object.fromEntries(others.map(({ path, text }) => [path, text]));
    return { path: this.path, text: this.text, unsaved };
  }

  /** What the picture hides, and what it shows in place. */
  get folds() {
    return this.#foldsAfter([]);
  }

  /** @param {Map<string, number>[]} moves */
  #foldsAfter(moves) {
    const all = (/** @type {Set<string>} */ ids) => [...ids].flatMap((id) => followed(id, moves) ?? []);
    const hosts = [...this.#hosts].map(([id, name]) => [followed(id, moves), name]).filter(([id]) => id);
    return { folded: all(this.#folded), opened: all(this.#opened), hosts: Object.fromEntries(hosts) };
  }

  /** With `selected` last. */
  get selection() {
    const others = [...this.#others].flatMap((id) => this.outline.byId.get(id) ?? []);
    return this.selected ? [...others, this.selected] : [];
  }

  /** @param {Card} card */
  isSelected(card) {
    return card === this.selected || this.#others.has(card.id);
  }

  get isBusy() {
    return this.#refreshing !== undefined || this.#asking !== undefined || this.#isStale;
  }

  /** Whether the outline's line numbers are those of the text, though a new layout may be on its way. */
  get isCurrent() {
    return this.#moves.length === 0 && this.#jobs.length === 0 && !this.#asking;
  }

  /** How many of the user's commands have yet to run. */
  get waiting() {
    return this.#jobs.filter((job) => job.drop).length;
  }

  /** Turns to a file, as it was left or at this line. @param {FileBuffer} buffer @param {number} [line] */
  load(buffer, line) {
    this.dropWaiting();
    const left = { text: this.text, line: this.#line, folded: this.#folded, opened: this.#opened };
    this.buffer.view = this.#moves.length === 0 ? left : undefined;
    const view = buffer.view?.text === buffer.text ? buffer.view : undefined;
    this.buffer = buffer;
    this.#folded = view?.folded ?? new Set();
    this.#opened = view?.opened ?? new Set();
    this.selected = this.#meant = undefined;
    this.#moves = [];
    for (const byCard of this.#carried) byCard.clear();
    this.onLoad.send();
    this.#show(split(buffer.text), line ?? view?.line);
  }

  /** Selects the card of this line, once there is one. @param {number} line */
  goTo(line) {
    this.#enqueue({ work: () => this.select(this.outline.byId.get(`${line}`)) });
  }

  /** Changes with the same `gesture` in a row are undone as one. @param {{ lines: Line[], focus?: Line }} edit @param {unknown} [gesture] */
  apply({ lines, focus }, gesture) {
    const text = join(lines, this.text);
    if (text === this.text) return;
    const pending = this.#focus;
    this.buffer.change(text, { line: this.#line, gesture });
    // Typing must not move the selection from under the commands that wait for it.
    if (this.trouble && this.waiting > 0)
      this.#show(lines, pending && lines.findIndex(({ from }) => from === pending) + 1);
    else this.#show(lines, focus && lines.indexOf(focus) + 1);
  }

  /** Takes other text exactly as it is. @param {string} text @param {FileBuffer} [buffer] */
  replace(text, buffer = this.buffer) {
    const old = buffer.text;
    if (text === old) return;
    buffer.change(text, { line: buffer === this.buffer ? this.#line : undefined });
    if (buffer === this.buffer) this.#show(trace(text, old), undefined);
    else this.#showElsewhere();
  }

  /** Changes several files as one step. @param {string} name @param {Map<FileBuffer, string>} texts @param {number} [focus] */
  replaceTogether(name, texts, focus) {
    const [old, line] = [this.text, this.#line];
    const group = { id: crypto.randomUUID(), name, paths: [...texts.keys()].map(({ path }) => path) };
    // The shown file has the step even if it stays as it is, so that the next undo is this one.
    if (!texts.has(this.buffer)) group.paths.push(this.path);
    for (const [buffer, text] of new Map([[this.buffer, old], ...texts]))
      buffer.change(text, { group, line: buffer === this.buffer ? line : undefined });
    this.#show(traceInPlace(this.text, old), focus);
  }

  /** @param {boolean} [isAlone] To leave the other files of a group as they are. */
  undo(isAlone = false) {
    const last = this.#jobs.findLast((job) => job.drop);
    if (!this.trouble || !last) return this.#travelInTurn("past", isAlone);
    this.#drop([last]);
    return Promise.resolve(undefined);
  }

  /** @param {boolean} [isAlone] */
  redo(isAlone = false) {
    return this.#travelInTurn("future", isAlone);
  }

  /** It needs no picture, so it waits for no server. @param {Way} way @param {boolean} isAlone @returns {Promise<Obstacle | undefined>} */
  #travelInTurn(way, isAlone) {
    return new Promise((resolve) => {
      const work = () => resolve(this.#travel(way, isAlone));
      if (this.trouble && this.waiting === 0) work();
      else this.#enqueue({ work, drop: () => resolve(undefined) });
    });
  }

  /** @param {Way} way @param {boolean} isAlone @returns {Obstacle | undefined} */
  #travel(way, isAlone) {
    const step = this.buffer[way].at(-1);
    if (!step) return undefined;
    const { group } = step;
    if (group && !isAlone) {
      const isDone = (/** @type {string} */ path) =>
        this.buffers.get(path)?.[opposite(way)].some((step) => step.group?.id === group.id);
      const paths = group.paths.filter((path) => path !== this.path && !isDone(path));
      const changed = paths.filter((path) => this.buffers.get(path)?.[way].at(-1)?.group?.id !== group.id);
      if (changed.length > 0) return { group, changed };
      for (const path of paths) this.buffers.get(path)?.travel(way);
    }
    const old = this.text;
    const line = this.buffer.travel(way, this.#line);
    this.#show((group ? traceInPlace : trace)(this.text, old), line);
    return undefined;
  }

  get #line() {
    return this.#focus ?? this.selected?.line;
  }

  /** @param {Line[]} lines Of the new text. @param {number | undefined} focus */
  #show(lines, focus) {
    this.#focus = focus;
    this.#others.clear();
    this.#moves.push(new Map(lines.map(({ from }, index) => [`${from}`, index + 1])));
    this.refresh();
    this.onText.send();
    this.onBuffers.send();
  }

  /** To whatever runs or checks the tree, a change in a file that it uses is a change of its text. */
  #showElsewhere() {
    this.#show(split(this.text), this.#focus);
  }

  /** Selects a card, and unfolds what hides it. @param {Card | undefined} card @param {Card[]} [others] To select with it. */
  select(card, others = []) {
    this.#others = new Set(others.filter((other) => other !== card).map(({ id }) => id));
    this.selected = card;
    this.#focus = undefined;
    if (card && !card.box) {
      for (const above of ancestry(card.parent)) this.#folded.delete(above.id);
      this.refresh();
    }
    this.onSelection.send();
  }

  /** Selects what was clicked, after any waiting edits, which are meant for the old selection. @param {Card} card */
  pick(card) {
    if (this.#jobs.length === 0 && !this.#asking) return this.select(this.outline.byId.get(card.id));
    const picked = this.mark(card.id);
    const work = () => {
      this.select(this.outline.byId.get(picked.now() ?? ""));
      picked.release();
    };
    this.#enqueue({ work });
    if (!this.trouble) return;
    this.#meant ??= { card: this.selected };
    this.selected = this.outline.byId.get(card.id);
    this.onSelection.send();
  }

  /** Adds a card to the selection, or takes it out. @param {Card} card */
  toggle(card) {
    const cards = this.isSelected(card) ? this.selection.filter((other) => other !== card) : [...this.selection, card];
    this.select(cards.at(-1), cards);
  }

  /** @param {Card} card */
  isFolded(card) {
    return this.outline.isFolded(card);
  }

  /** Folds or unfolds a branch. For a `run`, that closes or opens its tree in place. @param {Card} card */
  toggleFold(card) {
    const isCall = this.outline.isCall(card);
    if (!isCall && card.children.length === 0) return;
    const set = isCall ? this.#opened : this.#folded;
    if (!set.delete(card.id)) set.add(card.id);
    this.refresh();
    this.select(card);
  }

  /** Has these cards show these trees in place. @param {Map<string, string>} hosts */
  host(hosts) {
    if (hosts.size === this.#hosts.size && [...hosts].every(([id, name]) => this.#hosts.get(id) === name)) return;
    this.#hosts.clear();
    for (const [id, name] of hosts) this.#hosts.set(id, name);
    this.refresh();
  }

  /** Keeps a map's keys on their cards through every edit. @param {Map<string, unknown>} byCard */
  carry(byCard) {
    this.#carried.add(byCard);
  }

  /** Follows a card's id, or the number of a line of the outline, through edits until it is released. @param {string} id */
  mark(id) {
    const marked = new Map([[id, true]]);
    this.carry(marked);
    return { now: () => [...marked.keys()].at(0), release: () => void this.#carried.delete(marked) };
  }

  /** Runs `work` when the outline shows the text, so that quick keys never act on old line numbers. @param {() => void} work */
  whenCurrent(work) {
    this.#enqueue({ work, drop: () => {} });
  }

  /** @returns {Promise<void>} */
  settled() {
    return new Promise((resolve) => this.#enqueue({ work: resolve }));
  }

  /**
   * A command that the server works out. Later ones wait until `take` has run. If the text is typed in meanwhile, or
   * the server is away, it is put again. Resolves to whether an answer was taken.
   * @param {string} name @param {() => object | undefined} question @param {(answer: any) => void} take
   * @returns {Promise<boolean>}
   */
  ask(name, question, take) {
    return new Promise((resolve, reject) => {
      const put = async (/** @type {object} */ body) => {
        const { buffer, text } = this;
        try {
          const answer = await call(name, { ...this.draft, ...body }).finally(() => (this.#asking = undefined));
          if (buffer !== this.buffer) resolve(false);
          else if (text !== this.text) this.#jobs.unshift(job);
          else {
            take(answer);
            resolve(true);
          }
        } catch (error) {
          if (error instanceof ServerError && error.isUnreachable) {
            this.#jobs.unshift(job);
            this.#stall(error);
          } else reject(error);
        }
        this.#runJobs();
      };
      const work = () => {
        const body = question();
        if (body) this.#asking = put(body);
        else resolve(false);
      };
      const job = { work, drop: () => resolve(false) };
      this.#enqueue(job);
    });
  }

  /** Waits for the commands so far, and fails if they cannot run. */
  async finishCommands() {
    while (this.#asking ?? this.#refreshing) await (this.#asking ?? this.#refreshing);
    if (this.trouble && this.waiting > 0) throw this.trouble;
  }

  dropWaiting() {
    this.#drop(this.#jobs.filter((job) => job.drop));
  }

  /** @param {Job[]} jobs */
  #drop(jobs) {
    this.#jobs = this.#jobs.filter((job) => !jobs.includes(job));
    for (const job of jobs) job.drop?.();
    this.onBusy.send();
  }

  /** @param {Job} job */
  #enqueue(job) {
    if (this.isBusy) this.#jobs.push(job);
    else job.work();
    this.onBusy.send();
  }

  #runJobs() {
    while (!this.isBusy && this.#jobs.length > 0) {
      try {
        this.#jobs.shift()?.work();
      } catch (error) {
        reportError(error);
      }
    }
    this.onBusy.send();
  }

  /** Asks for a new outline. At most one request is under way. */
  refresh() {
    this.#isStale = true;
    this.#refreshing ??= this.#catchUp();
    this.onBusy.send();
  }

  /** Tries again after a request has failed. */
  recover() {
    if (this.trouble) this.refresh();
  }

  /** @param {ServerError} error */
  #stall(error) {
    this.#isStale = true;
    this.trouble = error;
  }

  async #catchUp() {
    try {
      while (this.#isStale) await this.#fetchOutline();
      this.trouble = undefined;
    } catch (error) {
      if (!(error instanceof ServerError)) throw error;
      this.#stall(error);
    } finally {
      this.#refreshing = undefined;
    }
    if (!this.trouble) {
      this.onOutline.send();
      this.onSelection.send();
    }
    this.#runJobs();
  }

  async #fetchOutline() {
    const [allMoves, moves, draft] = [this.#moves, [...this.#moves], this.draft];
    const follow = (/** @type {string} */ id) => followed(id, moves);
    const all = (/** @type {Set<string>} */ ids) => [...ids].map(follow).filter((id) => id !== undefined);
    this.#isStale = false;
    const sent = await call("outline", { ...draft, ...this.#foldsAfter(moves) });
    // Another file has been loaded meanwhile.
    if (allMoves !== this.#moves) return;

    this.#moves.splice(0, moves.length);
    this.#folded = new Set(all(this.#folded));
    this.#opened = new Set(all(this.#opened));
    for (const byCard of this.#carried) {
      const entries = [...byCard].map(([id, value]) => ({ id: follow(id), value }));
      byCard.clear();
      for (const { id, value } of entries) if (id) byCard.set(id, value);
    }
    this.outline = new Outline(sent);
    this.lines = split(draft.text);
    const kept = ancestry(this.#meant ? this.#meant.card : this.selected)
      .map((card) => follow(card.id))
      .find((id) => id && this.outline.byId.has(id));
    const focus = this.#moves.length === 0 && this.#focus ? [callsOf(kept ?? "") + this.#focus, `${this.#focus}`] : [];
    this.selected = [...focus, kept].map((id) => this.outline.byId.get(id ?? "")).find(Boolean);
    this.#meant = undefined;
    if (this.#moves.length === 0) this.#focus = undefined;
    if (this.selected && !this.selected.box) {
      for (const above of ancestry(this.selected.parent)) this.#folded.delete(above.id);
      this.#isStale = true;
    }
    // The picture keeps up with a drag or with typing, though it is one step behind.
    if (this.#isStale) this.onOutline.send();
  }
}

/** What a card's id has become, unless its line is gone. @param {string} id @param {Map<string, number>[]} moves */
function followed(id, moves) {
  const follow = (/** @type {string} */ line) => moves.reduce((at, move) => `${move.get(at) ?? ""}`, line);
  const steps = id.split("/").map((step) => (step.startsWith("u") ? step : follow(step)));
  return steps.includes("") ? undefined : steps.join("/");
}

/** A rename changes lines where they stand, so each keeps its fold and its breakpoint. @param {string} text @param {string} old */
function traceInPlace(text, old) {
  const lines = split(text);
  return lines.length === split(old).length ? lines : trace(text, old);
}
