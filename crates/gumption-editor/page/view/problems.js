// The list of errors and lints.

import { SEVERITIES } from "../model/outline.js";
import { counted, fill, html, part, prose } from "./dom.js";
import { icon } from "./icons.js";

/** @import { App } from "../app.js" */
/** @import { Problem } from "../types.js" */

/** The list is made anew at each edit, and hundreds of rows would cost more than the picture. */
const FIRST_ROWS = 12;

/** @param {Problem} problem */
export function describeProblem({ severity, message, help }) {
  const sign = html("span", { class: `sign ${severity}`, role: "img", "aria-label": severity }, icon(severity));
  return [sign, html("span", {}, ...prose(message), help && html("small", {}, ...prose(help)))];
}

/** @param {App} app */
export function mountProblems({ doc, canvas, debug }) {
  const [summary, list] = [html("summary"), html("div", { class: "scroll" })];
  const details = html("details", { open: true }, summary, list);
  const element = fill(part("problems"), [details]);
  // The debugger needs the room.
  debug.onSubject.listen(() => (details.open = !debug.subject));
  const row = (/** @type {Problem} */ problem) => {
    const click = () => {
      const card = doc.outline.byId.get(`${problem.line}`);
      if (card) doc.pick(card);
      canvas.element.focus();
    };
    const notes = [problem.lint, problem.line && `line ${problem.line}`].filter(Boolean);
    const place = html("span", { class: "quiet" }, notes.join(" · "));
    return html("button", { class: "problem", click }, ...describeProblem(problem), place);
  };
  doc.onOutline.listen(() => {
    const { problems } = doc.outline;
    const count = (/** @type {string} */ severity) =>
      problems.filter((problem) => problem.severity === severity).length;
    element.hidden = problems.length === 0;
    summary.textContent = SEVERITIES.filter(count)
      .map((severity) => counted(count(severity), severity))
      .join(", ");
    const worstFirst = SEVERITIES.flatMap((severity) => problems.filter((problem) => problem.severity === severity));
    const showAll = () => fill(list, worstFirst.map(row));
    const more =
      problems.length > FIRST_ROWS && html("button", { class: "flat", click: showAll }, `Show all ${problems.length}`);
    fill(list, [...worstFirst.slice(0, FIRST_ROWS).map(row), more]);
  });
}
