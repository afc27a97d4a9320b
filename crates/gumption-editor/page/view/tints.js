// A colour for each name, the same in the timeline, the list and the map.

/** As in the style sheet. */
const TINTS = 10;
const MOST_NAMES = 5000;
/** In the order in which they were met, since a hash would give some of even a few names one colour. @type {Map<string, number>} */
const numbers = new Map();

/** Its class. @param {string} name */
export function tintOf(name) {
  if (!name) return "tint";
  if (numbers.size > MOST_NAMES) numbers.clear();
  if (!numbers.has(name)) numbers.set(name, numbers.size % TINTS);
  return `tint tint-${numbers.get(name)}`;
}
