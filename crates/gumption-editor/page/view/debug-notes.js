// What the debugger has to say over the picture: a stop, a refused save, a game that is away, the heat map's key.

import { nameOf } from "../model/agents.js";
import { MEASURES } from "../model/heat.js";
import { forcedWord, UNFORCED } from "../model/marks.js";
import { counted, html, part, prose, refill, write } from "./dom.js";

/** @import { App } from "../app.js" */
/** @typedef {{ tone: string, text: string, detail?: string, actions?: [string, () => unknown][] }} Note */

/** @type {Record<string, string>} */
const HAPPENED = { Start: "started", Success: "succeeded", Failure: "failed", Abort: "was aborted" };

/** @param {App} app */
export function mountDebugNotes(app) {
  const { doc, debug, nodeMarks, overlay, canvas } = app;
  const { history } = debug;
  /** @param {Note} note */
  const draw = ({ tone, text, detail, actions = [] }) => {
    const button = (/** @type {[string, () => unknown]} */ [label, run]) => {
      const click = () => {
        canvas.element.focus();
        return run();
      };
      return html("button", { class: "plain", click }, label);
    };
    const words = html("span", {}, ...prose(text));
    return html(
      "div",
      { class: `note-bar ${tone}` },
      html("i"),
      words,
      ...actions.map(button),
      detail && html("pre", {}, detail),
    );
  };
  const show = () => {
    refill(part("debug-notes"), debug.subject ? notesOf(app) : [], JSON.stringify, draw);
    const stop = debug.sight?.stop?.node;
    if (overlay.stop === stop && overlay.isLive === debug.isLive) return;
    Object.assign(overlay, { stop, isLive: debug.isLive });
    overlay.onChange.send();
  };
  for (const signal of [debug.onChange, history.onChange, nodeMarks.onChange, app.files.onChange]) signal.listen(show);
  debug.onStop.listen(() => {
    const card = doc.outline.find(debug.sight?.stop?.node ?? "");
    const isTyping = document.activeElement?.matches("input:not([type=range]), textarea");
    if (card && !isTyping && history.tick === undefined) doc.pick(card);
  });
  mountLegend(app);
}

/** @param {App} app @returns {Note[]} */
function notesOf({ doc, files, debug, nodeMarks }) {
  const { history } = debug;
  const [{ sight, refusal, subject, isAtHome }, { tape, view }] = [debug, history];
  const { stop, agent } = sight ?? {};
  const forced = [...nodeMarks.byNode.values()].filter(forcedWord).length;
  const isAsRun = doc.path === tape?.home?.standIn;
  /** @type {(Note | false | null | undefined | "" | 0)[]} */
  const notes = [
    stop && {
      tone: "stopped",
      text: `Stopped in tick ${stop.tick}: \`${stop.name}\` ${HAPPENED[stop.trigger]}`,
      actions: [["Resume", () => debug.run("Free")]],
    },
    debug.hasRunOn && {
      tone: "warning",
      text: "The game ran on, as it does when it has not heard from the page for three seconds.",
      actions: [["Dismiss", () => debug.dismissRunOn()]],
    },
    refusal && {
      tone: "error",
      text: "The game did not take the file, and goes on with the tree that it had.",
      detail: refusal,
      actions: [["Dismiss", () => debug.dismissRefusal()]],
    },
    // The banner tells of a server that is away.
    sight?.isRunning === false &&
      sight.trouble !== files.trouble && {
        tone: "warning",
        text: sight.trouble ?? `${subject?.name} is not running. The page goes back to it when it starts.`,
      },
    sight?.isRunning && agent && !sight.isWatching && { tone: "hint", text: `Looking for ${nameOf(agent)}.` },
    sight?.isGone && agent && { tone: "warning", text: `${nameOf(agent)} is gone. These were its last ticks.` },
    sight?.isWatching && !sight.isGone && !view && { tone: "hint", text: "Waiting for the agent's next tick." },
    tape?.trouble && { tone: "warning", text: `The ticks end here: ${tape.trouble}.` },
    !isAtHome && {
      tone: "hint",
      text: "This file is not the tree that runs.",
      actions: [["Open that", () => debug.goHome()]],
    },
    isAtHome &&
      view?.strangers && {
        tone: "hint",
        text: `The tree that ran has ${counted(view.strangers, "node")} that this text does not.`,
        actions: isAsRun ? [] : [["Show it as it ran", () => debug.showAsRun()]],
      },
    debug.isLive &&
      forced && {
        tone: "forced",
        text: `${counted(forced, "answer")} ${forced === 1 ? "is" : "are"} forced.`,
        actions: [["Stop forcing", () => nodeMarks.setAll(UNFORCED)]],
      },
  ];
  return notes.flatMap((note) => note || []);
}

/** @param {App} app */
function mountLegend({ debug: { history }, canvas }) {
  const change = () => {
    history.showHeat(measure.value);
    canvas.element.focus();
  };
  const options = Object.keys(MEASURES).map((name) => html("option", {}, name));
  const measure = html("select", { "aria-label": "Heat map of", change }, ...options);
  const scale = html(
    "span",
    { class: "scale" },
    ...[1, 2, 3, 4, 5].map((level) => html("i", { class: `heat-${level}` })),
  );
  const extent = html("small");
  part("legend").append(measure, scale, extent);
  history.onChange.listen(() => {
    const { heat, view } = history;
    part("legend").hidden = !heat;
    if (heat && measure !== document.activeElement) measure.value = heat;
    write(extent, `over ${counted(view?.statistics?.ticks ?? 0, "tick")}`);
  });
}
