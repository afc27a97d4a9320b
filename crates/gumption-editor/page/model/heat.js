// An agent's statistics, or the crowd's, as a heat map.

/** @import { CrowdFigures, Figures, Statistics, Totals } from "./debug-types.js" */
/** @import { Heat } from "./overlay.js" */

/** Never `0%` for what did happen, nor `100%` for what did not always. @param {number} part @param {number} whole */
export function percent(part, whole) {
  const share = part / (whole || 1);
  if (share > 0 && share < 0.005) return "<1%";
  return share >= 0.995 && share < 0.99999 ? ">99%" : `${Math.round(100 * share)}%`;
}

/** @type {Record<string, { of: (figures: Figures) => number, whole?: (all: Totals) => number }>} */
export const MEASURES = {
  Visits: { of: (figures) => figures.visits, whole: (all) => all.ticks },
  "Time running": { of: (figures) => figures.seconds, whole: (all) => all.seconds },
  Failures: { of: (figures) => figures.failures },
  Aborts: { of: (figures) => figures.aborts },
};

/** @type {Record<string, (figures: CrowdFigures["nodes"][string]) => [share: number, label: string]>} */
export const CROWD_MEASURES = {
  "All agents, over time": ({ share }) => [share, percent(share, 1)],
  "All agents, now": ({ agents, of }) => [agents / of, agents.toLocaleString("en")],
};

/** The root is in every tick, so on an even scale nearly all else would look alike. @param {number} share */
const levelOf = (share) => Math.min(Math.ceil(5 * Math.sqrt(share)), 5);

/** @param {Statistics} statistics @param {string} measure @returns {Map<string, Heat>} */
export function heatOf(statistics, measure) {
  const [{ of, whole }, nodes] = [MEASURES[measure], Object.entries(statistics.nodes)];
  const most = nodes.reduce((most, [, figures]) => Math.max(most, of(figures)), 0);
  const heat = (/** @type {Figures} */ figures) => {
    const value = of(figures);
    if (value === 0) return { level: 0, label: figures.visits === 0 ? "never" : "" };
    return { level: levelOf(value / most), label: whole ? percent(value, whole(statistics.totals)) : `${value}` };
  };
  return new Map(nodes.map(([node, figures]) => [node, heat(figures)]));
}

/** It knows only where agents were left running, so it says of no node that it never ran. @param {CrowdFigures} crowd @param {string} measure @returns {Map<string, Heat>} */
export function heatOfCrowd({ nodes }, measure) {
  const heat = (/** @type {[number, string]} */ [share, label]) => ({
    level: levelOf(share),
    label: share ? label : "",
  });
  return new Map(Object.entries(nodes).map(([node, figures]) => [node, heat(CROWD_MEASURES[measure](figures))]));
}
