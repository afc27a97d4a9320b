// The list of errors and lints.

import { SEVERITIES } from "../model/outline.js";
import { counted, fill, html, part, prose, refill, set, write } from "./dom.js";
import { icon } from "./icons.js";

/** @import { App } from "../app.js" */
/** @import { Problem } from "../types.js" */

/** Hundreds of rows would cost each edit more than the picture does. */
const FIRST_ROWS = 12;

/** @param {Problem} problem */
export function describeProblem({ severity, message, help }) {
  const sign = html("span", { class: `sign ${severity}`, role: "img", "aria-label": severity }, icon(severity));
  return [sign, html("span", {}, ...prose(message), help && html("small", {}, ...prose(help)))];
}

/** @param {App} app */
export function mountProblems({ doc, canvas, debug }) {
  const [summary, rows, more] = [html("summary"), html("div"), html("button", { class: "flat" })];
  const list = html("div", { class: "scroll" }, rows, more);
  const details = html("details", { open: true }, summary, list);
  const element = fill(part("problems"), [details]);
  // The debugger needs the room.
  debug.onSubject.listen(() => (details.open = !debug.subject));
  const row = (/** @type {Problem} */ problem) => {
    const click = () => {
      const card = doc.outline.byId.get(button.dataset.line ?? "");
      if (card) doc.pick(card);
      canvas.element.focus();
    };
    const button = html(
      "button",
      { class: "problem", click },
      ...describeProblem(problem),
      html("span", { class: "quiet" }),
    );
    return button;
  };
  /** A row serves any problem with its words, as an edit moves most of them to other lines. @param {Problem[]} problems */
  const show = (problems) =>
    refill(
      rows,
      problems,
      ({ severity, message, help }) => `${severity} ${message} ${help}`,
      row,
      (element, { lint, line }) => {
        write(
          set(element, { "data-line": line ?? undefined }).children[2],
          [lint, line && `line ${line}`].filter(Boolean).join(" · "),
        );
      },
    );
  /** @type {Problem[]} */
  let worstFirst = [];
  more.addEventListener("click", () => {
    show(worstFirst);
    more.hidden = true;
  });
  doc.onOutline.listen(() => {
    const { problems } = doc.outline;
    const count = (/** @type {string} */ severity) =>
      problems.filter((problem) => problem.severity === severity).length;
    element.hidden = problems.length === 0;
    summary.textContent = SEVERITIES.filter(count)
      .map((severity) => counted(count(severity), severity))
      .join(", ");
    worstFirst = SEVERITIES.flatMap((severity) => problems.filter((problem) => problem.severity === severity));
    show(worstFirst.slice(0, FIRST_ROWS));
    write(set(more, { hidden: problems.length <= FIRST_ROWS }), `Show all ${problems.length}`);
  });
}
