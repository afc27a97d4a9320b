// Puts the debugger's views on the page.

import { mountDebugNotes } from "./debug-notes.js";
import { mountDebugPanel } from "./debug-panel.js";
import { mountNodeDebug } from "./node-debug.js";

/** @import { App } from "../app.js" */

/** @param {App} app @param {HTMLElement} nodePanel The debugger's place among the selected node's settings. */
export function mountDebugger(app, nodePanel) {
  const { debug, trial } = app;
  mountDebugPanel(app);
  mountDebugNotes(app);
  mountNodeDebug(app, nodePanel);
  debug.onChange.listen(() => debug.isOn && trial.isOn && trial.stop());
}
