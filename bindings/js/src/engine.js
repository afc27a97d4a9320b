// The WebAssembly instance, and the way that data goes in and out of it. `engine/lib.rs` is the other end.

import { GumptionError } from "./errors.js";
import { Reference, findObject } from "./objects.js";
import { Duration, Entity, Vector } from "./values.js";

const MOST_LEVELS = 64;
const MOST_NAMES = 1024;
const LONGEST_NAME = 32;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
/** @type {Map<string, number>} */
const names = new Map();
/** @type {any[]} */
const replies = [];
/** How many values wait on the engine's stack. */
let height = 0;
/** @type {WebAssembly.Memory} */
let memory;

/**
 * An engine that cannot be used, for this reason.
 * @param {string} why
 * @param {unknown} [cause]
 */
const refusing = (why, cause) =>
  new Proxy(/** @type {Record<string, Function>} */ ({}), {
    get() {
      throw Object.assign(new GumptionError(why), { cause });
    },
  });

/** The functions that `engine/lib.rs` exports. */
export let engine = refusing("gumption is not ready: call `await init()` first");

/** @type {(start: number, length: number) => Uint8Array} */
const view = (start, length) => new Uint8Array(memory.buffer, start >>> 0, length >>> 0);

/** @param {(step: number, place: number, member: number, run: number, seconds: number) => number} call */
export function imports(call) {
  const give = (/** @type {unknown} */ value) => void replies.push(value);
  const take = (/** @type {number} */ count) => replies.splice(replies.length - count);
  /** @type {Record<string, (...numbers: any[]) => unknown>} */
  const gumption = {
    call,
    panicked: (start, length) => crash(new Error(decoder.decode(view(start, length)))),
    give_nothing: () => give(undefined),
    give_boolean: (truth) => give(truth !== 0),
    give_number: give,
    give_bigint: give,
    give_text: (start, length) => give(decoder.decode(view(start, length))),
    give_bytes: (start, length) => give(view(start, length).slice()),
    give_vector: (x, y, z) => give(new Vector(x, y, z)),
    give_duration: (seconds) => give(new Duration(seconds)),
    give_entity: (id) => give(new Entity(BigInt.asUintN(64, id))),
    give_object: (number) => give(findObject(number)),
    give_list: (items) => give(take(items)),
    give_map(pairs) {
      const items = take(2 * pairs);
      give(Object.fromEntries(Array.from({ length: pairs }, (_, pair) => items.slice(2 * pair, 2 * pair + 2))));
    },
  };
  return { gumption };
}

/** @param {WebAssembly.Instance} instance */
export function start({ exports }) {
  memory = /** @type {WebAssembly.Memory} */ (exports.memory);
  engine = /** @type {Record<string, Function>} */ (exports);
}

export const isStarted = () => memory !== undefined;

/** The bytes of memory that the engine has. They are used again, but never given back. */
export const memoryBytes = () => memory?.buffer.byteLength ?? 0;

/** Whether the engine is past using. */
export let hasCrashed = false;

/**
 * An exception that passes through the engine leaves it half-way, so nothing that it did afterwards could be trusted.
 * @param {unknown} cause
 */
export function crash(cause) {
  if (!hasCrashed) engine = refusing(`gumption's engine has stopped: ${cause}`, cause);
  hasCrashed = true;
}

export const takeReply = () => replies.pop();

/** @param {Uint8Array} bytes */
function write(bytes) {
  view(engine.reserve(bytes.length), bytes.length).set(bytes);
  return bytes.length;
}

/** @param {string} text */
function pushText(text) {
  let name = names.get(text);
  if (name === undefined && names.size < MOST_NAMES && text.length <= LONGEST_NAME) {
    engine.add_name(write(encoder.encode(text)));
    names.set(text, (name = names.size));
  }
  if (name === undefined) engine.push_text(write(encoder.encode(text)));
  else engine.push_name(name);
}

/**
 * @param {unknown} data
 * @param {number} level
 */
function push(data, level) {
  const below = height;
  if (typeof data === "number") engine.push_number(data);
  else if (typeof data === "string") pushText(data);
  else if (data === undefined || data === null) engine.push_nothing();
  else if (typeof data === "boolean") engine.push_boolean(data);
  else if (typeof data === "bigint" && BigInt.asIntN(64, data) === data) engine.push_bigint(data);
  else if (typeof data !== "object") throw new TypeError(`gumption cannot take this ${typeof data} here`);
  else if (data instanceof Reference) engine.push_object(data.number);
  else if (data instanceof Vector) engine.push_vector(data.x, data.y, data.z);
  else if (data instanceof Entity) engine.push_entity(BigInt(data.id));
  else if (data instanceof Duration) engine.push_duration(data.seconds);
  else if (data instanceof ArrayBuffer) engine.push_bytes(write(new Uint8Array(data)));
  else if (data instanceof Uint8Array) engine.push_bytes(write(data));
  else if (level >= MOST_LEVELS) throw new RangeError(`gumption takes no data that is more than ${level} levels deep`);
  else if (Array.isArray(data)) {
    for (const item of data) push(item, level + 1);
    engine.push_list(height - below);
  } else {
    for (const item of Object.entries(data).flat()) push(item, level + 1);
    engine.push_map((height - below) / 2);
  }
  height = below + 1;
}

/**
 * Puts a request on the engine's stack, for `engine.request` to take.
 * @param {string} name
 * @param {unknown[]} data
 */
export function pushRequest(name, data) {
  const below = height;
  try {
    for (const item of data) push(item, 0);
    pushText(name);
  } catch (error) {
    engine.discard(height - below);
    throw error;
  } finally {
    height = below;
  }
}
