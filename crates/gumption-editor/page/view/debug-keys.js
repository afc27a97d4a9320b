// The blackboard in the tick that is shown: the agent's keys, and those of the ability that it runs.

import { html, refill, write } from "./dom.js";

/** @import { App } from "../app.js" */
/** @import { Keys } from "../model/run-types.js" */

/** Numbers to three places. Text and names stay as they are. @param {string} value */
const shortened = (value) =>
  /^[-\d., ]+[a-z]{0,2}$/.test(value) ? value.replace(/\d+\.\d{4,}/g, (long) => Number(long).toFixed(3)) : value;

/** @param {App} app */
export function blackboard({ debug: { history } }) {
  const [own, inner, none] = [html("div", { role: "table", "aria-label": "Blackboard" }), html("div"), html("small")];
  const table = (/** @type {{ request: string }} */ { request }) =>
    html(
      "div",
      {},
      html("h4", {}, html("bdi", {}, request)),
      html("div", { role: "table", "aria-label": `Keys of ${request}` }),
    );
  const waiting = html("div", { role: "table", "aria-label": "Waiting signals" });
  const mailbox = html("div", { hidden: true }, html("h4", {}, "Waiting signals"), waiting);
  const signal = (/** @type {Keys[number]} */ [name, value]) =>
    html(
      "div",
      { role: "row" },
      html("span", { role: "rowheader" }, name),
      html("bdi", { role: "cell" }, shortened(value ?? "")),
    );
  history.onChange.listen(() => {
    const { frame, changes = [], abilities = [], signals = [] } = history.view ?? {};
    showKeys(own, frame?.keys ?? [], changes);
    refill(
      inner,
      abilities,
      ({ request }) => request,
      table,
      (element, { keys, changes }) => showKeys(element.children[1], keys, changes),
    );
    refill(waiting, signals, JSON.stringify, signal);
    mailbox.hidden = signals.length === 0;
    write(none, frame?.keys.length === 0 && abilities.length === 0 ? "The tree has no keys." : "");
  });
  return html(
    "section",
    { class: "keys" },
    html("h3", {}, "Blackboard"),
    html("div", { class: "scroll" }, own, inner, none, mailbox),
  );
}

/** A row is made anew when its value changes, which starts its flash. @param {Element} table @param {Keys} keys @param {Keys} changes */
function showKeys(table, keys, changes) {
  const before = new Map(changes);
  const row = (/** @type {Keys[number]} */ [key, value]) =>
    html(
      "div",
      { role: "row" },
      html("span", { role: "rowheader", title: key }, `$${key}`),
      html("del"),
      html(
        "bdi",
        { role: "cell", class: value === null ? "quiet" : "", title: value ?? "" },
        value === null ? "no value" : shortened(value),
      ),
    );
  refill(table, keys, JSON.stringify, row, (element, [key, value]) => {
    const old = before.get(key);
    element.classList.toggle("changed", old !== undefined);
    write(element.children[1], old === value ? "" : shortened(old ?? ""));
  });
}
