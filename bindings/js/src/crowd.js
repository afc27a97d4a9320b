import { Agent } from "./agent.js";
import { GumptionError, refuseUnknown } from "./errors.js";
import { entityOf, refer } from "./objects.js";
import { ownHolder, request } from "./runtime.js";
import { hash, load, save } from "./saves.js";
import { Entity } from "./values.js";
import { takingUp, tickNewest } from "./versions.js";

/** @import { Behavior } from "./behavior.js" */
/** @import { SharedBlackboard } from "./blackboard.js" */
/** @import { Call } from "./call.js" */
/** @import { Notice } from "./runtime.js" */
/** @import { LoadOptions, SaveOptions, SpawnOptions } from "./types.js" */

/**
 * @typedef {object} CrowdOptions
 * @property {number} [budget] The steps that all its agents together may take in a frame.
 * @property {boolean} [sleeping] Frames skip agents that have nothing to do.
 * @property {SharedBlackboard} [shared] For each agent that is not given another.
 */

/**
 * Many agents of one behavior, packed together and ticked in one call.
 * @template Context
 */
export class Crowd {
  /**
   * @readonly
   * @type {Behavior<Context>}
   */
  behavior;
  /**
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
   * By their numbers, from 1.
   * @internal
   * @type {(Agent<Context> | undefined)[]}
   */
  members = [undefined];
  /**
   * @internal
   * @type {Map<number, Call<Context>>}
   */
  runs = new Map();
  #size = 0;
  #shared;

  /**
   * @param {Behavior<Context>} behavior
   * @param {CrowdOptions} [options]
   */
  constructor(behavior, { budget, sleeping = false, shared, ...rest } = {}) {
    refuseUnknown(rest);
    this.behavior = behavior;
    this.number = ownHolder(this, request("crowd.new", behavior?.number));
    this.tasks = behavior.tasks;
    this.#shared = shared;
    this.setBudget(budget);
    request("crowd.set_sleeping", this.number, sleeping);
  }

  /**
   * One that a task spawns has its first turn in the next frame.
   * @param {Context} context
   * @param {SpawnOptions} [options]
   * @returns {Agent<Context>}
   */
  spawn(context, options) {
    return Agent.spawn(this.behavior, context, this, { shared: this.#shared, ...options });
  }

  /**
   * Gives each agent its turn, and then delivers the signals that they have sent.
   * @param {number} seconds
   */
  tick(seconds) {
    tickNewest(this, seconds, 0);
  }

  /** @param {number | undefined} steps */
  setBudget(steps) {
    request("crowd.set_budget", this.number, steps);
  }

  get size() {
    return this.#size;
  }

  /** @returns {Generator<Agent<Context>>} */
  *[Symbol.iterator]() {
    for (const agent of this.members) if (agent && !agent.isDespawned) yield agent;
  }

  /**
   * `idOf` is also asked about each context that is an object.
   * @param {SaveOptions} [options]
   */
  save(options = {}) {
    for (const { context } of this) {
      if (context !== undefined && !entityOf(context)) {
        throw new GumptionError(
          `a crowd can be saved only if each context is an object or an id, but one is ${context}`,
        );
      }
      refer(context);
    }
    return save(this, options);
  }

  /**
   * Despawns everyone, and goes on with the agents of a save. Each one's context is what `find` gives, or else its id.
   * Returns a line for each thing that could not go on.
   * @param {Uint8Array | ArrayBuffer} bytes
   * @param {LoadOptions} [options]
   */
  load(bytes, options = {}) {
    const plain = (/** @type {unknown} */ context) => (context instanceof Entity ? context.id : context);
    const old = new Map([...this].map(({ context, shared }) => [plain(context), { context, shared }]));
    const adopt = (/** @type {[number, unknown][]} */ members) => {
      this.members.forEach((agent) => agent?.heed({ kind: "gone", number: this.number, member: agent.number }));
      [this.members, this.#size] = [[undefined], 0];
      for (const [number, entity] of members) {
        const context = /** @type {Context} */ (old.get(plain(entity))?.context ?? plain(entity));
        this.admit(new Agent(this.behavior, context, this, number));
      }
      for (const agent of this) {
        const shared = old.get(plain(agent.context))?.shared ?? this.#shared;
        if (shared) agent.share(shared);
      }
    };
    return takingUp(this, () => load(this, bytes, options, adopt));
  }

  /**
   * Of all that a save would hold but the contexts, to find a desync.
   * @param {SaveOptions} [options]
   */
  hash(options = {}) {
    return hash(this, options);
  }

  /**
   * @internal
   * @param {Agent<Context>} agent
   */
  admit(agent) {
    this.members[agent.number] = agent;
    this.#size++;
  }

  /**
   * @internal
   * @param {Notice} notice
   */
  heed(notice) {
    const agent = this.members[notice.member];
    if (notice.kind === "gone" && agent) {
      this.members[notice.member] = undefined;
      this.#size--;
    }
    return agent?.heed(notice);
  }
}
