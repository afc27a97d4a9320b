// A colour for each name, the same in the timeline, the crowd's chart, the list and the map.

/** @import { Agent } from "../model/debug-types.js" */

/** As in the style sheet. */
const TINTS = 10;
const MOST_NAMES = 5000;

/** Names are numbered in the order in which they are met, since a hash would give some of even a few one colour. @param {number} first */
function palette(first) {
  /** @type {Map<string, number>} */
  const numbers = new Map();
  /** Its class. @param {string} name */
  return (name) => {
    if (!name) return "tint";
    if (numbers.size > MOST_NAMES) numbers.clear();
    if (!numbers.has(name)) numbers.set(name, (first + numbers.size) % TINTS);
    return `tint tint-${numbers.get(name)}`;
  };
}

export const [tintOfBranch, tintOfAction] = [palette(0), palette(TINTS / 2)];

/** @param {Agent} agent */
export const tintOfAgent = ({ path, doing }) => (path.length > 0 ? tintOfBranch(path[0]) : tintOfAction(doing));
