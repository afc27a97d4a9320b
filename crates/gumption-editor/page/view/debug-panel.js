// The debugger's side panel: what there is to debug, and then its agents, its blackboard and what the user has pinned.

import { nameOf } from "../model/agents.js";
import { forcedWord, TRIGGERS, UNFORCED } from "../model/marks.js";
import { agentList } from "./agent-list.js";
import { jobsTab } from "./board-jobs.js";
import { squadsTab } from "./board-squads.js";
import { tabStrip } from "./debug-tabs.js";
import { fill, html, part, prose, refill, set, write } from "./dom.js";
import { chip, icon } from "./icons.js";

/** @import { App } from "../app.js" */
/** @import { NodeMark } from "../model/marks.js" */
/** @import { GameState } from "../model/debug-types.js" */

const TABS = [agentList, jobsTab, squadsTab];
const ONE_LINE = "DebugLink::open()?\n  .attach(&behavior);";

/** @param {App} app */
export function mountDebugPanel(app) {
  const { debug } = app;
  const { history } = debug;
  const [name, state] = [html("bdi"), html("small", { role: "status", "aria-label": "Game" })];
  const choose = html(
    "button",
    {
      class: "square",
      "aria-label": "Debug something else",
      title: "Debug something else",
      click: () => debug.choose(),
    },
    icon("replace"),
  );
  const header = html("header", {}, html("i"), html("span", {}, name, state), choose);
  const tabs = TABS.map((make) => make(app));
  const strip = tabStrip("The game", tabs, () => debug.onTab.send());
  const game = html("div", { class: "game" }, strip.element, ...tabs.map(({ element }) => element));
  const [offers, keys, nodeMarks] = [lobby(app), blackboard(app), pinList(app)];
  const element = fill(part("debugger"), [header, offers, game, keys, nodeMarks]);

  debug.onChange.listen(() => {
    const { isOn, isLive, subject, sight } = debug;
    element.hidden = !isOn;
    offers.hidden = Boolean(subject);
    header.hidden = keys.hidden = !subject;
    game.hidden = nodeMarks.hidden = !isLive;
    const [tone, words] = isLive ? standing(sight) : ["note", "Recording"];
    set(header, { class: tone });
    write(name, subject?.name ?? "");
    write(state, words);
  });
  history.onChange.listen(() => {
    const { tape } = history;
    if (tape && !debug.isLive) write(state, `Recording of ticks ${tape.first} to ${tape.end - 1}`);
  });
}

/** @param {GameState | undefined} sight */
function standing(sight) {
  if (!sight) return ["", "Connecting"];
  if (!sight.isRunning) return ["", sight.trouble ? "Not answering" : "Waiting for it to start"];
  const whom = sight.agent ? ` · ${nameOf(sight.agent)}` : "";
  return sight.isPaused ? ["warning", `Paused${whom}`] : ["success", `Running${whom}`];
}

/** @param {App} app */
function lobby({ debug }) {
  const element = html("div", { class: "scroll lobby" });
  /** @param {string} family @param {string} name @param {string} note @param {() => unknown} click */
  const offer = (family, name, note, click) =>
    html("button", { class: "offer", click }, chip(family), html("bdi", {}, name), html("small", {}, note));
  const advice = () => [
    html("p", { class: "waiting" }, html("i"), "No game is running"),
    html("p", {}, ...prose("Turn on gumption's `debug` feature, and add one line to your game:")),
    html("pre", {}, ONE_LINE),
    html("p", {}, "It shows up here as soon as it starts. To see one now:"),
    html("pre", {}, "gumption demo overworld --debug"),
  ];
  let shown = "";
  debug.onChange.listen(() => {
    const { games, recordings } = debug;
    if (shown === (shown = JSON.stringify([games, recordings]))) return;
    fill(element, [
      html("h3", {}, "Games"),
      ...games.map((game) => offer("action", game.name, `process ${game.process}`, () => debug.attach(game))),
      ...(games.length === 0 ? advice() : []),
      html("h3", {}, "Recordings"),
      ...recordings.map((path) => offer("record", path, "", () => debug.replay(path))),
      recordings.length === 0 && html("p", {}, ...prose("The folder has no `.rec` file.")),
    ]);
  });
  return element;
}

/** Numbers to three places. Text, which is in quotes, stays as it is. @param {string} value */
const shortened = (value) =>
  value.startsWith('"') ? value : value.replace(/\d+\.\d{4,}/g, (long) => Number(long).toFixed(3));

/** A row is made anew when its value changes, which starts its flash. @param {App} app */
function blackboard({ debug: { history } }) {
  const [rows, none] = [html("div", { role: "table", "aria-label": "Blackboard" }), html("small")];
  history.onChange.listen(() => {
    const { frame, changes = [] } = history.view ?? {};
    const before = new Map(changes);
    const row = (/** @type {[string, string | null]} */ [key, value]) =>
      html(
        "div",
        { role: "row" },
        html("span", { role: "rowheader", title: key }, `$${key}`),
        html("del"),
        html(
          "bdi",
          { role: "cell", class: value === null ? "quiet" : "", title: value ?? "" },
          value === null ? "no value" : shortened(value),
        ),
      );
    refill(rows, frame?.keys ?? [], JSON.stringify, row, (element, [key, value]) => {
      const old = before.get(key);
      element.classList.toggle("changed", old !== undefined);
      write(element.children[1], old === value ? "" : shortened(old ?? ""));
    });
    write(none, frame?.keys.length === 0 ? "The tree has no keys." : "");
  });
  return html("section", { class: "keys" }, html("h3", {}, "Blackboard"), html("div", { class: "scroll" }, rows, none));
}

/** @param {App} app */
function pinList({ doc, nodeMarks, debug }) {
  const clear = html("button", { click: () => nodeMarks.setAll({ breaks: [], ...UNFORCED }) }, "Clear all");
  const list = html("div", { role: "list", "aria-label": "Breakpoints and forced answers" });
  const hint = html(
    "small",
    {},
    ...prose("With a node selected, `B` sets a breakpoint, and `1` or `2` force a result."),
  );

  /** @typedef {{ node: string, name: string, kind: string, words: string, undo: Partial<NodeMark> }} Row */
  const row = (/** @type {Row} */ { node, name, kind, words, undo }) => {
    const withCard = (/** @type {(card: import("../model/outline.js").Card) => void} */ work) => () => {
      const card = doc.outline.find(node);
      if (card) work(card);
    };
    const label = kind === "forced" ? `Stop forcing ${name}` : `Remove the breakpoint on ${name}`;
    return html(
      "div",
      { role: "listitem", class: kind },
      html(
        "button",
        { click: withCard((card) => doc.pick(card)) },
        html("i"),
        html("bdi", {}, name),
        html("small", { title: words }, words),
      ),
      html(
        "button",
        { "aria-label": label, title: label, click: withCard((card) => nodeMarks.set(card, undo)) },
        icon("failure"),
      ),
    );
  };
  const show = () => {
    const rows = [...nodeMarks.byNode].flatMap(([node, nodeMark]) => {
      const name = doc.outline.find(node)?.text[0][1] ?? "a node in a closed call";
      const spelt = (/** @type {string} */ words) => (debug.sight?.unplaced.includes(node) ? "not in the game" : words);
      const triggers = nodeMark.breaks.map((trigger) => TRIGGERS[trigger]).join(", ");
      return [
        triggers && { node, name, kind: "breakpoint", words: spelt(triggers), undo: { breaks: [] } },
        forcedWord(nodeMark) && {
          node,
          name,
          kind: "forced",
          words: spelt(`forced ${forcedWord(nodeMark)}`),
          undo: UNFORCED,
        },
      ].flatMap((entry) => entry || []);
    });
    refill(list, rows, JSON.stringify, row);
    clear.hidden = rows.length === 0;
    hint.hidden = rows.length > 0;
  };
  nodeMarks.onChange.listen(show);
  debug.onChange.listen(show);
  return html(
    "section",
    { class: "pins" },
    html("h3", {}, "Breakpoints and forcing", clear),
    html("div", { class: "scroll" }, list, hint),
  );
}
