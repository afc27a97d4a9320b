import { refuseUnknown } from "./errors.js";
import { entityOf, inTransit, refer } from "./objects.js";
import { ownHolder, request, requestFor } from "./runtime.js";
import { hash, load, save } from "./saves.js";
import { withSettings } from "./settings.js";
import { FAILURE, RUNNING, SUCCESS } from "./values.js";
import { takeUp, takingUp, tickNewest } from "./versions.js";

/** @import { Behavior } from "./behavior.js" */
/** @import { SharedBlackboard } from "./blackboard.js" */
/** @import { Call } from "./call.js" */
/** @import { Crowd } from "./crowd.js" */
/** @import { Notice } from "./runtime.js" */
/** @import { LoadOptions, Place, SaveOptions, SpawnOptions, TraceEvent, Value } from "./types.js" */
/** @import { Status } from "./values.js" */

const STATUSES = [FAILURE, SUCCESS, RUNNING];
/** No member of a crowd has this number. */
const GONE = 2 ** 30 - 1;
/** @type {never[]} */
const NO_TASKS = [];

/**
 * One character's running state. It comes from a behavior's `spawn`, or a crowd's.
 *
 * Its own tasks may use it. What cannot be done in the middle of a tick is done at the end.
 * @template Context
 */
export class Agent {
  /**
   * What its tasks get as their first argument.
   * @readonly
   * @type {Context}
   */
  context;
  /**
   * @readonly
   * @type {Behavior<Context>}
   */
  behavior;
  /**
   * @readonly
   * @type {Crowd<Context> | undefined}
   */
  crowd;
  /**
   * Its number in the engine, or in its crowd.
   * @internal
   * @type {number}
   */
  number;
  /**
   * @internal
   * @type {import("./tasks.js").BoundTask[]}
   */
  tasks;
  /**
   * What most agents do without.
   * @type {{ isDespawned?: boolean, runs?: Map<number, Call<Context>>, held?: unknown[], shared?: SharedBlackboard,
   *   listener?: (event: TraceEvent) => void } | undefined}
   */
  #extras;

  /**
   * @internal
   * @param {Behavior<Context>} behavior
   * @param {Context} context
   * @param {Crowd<Context> | undefined} crowd
   * @param {number} number
   */
  constructor(behavior, context, crowd, number) {
    this.context = context;
    this.behavior = behavior;
    this.crowd = crowd;
    this.tasks = crowd ? NO_TASKS : behavior.tasks;
    this.number = crowd ? number : ownHolder(this, number);
  }

  /**
   * @internal
   * @template Context
   * @param {Behavior<Context>} behavior
   * @param {Context} context
   * @param {Crowd<Context> | undefined} crowd
   * @param {SpawnOptions} options
   */
  static spawn(behavior, context, crowd, { seed, keys, shared, ...rest }) {
    refuseUnknown(rest);
    const number = request(crowd ? "crowd.spawn" : "agent.spawn", (crowd ?? behavior).number, entityOf(context), seed);
    const agent = new Agent(behavior, context, crowd, number);
    crowd?.admit(agent);
    try {
      if (shared) agent.share(shared);
      for (const [key, value] of keys instanceof Map ? keys : Object.entries(keys ?? {})) agent.set(key, value);
    } catch (error) {
      agent.despawn();
      throw error;
    }
    return agent;
  }

  /**
   * Lets this many seconds pass. An agent that has finished starts again in its next tick.
   * @param {number} seconds
   * @param {number} [budget] The steps that it may take, in place of its behavior's.
   * @returns {Status}
   */
  tick(seconds, budget = 0) {
    this.#alone("ticked");
    return STATUSES[tickNewest(this, seconds, budget)];
  }

  /** Aborts what runs, so that the next tick starts from the top. Keys stay. */
  reset() {
    this.#ask("agent.reset");
  }

  /** Aborts what runs, for good. An agent that is only forgotten is freed too, but gets no aborts. */
  despawn() {
    this.#ask("agent.despawn");
    this.#more().isDespawned = true;
  }

  get isDespawned() {
    return this.#extras?.isDespawned ?? false;
  }

  /** Tells its running actions that they stand still, for a game that stops ticking it. */
  pause() {
    this.#ask("agent.pause");
  }

  /** Has its sleeping actions called in its next tick. */
  wake() {
    this.#ask("agent.wake");
  }

  /**
   * @param {string} key
   * @returns {any}
   */
  get(key) {
    return this.#ask("agent.get", key);
  }

  /**
   * Writes a key, or with `undefined` clears it.
   * @param {string} key
   * @param {Value} value
   */
  set(key, value) {
    const cast = this.crowd ?? this;
    // A reload may have added the key.
    if (cast.tasks !== this.behavior.tasks && !this.#ask("agent.has", key)) takeUp(cast);
    this.#ask("agent.set", key, refer(value));
  }

  /**
   * All its keys, with their values.
   * @returns {Record<string, any>}
   */
  get keys() {
    return Object.fromEntries(this.#ask("agent.keys").map((/** @type {string} */ key) => [key, this.get(key)]));
  }

  /**
   * For `on`, `receive` and `await` in its next tick.
   * @param {string} name
   * @param {Value} [value]
   */
  signal(name, value) {
    this.#ask("agent.signal", name, refer(value));
  }

  /**
   * Makes it one of the squad that has this blackboard.
   * @param {SharedBlackboard} blackboard
   */
  share(blackboard) {
    this.#ask("agent.share", blackboard?.number);
    this.#more().shared = blackboard;
  }

  get shared() {
    return this.#extras?.shared;
  }

  /**
   * Its own slow motion. At 0 it is frozen.
   * @returns {number}
   */
  get timeScale() {
    return this.#ask("agent.time_scale");
  }

  set timeScale(scale) {
    this.#ask("agent.set_time_scale", scale);
  }

  /**
   * Gives a member of a crowd its turn only once in so many frames, up to 255.
   * @param {number} frames
   */
  setInterval(frames) {
    this.#ask("agent.set_interval", frames);
  }

  /**
   * The leaves that are running.
   * @returns {Place[]}
   */
  get active() {
    return this.#ask("agent.active").map(withSettings);
  }

  /**
   * The states that it is in, outer ones first.
   * @returns {string[]}
   */
  get states() {
    return this.#ask("agent.states");
  }

  /**
   * The steps of its plan.
   * @returns {Place[]}
   */
  get plan() {
    return this.#ask("agent.plan").map(withSettings);
  }

  /**
   * The last task that failed with a reason.
   * @returns {{ name: string, reason: string } | undefined}
   */
  get failure() {
    return this.#ask("agent.failure");
  }

  /**
   * Whether its last tick ran out of steps. The next goes on from there.
   * @returns {boolean}
   */
  get isSuspended() {
    return this.#ask("agent.is_suspended");
  }

  /**
   * The seconds for which it can go unticked and miss nothing.
   * @returns {number}
   */
  get idleTime() {
    return this.#ask("agent.idle_time");
  }

  /**
   * The seconds until a wait, a timeout or a sleep ends.
   * @returns {number}
   */
  get nextDue() {
    return this.#ask("agent.next_due");
  }

  /**
   * Has `listener` called after each tick, with each thing that happened in it. With none, that stops.
   * @param {(event: TraceEvent) => void} [listener]
   */
  trace(listener) {
    this.#ask("agent.trace", listener !== undefined);
    this.#more().listener = listener;
  }

  /** Has it note its reasons from now on, for `why`. That makes its ticks slower. */
  explain(isOn = true) {
    this.#ask("agent.explain", isOn);
  }

  /**
   * Explains its last tick, or what became of one node in it.
   * @param {string} [node] A task, an option, a state or a `@label`.
   * @returns {string}
   */
  why(node) {
    return this.#ask("agent.why", node);
  }

  /**
   * Records its ticks from now on, or with `false` stops and forgets them.
   * @param {boolean | { bytes?: number }} [options] The oldest ticks are dropped past `bytes`, by default 4 MB.
   */
  record(options = true) {
    this.#ask("agent.record", options !== false, typeof options === "object" ? options.bytes : undefined);
  }

  /**
   * A file for `gumption replay`, `gumption why` and the debugger.
   * @returns {import("./types.js").Bytes}
   */
  recording() {
    return this.#ask("agent.recording");
  }

  /** @param {SaveOptions} [options] */
  save(options = {}) {
    this.#alone("saved");
    return save(this, options);
  }

  /**
   * Aborts what runs, and goes on from a save. Returns a line for each thing that could not.
   * @param {Uint8Array | ArrayBuffer} bytes
   * @param {LoadOptions} [options]
   */
  load(bytes, options = {}) {
    this.#alone("loaded");
    return takingUp(this, () => load(this, bytes, options));
  }

  /**
   * Of all that a save would hold, to find a desync.
   * @param {SaveOptions} [options]
   */
  hash(options = {}) {
    this.#alone("hashed");
    return hash(this, options);
  }

  /** @internal */
  get runs() {
    return (this.#more().runs ??= new Map());
  }

  /**
   * @internal
   * @param {Notice} notice
   */
  heed(notice) {
    switch (notice.kind) {
      case "hold":
        inTransit.push(this.#extras?.held);
        this.#more().held = notice.objects;
        return;
      case "gone":
        inTransit.push(this.#extras);
        this.#extras = { isDespawned: true };
        this.tasks = NO_TASKS;
        if (this.crowd) this.number = GONE;
        return;
      case "fault": {
        const { message, name, file, line } = notice;
        return () => this.behavior.report({ message, name, file, line }, this);
      }
      case "sent":
        return () => this.behavior.onSignal?.(notice.name, notice.value, this);
      case "events": {
        const listener = this.#extras?.listener;
        const withStatus = (/** @type {any} */ event) =>
          event.status ? { ...event, status: STATUSES.find(({ name }) => name === event.status) } : event;
        return () => notice.events.forEach((/** @type {any} */ event) => listener?.(withStatus(event)));
      }
    }
  }

  #more() {
    return (this.#extras ??= {});
  }

  /** @param {string} done */
  #alone(done) {
    if (this.crowd) throw new TypeError(`a member of a crowd is ${done} with its crowd`);
  }

  /**
   * @param {string} name
   * @param {unknown} [first]
   * @param {unknown} [second]
   */
  #ask(name, first, second) {
    const { crowd, number } = this;
    return requestFor(crowd ?? this, name, crowd ? [crowd.number, number, first, second] : [number, 0, first, second]);
  }
}
