// What the picture offers beyond its cards: a chart's lines, links to other files, and the steps of plans.

import { ancestry } from "./model/outline.js";
import { notify } from "./view/dom.js";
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
    name: "Fold or unfold all states",
    keys: ["Shift+Space"],
    run: () => doc.whenCurrent(() => foldStates(app)),
  });
  commands.Move.push({
    name: "Open a node's own file",
    keys: ["O"],
    run: () => doc.whenCurrent(() => followLink(app, doc.selected)),
  });
}

/** Leaves a chart with only its states and lines, or brings their branches back. @param {App} app */
function foldStates({ doc }) {
  const around = ancestry(doc.selected).find(({ chart }) => chart?.form === "chart");
  const chart = around ?? doc.outline.shown.find(({ chart }) => chart?.form === "chart");
  if (!chart) return notify("There is no state chart to fold.");
  const states = chart.children.filter((state) => !state.target && state.children.some(({ target }) => !target));
  const open = states.filter((state) => !doc.isFolded(state));
  for (const state of open.length > 0 ? open : states) doc.toggleFold(state);
  doc.select(chart);
}
