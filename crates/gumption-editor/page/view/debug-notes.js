// What the debugger has to say over the picture: a stop, a refused save, a game that is away, the heat map's key.

import { nameOf } from "../model/agents.js";
import { CROWD_MEASURES, MEASURES } from "../model/heat.js";
import { differs } from "../model/history.js";
import { forcedWord, UNFORCED } from "../model/marks.js";
import { counted, html, part, prose, refill, set, write } from "./dom.js";

/** @import { App } from "../app.js" */

/**
 * @typedef {object} Note
 * @property {string} tone
 * @property {string} text
 * @property {string} [name] The game's word for something. It stands for `{}` in the text, and is never taken for code.
 * @property {string} [detail]
 * @property {[label: string, run: () => unknown][]} [actions]
 */

/** @type {Record<string, string>} */
const HAPPENED = { Start: "started", Success: "succeeded", Failure: "failed", Abort: "was aborted" };

/** @param {App} app */
export function mountDebugNotes(app) {
  const { doc, debug, nodeMarks, overlay, canvas } = app;
  const { history } = debug;
  /** @param {Note} note */
  const draw = ({ tone, text, name, detail, actions = [] }) => {
    const button = (/** @type {[string, () => unknown]} */ [label, run]) => {
      const click = () => {
        canvas.element.focus();
        return run();
      };
      return html("button", { class: "plain", click }, label);
    };
    const at = name === undefined ? text.length : text.lastIndexOf("{}");
    const words = html(
      "span",
      {},
      ...prose(text.slice(0, at)),
      name && html("bdi", {}, name),
      ...prose(text.slice(at + 2)),
    );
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
    const { agent, tick, node } = debug.stop ?? {};
    const stop = agent?.id === debug.sight?.agent?.id && tick === history.view?.tick ? node : undefined;
    if (overlay.stop === stop && overlay.isLive === debug.isLive) return;
    Object.assign(overlay, { stop, isLive: debug.isLive });
    overlay.onChange.send();
  };
  for (const signal of [debug.onChange, history.onChange, nodeMarks.onChange, app.files.onChange]) signal.listen(show);
  const isTyping = () => document.activeElement?.matches("input:not([type=range]), textarea");
  debug.onStop.listen(async () => {
    const { stop } = debug;
    const marked = [...nodeMarks.elsewhere.keys()].find((path) => history.tape?.files.includes(path));
    if (!stop?.node && marked && !isTyping()) await app.files.open(marked);
    // An ability's node is shown inside its worker, for which the picture may have to open.
    await history.refresh();
    await doc.settled();
    const node = debug.stop?.node ?? "";
    const inside = history.view?.abilities.map(({ host }) => doc.outline.byId.get(`${host}/${node}`)).find(Boolean);
    const card = inside ?? doc.outline.find(node);
    if (card && !isTyping() && history.tick === undefined && stop?.tick === debug.stop?.tick) doc.pick(card);
  });
  mountLegend(app);
}

/** @param {string} label @param {() => unknown} run @returns {[string, () => unknown]} */
const action = (label, run) => [label, run];

/** @param {App} app @returns {Note[]} */
function notesOf({ files, debug, nodeMarks }) {
  const { history } = debug;
  const [{ sight, refusal, subject, isAtHome, stop }, { tape, view }] = [debug, history];
  const { agent, hits = [], hitCount = 0 } = sight ?? {};
  const name = agent ? nameOf(agent) : "";
  const forced = [...nodeMarks.byNode].filter(([node, mark]) => forcedWord(mark) && !sight?.troubles[node]).length;
  const isElsewhere = stop?.agent.id !== agent?.id;
  const next = isElsewhere
    ? stop
    : [...hits.slice(stop && hits.indexOf(stop)), ...hits].find((hit) => hit.agent.id !== agent?.id);
  /** @type {(Note | false | null | undefined | "" | 0)[]} */
  const notes = [
    stop && {
      tone: "stopped",
      text: `Stopped in tick ${stop.tick}: \`${stop.name}\` ${HAPPENED[stop.trigger]} for {}${hitCount > 1 ? `, one of ${counted(hitCount, "hit")}` : ""}`,
      name: nameOf(stop.agent),
      actions: [
        ...(next ? [action(isElsewhere ? "Show" : "Next hit", () => debug.agents.watch(next.agent))] : []),
        action("Resume", () => debug.run("Free")),
      ],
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
    sight?.isRunning && agent && !sight.isWatching && { tone: "hint", text: "Looking for {}.", name },
    sight?.isGone &&
      agent && { tone: "warning", text: `{} is gone.${view ? " These were its last ticks." : ""}`, name },
    view?.tick === null &&
      !sight?.isGone && {
        tone: "hint",
        text: view.isOutOfDate
          ? "This is how {} stood a moment ago. It has ticked since, and its next tick will be shown."
          : "This is how {} stands. Its reasons come with its next tick.",
        name,
      },
    tape?.trouble && { tone: "warning", text: `The ticks end here: ${tape.trouble}.` },
    !isAtHome && {
      tone: "hint",
      text: "This file is not the tree that runs.",
      actions: [["Open that", () => debug.goHome()]],
    },
    differs(view) &&
      (history.isAsRun
        ? {
            tone: "note",
            text: "Drawn as it ran. The text has other nodes or settings.",
            actions: [
              action("Draw the text", () => history.drawAsRun(false)),
              action("Open as text", () => debug.openAsRun()),
            ],
          }
        : {
            tone: "hint",
            text: "This tick ran with other nodes or settings than the text has.",
            actions: [action("Draw it as it ran", () => history.drawAsRun(true))],
          }),
    sight?.isWatching &&
      forced && {
        tone: "forced",
        text: `${counted(forced, "answer")} ${forced === 1 ? "is" : "are"} forced for {}.`,
        name,
        actions: [["Stop forcing", () => nodeMarks.setAll(UNFORCED)]],
      },
  ];
  return notes.flatMap((note) => note || []);
}

/** @param {App} app */
function mountLegend({ debug, canvas }) {
  const { history, crowd } = debug;
  const change = () => {
    history.showHeat(measure.value);
    canvas.element.focus();
  };
  /** @param {string} label @param {object} measures */
  const group = (label, measures) =>
    html("optgroup", { label }, ...Object.keys(measures).map((name) => html("option", {}, name)));
  const ofCrowd = group("The crowd", CROWD_MEASURES);
  const measure = html("select", { "aria-label": "Heat map of", change }, group("This agent", MEASURES), ofCrowd);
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
    set(ofCrowd, { hidden: !debug.isLive, disabled: !debug.isLive });
    const crowds = crowd.figures?.crowds.map(([name, agents]) => `${agents.toLocaleString("en")} × ${name}`).join(", ");
    const ticks = `over ${counted(view?.statistics?.totals.ticks ?? 0, "tick")}`;
    write(extent, (heat ?? "") in CROWD_MEASURES ? crowds || "no agents" : ticks);
  });
}
