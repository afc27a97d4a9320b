// Makes requests, and passes on what the engine has to tell after each.

import { crash, engine, hasCrashed, pushRequest, takeReply } from "./engine.js";
import { GumptionError } from "./errors.js";
import { inTransit } from "./objects.js";

/**
 * One of the notices that `Runtime::take_notices` describes.
 * @typedef {{ kind: string, number: number, member: number } & Record<string, any>} Notice
 */

/**
 * An agent, a crowd or a shared blackboard. `heed` may return a call of one of the game's listeners.
 * @typedef {{ heed(notice: Notice): (() => void) | void }} Holder
 */

const FAILED = 4;
const HAS_NOTICES = 8;
/** Spreading this takes 64 KB of the stack. */
const HEADROOM = Array(8192).fill(0);
const PROBE_INTERVAL = 128;
const MOST_LISTENING = 32;

/** @type {(WeakRef<Holder> | undefined)[]} */
const holders = [];
const collected = new FinalizationRegistry((/** @type {number} */ number) => {
  if (holders[number]) holders[number] = undefined;
  if (!hasCrashed) engine.release(number);
});
/**
 * They wait until no agent is in the middle of a tick.
 * @type {(() => void)[]}
 */
export const listeners = [];
/** How deep listeners are within listeners. */
let listening = 0;
let depth = 0;
let untilProbe = PROBE_INTERVAL;

/**
 * The agent or the crowd whose tasks the engine calls now.
 * @type {any}
 */
export let cast;

/**
 * Has the engine drop what has this number once `owner` is garbage.
 * @param {object} owner
 * @param {number} number
 */
export function own(owner, number) {
  collected.register(owner, number);
  return number;
}

/**
 * As `own`, for one that notices can be about.
 * @param {Holder} holder
 * @param {number} number
 */
export function ownHolder(holder, number) {
  while (holders.length < number) holders.push(undefined);
  holders[number] = new WeakRef(holder);
  return own(holder, number);
}

/**
 * @param {string} name One of those in `gumption-bridge`.
 * @param {unknown[]} data
 * @returns {any}
 */
export function request(name, ...data) {
  return requestFor(cast, name, data);
}

/**
 * A request that may call the tasks of this agent or crowd.
 * @param {object | undefined} called
 * @param {string} name
 * @param {unknown[]} data
 * @param {(reply: any) => void} [accept] Is called with a good reply before any listener is.
 * @returns {any}
 */
export function requestFor(called, name, data, accept) {
  // A task that recurses without end must overflow the stack here, and not in the middle of the engine.
  if (depth > 0 && --untilProbe <= 0) {
    Reflect.apply(Function.prototype, undefined, HEADROOM);
    untilProbe = PROBE_INTERVAL;
  }
  pushRequest(name, data);
  const code = enter(called, false, data.length, 0, 0);
  const reply = takeReply();
  if (accept && !(code & FAILED)) {
    depth++;
    try {
      accept(reply);
    } finally {
      depth--;
    }
  }
  conclude(code, reply);
  return reply;
}

/**
 * Returns 0 for failure, 1 for success and 2 for running.
 * @param {object} called
 * @param {number} number
 * @param {number} seconds
 * @param {number} budget
 */
export function tick(called, number, seconds, budget) {
  if (typeof seconds !== "number") throw new TypeError("a tick takes the seconds that have passed");
  if (budget >>> 0 !== budget) throw new RangeError(`a budget cannot be ${budget} steps`);
  const code = enter(called, true, number, seconds, budget);
  conclude(code, code & FAILED ? takeReply() : undefined);
  return code & 3;
}

/** @type {(called: object | undefined, isTick: boolean, number: number, seconds: number, budget: number) => number} */
function enter(called, isTick, number, seconds, budget) {
  const outer = cast;
  cast = called;
  depth++;
  try {
    return isTick ? engine.tick(number, seconds, budget) : engine.request(number);
  } catch (error) {
    crash(error);
    throw error;
  } finally {
    cast = outer;
    depth--;
  }
}

/**
 * @param {number} code
 * @param {any} failure
 */
function conclude(code, failure) {
  if (code & HAS_NOTICES) {
    engine.give_notices();
    for (const notice of /** @type {Notice[]} */ (takeReply())) {
      const listener = holders[notice.number]?.deref()?.heed(notice);
      if (listener) listeners.push(listener);
    }
  }
  if (depth === 0 && inTransit.length > 0) inTransit.length = 0;
  if (depth === 0 && listeners.length > 0) callListeners();
  if (code & FAILED) throw new GumptionError(failure.message, failure.problems);
}

/** One listener's error must not keep the others from hearing. */
function callListeners() {
  const waiting = listeners.splice(0);
  if (listening === MOST_LISTENING) throw new RangeError(`listeners have set each other off ${listening} levels deep`);
  listening++;
  const errors = waiting.flatMap((listener) => {
    try {
      listener();
      return [];
    } catch (error) {
      return [error];
    }
  });
  listening--;
  if (errors.length > 0) throw errors[0];
}
