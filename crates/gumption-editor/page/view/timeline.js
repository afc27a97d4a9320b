// The ticks of a run: a strip to scrub, and what happened in the one that is shown. Any source of ticks will do.

import { clamp, counted, fill, html, part, prose, set, track } from "./dom.js";

/** @import { App } from "../app.js" */
/** @import { Frame } from "../types.js" */

/** The width of a tick on the strip. */
const PITCH = 14;

/** @param {App} app @param {Element[]} controls */
export function mountTimeline({ playback, doc }, controls) {
  const [summary, events] = [html("output"), html("div", { class: "events", role: "log", "aria-label": "This tick" })];
  const strip = html("div", { class: "strip", role: "slider", tabindex: 0, "aria-label": "Tick", "aria-valuemin": 0 });
  const element = fill(part("timeline"), [html("header", {}, ...controls, summary), strip, events]);
  /** The first tick on the strip. */
  let first = 0;

  const seek = (/** @type {number} */ index) => {
    playback.pause();
    playback.seek(index);
  };
  const scrub = (/** @type {PointerEvent} */ event) =>
    seek(first + Math.floor((event.clientX - strip.getBoundingClientRect().left) / PITCH));
  strip.addEventListener("pointerdown", (event) => {
    scrub(event);
    track(scrub);
  });
  strip.addEventListener("keydown", (event) => {
    const index = { ArrowLeft: playback.index - 1, ArrowRight: playback.index + 1, Home: 0, End: Infinity }[event.key];
    if (index === undefined) return;
    event.preventDefault();
    seek(index);
  });

  /** A tick in which something else starts to run is taller. @param {Frame} frame @param {number} index */
  const cell = (frame, index) => {
    const isChange = `${frame.active}` !== `${playback.frames[index - 1]?.active}`;
    const mark = frame.events.findLast(({ mark }) => mark === "aborted" || mark === "fault")?.mark ?? frame.status;
    const title = `Tick ${index}: ${frame.active.join(", ") || frame.status}`;
    return html("i", {
      class: `${mark} ${isChange ? "change" : ""} ${index === playback.index ? "current" : ""}`,
      title,
    });
  };
  /** @param {Frame["events"][number]} event */
  const line = ({ place, mark, text }) => {
    const card = doc.outline.byId.get(place) ?? doc.outline.byId.get(place.replace(/.*\//, ""));
    return html("button", { class: mark, click: () => card && doc.pick(card) }, ...prose(text));
  };

  playback.onChange.listen(() => {
    const { source, frames, frame, index } = playback;
    element.hidden = !source;
    const room = Math.max(Math.floor(strip.clientWidth / PITCH), 1);
    first = Math.max(clamp(first, index - room + 1, index), 0);
    set(strip, { "aria-valuemax": frames.length - 1, "aria-valuenow": index });
    fill(
      strip,
      frames.slice(first, first + room).map((shown, offset) => cell(shown, first + offset)),
    );
    fill(
      summary,
      frame
        ? [
            `Tick ${index} · ${Number(frame.seconds.toFixed(3))} s`,
            html("b", { class: frame.status }, frame.isSuspended ? "suspended" : frame.status),
          ]
        : ["No tick yet"],
    );
    const more = frame?.eventsLeftOut
      ? html("span", { class: "quiet" }, `and ${counted(frame.eventsLeftOut, "more event")}`)
      : undefined;
    fill(
      events,
      frame
        ? [...frame.events.map(line), more]
        : [html("span", { class: "quiet" }, "Set what each task answers, on the left, then tick or play.")],
    );
  });
}
