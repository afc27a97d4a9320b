// A task that is no longer bound is still owed its aborts. The agents that owe them keep it, and not their behavior,
// since it may be a closure that keeps those agents.

import { request, requestFor, tick } from "./runtime.js";

/** @import { BoundTask } from "./tasks.js" */

/**
 * A lone agent or a crowd. Its `tasks` are those of the version that it was last known to be on.
 * @typedef {{ number: number, tasks: BoundTask[], behavior: { tasks: BoundTask[] } }} Cast
 */

/**
 * The tasks of later versions that it may have moved to since.
 * @type {WeakMap<Cast, Set<BoundTask[]>>}
 */
const later = new WeakMap();

/**
 * Does something that may move it to its behavior's newest version.
 * @template Result
 * @param {Cast} cast
 * @param {() => Result} move
 */
export function takingUp(cast, move) {
  later.set(cast, (later.get(cast) ?? new Set()).add(cast.behavior.tasks));
  try {
    return move();
  } finally {
    if (request("behavior.is_taken_up", cast.number)) {
      cast.tasks = cast.behavior.tasks;
      later.delete(cast);
    }
  }
}

/** @param {Cast} cast */
export const takeUp = (cast) => takingUp(cast, () => requestFor(cast, "behavior.take_up", [cast.number]));

/** @type {(cast: Cast, seconds: number, budget: number) => number} */
export function tickNewest(cast, seconds, budget) {
  return cast.tasks === cast.behavior.tasks
    ? tick(cast, cast.number, seconds, budget)
    : tickOutdated(cast, seconds, budget);
}

/**
 * It is apart, so that other ticks make no closure.
 * @type {typeof tickNewest}
 */
const tickOutdated = (cast, seconds, budget) => takingUp(cast, () => tick(cast, cast.number, seconds, budget));

/**
 * A number that an older version had may have been given out again, so the newest counts.
 * @param {Cast} cast
 * @param {number} number
 */
export function findTask(cast, number) {
  const versions = [cast.tasks, ...(later.get(cast) ?? []), cast.behavior.tasks];
  return /** @type {BoundTask[]} */ (versions.findLast((tasks) => tasks[number]))[number];
}
