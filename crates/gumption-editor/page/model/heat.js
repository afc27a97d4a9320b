// The statistics as a heat map.

/** @import { Figures, Statistics } from "./debug-types.js" */
/** @import { Heat } from "./overlay.js" */

/** Never `0%` for what did happen. @param {number} part @param {number} whole */
export const percent = (part, whole) =>
  part > 0 && part < whole / 200 ? "<1%" : `${Math.round((100 * part) / (whole || 1))}%`;

/** @type {Record<string, { of: (figures: Figures) => number, whole?: (all: Statistics) => number }>} */
export const MEASURES = {
  Visits: { of: (figures) => figures.visits, whole: (all) => all.ticks },
  "Time running": { of: (figures) => figures.seconds, whole: (all) => all.seconds },
  Failures: { of: (figures) => figures.failures },
  Aborts: { of: (figures) => figures.aborts },
};

/** @param {Statistics} statistics @param {string} measure @returns {Map<string, Heat>} */
export function heatOf(statistics, measure) {
  const [{ of, whole }, nodes] = [MEASURES[measure], Object.entries(statistics.nodes)];
  const most = nodes.reduce((most, [, figures]) => Math.max(most, of(figures)), 0);
  const heat = (/** @type {Figures} */ figures) => {
    const value = of(figures);
    if (value === 0) return { level: 0, label: figures.visits === 0 ? "never" : "" };
    // The root is in every tick, so on an even scale nearly all else would look alike.
    const level = Math.ceil(5 * Math.sqrt(value / most));
    return { level, label: whole ? percent(value, whole(statistics)) : `${value}` };
  };
  return new Map(nodes.map(([node, figures]) => [node, heat(figures)]));
}
