// The debugger's side panel: what there is to debug, and then its agents, its blackboard and what the user has pinned.

import { nameOf } from "../model/agents.js";
import { agentList } from "./agent-list.js";
import { jobsTab } from "./board-jobs.js";
import { squadsTab } from "./board-squads.js";
import { blackboard } from "./debug-keys.js";
import { markList } from "./debug-marks.js";
import { tabStrip } from "./debug-tabs.js";
import { fill, html, part, prose, set, write } from "./dom.js";
import { chip, icon } from "./icons.js";

/** @import { App } from "../app.js" */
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
  debug.agents.onAsked.listen(() => strip.turnTo(tabs[0]));
  const game = html("div", { class: "game" }, strip.element, ...tabs.map(({ element }) => element));
  const [offers, keys, nodeMarks] = [lobby(app), blackboard(app), markList(app)];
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
  if (sight.isPaused) return ["warning", `Paused${whom}`];
  // It may have paused itself, or be waiting for its player.
  return sight.isStill ? ["", `Not ticking${whom}`] : ["success", `Running${whom}`];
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
