// The world, which knows nothing of trees.

/** @typedef {{ x: number, y: number }} Point */
/** @typedef {Point & { heading: number, hunger: number, height: number, hue: number }} Fish */

export const [WIDTH, HEIGHT] = [720, 500];
const MARGIN = 16;
const MOST_CRUMBS = 40;

/** @returns {Point} */
export const anywhere = (random = Math.random) => ({
  x: MARGIN + (WIDTH - 2 * MARGIN) * random(),
  y: MARGIN + (HEIGHT - 2 * MARGIN) * random(),
});

/** @type {Fish[]} */
export const school = Array.from({ length: 24 }, (_, index) => ({
  ...anywhere(),
  heading: index,
  hunger: Math.random(),
  height: 0,
  hue: 10 + 1.5 * index,
}));

/** @type {Set<Point>} */
export const crumbs = new Set();

/** @type {{ at?: Point }} */
export const heron = {};

/** @type {(a: Point, b: Point) => number} */
export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/** @param {Point} point */
export function dropCrumb(point) {
  if (crumbs.size < MOST_CRUMBS) crumbs.add(point);
}

/** @returns {Point} */
export function middleOfSchool() {
  const mean = (/** @type {"x" | "y"} */ axis) => school.reduce((sum, fish) => sum + fish[axis], 0) / school.length;
  return { x: mean("x"), y: mean("y") };
}

/**
 * Turns a fish towards a point and moves it on, and says whether it is there.
 * @param {Fish} fish
 * @param {Point} to
 * @param {number} step
 */
export function swim(fish, to, step) {
  const turn = Math.atan2(to.y - fish.y, to.x - fish.x) - fish.heading;
  fish.heading += Math.atan2(Math.sin(turn), Math.cos(turn)) * Math.min(step / 10, 1);
  fish.x = Math.max(MARGIN, Math.min(fish.x + step * Math.cos(fish.heading), WIDTH - MARGIN));
  fish.y = Math.max(MARGIN, Math.min(fish.y + step * Math.sin(fish.heading), HEIGHT - MARGIN));
  return distance(fish, to) < 12;
}

/** @param {number} seconds */
export function pass(seconds) {
  for (const fish of school) fish.hunger = Math.min(fish.hunger + seconds / 30, 1);
  if (Math.random() < seconds / 2) dropCrumb(anywhere());
}
