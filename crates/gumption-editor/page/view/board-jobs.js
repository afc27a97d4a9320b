// The tab for the game's job board: its requests, with where each stands and why, and its reservations.

import { LiveSearch } from "../model/board.js";
import { everyone, MOST_ROWS, number, rest, rowList, searchBox, span } from "./board-rows.js";
import { html, refill, set, write } from "./dom.js";

/** @import { App } from "../app.js" */
/** @import { Board, Group, JobRequest, Reservation } from "../model/board.js" */
/** @import { Line, Row } from "./board-rows.js" */

/** @type {{ group: Group | "reserved", tone: string, title: string }[]} */
const GROUPS = [
  { group: "stuck", tone: "warning", title: "Failed, refused, or with no worker for it" },
  { group: "taken", tone: "running", title: "Being worked on" },
  { group: "waiting", tone: "note", title: "Waiting their turn" },
  { group: "reserved", tone: "success", title: "What work has set aside" },
];

/** @param {App} app */
export function jobsTab(app) {
  /** @type {Group | "reserved" | undefined} */
  let chosen;
  const search = searchBox("Find a request", "Kind, worker or reason", () => jobs.ask());
  const boards = html("select", { "aria-label": "Job board", hidden: true, change: () => jobs.ask() });
  const filters = GROUPS.map(({ group, tone, title }) => {
    const click = () => {
      chosen = chosen === group ? undefined : group;
      jobs.ask();
    };
    return html("button", { class: tone, title, click }, html("b"), ` ${group}`);
  });
  const [requests, reservations] = [rowList(app, "Requests"), rowList(app, "Reservations")];
  const [clock, none, moreRequests, moreReservations] = [html("small"), html("small"), html("small"), html("small")];
  const reserved = html("h3", {}, "Reservations");
  const element = html(
    "section",
    { class: "board", "data-empty": "" },
    html("h3", {}, "Requests", clock),
    boards,
    search.element,
    html("div", { class: "groups", role: "group", "aria-label": "Show only" }, ...filters),
    html(
      "div",
      { class: "scroll" },
      none,
      requests.element,
      moreRequests,
      reserved,
      reservations.element,
      moreReservations,
    ),
  );

  /** @type {LiveSearch<Board>} */
  const jobs = new LiveSearch(app.debug, "jobs", () =>
    element.hidden
      ? undefined
      : {
          board: boards.value,
          words: search.words(),
          group: chosen === "reserved" ? undefined : chosen,
          most: MOST_ROWS,
        },
  );
  jobs.onChange.listen(() => {
    const board = jobs.answer;
    set(element, { "data-empty": board ? undefined : "" });
    if (!board) return;
    write(clock, `as of ${span(board.seconds)}`);
    boards.hidden = board.boards.length < 2;
    refill(boards, board.boards, String, (name) => html("option", { value: name }, name));
    GROUPS.forEach(({ group }, index) => {
      set(filters[index], { "aria-pressed": group === chosen });
      write(filters[index].children[0], number([...board.groups, board.reservations.count][index]));
    });
    const [hasRequests, hasReservations] = [chosen !== "reserved", !chosen || chosen === "reserved"];
    const { count } = hasRequests ? board.requests : board.reservations;
    write(none, count > 0 ? "" : search.words() || chosen ? "Nothing matches." : "The board is empty.");
    requests.show(hasRequests ? board.requests.rows.map(requestRow) : []);
    write(moreRequests, (hasRequests && rest(board.requests)) || "");
    reserved.hidden = !hasReservations || board.reservations.rows.length === 0;
    reservations.show(hasReservations ? board.reservations.rows.map(reservationRow) : []);
    write(moreReservations, (hasReservations && rest(board.reservations)) || "");
  });
  return { name: "Jobs", element };
}

/** @param {JobRequest} request @returns {Row} */
function requestRow(request) {
  const { id, title, priority, group, failure, backIn } = request;
  const isPutOff = backIn !== null;
  return {
    key: id,
    tone: GROUPS.find((known) => known.group === group)?.tone,
    lines: [
      ["title", ["name", title], " ", ["aside", priority === 0 ? id : `${id} · priority ${priority}`]],
      standing(request),
      failure && !isPutOff && ["earlier", "last put off", ...because(failure.reason)],
      failure && [
        "detail",
        failure.count > 1 ? `failed ${number(failure.count)} times, last by ` : "failed by ",
        failure.worker,
        isPutOff && " · ",
        isPutOff && ["whole", `back in ${span(backIn)}`],
      ],
    ],
  };
}

/** @param {string | null} reason @returns {[string, [string, string]] | [string]} */
const because = (reason) => (reason === null ? [": its ability failed"] : [": ", ["reason", reason]]);

/** @param {JobRequest} request @returns {Line} */
function standing({ worker, backIn, failure, isUnserved, refusedBy }) {
  if (worker) return ["standing", "taken by ", worker];
  if (backIn !== null) return ["standing", "put off", ...(failure ? because(failure.reason) : [])];
  if (isUnserved) return ["standing", "waiting: ", ["reason", "nobody has a job that serves it"]];
  if (refusedBy.count > 0) return ["standing", "waiting: ", ["reason", "refused by "], ...everyone(refusedBy)];
  return ["standing", "waiting"];
}

/** @param {Reservation} reservation @returns {Row} */
function reservationRow({ resource, amount, worker, request }) {
  return {
    key: JSON.stringify([resource, worker]),
    tone: "success",
    lines: [
      ["title", ["name", resource]],
      ["standing", amount === null ? "claimed by " : `${number(amount)} held by `, worker, " for ", ["", request]],
    ],
  };
}
