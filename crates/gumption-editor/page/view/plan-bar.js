// The plans that the agent is following, step by step, above the picture.

import { stageOf } from "../model/overlay.js";
import { html, part, refill } from "./dom.js";
import { chip, icon } from "./icons.js";

/** @import { App } from "../app.js" */
/** @import { Plan } from "../model/run-types.js" */
/** @typedef {{ place: string, name: string, first: number, count: number }} Repeat A step that comes so often in a row. */

/** How many repeats show before the present one, and in all. */
const [MOST_DONE, MOST_SHOWN] = [3, 9];

/** @param {App} app */
export function mountPlanBar({ doc, overlay }) {
  const element = html("div", { id: "plans" });
  part("messages").prepend(element);
  const pick = (/** @type {string} */ place) => () => {
    const card = doc.outline.find(place);
    if (card) doc.pick(card);
  };

  /** @param {Plan} plan @param {Repeat} repeat */
  const step = ({ done }, { place, name, first, count }) => {
    const stage = stageOf(Math.min(Math.max(done, first), first + count - 1), done);
    const times = count > 1 && (stage === "running" ? `${done - first + 1} of ${count}` : `× ${count}`);
    const sign = stage === "ahead" ? html("i", {}, `${first + 1}`) : icon(stage === "done" ? "success" : "running");
    const button = html(
      "button",
      { class: stage, click: pick(place) },
      sign,
      name,
      times && html("small", {}, ` ${times}`),
    );
    return html("li", { "data-stage": stage, "aria-current": stage === "running" ? "step" : undefined }, button);
  };
  /** @param {Plan} plan */
  const row = (plan) => {
    const all = repeatsOf(plan);
    const present = all.findIndex(({ first, count }) => first + count > plan.done);
    const shown = all.slice(Math.max(Math.min(present - MOST_DONE, all.length - MOST_SHOWN), 0)).slice(0, MOST_SHOWN);
    const last = shown[shown.length - 1];
    const [before, after] = [shown[0].first, plan.count - last.first - last.count];
    return html(
      "ol",
      { "aria-label": `Plan of ${plan.name}` },
      html("li", { class: "goal" }, html("button", { click: pick(plan.place) }, chip("plan"), plan.name)),
      before > 0 && html("li", { class: "quiet" }, `${before} done`),
      ...shown.map((repeat) => step(plan, repeat)),
      after > 0 && html("li", { class: "quiet" }, `${after} more`),
    );
  };
  overlay.onChange.listen(() => refill(element, overlay.plans, JSON.stringify, row));
}

/** @param {Plan} plan */
function repeatsOf({ steps, first }) {
  /** @type {Repeat[]} */
  const repeats = [];
  for (const [index, [place, name]] of steps.entries()) {
    const last = repeats.at(-1);
    if (last?.place === place) last.count++;
    else repeats.push({ place, name, first: first + index, count: 1 });
  }
  return repeats;
}
