// Under the picture while debugging: the controls, the chart, and why the shown tick went as it did.

import { chart } from "./chart.js";
import { crowdChart } from "./crowd-chart.js";
import { fill, html, part, prose, refill, set } from "./dom.js";
import { eventList, summaryOf } from "./timeline.js";

/** @import { App } from "../app.js" */
/** @import { TreeDocument } from "../model/document.js" */

/** The lines of an answer to "why?", each of which leads to its node. @param {TreeDocument} doc @param {Element} element @param {[string, string][]} lines */
export function showReasons(doc, element, lines) {
  refill(element, lines, JSON.stringify, ([node, text]) => {
    const click = () => {
      const card = doc.outline.find(node);
      if (card) doc.pick(card);
    };
    return html("button", { click }, html("span", {}, ...prose(text)));
  });
}

/** @param {App} app @param {Element[]} controls @param {Element[]} options */
export function mountHistoryPanel(app, controls, options) {
  const { doc, debug } = app;
  const { history, crowd } = debug;
  const summary = html("output");
  /** @type {HTMLInputElement} */
  const whole = html("input", {
    type: "range",
    "aria-label": "All ticks",
    input: () => history.seek(Number(whole.value)),
  });
  const why = html("div", { class: "reasons", role: "group", "aria-label": "Why" });
  const events = eventList(doc);
  const account = html(
    "div",
    { class: "account" },
    html("h3", {}, "Why"),
    html("h3", {}, "In this tick"),
    why,
    events.element,
  );
  const timeline = chart(history);
  const ticks = html("div", { class: "ticks" }, timeline, whole, account);
  const element = fill(part("history"), [html("header", {}, ...controls, summary, ...options), ticks, crowdChart(app)]);

  debug.onChange.listen(() => {
    element.hidden = !debug.subject;
    set(timeline, { "aria-valuemax": history.last });
  });
  crowd.onChange.listen(() => (ticks.hidden = crowd.isShown));
  history.onChange.listen(() => {
    const { view, tape, tick, last } = history;
    fill(summary, view?.tick === null ? ["Between ticks"] : summaryOf(view?.frame, view?.tick ?? 0));
    set(whole, { min: tape?.first ?? 0, max: Math.max(last, 1), disabled: last < 0 });
    whole.value = `${tick ?? Math.max(last, 1)}`;
    showReasons(doc, why, view?.why ?? []);
    events.show(view?.frame);
  });
}
