// Which of a game's or a recording's ticks is shown. The server has the ticks, and the page only the one that it shows.

import { CROWD_MEASURES, heatOf, heatOfCrowd } from "./heat.js";
import { Outline } from "./outline.js";
import { call, ServerError } from "./server.js";
import { Signal } from "./signal.js";

/** @import { CrowdFigures, TickRange, View } from "./debug-types.js" */
/** @import { TreeDocument } from "./document.js" */
/** @import { Overlay } from "./overlay.js" */
/** @import { NodeMarks } from "./marks.js" */

const [LEAST_SPAN, USUAL_SPAN] = [12, 120];
/** Until the user zooms, a full chart of fewer actions than this widens, up to so many ticks. */
const [FEW_ACTIONS, WIDEST_UNASKED] = [8, 960];
/** The time for which a recording shows each tick as it plays. */
const PLAY_MILLISECONDS = 120;

/** Whether the server does not know the session, as after its restart. @param {unknown} error */
export const isForgotten = (error) => error instanceof ServerError && error.status === 404;

/** The agent's own, and its abilities'. @param {View | null | undefined} view */
const treesOf = (view) => (view ? [view, ...view.abilities] : []);

/** Whether the text has other nodes or settings than what ran. @param {View | null | undefined} view */
export const differs = (view) => treesOf(view).some((tree) => tree.differs);

export class History {
  /** @type {TickRange | undefined} */
  tape;
  /** @type {View | undefined} */
  view;
  /** None while it keeps to the last. @type {number | undefined} */
  tick;
  /** The ticks that the chart has room for. */
  span = USUAL_SPAN;
  /** The measure of the heat map, while that shows. @type {string | undefined} */
  heat;
  /** Whether the picture is of the tick's own tree, which the text differs from. */
  isAsRun = false;
  onChange = new Signal();
  /** Sent when the server does not know the session. */
  onForgotten = new Signal();

  #doc;
  #nodeMarks;
  #overlay;
  /** @type {number | undefined} */
  #session;
  /** The chart's first tick, unless it keeps to the last. @type {number | undefined} */
  #from;
  /** Where the user was in the ticks of other agents, by edition. @type {Map<number, [tick?: number, from?: number]>} */
  #places = new Map();
  /** @type {CrowdFigures | undefined} */
  #crowd;
  /** Whether the user has asked for the tick's own tree, or for the text's. @type {boolean | undefined} */
  #wantsAsRun;
  /** What the picture of the tick's own tree was made from. */
  #drawn = "";
  #isEditing;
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

  /**
   * @param {TreeDocument} doc @param {NodeMarks} nodeMarks @param {Overlay} overlay
   * @param {() => boolean} isEditing Whether the last tick is to be drawn on the text, even if that differs.
   */
  constructor(doc, nodeMarks, overlay, isEditing) {
    this.#isEditing = isEditing;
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

  /** The tick that is shown, or is about to be. */
  get wanted() {
    return this.tick ?? this.view?.tick ?? this.last;
  }

  /** @param {number | undefined} session */
  attach(session) {
    this.#session = session;
    this.tape = this.view = this.tick = this.heat = this.#from = this.#wantsAsRun = this.#playing = undefined;
    this.#places.clear();
    this.#drawTree("", undefined);
    this.#doc.host(new Map());
    this.span = USUAL_SPAN;
    this.#isZoomed = false;
    this.#told = "";
    this.#overlay.isFollowing = true;
    this.#show();
    this.#tell();
  }

  /** @param {TickRange} tape */
  take(tape) {
    if (JSON.stringify(tape) === JSON.stringify(this.tape)) return;
    if (this.tape && tape.edition !== this.tape.edition) {
      this.#places.set(this.tape.edition, [this.tick, this.#from]);
      [this.tick, this.#from] = this.#places.get(tape.edition) ?? [];
    }
    this.tape = tape;
    if (this.tick !== undefined && this.tick < tape.first) this.tick = tape.first;
    if (!document.hidden) this.refresh();
  }

  /** @param {number} tick */
  seek(tick) {
    this.#playing = undefined;
    this.#go(tick);
  }

  goLive() {
    this.tick = this.#from = this.#wantsAsRun = undefined;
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

  /** @param {CrowdFigures | undefined} crowd */
  takeCrowd(crowd) {
    this.#crowd = crowd;
    if (this.#isCrowdHeat) this.#show();
  }

  get #isCrowdHeat() {
    return (this.heat ?? "") in CROWD_MEASURES;
  }

  /** @param {boolean} isAsRun */
  drawAsRun(isAsRun) {
    this.#wantsAsRun = isAsRun;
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
    if (!this.#doc.trouble) await this.#doc.settled();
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
    const { byNode, elsewhere } = this.#nodeMarks;
    const draft = { ...this.#doc.draft, marks: Object.fromEntries(byNode), others: [...elsewhere.keys()] };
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
          if (session !== this.#session) return;
          if (!isForgotten(error)) throw error;
          this.#isStale = false;
          this.onForgotten.send();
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
    const [node, heat] = [this.#doc.selected?.node, Boolean(this.heat) && !this.#isCrowdHeat];
    const [{ tick, span }, edition] = [this, this.tape?.edition];
    /** @type {View | null} */
    const view = await call("view", { session, edition, tick, from: this.#from, span, node, heat });
    if (session !== this.#session || edition !== this.tape?.edition) return;
    // The crowd's figures are of the game's newest tree.
    const isAsRun =
      differs(view) && !this.#isCrowdHeat && (this.#wantsAsRun ?? (tick !== undefined || !this.#isEditing()));
    this.#host(view?.abilities ?? []);
    const { folds } = this.#doc;
    const drawn = isAsRun ? JSON.stringify([treesOf(view).map(({ naming }) => naming), folds]) : "";
    const isNew = drawn !== this.#drawn;
    const outline = isNew && drawn && (await call("outline-as-run", { session, edition, tick: view?.tick, folds }));
    if (session !== this.#session || edition !== this.tape?.edition) return;
    if (isNew) this.#drawTree(drawn, outline ? new Outline(outline) : undefined);
    this.view = view ?? undefined;
    if (view && this.#shouldWiden(view)) [this.span, this.#isStale] = [2 * this.span, true];
    this.#show();
  }

  /** @param {string} drawn @param {Outline | undefined} outline */
  #drawTree(drawn, outline) {
    [this.#drawn, this.isAsRun] = [drawn, Boolean(outline)];
    this.#overlay.showTree(outline);
  }

  /** An ability stays in its action until another comes, so that the picture holds still between them. @param {View["abilities"]} abilities */
  #host(abilities) {
    const hosted = abilities.filter(({ host }) => host).map(({ host, tree }) => /** @type {const} */ ([host, tree]));
    if (hosted.length > 0 && !this.#doc.isBusy && !this.#draft) this.#doc.host(new Map(hosted));
  }

  /** A game that ticks on every frame would show only a moment. It holds still under a scrubbing pointer. @param {View} view */
  #shouldWiden({ from = 0, chart, tick }) {
    const [actions, isStill] = [chart?.lanes[1] ?? [], this.tick === undefined || tick === this.tape?.first];
    const isFull = actions.at(-1)?.[1] === from + this.span;
    return !this.#isZoomed && isStill && isFull && actions.length < FEW_ACTIONS && this.span < WIDEST_UNASKED;
  }

  #show() {
    const [{ frame, statistics }, measure] = [this.view ?? {}, this.heat ?? ""];
    const heat = this.#isCrowdHeat
      ? this.#crowd && heatOfCrowd(this.#crowd, measure)
      : measure && statistics && heatOf(statistics, measure);
    this.#overlay.show(frame, frame?.scores, heat || undefined);
    this.onChange.send();
  }
}
