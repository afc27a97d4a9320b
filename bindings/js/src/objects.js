// The game's objects, as the engine knows them: by number. Nothing here keeps one alive for longer than a request.

import { Duration, Entity, Vector } from "./values.js";

/** Stands for an object among a request's arguments. */
export class Reference {
  /** @param {number} number */
  constructor(number) {
    this.number = number;
  }
}

/** Stands for an object that is gone. */
export const NOTHING = new Reference(0);

/** @type {WeakMap<object, number>} */
const numbers = new WeakMap();
/** @type {Map<number, WeakRef<object>>} */
const objects = new Map();
const collected = new FinalizationRegistry((/** @type {number} */ number) => objects.delete(number));
let count = 0;

/**
 * What the engine may still be moving from one holder to another. It is emptied when the outermost request ends.
 * @type {unknown[]}
 */
export const inTransit = [];

/** @type {(value: unknown) => value is object} */
export const isObject = (value) => (typeof value === "object" && value !== null) || typeof value === "function";

/** @type {(value: unknown) => boolean} */
export const isPlainValue = (value) =>
  !isObject(value) || value instanceof Vector || value instanceof Entity || value instanceof Duration;

/** @param {object} object */
function numberOf(object) {
  let number = numbers.get(object);
  if (number === undefined) numbers.set(object, (number = ++count));
  return number;
}

/**
 * Any value, as a request takes one for a key.
 * @param {unknown} value
 */
export function refer(value) {
  if (!isObject(value) || isPlainValue(value)) return value;
  const number = numberOf(value);
  if (!objects.has(number)) {
    objects.set(number, new WeakRef(value));
    collected.register(value, number);
  }
  inTransit.push(value);
  return new Reference(number);
}

/**
 * The entity by which signals find the agent that has this context.
 * @param {unknown} context
 */
export function entityOf(context) {
  if (context instanceof Entity) return context;
  if (isObject(context)) return new Reference(numberOf(context));
  return Number.isSafeInteger(context) && Number(context) >= 0 ? new Entity(Number(context)) : undefined;
}

/** @param {object} object */
export const isKnown = (object) => numbers.has(object);

/** @param {number} number */
export const findObject = (number) => objects.get(number)?.deref();
