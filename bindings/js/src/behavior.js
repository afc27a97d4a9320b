import { Agent } from "./agent.js";
import { refuseUnknown } from "./errors.js";
import { own, request } from "./runtime.js";
import { describe } from "./tasks.js";
import { Tree } from "./tree.js";

/** @import { Use } from "./dispatch.js" */
/** @import { Problem } from "./errors.js" */
/** @import { BoundTask } from "./tasks.js" */
/** @import { BehaviorOptions, Branch, Fault, SpawnOptions, TaskKind, Tasks } from "./types.js" */

/** @type {(tree: Tree | string) => Tree} */
const read = (tree) => (tree instanceof Tree ? tree : Tree.parse(tree));

/**
 * A tree and the game's tasks, checked and compiled once for all its agents.
 *
 * Each agent takes up a change at its next tick. An action whose node and task are still there goes on, and any other
 * gets its abort. After an error nothing has changed.
 * @template Context
 */
export class Behavior {
  /**
   * @internal
   * @type {number}
   */
  number = own(this, request("behavior.new"));
  /**
   * By the engine's numbers. A change makes a new list.
   * @internal
   * @type {BoundTask[]}
   */
  tasks = [];
  /**
   * @internal
   * @type {(Use | undefined)[]}
   */
  uses = [];
  /** @type {BehaviorOptions<Context>["onFault"]} */
  onFault;
  /** @type {BehaviorOptions<Context>["onSignal"]} */
  onSignal;
  /** @type {Set<string>} */
  #logged = new Set();

  /**
   * Throws a `GumptionError` that lists every unbound task and wrong setting.
   * @param {Tree | string} tree
   * @param {Tasks<Context>} [tasks]
   * @param {BehaviorOptions<Context>} [options]
   */
  constructor(tree, tasks = {}, { allowUnbound, perAgent, budget, onFault, onSignal, ...rest } = {}) {
    refuseUnknown(rest);
    this.onFault = onFault;
    this.onSignal = onSignal;
    this.bind(tasks);
    request("behavior.build", this.number, read(tree).number, {
      allow_unbound: allowUnbound,
      per_agent: perAgent,
      budget,
    });
  }

  /**
   * @param {Context} context
   * @param {SpawnOptions} [options]
   * @returns {Agent<Context>}
   */
  spawn(context, options = {}) {
    return Agent.spawn(this, context, undefined, options);
  }

  /**
   * Binds more names, or the same ones anew.
   * @param {Tasks<Context>} tasks
   */
  bind(tasks) {
    /** @type {BoundTask[]} */
    const bound = [];
    const described = Object.entries(tasks).map(([name, task]) => {
      try {
        return [name, describe(task, bound, true)];
      } catch (cause) {
        throw new TypeError(`\`${name}\` cannot be bound: ${/** @type {Error} */ (cause).message}`, { cause });
      }
    });
    this.#change("bind", bound, described);
  }

  /**
   * Says whether it was bound. If the tree still uses it, that is an error but for `allowUnbound`.
   * @param {string} name
   * @returns {boolean}
   */
  unbind(name) {
    return this.#change("unbind", [], name);
  }

  /**
   * The children of a subtree that is bound to this name, or of the node with this label. Each method returns a
   * function that takes those children away again.
   * @param {string} name
   */
  children(name) {
    /** @type {(isFirst: boolean) => (...children: (Branch<Context> | Tree)[]) => () => void} */
    const add =
      (isFirst) =>
      (...children) => {
        /** @type {BoundTask[]} */
        const bound = [];
        const described = (isFirst ? children.reverse() : children).map((child) => describe(child, bound));
        const numbers = this.#change("add", bound, name, isFirst, described);
        return () => void this.#change("remove", [], numbers);
      };
    return { push: add(false), unshift: add(true) };
  }

  /**
   * Goes on with another tree. A `<variable>` that is left in it keeps its value.
   * @param {Tree | string} tree
   */
  reload(tree) {
    this.#change("reload", [], read(tree).number);
  }

  /** Its tree as it is now, with the subtrees and children that have been added. */
  get tree() {
    return Tree.of(request("behavior.tree", this.number));
  }

  /** @returns {{ name: string, kind: TaskKind | "composite" }[]} */
  get unbound() {
    return request("behavior.unbound", this.number);
  }

  /**
   * What is odd in the tree, though not wrong.
   * @returns {Problem[]}
   */
  get warnings() {
    return request("behavior.warnings", this.number);
  }

  /**
   * Its tasks as JSON, for the editor and `gumption check`.
   * @returns {string}
   */
  manifest() {
    return request("behavior.manifest", this.number);
  }

  /**
   * @internal
   * @param {Fault} fault
   * @param {Agent<Context>} agent
   */
  report(fault, agent) {
    if (this.onFault) return this.onFault(fault, agent);
    // A thousand agents must not log one mistake in every frame.
    const place = fault.line ? `${fault.file}:${fault.line} ${fault.name}` : fault.message;
    if (this.#logged.size < this.#logged.add(place).size)
      console.error(fault.message, ...(fault.cause ? [fault.cause] : []));
  }

  /**
   * @param {string} what
   * @param {BoundTask[]} bound
   * @param {unknown[]} data
   */
  #change(what, bound, ...data) {
    const { result, tasks, live } = request(`behavior.${what}`, this.number, ...data);
    const old = this.tasks;
    this.#logged.clear();
    [this.tasks, this.uses] = [[], []];
    for (const number of live) this.tasks[number] = old[number];
    bound.forEach((task, index) => (this.tasks[tasks[index]] = task));
    return result;
  }
}
