/**
 * A mistake in a tree.
 * @typedef {object} Problem
 * @property {string} message
 * @property {"error" | "warning" | "hint"} severity
 * @property {string} [help]
 * @property {string} [file]
 * @property {number} [line] From 1.
 * @property {number} [column] From 1.
 */

/** The engine has refused something, and nothing has changed. */
export class GumptionError extends Error {
  name = "GumptionError";

  /**
   * @param {string} message
   * @param {Problem[]} problems
   */
  constructor(message, problems = []) {
    super(message);
    /** Each mistake with its place, if a tree is the cause. */
    this.problems = problems;
  }
}

/**
 * Refuses options that are misspelt.
 * @internal
 * @param {object} rest
 */
export function refuseUnknown(rest) {
  const [name] = Object.keys(rest);
  if (name !== undefined) throw new TypeError(`there is no option \`${name}\``);
}
