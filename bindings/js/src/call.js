import { refer } from "./objects.js";
import { Run } from "./run.js";
import { request } from "./runtime.js";
import { RUNNING } from "./values.js";

/** @import { Agent } from "./agent.js" */
/** @import { Value } from "./types.js" */

/**
 * A task's third argument. That of an object, a generator or an `async` task lasts as long as its run, and any other until the task
 * returns.
 * @template Context
 */
export class Call {
  /**
   * The agent that is being ticked.
   * @type {Agent<Context>}
   */
  agent = /** @type {any} */ (undefined);
  /** The seconds handed to the action in this tick. */
  dt = 0.0;
  /** Whether the action starts in this tick. */
  isFirst = false;
  /**
   * Whether the engine is waiting for this task.
   * @internal
   */
  isLive = false;
  /**
   * @internal
   * @type {number | undefined}
   */
  sleepFor = undefined;
  /**
   * @internal
   * @type {Run | undefined}
   */
  run = undefined;

  /**
   * All the seconds handed to the action since it started.
   * @returns {number}
   */
  get elapsed() {
    return this.isLive ? request("call.elapsed") : (this.run?.clock ?? 0) / 1e9;
  }

  /**
   * Whether the action has stood still since its last tick.
   * @returns {boolean}
   */
  get wasPaused() {
    return this.isLive && request("call.was_paused");
  }

  /** Is aborted when this run of the action is. */
  get signal() {
    return this.#run().signal;
  }

  /**
   * For an `async` task to await: this much of the agent's own time. With none, its next tick.
   * @returns {Promise<void>}
   */
  wait(seconds = 0) {
    return this.#run().wait(seconds);
  }

  /** To return or to yield: the action is left alone for this long, or until the agent is woken or signalled. */
  sleep(seconds = Infinity) {
    if (!(seconds >= 0)) throw new RangeError(`a sleep cannot last ${seconds} seconds`);
    this.sleepFor = seconds;
    return RUNNING;
  }

  /**
   * @param {string} key
   * @returns {any}
   */
  get(key) {
    this.#check();
    return this.agent.get(key);
  }

  /**
   * Unlike the agent's own `set`, it throws once the run is over.
   * @param {string} key
   * @param {Value} value
   */
  set(key, value) {
    this.#check();
    this.agent.set(key, value);
  }

  /**
   * Writes the key that the tree gives for a setting of the type `output`. After an `await`, the run's next tick does it.
   * @param {string} setting
   * @param {Value} value
   */
  write(setting, value) {
    this.#check();
    if (this.isLive) request("call.write", setting, refer(value));
    else this.#run().writes.push([setting, value]);
  }

  /**
   * A number from 0 up to 1, from the agent's own stream. The task must be bound with `draws`.
   * @returns {number}
   */
  random() {
    if (!this.isLive) throw new TypeError("a task can draw only in a tick, and not after an `await`");
    return request("call.random");
  }

  #check() {
    if (this.isLive) return;
    if (!this.run || this.run.isOver) throw this.run?.reason ?? new TypeError("this call of the task is over");
  }

  #run() {
    if (!this.run) this.#check();
    return (this.run ??= new Run());
  }
}
