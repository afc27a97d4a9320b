// Saves and hashes. The game's objects go into them as the game's own ids.

import { Call } from "./call.js";
import { GumptionError, refuseUnknown } from "./errors.js";
import { NOTHING, isKnown, isObject, isPlainValue, refer } from "./objects.js";
import { Run } from "./run.js";
import { request, requestFor } from "./runtime.js";
import { Entity } from "./values.js";

/** @import { LoadOptions, SaveOptions } from "./types.js" */

/**
 * An agent, a crowd, a shared blackboard or a selector.
 * @typedef {{ number: number, runs?: Map<number, Call<any>> }} Saveable
 */

/** How `null` goes through the engine, to which it is the same as `undefined`. */
const NULL = /** @type {never[]} */ ([]);

/**
 * The fields of the running actions that can go on from a save.
 * @param {Saveable} what
 * @param {boolean} canIdentify
 */
function statesOf({ runs }, canIdentify) {
  const canSave = (/** @type {unknown} */ field) => typeof field !== "symbol" && (canIdentify || isPlainValue(field));
  return [...(runs ?? [])].flatMap(([number, { run }]) => {
    if (!run?.fields || !Object.values(run.fields).every(canSave)) return [];
    return [[number, mapFields(run.fields, (field) => (field === null ? NULL : refer(field)))]];
  });
}

/** @type {(fields: object, map: (field: any) => unknown) => object} */
const mapFields = (fields, map) => Object.fromEntries(Object.entries(fields).map(([name, it]) => [name, map(it)]));

/**
 * The call of a run that goes on from a save.
 * @param {object} [fields]
 * @returns {Call<any>}
 */
export function revive(fields = {}) {
  // Any other list is one of the game's objects, and so has a number.
  const loaded = mapFields(fields, (field) => (Array.isArray(field) && !isKnown(field) ? null : field));
  return Object.assign(new Call(), { run: Object.assign(new Run(), { loaded }) });
}

/** @param {unknown} id */
function entityWith(id) {
  if (typeof id === "bigint" || Number.isSafeInteger(id)) return new Entity(/** @type {number} */ (id));
  throw new TypeError(`\`idOf\` must give a whole number, but has given ${JSON.stringify(id)}`);
}

/**
 * @param {Saveable} what
 * @param {SaveOptions} options
 * @returns {import("./types.js").Bytes}
 */
export function save(what, { idOf, ...rest }) {
  refuseUnknown(rest);
  const bytes = request("save.make", what.number, statesOf(what, idOf !== undefined));
  const { objects } = request("save.entities", bytes);
  if (objects.length === 0) return bytes;
  if (!idOf)
    throw new GumptionError("the save would hold objects of the game's, so it needs `idOf` to give each an id");
  const ids = objects.filter(isObject).map((/** @type {object} */ object) => [object, idOf(object)]);
  const pairs = ids.flatMap((/** @type {any[]} */ [object, id]) =>
    id === undefined || id === null ? [] : [[refer(object), entityWith(id)]],
  );
  return request("save.rename", bytes, pairs);
}

/**
 * @param {Saveable} what
 * @param {SaveOptions} options
 * @returns {string}
 */
export function hash(what, options) {
  const states = () => statesOf(what, options.idOf !== undefined);
  return request("save.hash", what.number, states()) ?? request("save.hash", what.number, [], save(what, options));
}

/**
 * The save with the game's objects in it again, and those objects, which have to be kept until it is loaded.
 * @param {Uint8Array | ArrayBuffer} bytes
 * @param {LoadOptions} options
 */
function restore(bytes, { find, ...rest }) {
  refuseUnknown(rest);
  /** @type {{ ids: Entity[], partial: boolean }} */
  const { ids, partial } = request("save.entities", bytes);
  const found = find ? ids.map((entity) => ({ entity, object: find(entity.id) })) : [];
  const isLost = (/** @type {{ object: unknown }} */ { object }) => !object && object !== 0;
  const pairs = found.flatMap(({ entity, object }) => {
    if (isLost({ object })) return [[entity, NOTHING]];
    return isPlainValue(object) ? [] : [[entity, refer(object)]];
  });
  return {
    renamed: request("save.rename", bytes, pairs),
    found,
    lost: [
      ...(partial ? ["dropped: objects that had no id when they were saved"] : []),
      ...found.filter(isLost).map(({ entity }) => `dropped: the object with the id ${entity.id}, which was not found`),
    ],
  };
}

/**
 * @param {Saveable} what
 * @param {Uint8Array | ArrayBuffer} bytes
 * @param {LoadOptions} options
 * @param {(members: [number, unknown][]) => void} [adopt] Is told of a crowd's new members before anyone else is.
 * @returns {string[]}
 */
export function load(what, bytes, options, adopt) {
  const { renamed, found, lost } = restore(bytes, options);
  found.forEach(({ object }) => refer(object));
  const reply = requestFor(what, "save.load", [what.number, renamed], (reply) => {
    what.runs?.clear();
    for (const [number, fields] of reply.states ?? []) what.runs?.set(number, revive(fields));
    adopt?.(reply.members);
  });
  return [...lost, ...reply.lost];
}
