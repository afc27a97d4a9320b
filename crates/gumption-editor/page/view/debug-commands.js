// The debugger's part of the table of commands.

import { forceOf, UNFORCED } from "../model/marks.js";
import { part } from "./dom.js";
import { saveRecording } from "./file-dialogs.js";

/** @import { App } from "../app.js" */
/** @import { Command } from "../commands.js" */
/** @import { Card } from "../model/outline.js" */

/** @param {App} app @returns {Command[]} */
export function debugCommands(app) {
  const { doc, debug, nodeMarks, overlay } = app;
  const { history, agents } = debug;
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
  const force = (/** @type {boolean} */ result) =>
    onEach((card) => debug.isLive && forceOf(card) === "result" && nodeMarks.set(card, { result }));

  return [
    command("Debug", "G", () => (debug.isOn ? debug.close() : debug.open())),
    debugging("Pause or resume", "P F8", () =>
      debug.isLive ? debug.run(debug.sight?.isPaused ? "Free" : "Pause") : history.togglePlay(),
    ),
    debugging("Step", "T F10", () => debug.step()),
    debugging("Step back", "Shift+T Shift+F10", () => history.seek(history.wanted - 1)),
    debugging("Live", "L", () => history.goLive()),
    debugging(
      "Breakpoint",
      "B F9",
      onEach((card) => debug.isLive && nodeMarks.toggleBreakpoint(card)),
    ),
    debugging("Force success", "1", force(true)),
    debugging("Force failure", "2", force(false)),
    debugging(
      "Stop forcing",
      "3",
      onEach((card) => nodeMarks.set(card, UNFORCED)),
    ),
    debugging("Heat map", "H", () => history.showHeat(history.heat ? undefined : "Visits")),
    debugging("Follow what runs", "Shift+F", () => overlay.follow(!overlay.isFollowing)),
    debugging("Find an agent", "Shift+G", () => /** @type {HTMLInputElement} */ (part("find-agent")).select()),
    debugging("Next agent", "]", () => agents.turn(1)),
    debugging("Previous agent", "[", () => agents.turn(-1)),
    debugging("Save as recording", "", () => saveRecording(app)),
  ];
}
