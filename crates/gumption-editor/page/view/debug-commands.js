// The debugger's part of the table of commands.

import { CROWD_MEASURES } from "../model/heat.js";
import { forceOf, triggersOf, UNFORCED } from "../model/marks.js";
import { notify, part } from "./dom.js";
import { askToWrite } from "./write-dialog.js";

/** @import { App } from "../app.js" */
/** @import { Command } from "../commands.js" */
/** @import { Card } from "../model/outline.js" */

/** @param {App} app @returns {Command[]} */
export function debugCommands(app) {
  const { doc, debug, nodeMarks, overlay } = app;
  const { history, agents, crowd } = debug;
  /** @param {string} name @param {string} keys @param {() => unknown} run @returns {Command} */
  const command = (name, keys, run) => ({ name, keys: keys ? keys.split(" ") : [], run });
  /** @param {(card: Card) => unknown} work */
  const onEach = (work) => () =>
    doc.whenCurrent(() =>
      doc.selected
        ? new Map(doc.selection.map((card) => [card.node, card])).forEach(work)
        : doc.select(doc.outline.cards[0]),
    );
  /** @param {string} name @param {string} keys @param {() => unknown} run @returns {Command} */
  const debugging = (name, keys, run) => ({ ...command(name, keys, run), when: () => debug.isOn });
  /** For what a recording cannot do. @param {() => unknown} run */
  const live = (run) => () => (debug.isLive ? run() : notify("That takes a running game."));
  const force = (/** @type {boolean} */ result) =>
    live(
      onEach((card) =>
        forceOf(card) === "result"
          ? nodeMarks.set(card, { result })
          : notify("Only a condition, an instant or an action of the game has a result to force."),
      ),
    );
  const breakpoint = (/** @type {boolean} */ isForAll) =>
    live(
      onEach((card) =>
        triggersOf(card).length > 0
          ? nodeMarks.toggleBreakpoint(card, isForAll)
          : notify(`A \`${card.kind}\` line takes no breakpoint.`),
      ),
    );
  const step = async () => (await debug.step()) || notify("There is no later tick.");
  const findAgent = () => {
    agents.lookFor(agents.words, agents.place);
    /** @type {HTMLInputElement} */ (part("find-agent")).select();
  };

  return [
    command("Debug", "G", () => (debug.isOn ? debug.close() : debug.open())),
    debugging("Pause or resume", "P F8", () =>
      debug.isLive ? debug.run(debug.sight?.isPaused ? "Free" : "Pause") : history.togglePlay(),
    ),
    debugging("Step", "T F10", step),
    debugging("Step back", "Shift+T Shift+F10", () => history.seek(history.wanted - 1)),
    debugging("Live", "L", () => history.goLive()),
    debugging("Breakpoint", "B F9", breakpoint(false)),
    debugging("Breakpoint for any agent", "Shift+B Shift+F9", breakpoint(true)),
    debugging("Force success", "1", force(true)),
    debugging("Force failure", "2", force(false)),
    debugging(
      "Stop forcing",
      "3",
      onEach((card) => nodeMarks.set(card, UNFORCED)),
    ),
    debugging("Heat map", "H", () =>
      history.showHeat(history.heat ? undefined : crowd.isShown ? Object.keys(CROWD_MEASURES)[0] : "Visits"),
    ),
    debugging(
      "Crowd",
      "C",
      live(() => crowd.show(!crowd.isShown)),
    ),
    debugging("Follow what runs", "Shift+F", () => overlay.follow(!overlay.isFollowing)),
    debugging("Find an agent", "Shift+G", live(findAgent)),
    debugging("Next agent", "]", () => agents.turn(1)),
    debugging("Previous agent", "[", () => agents.turn(-1)),
    debugging("Save as recording", "", () => saveRecording(app)),
  ];
}

/** It is of the agent that is shown now, though a breakpoint may turn to another meanwhile. @param {App} app */
function saveRecording({ debug }) {
  const name = (debug.sight?.agent?.name || debug.subject?.name || "").replace(/\.rec$/i, "");
  const formats = [{ format: "recording", name: "Recording", ending: ".rec" }];
  const contents = { session: debug.subject?.session, edition: debug.history.tape?.edition };
  askToWrite(
    "Save the ticks as a recording",
    name.match(/[\p{L}\p{N}]+/gu)?.join("-") ?? "agent",
    formats,
    () => contents,
  );
}
