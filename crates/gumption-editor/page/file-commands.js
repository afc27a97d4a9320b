// The commands that act on files, and undo, which may reach into several.

import { showChoice } from "./view/dialogs.js";
import { listed } from "./view/dom.js";
import { exportTree, newFile, pickFile, save, saveAll } from "./view/file-dialogs.js";

/** @import { App } from "./app.js" */
/** @import { Commands } from "./commands.js" */

/** @param {App} app @param {Commands} commands */
export function addFileCommands(app, commands) {
  commands.Edit.push(
    { name: "Undo", keys: ["Ctrl+Z"], run: () => travel(app, "undo") },
    { name: "Redo", keys: ["Ctrl+Shift+Z", "Ctrl+Y"], run: () => travel(app, "redo") },
  );
  commands.File.unshift(
    { name: "Open", keys: ["Ctrl+O"], run: () => pickFile(app) },
    { name: "New file", keys: ["N"], run: () => newFile(app) },
    { name: "Save", keys: ["Ctrl+S"], run: () => save(app) },
    { name: "Save all", keys: ["Ctrl+Shift+S"], run: () => saveAll(app) },
    { name: "Export", keys: ["Ctrl+E"], run: () => exportTree(app) },
  );
}

/** @param {App} app @param {"undo" | "redo"} way */
async function travel({ doc, files }, way) {
  const obstacle = await doc[way]();
  if (!obstacle) return;
  const { group, changed } = obstacle;
  const verb = way === "undo" ? "Undo" : "Redo";
  const advice = way === "undo" ? "Undo the later changes there first." : "Make the change again instead.";
  showChoice(
    `${verb} in several files`,
    `${group.name} also changed ${listed(changed)}, which ${changed.length > 1 ? "have" : "has"} changed again since. ${advice}`,
    { [`${verb} in this file only`]: () => doc[way](true), [`Open ${changed[0]}`]: () => files.open(changed[0]) },
  );
}
