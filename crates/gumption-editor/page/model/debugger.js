// Finds games, follows one of them or opens a recording, and keeps the document on the tree that runs there.

import { Agents } from "./agents.js";
import { History } from "./history.js";
import { call, ServerError } from "./server.js";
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
  /** Why the game did not take the last save. @type {string | undefined} */
  refusal;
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

  /** @param {TreeDocument} doc @param {Files} files @param {NodeMarks} nodeMarks @param {Overlay} overlay */
  constructor(doc, files, nodeMarks, overlay) {
    this.#doc = doc;
    this.#files = files;
    this.#nodeMarks = nodeMarks;
    this.history = new History(doc, nodeMarks, overlay);
    this.agents = new Agents(this);
  }

  get isLive() {
    return this.subject?.kind === "game";
  }

  /** Whether the document has the tree that runs, or a part of it. */
  get isAtHome() {
    const home = this.history.tape?.home;
    return !home || [...home.files, home.standIn].includes(this.#doc.path);
  }

  /** What the page's address says of it, so that a reload comes back to it. @returns {Record<string, string>} */
  get address() {
    const { subject, sight } = this;
    return { ...(subject && { [subject.kind]: subject.name }), ...(sight?.process && { process: `${sight.process}` }) };
  }

  /**
   * Takes up what the address names, or else the command line. Returns whether there was any such thing.
   * @param {URLSearchParams} address @param {string | null} firstRecording @param {number | null} firstGame
   */
  async start(address, firstRecording, firstGame) {
    const [game, recording] = [address.get("game"), firstRecording ?? address.get("recording")];
    this.#findGames();
    if (recording) await this.replay(recording);
    else if (game !== null) await this.attach({ name: game, process: Number(address.get("process")) || undefined });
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

  /** @param {{ name: string, process?: number }} game */
  async attach(game) {
    // A second session would take the game over from the first.
    if (this.#isAttaching) return;
    this.#isAttaching = true;
    const { session } = await call("attach", game).finally(() => (this.#isAttaching = false));
    this.#turnTo({ kind: "game", name: game.name, session }, true);
    this.#follow(session);
  }

  /** @param {string} path */
  async replay(path) {
    const { session, tape } = await call("replay", { path });
    this.#turnTo({ kind: "recording", name: path, session }, true);
    this.#take(tape);
    this.history.seek(tape.first);
  }

  /** @param {Subject | undefined} subject @param {boolean} isOn */
  #turnTo(subject, isOn) {
    if (this.subject) this.ask("leave").catch(() => {});
    this.subject = subject;
    this.isOn = isOn;
    this.sight = this.refusal = undefined;
    this.hasRunOn = false;
    this.#lastHome = "";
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
      } else if (sight instanceof ServerError && sight.isConflict) {
        this.close();
        throw sight;
      } else {
        if (this.sight) this.#see({ ...this.sight, isRunning: false, trouble: sight.message });
        await pause(1000);
      }
    }
  }

  /** @param {GameState} sight */
  #see(sight) {
    if (JSON.stringify(sight) === JSON.stringify(this.sight)) return;
    const isNewStop = sight.stop?.node && sight.stop.tick !== this.sight?.stop?.tick;
    const wasHeld = this.sight?.isPaused && this.sight.isWatching;
    this.hasRunOn ||= Boolean(wasHeld && sight.isRunning && !sight.isPaused && !sight.isWatching);
    this.sight = sight;
    this.#take(sight.tape, sight.stop?.tick);
    this.onChange.send();
    if (isNewStop) this.onStop.send();
  }

  /** @param {TickRange} tape @param {number} [stop] */
  #take(tape, stop) {
    this.history.take(tape, stop);
    const home = `${tape.home?.standIn} ${tape.home?.files[0]}`;
    if (this.#lastHome !== (this.#lastHome = home) && !this.isAtHome) this.goHome();
  }

  /** Opens the file of the tree that runs, or failing that its text. */
  async goHome() {
    const file = this.history.tape?.home?.files[0];
    await (file ? this.#files.open(file) : this.showAsRun());
  }

  async showAsRun() {
    const name = this.history.tape?.home?.standIn;
    if (name) await this.#files.openText(name, await this.ask("text"));
  }

  /** @param {"Free" | "Step" | "Pause"} run */
  async run(run) {
    if (run !== "Pause") this.history.goLive();
    await this.#order(run);
  }

  /** @param {"Free" | "Step" | "Pause"} run */
  async #order(run) {
    this.dismissRunOn();
    // A breakpoint that has just been set must be there first.
    await this.history.told();
    await this.ask("run", { run });
  }

  /** Shows the next tick, which after a game's last is a new one. */
  async step() {
    const { tick, last, wanted, stepped } = this.history;
    if (!this.isLive || (tick ?? last) < last) return this.history.seek(wanted + 1);
    // The game would run on for ever, waiting for a tick.
    if (this.sight?.isGone && this.history.latest >= last) return;
    if (!this.sight?.isPaused && stepped === undefined) return this.run("Step");
    // A game may tick an agent more than once before it pauses. Those ticks are shown in turn, and none is skipped.
    const next = (tick ?? this.history.latest) + 1;
    this.history.goLive(next);
    if (next > last) await this.#order("Step");
  }

  /** Hands saved files to the game. Returns whether that took them for some behavior, and refused them for none. */
  async reload(paths = [this.#doc.path]) {
    if (this.subject?.kind === "recording") this.#take(await this.ask("tape"));
    this.dismissRefusal();
    if (!this.sight?.isRunning) return false;
    /** @type {{ name: string, refusal: string | null }[]} */
    const outcomes = [];
    for (const path of paths) outcomes.push(...(await this.ask("reload", { path })));
    this.refusal = outcomes.find(({ refusal }) => refusal)?.refusal ?? undefined;
    this.onChange.send();
    return outcomes.length > 0 && !this.refusal;
  }

  dismissRunOn() {
    this.hasRunOn = false;
    this.onChange.send();
  }

  dismissRefusal() {
    this.refusal = undefined;
    this.onChange.send();
  }
}
