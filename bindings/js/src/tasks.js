// Turns what a game binds into what the engine is told.

import { isObject } from "./objects.js";
import { Tree } from "./tree.js";

/**
 * A task in the form in which it is called.
 * @typedef {object} BoundTask
 * @property {Function} tick
 * @property {any} methods What has `abort` and `pause`, and is `this` outside an action.
 * @property {(() => object) | undefined} makeState
 * @property {boolean} isClass
 */

/** @type {(task: Function) => boolean} */
const waits = (task) => /Generator|Async/.test(/** @type {any} */ (task)[Symbol.toStringTag]);

/**
 * Its `tick` may be a field.
 * @this {any}
 * @param {unknown[]} given
 */
function tickOfInstance(...given) {
  return this.tick(...given);
}

/**
 * For a task that is bound to no name. Saves know it by this, so it follows from its code and not from when it was added.
 * @param {Function} task
 */
function nameOf(task) {
  const hash = [...String(task)].reduce((hash, letter) => (Math.imul(hash, 31) + letter.charCodeAt(0)) >>> 0, 0);
  return `${task.name.replace(/^tick$/, "")}#${hash.toString(36)}`;
}

/**
 * Adds the tasks in a branch to `tasks`, in the order in which the engine will number them.
 * @param {any} branch
 * @param {BoundTask[]} tasks
 * @returns {unknown}
 */
export function describe(branch, tasks, isNamed = false) {
  if (typeof branch === "string") return branch;
  if (Array.isArray(branch))
    return branch.map((child) => (child instanceof Tree ? refuse(child) : describe(child, tasks)));
  if (branch instanceof Tree) return branch.number;

  const isClass = typeof branch === "function" && (branch.prototype?.tick !== undefined || /^class\b/.test(branch));
  const methods = isClass ? branch.prototype : typeof branch === "function" ? undefined : branch;
  const tick = isClass ? tickOfInstance : methods ? methods.tick : branch;
  if (typeof tick !== "function") refuse(branch);
  const makeState = isClass ? () => new branch() : methods && (() => Object.create(methods));
  tasks.push({ tick, methods, makeState, isClass });

  const { kind, settings, doc, sure, draws } = branch;
  const isAction = isClass || waits(tick) || methods?.abort || methods?.pause;
  return {
    ...(isNamed ? {} : { name: nameOf(isClass ? branch : tick) }),
    kind: kind ?? (sure ? "instant" : isAction ? "action" : undefined),
    settings:
      settings && Object.entries(settings).map(([name, it]) => ({ name, ...(isObject(it) ? it : { type: it }) })),
    doc,
    sure,
    draws,
  };
}

/** @type {(branch: unknown) => never} */
function refuse(branch) {
  if (branch instanceof Tree) throw new TypeError("a Tree cannot stand in a list: bind it to a name, and use that");
  throw new TypeError("a task must be a function, a class or an object with a `tick` method, or a branch");
}

/**
 * Makes a condition of a function, for a branch in which it has no name to put a `?` after.
 * @template Context
 * @param {import("./types.js").TaskFunction<Context>} tick
 * @returns {import("./types.js").TaskObject<Context>}
 */
export const condition = (tick) => ({ kind: "condition", tick });

/**
 * As `condition`, for an instant.
 * @template Context
 * @param {import("./types.js").TaskFunction<Context>} tick
 * @returns {import("./types.js").TaskObject<Context>}
 */
export const instant = (tick) => ({ kind: "instant", tick });

/**
 * As `condition`, for a `consider` line.
 * @template Context
 * @param {import("./types.js").TaskFunction<Context>} tick
 * @returns {import("./types.js").TaskObject<Context>}
 */
export const scorer = (tick) => ({ kind: "scorer", tick });
