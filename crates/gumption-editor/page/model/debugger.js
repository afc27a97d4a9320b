// Finds games, follows one of them or opens a recording, and keeps the document on the tree that runs there.

import { Agents } from "./agents.js";
import { Crowd } from "./crowd.js";
import { History, isForgotten } from "./history.js";
import { call } from "./server.js";
import { Signal } from "./signal.js";
import { UNFORCED } from "./marks.js";

/** @import { Game, GameState, TickRange } from "./debug-types.js" */
/** @import { Files } from "./files.js" */
/** @import { Overlay } from "./overlay.js" */
/** @import { NodeMarks } from "./marks.js" */
/** @import { TreeDocument } from "./document.js" */
/** @typedef {{ kind: "game" | "recording", name: string, session: number }} Subject */

const pause = (/** @type {number} */ milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export class Debugger {
  /** With no subject yet, it offers the games and the recordings. */
  isOn = false;
  /** @type {Subject | undefined} */
  subject;
  /** @type {Game[]} */
  games = [];
  /** @type {string[]} */
  recordings = [];
  /** @type {GameState | undefined} */
  sight;
  /** Whether the game forgot its pause, as it does when the page falls silent. */
  hasRunOn = false;
  onChange = new Signal();
  onSubject = new Signal();
  /** Sent when another tab of the side panel has come into view. */
  onTab = new Signal();
  /** Sent when a breakpoint has been hit. */
  onStop = new Signal();

  #doc;
  #files;
  #nodeMarks;
  /** Tells whether the tree that runs is another than before. */
  #lastHome = "";
  #isAttaching = false;
  /** The refusal that is no longer to be shown. @type {string | null | undefined} */
  #dismissed;

  /** @param {TreeDocument} doc @param {Files} files @param {NodeMarks} nodeMarks @param {Overlay} overlay */
  constructor(doc, files, nodeMarks, overlay) {
    this.#doc = doc;
    this.#files = files;
    this.#nodeMarks = nodeMarks;
    this.history = new History(doc, nodeMarks, overlay, () => this.#isEditing);
    this.agents = new Agents(this);
    this.crowd = new Crowd(this);
    this.crowd.onChange.listen(() => this.history.takeCrowd(this.crowd.figures));
    this.history.onForgotten.listen(() => this.isLive || this.#comeBack());
    // A demo has its tree in another folder at each start.
    files.reconnection.onRestart.listen(() => this.isLive && files.list());
    // Its figures go by the text's lines.
    doc.onOutline.listen(() => this.isLive && this.history.told().then(() => this.crowd.refresh()));
  }

  get isLive() {
    return this.subject?.kind === "game";
  }

  /** Whether the document has the tree that runs, a part of it, or one of its abilities. */
  get isAtHome() {
    const { home, files = [] } = this.history.tape ?? {};
    return !home || [...files, home.standIn].includes(this.#doc.path);
  }

  /** Why the game did not take the last file that it read. */
  get refusal() {
    const refusal = this.sight?.refusal;
    return refusal && refusal !== this.#dismissed ? refusal : undefined;
  }

  /** The breakpoint that holds the game: the shown agent's, if it has hit one. */
  get stop() {
    const { hits = [], agent } = this.sight ?? {};
    return hits.find((hit) => hit.agent.id === agent?.id) ?? hits.at(0);
  }

  /** Whether the text is ahead of the game, or is about to be caught up with. */
  get #isEditing() {
    const { isRunning, isPaused, isStill, isGone, refusal } = this.sight ?? {};
    return this.#doc.buffer.isUnsaved || Boolean(refusal) || Boolean(isRunning && !isPaused && !isStill && !isGone);
  }

  /** What the page's address says of it, so that a reload comes back to it. @returns {Record<string, string>} */
  get address() {
    const { subject, sight } = this;
    const { process, agent } = sight ?? {};
    return {
      ...(subject && { [subject.kind]: subject.name }),
      ...(process && { process: `${process}` }),
      ...(agent && { agent: `${agent.id} ${agent.name}` }),
    };
  }

  /**
   * Takes up what the address names, or else the command line. Returns whether there was any such thing.
   * @param {URLSearchParams} address @param {string | null} firstRecording @param {number | null} firstGame
   */
  async start(address, firstRecording, firstGame) {
    const [game, recording] = [address.get("game"), firstRecording ?? address.get("recording")];
    const [, id, name] = /^(\d{1,15}) (.*)$/s.exec(address.get("agent") ?? "") ?? [];
    const [process, agent] = [Number(address.get("process")) || undefined, id ? { id: Number(id), name } : undefined];
    this.#findGames();
    if (recording) await this.replay(recording);
    else if (game !== null) await this.attach({ name: game, process, agent });
    else if (firstGame !== null && !address.has("file")) await this.open(firstGame);
    return this.isOn;
  }

  /** For as long as the page is open. A game that starts while the user waits for one is taken up at once. */
  async #findGames() {
    for (;;) {
      const had = this.games.length;
      await this.#listGames();
      if (this.isOn && !this.subject && had === 0 && this.games.length === 1) await this.attach(this.games[0]);
      await pause(this.isOn ? 400 : 1500);
    }
  }

  async #listGames() {
    const games = await call("games").catch(() => []);
    if (JSON.stringify(games) === JSON.stringify(this.games)) return;
    this.games = games;
    this.onChange.send();
  }

  /** Goes straight to a game that is the only one, or is this process's. @param {number} [process] */
  async open(process) {
    await Promise.all([this.choose(), this.#listGames()]);
    const game = this.games.find((game) => game.process === process) ?? (this.games.length === 1 && this.games[0]);
    if (game && this.isOn && !this.subject) await this.attach(game);
  }

  /** Leaves the subject, and offers the others. */
  async choose() {
    this.#turnTo(undefined, true);
    this.recordings = (await this.#files.list()).recordings;
    this.onChange.send();
  }

  close() {
    if (this.isOn) this.#turnTo(undefined, false);
  }

  /** @param {{ name: string, process?: number, agent?: { id: number, name: string } | null, isReturn?: boolean }} game */
  async attach(game) {
    // A second session would take the game over from the first.
    if (this.#isAttaching) return;
    this.#isAttaching = true;
    const { session } = await call("attach", game).finally(() => (this.#isAttaching = false));
    this.#turnTo({ kind: "game", name: game.name, session }, true);
    this.#follow(session);
  }

  /** @param {string} path @param {number} [tick] */
  async replay(path, tick) {
    const { session, tape } = await call("replay", { path });
    this.#turnTo({ kind: "recording", name: path, session }, true);
    this.#take(tape);
    this.history.seek(tick ?? tape.first);
  }

  /** @param {Subject | undefined} subject @param {boolean} isOn */
  #turnTo(subject, isOn) {
    if (this.subject) this.ask("leave").catch(() => {});
    this.subject = subject;
    this.isOn = isOn;
    this.sight = this.#dismissed = undefined;
    this.hasRunOn = false;
    this.#lastHome = "";
    this.#nodeMarks.leaveOthers();
    this.#nodeMarks.setAll(UNFORCED);
    this.history.attach(subject?.session);
    this.onSubject.send();
    this.onChange.send();
  }

  /** A call about the subject. @param {string} name @param {object} [body] */
  ask(name, body) {
    return call(name, { session: this.subject?.session, ...body });
  }

  /** The server holds each look until it is due. @param {number} session */
  async #follow(session) {
    while (this.subject?.session === session) {
      /** @type {GameState | Error} */
      const sight = await this.ask("look").catch((error) => error);
      if (this.subject?.session !== session) return;
      if (!(sight instanceof Error)) {
        this.#see(sight);
        continue;
      }
      const failure = isForgotten(sight) ? await this.#comeBack().catch((error) => error) : sight;
      if (!failure) return;
      if (failure.isConflict) {
        this.close();
        throw failure;
      }
      const trouble = failure.message;
      if (this.sight) this.#see({ ...this.sight, isRunning: false, isPaused: false, hits: [], trouble });
      await pause(1000);
    }
  }

  /** Takes the subject up again with a server that has been restarted. */
  async #comeBack() {
    const { subject, sight, history } = this;
    if (subject?.kind === "game")
      await this.attach({
        name: subject.name,
        process: sight?.process ?? undefined,
        agent: sight?.agent,
        isReturn: true,
      });
    else if (subject) await this.replay(subject.name, history.wanted);
  }

  /** @param {GameState} sight */
  #see(sight) {
    if (JSON.stringify(sight) === JSON.stringify(this.sight)) return;
    const [before, stood] = [this.sight, this.stop];
    const wasHeld = before?.isPaused && before.isWatching;
    this.hasRunOn ||= Boolean(wasHeld && sight.isRunning && !sight.isPaused && !sight.isWatching);
    this.sight = sight;
    if (!sight.refusal) this.#dismissed = undefined;
    const { stop } = this;
    const isNewStop =
      stop && stop.agent.id === sight.agent?.id && (stop.tick !== stood?.tick || stop.agent.id !== stood.agent.id);
    const isTurn = sight.tape.edition !== before?.tape.edition;
    this.#take(sight.tape);
    if (isNewStop && isTurn) this.history.goLive();
    else if (sight.isPaused !== before?.isPaused || sight.isStill !== before.isStill) this.history.refresh();
    this.onChange.send();
    if (isNewStop) this.onStop.send();
  }

  /** @param {TickRange} tape */
  #take(tape) {
    this.history.take(tape);
    const home = `${tape.home?.standIn} ${tape.home?.files[0]}`;
    if (this.#lastHome !== (this.#lastHome = home) && !this.isAtHome) this.goHome();
  }

  /** Opens the file of the tree that runs, or failing that its text. */
  async goHome() {
    const file = this.history.tape?.home?.files[0];
    await (file ? this.#files.open(file) : this.openAsRun());
  }

  /** Opens the text of the tree that runs, or that ran in the tick which the user has gone back to. */
  async openAsRun() {
    const { tape, tick } = this.history;
    if (tape?.home)
      await this.#files.openText(tape.home.standIn, await this.ask("text", { edition: tape.edition, tick }));
  }

  /** @param {"Free" | "Step" | "Pause"} run */
  async run(run) {
    if (run !== "Pause") this.history.goLive();
    this.dismissRunOn();
    // A breakpoint that has just been set must be there first.
    await this.history.told();
    await this.ask("run", { run });
  }

  /** Shows the next tick, which after a game's last is a new one. Returns false if there will be none. */
  async step() {
    const { tick, last, wanted } = this.history;
    if ((tick ?? last) < last) this.history.seek(wanted + 1);
    // The game would run on for ever, waiting for a tick.
    else if (!this.isLive || this.sight?.isGone) return false;
    else await this.run("Step");
    return true;
  }

  /** Hands saved files to the game. Returns whether that took them for some behavior, and refused them for none. */
  async reload(paths = [this.#doc.path]) {
    if (this.subject?.kind === "recording") this.#take(await this.ask("tape"));
    this.#dismissed = undefined;
    if (!this.sight?.isRunning) return false;
    /** @type {{ name: string, refusal: string | null }[]} */
    const outcomes = [];
    for (const path of paths) outcomes.push(...(await this.ask("reload", { path })));
    const refusal = outcomes.find(({ refusal }) => refusal)?.refusal;
    if (outcomes.length > 0 && this.sight) this.#see({ ...this.sight, refusal: refusal ?? null });
    return outcomes.length > 0 && !refusal;
  }

  dismissRunOn() {
    this.hasRunOn = false;
    this.onChange.send();
  }

  dismissRefusal() {
    this.#dismissed = this.sight?.refusal;
    this.onChange.send();
  }
}
