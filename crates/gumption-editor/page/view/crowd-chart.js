// The share of agents in each option or state over time. A band, or its line in the key, leads to those agents.

import { percent } from "../model/heat.js";
import { clamp, counted, html, refill, set, svg, write } from "./dom.js";
import { tintOfBranch } from "./tints.js";

/** @import { App } from "../app.js" */
/** @import { Band } from "../model/debug-types.js" */

/** The picture's own units. It is stretched to fit. */
const [WIDTH, HEIGHT] = [1000, 100];

/** @param {number} seconds */
const ago = (seconds) =>
  `${seconds < 120 ? `${Number(seconds.toFixed(seconds < 10 ? 1 : 0))} s` : `${Math.round(seconds / 60)} min`} ago`;

/** @param {App} app */
export function crowdChart({ debug: { crowd, agents } }) {
  /** How far across the pointer is, from 0 to 1. @type {number | undefined} */
  let pointer;
  const point = (/** @type {PointerEvent | undefined} */ event) => {
    const { left, width } = picture.getBoundingClientRect();
    pointer = event && clamp((event.clientX - left) / width, 0, 1);
    draw();
  };
  const [areas, rule] = [svg("g"), svg("path", { class: "rule" })];
  const picture = svg(
    "svg",
    {
      role: "img",
      "aria-label": "Shares over time",
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      preserveAspectRatio: "none",
      pointermove: point,
      pointerleave: () => point(undefined),
    },
    areas,
    rule,
  );
  /** @type {HTMLSelectElement} */
  const choices = html("select", { "aria-label": "Chart of", change: () => crowd.chart(choices.value) });
  const [start, moment, key] = [html("span"), html("h3"), html("div", { role: "group", "aria-label": "Shares" })];
  const plot = html("figure", {}, choices, picture, html("figcaption", {}, start, html("span", {}, "now")));
  const [legend, none] = [html("div", { class: "shares" }, moment, key), html("p", { class: "quiet" })];
  const element = html("div", { class: "crowd", role: "group", "aria-label": "Crowd" }, plot, legend, none);

  const keyOf = (/** @type {Band} */ { name, node }) => JSON.stringify([name, node]);
  const lead =
    (/** @type {Band} */ { name, node }) =>
    () =>
      agents.lookFor("", { name, node });
  const area = (/** @type {Band} */ band) =>
    svg("path", { class: tintOfBranch(band.name), click: lead(band) }, svg("title", {}, band.name));
  const line = (/** @type {Band} */ band) =>
    html(
      "button",
      { class: tintOfBranch(band.name), click: lead(band) },
      html("i"),
      html("bdi", {}, band.name),
      html("small"),
      html("b"),
    );

  const draw = () => {
    element.hidden = !crowd.isShown;
    if (element.hidden) return;
    const { chart, choices: offered = [] } = crowd.figures ?? {};
    plot.hidden = legend.hidden = !chart;
    write(
      none,
      chart
        ? ""
        : crowd.figures
          ? "No agent has options or states to chart."
          : "There are no figures while the game is away.",
    );
    if (!chart) return;
    refill(choices, offered, JSON.stringify, ({ key, name }) => html("option", { value: key }, name));
    if (choices !== document.activeElement) choices.value = chart.key;

    const { times, bands } = chart;
    const [first = 0, last = 0] = [times[0], times.at(-1)];
    const xs = times.map((time) => (WIDTH * (time - first)) / (last - first || 1));
    const outlines = stacked(xs, bands);
    refill(areas, bands, keyOf, area, (path, band) => set(path, { d: outlines[bands.indexOf(band)] }));
    write(start, last > first ? ago(last - first) : "");

    const at = pointer === undefined ? -1 : xs.findLastIndex((x) => x <= (pointer ?? 0) * WIDTH);
    set(rule, { d: at < 0 ? "" : `M${xs[at]} 0v${HEIGHT}` });
    write(moment, at < 0 ? `${counted(chart.agents, "agent")} now` : ago(last - times[at]));
    refill(key, bands, keyOf, line, (button, { node, agents: count, shares }) => {
      set(button, { "aria-pressed": JSON.stringify(node) === JSON.stringify(agents.place?.node) });
      write(button.children[2], at < 0 ? count.toLocaleString("en") : "");
      write(button.children[3], at < 0 ? percent(count, chart.agents) : percent(shares[at], 1));
    });
  };
  for (const signal of [crowd.onChange, agents.onAsked]) signal.listen(draw);
  draw();
  return element;
}

/** Each band's outline, the first at the top as in the key. One sample alone fills the width. @param {number[]} xs @param {Band[]} bands */
function stacked(xs, bands) {
  const columns = xs.length === 1 ? [0, WIDTH] : xs;
  const edge = (/** @type {number[]} */ levels) =>
    levels.map((level, at) => `${columns[at].toFixed(1)} ${(HEIGHT * (1 - level)).toFixed(2)}`);
  let below = columns.map(() => 0);
  const outline = (/** @type {Band} */ { shares }) => {
    const [bottom, top] = [below, (below = below.map((level, at) => level + (shares[at] ?? shares[0] ?? 0)))];
    return columns.length > 0 ? `M${[...edge(top), ...edge(bottom).reverse()].join("L")}z` : "";
  };
  return bands.toReversed().map(outline).reverse();
}
