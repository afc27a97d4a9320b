// Which of a game's or a recording's ticks is shown. The server has the ticks, and the page only the one that it shows.

import { heatOf } from "./heat.js";
import { call } from "./server.js";
import { Signal } from "./signal.js";

/** @import { TickRange, View } from "./debug-types.js" */
/** @import { TreeDocument } from "./document.js" */
/** @import { Overlay } from "./overlay.js" */
/** @import { NodeMarks } from "./marks.js" */

const [LEAST_SPAN, USUAL_SPAN] = [12, 120];
/** Until the user zooms, a full chart of fewer actions than this widens, up to so many ticks. */
const [FEW_ACTIONS, WIDEST_UNASKED] = [8, 960];
/** The time for which a recording shows each tick as it plays. */
const PLAY_MILLISECONDS = 120;

export class History {
  /** @type {TickRange | undefined} */
  tape;
  /** @type {View | undefined} */
  view;
  /** None while it keeps to the last. @type {number | undefined} */
  tick;
  /** The tick that steps have reached in a paused game, or are about to. @type {number | undefined} */
  stepped;
  /** The ticks that the chart has room for. */
  span = USUAL_SPAN;
  /** The measure of the heat map, while that shows. @type {string | undefined} */
  heat;
  onChange = new Signal();

  #doc;
  #nodeMarks;
  #overlay;
  /** @type {number | undefined} */
  #session;
  /** The chart's first tick, unless it keeps to the last. @type {number | undefined} */
  #from;
  /** The tick of a breakpoint. It stands for the last, as a game may tick once more before it pauses. @type {number | undefined} */
  #stop;
  /** The text and the marks as the server has them, or is about to. */
  #told = "";
  /** @type {object | undefined} */
  #draft;
  #isStale = false;
  #isZoomed = false;
  /** @type {Promise<void> | undefined} */
  #refreshing;
  /** @type {object | undefined} */
  #playing;

  /** @param {TreeDocument} doc @param {NodeMarks} nodeMarks @param {Overlay} overlay */
  constructor(doc, nodeMarks, overlay) {
    this.#doc = doc;
    this.#nodeMarks = nodeMarks;
    this.#overlay = overlay;
    nodeMarks.onChange.listen(() => this.#tell());
    doc.onSelection.listen(() => this.refresh());
    document.addEventListener("visibilitychange", () => this.refresh());
  }

  get isPlaying() {
    return this.#playing !== undefined;
  }

  get last() {
    return (this.tape?.end ?? 0) - 1;
  }

  /** The tick that stands for the last. */
  get latest() {
    return Math.min(this.#held ?? Infinity, this.last);
  }

  get #held() {
    return this.stepped === undefined ? this.#stop : Math.max(this.stepped, this.#stop ?? 0);
  }

  /** The tick that is shown, or is about to be. */
  get wanted() {
    return this.tick ?? this.view?.tick ?? this.last;
  }

  /** @param {number | undefined} session */
  attach(session) {
    this.#session = session;
    this.tape = this.view = this.tick = this.stepped = this.heat = this.#from = this.#stop = this.#playing = undefined;
    this.span = USUAL_SPAN;
    this.#isZoomed = false;
    this.#told = "";
    this.#overlay.isFollowing = true;
    this.#show();
    this.#tell();
  }

  /** @param {TickRange} tape @param {number | undefined} stop */
  take(tape, stop) {
    if (JSON.stringify(tape) === JSON.stringify(this.tape) && stop === this.#stop) return;
    this.#stop = stop;
    if (tape.edition !== this.tape?.edition) this.tick = this.stepped = this.#from = undefined;
    this.tape = tape;
    if (this.tick !== undefined && this.tick < tape.first) this.tick = tape.first;
    if (!document.hidden) this.refresh();
  }

  /** @param {number} tick */
  seek(tick) {
    this.#playing = undefined;
    this.#go(tick);
  }

  /** @param {number} [stepped] The tick to go no further than. */
  goLive(stepped) {
    this.stepped = stepped;
    this.tick = this.#from = undefined;
    this.refresh();
  }

  /** @param {number} factor @param {number} about How far across the chart the tick is that stays put, from 0 to 1. */
  zoom(factor, about) {
    const [before, most] = [this.span, Math.max(this.last + 1 - (this.tape?.first ?? 0), USUAL_SPAN)];
    this.#isZoomed = true;
    this.span = Math.round(Math.min(Math.max(before * factor, LEAST_SPAN), most));
    if (this.#from !== undefined) this.#from = Math.max(Math.round(this.#from + about * (before - this.span)), 0);
    this.refresh();
  }

  /** @param {string | undefined} measure */
  showHeat(measure) {
    this.heat = measure;
    this.refresh();
  }

  async togglePlay() {
    const spell = (this.#playing = this.#playing ? undefined : {});
    if (spell && this.wanted >= this.last) this.#go(0);
    while (spell && this.#playing === spell && this.wanted < this.last) {
      await Promise.all([this.refresh(), new Promise((resolve) => setTimeout(resolve, PLAY_MILLISECONDS))]);
      if (this.#playing === spell) this.#go(this.wanted + 1);
    }
    if (this.#playing === spell) this.#playing = undefined;
    this.onChange.send();
  }

  /** Resolves when the server has the text and the marks, and the view is up to date. One request is under way at most. */
  refresh() {
    if (this.#session === undefined) return Promise.resolve();
    this.#isStale = true;
    return (this.#refreshing ??= this.#catchUp());
  }

  /** Resolves when the server has the text and the marks. A running game would keep {@link refresh} from ever doing so. */
  async told() {
    while (this.#refreshing && this.#draft) await Promise.race([this.#refreshing, this.onChange.next()]);
  }

  /** @param {number} wanted */
  #go(wanted) {
    if (!this.tape || this.last < this.tape.first) return;
    const tick = (this.tick = Math.min(Math.max(wanted, this.tape.first), this.last));
    const from = this.#from ?? this.view?.from ?? 0;
    const isNear = tick >= from - 1 && tick <= from + this.span;
    const nearest = Math.min(Math.max(from, tick - this.span + 1), tick);
    this.#from = isNear ? nearest : Math.max(tick - (this.span >> 1), 0);
    this.refresh();
  }

  /** The marks go by the outline's lines, so this waits for one that shows the text. */
  #tell() {
    if (this.#session === undefined || this.#doc.isBusy) return;
    const draft = { ...this.#doc.draft, marks: Object.fromEntries(this.#nodeMarks.byNode) };
    if (this.#told === (this.#told = JSON.stringify(draft))) return;
    this.#draft = draft;
    this.refresh();
  }

  async #catchUp() {
    try {
      do {
        this.#isStale = false;
        const session = this.#session;
        await this.#fetch(session).catch((error) => {
          if (session === this.#session) throw error;
        });
      } while (this.#isStale && this.#session !== undefined);
    } finally {
      this.#refreshing = undefined;
    }
  }

  /** @param {number | undefined} session */
  async #fetch(session) {
    const draft = this.#draft;
    if (draft) await call("draft", { session, ...draft });
    if (draft === this.#draft) this.#draft = undefined;
    const [node, heat] = [this.#doc.selected?.node, Boolean(this.heat)];
    const view = await call("view", {
      session,
      tick: this.tick ?? this.#held,
      from: this.#from,
      span: this.span,
      node,
      heat,
    });
    if (session !== this.#session) return;
    this.view = view ?? undefined;
    if (view && this.#shouldWiden(view)) [this.span, this.#isStale] = [2 * this.span, true];
    this.#show();
  }

  /** A game that ticks on every frame would show only a moment. It holds still under a scrubbing pointer. @param {View} view */
  #shouldWiden({ from, chart, tick }) {
    const [actions, isStill] = [chart.lanes[1], this.tick === undefined || tick === this.tape?.first];
    const isFull = actions.at(-1)?.[1] === from + this.span;
    return !this.#isZoomed && isStill && isFull && actions.length < FEW_ACTIONS && this.span < WIDEST_UNASKED;
  }

  #show() {
    const { frame, statistics } = this.view ?? {};
    this.#overlay.show(frame, frame?.scores, this.heat && statistics ? heatOf(statistics, this.heat) : undefined);
    this.onChange.send();
  }
}
