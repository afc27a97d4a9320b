// What the picture offers beyond its cards: a chart's lines, links to other files, and the steps of plans.

import { mountLineDrag, pickTarget } from "./view/line-drag.js";
import { followLink, mountLinks } from "./view/links.js";
import { mountPlanBar } from "./view/plan-bar.js";

/** @import { App } from "./app.js" */
/** @import { Commands } from "./commands.js" */

/** @param {App} app @param {Commands} commands */
export function mountPictureTools(app, commands) {
  const { doc } = app;
  mountLinks(app);
  mountLineDrag(app);
  mountPlanBar(app);
  commands.Edit.push({
    name: "Draw a line, or turn one",
    keys: ["C"],
    run: () => doc.whenCurrent(() => pickTarget(app)),
  });
  commands.Move.push({
    name: "Open a node's own file",
    keys: ["O"],
    run: () => doc.whenCurrent(() => followLink(app, doc.selected)),
  });
}
