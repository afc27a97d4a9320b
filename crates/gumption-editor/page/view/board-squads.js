// The tab for the game's squads, with their claims and shared keys, and for the signals that wait.

import { LiveSearch } from "../model/board.js";
import { everyone, number, rest, rowList, searchBox, span } from "./board-rows.js";
import { counted, html, set, write } from "./dom.js";

/** @import { App } from "../app.js" */
/** @import { Claim, Excerpt, SignalQueue, Squad, Squads } from "../model/board.js" */
/** @import { Line, Row } from "./board-rows.js" */

/** Of each list, and a squad has several. */
const MOST_ROWS = 12;

/** @param {App} app */
export function squadsTab(app) {
  const search = searchBox("Find a squad", "Member, claim, key or signal", () => found.ask());
  const [squads, queues] = [rowList(app, "Squads"), rowList(app, "Waiting signals")];
  const [count, moreSquads, moreQueues] = [html("small"), html("small"), html("small")];
  const element = html(
    "section",
    { class: "board", "data-empty": "" },
    html("h3", {}, "Squads", count),
    search.element,
    html(
      "div",
      { class: "scroll" },
      squads.element,
      moreSquads,
      html("h3", {}, "Waiting signals"),
      queues.element,
      moreQueues,
    ),
  );

  /** The agent that was shown when the tab came into view. Its squad stays first, so that a click moves no row. */
  let first = app.debug.sight?.agent?.id;
  app.debug.onTab.listen(() => (first = app.debug.sight?.agent?.id));
  /** @type {LiveSearch<Squads>} */
  const found = new LiveSearch(app.debug, "squads", () =>
    element.hidden ? undefined : { words: search.words(), first, most: MOST_ROWS },
  );
  found.onChange.listen(() => {
    const { answer } = found;
    set(element, { "data-empty": answer?.any ? undefined : "" });
    if (!answer) return;
    /** @param {Excerpt<unknown>} list @param {string} none */
    const note = (list, none) => (list.count === 0 ? (search.words() ? "Nothing matches." : none) : rest(list) || "");
    write(count, counted(answer.squads.count, "squad"));
    squads.show(answer.squads.rows.map(squadRow));
    write(moreSquads, note(answer.squads, "No agent has a shared blackboard."));
    queues.show(answer.queues.rows.map(queueRow));
    write(moreQueues, note(answer.queues, "None waits."));
  });
  return { name: "Squads", element };
}

/** @template R @param {Excerpt<R>} excerpt @param {string} noun @param {(row: R) => Line} line @returns {Line[]} */
function lines({ rows, count }, noun, line) {
  /** @type {Line} */
  const more = ["detail", `and ${counted(count - rows.length, `more ${noun}`)}`];
  return count > rows.length ? [...rows.map(line), more] : rows.map(line);
}

/** @param {Squad} squad @returns {Row} */
function squadRow({ id, name, members, claims, keys, cooldowns }) {
  return {
    key: `${id}`,
    tone: "call",
    lines: [
      ["title", ["name", name]],
      ["members", ...everyone(members)],
      ...lines(claims, "claim", claimLine),
      ...lines(keys, "key", ([key, value]) => [
        "fact shared",
        ["word", `$${key}`],
        " ",
        value === null ? ["quiet", "no value"] : ["value", value],
      ]),
      ...lines(cooldowns, "cooldown", ([cooldown, seconds]) => [
        "fact cooling",
        ["word", `cooldown ${cooldown}`],
        " ",
        ["quiet", `began ${span(seconds)} ago`],
      ]),
    ],
  };
}

/** @param {Claim} claim @returns {Line} */
function claimLine({ name, of, slots, holders }) {
  const places = slots > 1 ? `: ${number(holders.count)} of ${number(slots)} held by ` : ": held by ";
  return [
    "fact claim",
    ["word", `claim ${name}`],
    of !== null && " of ",
    of !== null && ["value", of],
    places,
    ...everyone(holders),
  ];
}

/** @param {SignalQueue} queue @returns {Row} */
function queueRow({ receiver, signals }) {
  return {
    key: `${receiver.agent}`,
    tone: "condition",
    lines: [
      ["title", receiver],
      ...lines(signals, "signal", ({ name, value, seconds }) => [
        "fact",
        ["word", name],
        value !== null && " with ",
        value !== null && ["value", value],
        " ",
        ["quiet", `for ${span(seconds)}`],
      ]),
    ],
  };
}
