// Everything that a key or a button can do. The buttons, the key handler and the list of keys all read this table.

import { ANSWERS } from "./model/trial.js";
import { debugCommands } from "./view/debug-commands.js";
import { showDialog } from "./view/dialogs.js";
import { html, notify, part } from "./view/dom.js";
import { saveScenario } from "./view/file-dialogs.js";
import { pickNode } from "./view/palette.js";
import { toggleText, toggleTheme } from "./view/preferences.js";

/** @import { App } from "./app.js" */
/** @import { Entry } from "./model/catalog.js" */
/** @import { NewNode, Side } from "./model/editing.js" */
/** @import { Card } from "./model/outline.js" */
/** @import { Inspector } from "./view/inspector.js" */

/**
 * @typedef {object} Command
 * @property {string} name
 * @property {string[]} keys Those with `Ctrl` work anywhere, and the others wherever they would not be typed.
 * @property {() => unknown} [run] The browser's own clipboard events do the work of those that have none.
 * @property {() => unknown} [when] While this holds, it takes its keys from earlier commands.
 */

/** @typedef {Record<string, Command[]>} Commands By group. */

/** @param {App} app @param {Inspector} inspector @returns {Commands} */
export function makeCommands(app, inspector) {
  const { doc, editing, canvas, playback, trial, debug } = app;
  /** @param {string} name @param {string} keys @param {() => unknown} [run] @returns {Command} */
  const command = (name, keys, run) => ({ name, keys: keys ? keys.split(" ") : [], run });
  /** With nothing selected, it selects the first card instead. @param {(card: Card) => unknown} work */
  const onSelected = (work) => () =>
    doc.whenCurrent(() => {
      const [first] = doc.outline.cards;
      if (doc.selected) work(doc.selected);
      else if (first) doc.select(first);
      else notify("There is no node yet. Press `A` to add one.");
    });
  /** @param {Card | null | undefined} card @param {string} where */
  const goTo = (card, where) => (card ? doc.select(card) : notify(`There is no node ${where} this one.`));
  /** @param {1 | -1} way */
  const step = (way) =>
    onSelected((card) => goTo(neighbour(doc.outline.shown, card, way), way < 0 ? "above" : "below"));
  /** Going back over a card lets go of the last. @param {1 | -1} way */
  const extend = (way) =>
    onSelected((card) => {
      const next = neighbour(doc.outline.shown, card, way);
      if (!next) return notify("There is no further node to select.");
      doc.select(
        next,
        doc.selection.filter((other) => other !== card || !doc.isSelected(next)),
      );
    });
  /** @param {string} title @param {(entry: Entry) => unknown} suits @param {(node: NewNode) => void} take */
  const pick = (title, suits, take) => () => pickNode(app, title, suits, take);
  /** @param {string} title @param {Side} side */
  const add = (title, side) => pick(title, Boolean, (node) => editing.add(node, side));
  const answer = (/** @type {string} */ result) =>
    onSelected(({ task }) => {
      if (!trial.isOn) notify("That answers for a task while a tree is tried. Press `T` to start.");
      else if (!task) notify("Select one of the game's tasks to answer for.");
      else if (!ANSWERS[task[1]]?.includes(result))
        notify(`That is no answer for \`${task[0]}\`, the game's ${task[1]}.`);
      else trial.answer(task, result);
    });
  const startTrial = () => {
    debug.close();
    return trial.start();
  };
  const whileRunning = (/** @type {() => unknown} */ work) => async () => {
    if (!playback.source) await trial.start();
    await work();
  };
  const goIn = (/** @type {Card} */ card) =>
    doc.isFolded(card) ? doc.toggleFold(card) : goTo(card.children[0], "under");
  const fold = (/** @type {Card} */ card) =>
    card.children.length > 0 || doc.outline.isCall(card)
      ? doc.toggleFold(card)
      : notify("There is nothing under this node to fold or open.");
  const goBack = () => (playback.index > 0 ? playback.seek(playback.index - 1) : notify("There is no earlier tick."));

  /** @type {Commands} */
  const commands = {
    Edit: [
      command("Add", "A", add("Add a node", "inside")),
      command("Add after", "Enter", add("Add a node after", "after")),
      command("Add before", "Shift+Enter", add("Add a node before", "before")),
      command(
        "Wrap",
        "W",
        pick(
          "Wrap in",
          (entry) => entry.wraps,
          (node) => editing.wrap(node),
        ),
      ),
      command("Unwrap", "U", () => editing.unwrap()),
      command(
        "Replace",
        "R",
        pick(
          "Replace with",
          (entry) => entry.family !== "tree",
          (node) => editing.replace(node),
        ),
      ),
      command("Settings", "E", () => inspector.focus()),
      command("Duplicate", "D", () => editing.duplicate()),
      command("Delete", "Delete Backspace", () => editing.remove()),
      command("Copy", "Ctrl+C"),
      command("Cut", "Ctrl+X"),
      command("Paste", "Ctrl+V"),
    ],
    Refactor: [],
    Move: [
      command("Select above", "ArrowUp", step(-1)),
      command("Select below", "ArrowDown", step(1)),
      command("Select above too", "Alt+ArrowUp", extend(-1)),
      command("Select below too", "Alt+ArrowDown", extend(1)),
      command(
        "Select the parent",
        "ArrowLeft",
        onSelected((card) => goTo(card.parent, "over")),
      ),
      command("Select a child", "ArrowRight", onSelected(goIn)),
      command("Move up", "Shift+ArrowUp", () => editing.nudge("up")),
      command("Move down", "Shift+ArrowDown", () => editing.nudge("down")),
      command("Move out of the parent", "Shift+ArrowLeft", () => editing.nudge("out")),
      command("Move into the node above", "Shift+ArrowRight", () => editing.nudge("in")),
      command("Fold, or open a subtree", "Space", onSelected(fold)),
      command("Find", "Ctrl+F /", () => /** @type {HTMLInputElement} */ (part("find")).select()),
      command("Fit", "F", () => canvas.fit()),
      command("Zoom in", "+ =", () => canvas.camera.zoomBy(1.25)),
      command("Zoom out", "-", () => canvas.camera.zoomBy(0.8)),
      command("Actual size", "0", () => canvas.camera.zoomBy(1 / canvas.camera.zoom)),
    ],
    Try: [
      command("Try", "Ctrl+Enter", () => (trial.isOn ? trial.stop() : startTrial())),
      command(
        "Tick",
        "T",
        whileRunning(() => playback.step()),
      ),
      command("Back a tick", "Shift+T", goBack),
      command(
        "Play",
        "P",
        whileRunning(() => (playback.isPlaying ? playback.pause() : playback.play())),
      ),
      command("Restart", "Shift+R", startTrial),
      command("Let the task succeed", "1", answer("success")),
      command("Let it fail", "2", answer("failure")),
      command("Let it run", "3", answer("running")),
      command("Save as scenario", "", () => saveScenario(app)),
    ],
    File: [
      command("Show the text", "Shift+V", toggleText),
      command("Switch theme", "Shift+L", toggleTheme),
      command("Keys", "?", () => showKeys(commands)),
    ],
    Debug: debugCommands(app),
  };
  return commands;
}

/** The next card up or down that is as deep, or failing that the next that is not under this one. @param {Card[]} shown @param {Card} card @param {1 | -1} way */
function neighbour(shown, card, way) {
  const at = shown.indexOf(card);
  const ahead = way > 0 ? shown.slice(at + 1) : shown.slice(0, at).reverse();
  const inTree = ahead.slice(0, (ahead.findIndex((other) => !other.parent) + 1 || Infinity) - Number(way < 0));
  return inTree.find((other) => other.depth === card.depth) ?? ahead.find((other) => other.depth <= card.depth);
}

/** @param {string} keys */
export function spellKeys(keys) {
  const arrows = keys
    .replace("ArrowUp", "↑")
    .replace("ArrowDown", "↓")
    .replace("ArrowLeft", "←")
    .replace("ArrowRight", "→");
  return navigator.platform.startsWith("Mac") ? arrows.replace("Ctrl+", "⌘") : arrows;
}

/** @param {Commands} commands */
function showKeys(commands) {
  const row = (/** @type {Command} */ { name, keys }) =>
    keys.length > 0 && html("p", {}, name, html("kbd", {}, spellKeys(keys[0])));
  const groups = Object.entries(commands).map(([title, group]) =>
    html("section", {}, html("h3", {}, title), ...group.map(row)),
  );
  showDialog("Keys", "keys", [html("div", {}, ...groups)]);
}
