// The ticks of a trial: a strip to scrub, and what happened in the one that is shown.

import { clamp, counted, fill, html, part, prose, refill, set, track, write } from "./dom.js";

/** @import { App } from "../app.js" */
/** @import { TreeDocument } from "../model/document.js" */
/** @import { Frame } from "../model/run-types.js" */

/** The width of a tick on the strip. */
const PITCH = 14;

/** @param {App} app @param {Element[]} controls */
export function mountTimeline({ playback, doc, trial }, controls) {
  const [summary, events] = [
    html("output"),
    eventList(doc, "Set what each task answers, on the left, then tick or play."),
  ];
  const strip = html("div", { class: "strip", role: "slider", tabindex: 0, "aria-label": "Tick", "aria-valuemin": 0 });
  const warning = html("small", { role: "status" });
  const element = fill(part("timeline"), [
    html("header", {}, ...controls, summary),
    html("div", { class: "ticks" }, strip, warning),
    events.element,
  ]);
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
      class: `${mark} ${isChange ? "change" : ""} ${index === playback.index ? "current" : index > playback.index ? "later" : ""}`,
      title,
    });
  };

  const showStrip = () => {
    const { frames, index } = playback;
    const room = Math.max(Math.floor(strip.clientWidth / PITCH), 1);
    first = Math.max(clamp(Math.min(first, frames.length - room), index - room + 1, index), 0);
    set(strip, { "aria-valuemax": frames.length - 1, "aria-valuenow": index });
    fill(
      strip,
      frames.slice(first, first + room).map((shown, offset) => cell(shown, first + offset)),
    );
  };
  const show = () => {
    const { source, frames, frame, index } = playback;
    element.hidden = !source;
    element.classList.toggle("diverging", trial.diverges);
    write(
      warning,
      trial.diverges ? `New answers: Tick replaces ${counted(frames.length - index - 1, "later tick")}` : "",
    );
    fill(summary, summaryOf(frame, index));
    events.show(frame);
    showStrip();
  };
  for (const signal of [playback.onChange, trial.onChange]) signal.listen(show);
  new ResizeObserver(showStrip).observe(strip);
}

/** @param {Frame | undefined} frame @param {number} tick */
export function summaryOf(frame, tick) {
  if (!frame) return ["No tick yet"];
  const status = html("b", { class: frame.status }, frame.isSuspended ? "suspended" : frame.status);
  return [`Tick ${tick} · ${spellTime(frame.seconds)}`, status];
}

/** @param {number} seconds */
function spellTime(seconds) {
  const [minutes, pad] = [Math.floor(seconds / 60), (/** @type {number} */ part) => `${part % 60}`.padStart(2, "0")];
  if (minutes < 2) return `${Number(seconds.toFixed(3))} s`;
  return `${Math.floor(minutes / 60)}:${pad(minutes)}:${pad(Math.floor(seconds))}`;
}

/** What happened in a tick, each leading to its node. @param {TreeDocument} doc @param {string} [hint] For before the first. */
export function eventList(doc, hint) {
  const element = html("div", { class: "events", role: "log", "aria-label": "This tick" });
  /** @param {Frame["events"][number] | string} event */
  const line = (event) => {
    if (typeof event === "string") return html("span", { class: "quiet" }, event);
    const click = () => {
      const card = doc.outline.find(event.place);
      if (card) doc.pick(card);
    };
    return html("button", { class: event.mark, click }, ...prose(event.text));
  };
  const show = (/** @type {Frame | undefined} */ frame) => {
    const note = frame ? frame.eventsLeftOut > 0 && `and ${counted(frame.eventsLeftOut, "more event")}` : hint;
    refill(element, [...(frame?.events ?? []), ...(note ? [note] : [])], JSON.stringify, line);
  };
  return { element, show };
}
