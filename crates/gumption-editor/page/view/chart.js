// What ran when: a lane for the branch and one for the action, to scrub and to zoom.

import { clamp, fill, set, svg, track } from "./dom.js";
import { tintOfAction, tintOfBranch } from "./tints.js";

/** @import { History } from "../model/history.js" */

/** The top of each lane. The ruler and the notches are above them. */
const LANES = [20, 42];
const LANE_HEIGHT = 20;
const LETTER_WIDTH = 6.7;
/** The least pixels between the ruler's numbers. */
const RULER_GAP = 80;
/** @type {Record<string, string>} */
const NOTCHES = { failure: "A failure", aborted: "An abort", fault: "A fault", reload: "A new tree" };

/** @param {History} history */
export function chart(history) {
  const element = svg("svg", { class: "chart", role: "slider", tabindex: 0, "aria-label": "Tick" });
  let width = 0;
  const across = (/** @type {MouseEvent} */ event) =>
    clamp((event.clientX - element.getBoundingClientRect().left) / width, 0, 0.9999);

  element.addEventListener("pointerdown", (start) => {
    // The chart that was pressed stays the measure, though the game goes on.
    const [from, span] = [history.view?.from ?? 0, history.span];
    const scrub = (/** @type {PointerEvent} */ event) => history.seek(from + Math.floor(across(event) * span));
    scrub(start);
    track(scrub);
  });
  element.addEventListener("keydown", (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1, PageUp: -10, PageDown: 10, Home: -Infinity, End: Infinity }[event.key];
    if (by === undefined) return;
    event.preventDefault();
    history.seek(history.wanted + by);
  });
  const zoom = (/** @type {WheelEvent} */ event) => {
    event.preventDefault();
    history.zoom(Math.exp(clamp(event.deltaY, -30, 30) / 100), across(event));
  };
  element.addEventListener("wheel", zoom, { passive: false });

  const draw = () => {
    const { view, span, tape, last } = history;
    set(element, { "aria-valuemin": tape?.first, "aria-valuemax": last, "aria-valuenow": view?.tick ?? undefined });
    const { tick: shown = null, from = 0, chart } = view ?? {};
    if (shown === null || !chart || width === 0) return void fill(element, []);
    const x = (/** @type {number} */ tick) => Math.round(((tick - from) / span) * width);
    /** @param {[number, number, string]} span @param {number} lane */
    const block = ([start, end, name], lane) => {
      const [y, wide] = [LANES[lane], x(end) - x(start)];
      const room = Math.floor((wide - 8) / LETTER_WIDTH);
      const text = name.length <= room ? name : room >= 4 && `${name.slice(0, room - 1)}…`;
      return svg(
        "g",
        { class: [tintOfBranch, tintOfAction][lane](name) },
        svg("title", {}, `${name}: ${end - start > 1 ? `ticks ${start} to ${end - 1}` : `tick ${start}`}`),
        svg("rect", {
          x: x(start),
          y,
          width: Math.max(wide - Number(wide > 3), 1),
          height: LANE_HEIGHT,
          rx: wide > 8 ? 3 : 0,
        }),
        text && svg("text", { x: x(start) + 5, y: y + 14 }, text),
      );
    };
    const notch = (/** @type {[number, string]} */ [tick, kind]) =>
      svg(
        "path",
        { class: `notch ${kind}`, d: `M${x(tick + 0.5)} ${LANES[0]}l-3.5-6h7z` },
        svg("title", {}, `${NOTCHES[kind]} in tick ${tick}`),
      );
    const ruled = rulerTicks(from, span, width).filter((tick) => x(tick) + `${tick}`.length * LETTER_WIDTH < width);
    const [left, wide] = [x(shown), Math.max(x(shown + 1) - x(shown), 2)];
    fill(element, [
      ...ruled.map((tick) => svg("text", { class: "ruler", x: x(tick) + 3, y: 10 }, `${tick}`)),
      svg("path", { class: "ruler", d: ruled.map((tick) => `M${x(tick) + 0.5} 2v16`).join("") }),
      ...chart.lanes.flatMap((spans, lane) => spans.flatMap((span) => (span[2] ? block(span, lane) : []))),
      ...chart.notches.map(notch),
      svg("rect", {
        class: "playhead",
        x: Math.min(left, width - wide) - 1,
        y: LANES[0] - 2,
        width: wide + 1,
        height: 46,
        rx: 3,
      }),
    ]);
  };
  history.onChange.listen(draw);
  new ResizeObserver(([entry]) => {
    width = entry.contentRect.width;
    draw();
  }).observe(element);
  return element;
}

/** Round numbers, well apart. @param {number} from @param {number} span @param {number} width */
function rulerTicks(from, span, width) {
  const least = Math.max((span * RULER_GAP) / width, 1);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((digit) => digit * power >= least) ?? 10);
  return Array.from({ length: Math.ceil(span / step) }, (_, index) => (Math.ceil(from / step) + index) * step);
}
