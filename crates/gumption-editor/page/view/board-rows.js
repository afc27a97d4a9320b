// What the tabs for jobs and squads are made of: a search box, and lines of text with agents in them.

import { html, refill, set, write } from "./dom.js";
import { icon } from "./icons.js";

/** @import { App } from "../app.js" */
/** @import { Excerpt, Who } from "../model/board.js" */

/** Words of the page, an agent, or a piece of the game's own text with its class. @typedef {string | Who | [string, string]} Part */
/** A line's class, and its parts. @typedef {[string, ...(Part | false | null)[]]} Line */
/** @typedef {{ key: string, tone?: string, lines: (Line | false | null)[] }} Row */

export const MOST_ROWS = 60;

/** @param {string} label @param {string} placeholder @param {() => unknown} input */
export function searchBox(label, placeholder, input) {
  const field = html("input", { type: "search", placeholder, "aria-label": label, spellcheck: "false", input });
  return { element: html("label", { class: "search" }, icon("search"), field), words: () => field.value.trim() };
}

/** @param {number} count */
export const number = (count) => count.toLocaleString("en");

/** @param {number} seconds */
export function span(seconds) {
  if (seconds < 100) return `${seconds.toFixed(1)}s`;
  return seconds < 6000 ? `${Math.round(seconds / 60)}min` : `${Math.round(seconds / 3600)}h`;
}

/** `Ada, Bo and 3 more` @param {Excerpt<Who>} all @returns {Part[]} */
export function everyone({ rows, count }) {
  const parts = count > rows.length ? [...rows, `${number(count - rows.length)} more`] : rows;
  return parts.flatMap((part, index) => (index === 0 ? [part] : [index < parts.length - 1 ? ", " : " and ", part]));
}

/** @param {Excerpt<unknown>} excerpt */
export const rest = ({ rows, count }) =>
  rows.length > 0 && count > rows.length && `Search to find ${number(count - rows.length)} more.`;

/** A list that keeps its buttons while the text around them changes. @param {App} app @param {string} label */
export function rowList({ debug, canvas }, label) {
  const element = html("div", { role: "list", "aria-label": label });
  const turnTo = (/** @type {number} */ id) => {
    canvas.element.focus();
    return debug.agents.watch({ id });
  };
  const isAgent = (/** @type {Part} */ part) => typeof part === "object" && "agent" in part;

  /** @param {Part} part */
  const make = (part) => {
    const id = isAgent(part) ? part.agent : null;
    if (id !== null) return html("button", { class: "who", title: "Turn to this agent", click: () => turnTo(id) });
    return html(typeof part === "string" ? "span" : "bdi");
  };
  /** @param {Element} child @param {Part} part */
  const update = (child, part) => {
    if (typeof part === "string") return write(child, part);
    if (!isAgent(part)) return write(set(child, { class: part[0] }), part[1]);
    write(set(child, { "aria-current": part.agent !== null && part.agent === debug.sight?.agent?.id }), part.name);
  };
  const keyOf = (/** @type {Part} */ part) => (isAgent(part) ? `agent ${part.agent}` : typeof part);
  /** @param {Element} child @param {Line} line */
  const showLine = (child, [kind, ...parts]) =>
    refill(
      set(child, { class: kind }),
      parts.filter((part) => part !== false && part !== null),
      keyOf,
      make,
      update,
    );
  /** @param {Element} child @param {Row} row */
  const showRow = (child, { tone, lines }) =>
    refill(
      set(child, { class: tone }),
      lines.filter((line) => line !== false && line !== null),
      ([kind]) => kind,
      () => html("div"),
      showLine,
    );
  const show = (/** @type {Row[]} */ rows) =>
    refill(
      element,
      rows,
      ({ key }) => key,
      () => html("div", { role: "listitem" }),
      showRow,
    );
  return { element, show };
}
