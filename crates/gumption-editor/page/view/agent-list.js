// The game's agents: a search, the usual suspects, a map and a list, from any of which one is picked to watch.

import { nameOf } from "../model/agents.js";
import { counted, fill, html, prose, refill, set, write } from "./dom.js";
import { icon } from "./icons.js";
import { AgentMap } from "./map.js";
import { tintOfAgent } from "./tints.js";

/** @import { App } from "../app.js" */
/** @import { Agent, GameState } from "../model/debug-types.js" */

/** By the word that follows `is:` in a search. @type {Record<string, [name: string, help: string]>} */
const SUSPECTS = {
  stuck: ["Stuck", "One action has run far longer than it usually does"],
  dithering: ["Dithering", "Going back and forth between two options or states"],
  faulting: ["Faulting", "A task or an expression has had a fault"],
  "out-of-budget": ["Out of budget", "Ticks run out of steps"],
};
const SEARCH_HELP = [
  "A word finds a name, a branch, an option, a state, a label, a subtree, an action or a fault.",
  "To look in one of those: option:retreat, state:alert, @meal, fault:path",
  "An expression over keys comes last: retreat $health < 0.3",
].join("\n");

/** @param {App} app */
export function agentList(app) {
  const { debug, canvas } = app;
  const { agents } = debug;
  const pick = (/** @type {{ id: number } | undefined} */ agent) => {
    canvas.element.focus();
    return agents.watch(agent);
  };
  /** @type {HTMLInputElement} */
  const search = html("input", {
    id: "find-agent",
    type: "search",
    placeholder: "Name, branch, $key > 5",
    title: SEARCH_HELP,
    "aria-label": "Find an agent",
    spellcheck: "false",
    input: () => agents.find(search.value.trim(), agents.place),
    keydown: async (event) => {
      if (event.key === "Enter") await pick(await agents.first());
    },
  });
  const [count, more] = [html("small", { "aria-label": "Agents found" }), html("small")];
  const [refusal, placeName] = [html("p", { class: "refusal", role: "alert" }), html("bdi")];
  const place = html(
    "button",
    { class: "place", title: "List them all again", click: () => agents.find(agents.words, undefined) },
    html("span", {}, "Now in ", placeName),
    icon("failure"),
  );
  const list = html("div", { role: "listbox", "aria-label": "Agents" });

  const row = (/** @type {Agent} */ agent) =>
    html("button", { role: "option", click: () => pick(agent) }, html("i"), html("bdi"), html("small"), html("span"));
  /** @param {Element} element @param {Agent} agent */
  const update = (element, agent) => {
    const [[dot, name, doing, facts], { sight }] = [element.children, debug];
    const behavior = sight?.behaviors.find(([id]) => id === agent.behavior)?.[1];
    const way = [...new Set([...agent.path, agent.doing])].filter(Boolean);
    set(element, {
      "aria-selected": agent.id === sight?.agent?.id,
      "data-recorded": sight?.recorded.some(({ id }) => id === agent.id),
      title: `${nameOf(agent)}: ${[behavior, ...way].join(" › ")}`,
    });
    set(dot, { class: tintOfAgent(agent) });
    write(name, agent.name || `${behavior} #${agent.id}`);
    write(doing, (way.length > 2 ? [way[0], way.at(-1)] : way).join(" › "));
    const told = agent.suspicions.map(([, facts]) => facts).join("; ");
    if (facts.textContent !== told.replaceAll("`", "")) fill(facts, prose(told));
  };
  const show = () => {
    const { found, isSearching } = agents;
    const { known = 0, matching = 0, listed = [] } = found ?? {};
    const part = matching === known ? "" : `${matching.toLocaleString("en")} of `;
    write(count, found ? `${part}${counted(known, "agent")}` : "");
    const rest = matching > listed.length && `Search to find ${(matching - listed.length).toLocaleString("en")} more.`;
    const none = known > 0 ? "Nothing matches." : "Agents appear as they tick.";
    write(more, rest || (matching === 0 && found ? none : ""));
    if (refusal.textContent !== (agents.refusal ?? "").replaceAll("`", "")) fill(refusal, prose(agents.refusal ?? ""));
    place.hidden = !agents.place;
    write(placeName, agents.place?.name ?? "");
    refill(set(list, { "aria-busy": isSearching }), listed, ({ id }) => `${id}`, row, update);
  };
  agents.onChange.listen(show);
  agents.onAsked.listen(() => (search.value = agents.words));
  let watched = "";
  debug.onChange.listen(
    () => watched === (watched = `${debug.sight?.agent?.id} ${debug.sight?.recorded.length}`) || show(),
  );
  show();
  const element = html(
    "section",
    { class: "agents" },
    html("h3", {}, "Agents", count),
    html("label", { class: "search" }, icon("search"), search),
    suspects(app),
    place,
    refusal,
    html("div", { class: "scroll" }, new AgentMap(app).element, list, more),
    recorded(app, pick),
  );
  return { name: "Agents", element };
}

/** Each kind with its count. A click searches for it. @param {App} app */
function suspects({ debug: { agents, crowd } }) {
  const buttons = Object.entries(SUSPECTS).map(([word, [name, title]]) => {
    const [term, count] = [`is:${word}`, html("strong")];
    const click = () => agents.lookFor(agents.words === term ? "" : term);
    return { word, term, count, button: html("button", { title, click }, name, count) };
  });
  const show = () => {
    const counts = new Map(crowd.figures?.suspects);
    for (const { word, term, count, button } of buttons) {
      set(button, { "aria-pressed": agents.words === term, class: counts.get(word) ? "warning" : undefined });
      write(count, counts.get(word)?.toLocaleString("en") ?? "");
    }
  };
  for (const signal of [crowd.onChange, agents.onChange]) signal.listen(show);
  return html(
    "div",
    { class: "suspects", role: "group", "aria-label": "Suspects" },
    ...buttons.map(({ button }) => button),
  );
}

/** The agents whose ticks are kept, once there is more than the one that is shown. @param {App} app @param {(agent: { id: number }) => unknown} pick */
function recorded({ debug }, pick) {
  /** @typedef {GameState["recorded"][number]} Recorded */
  const list = html("div", { role: "list", "aria-label": "Recorded agents" });
  const others = () => debug.sight?.recorded.filter(({ id }) => id !== debug.sight?.agent?.id) ?? [];
  const clear = html(
    "button",
    { click: () => Promise.all(others().map((agent) => debug.agents.unwatch(agent))) },
    "Drop others",
  );
  const element = html("div", { class: "recorded" }, html("h3", {}, "Recorded", clear), list);
  const item = (/** @type {Recorded} */ agent) => {
    const label = `Drop the ticks of ${nameOf(agent)}`;
    return html(
      "div",
      { role: "listitem", class: agent.isGone ? "gone" : undefined, title: agent.isGone ? "It is gone" : undefined },
      html("button", { click: () => pick(agent) }, html("bdi", {}, nameOf(agent))),
      html("button", { "aria-label": label, title: label, click: () => debug.agents.unwatch(agent) }, icon("failure")),
    );
  };
  const update = (/** @type {Element} */ item, /** @type {Recorded} */ { id }) => {
    const isShown = id === debug.sight?.agent?.id;
    set(item, { "aria-current": isShown });
    set(item.children[1], { hidden: isShown });
  };
  debug.onChange.listen(() => {
    element.hidden = others().length === 0;
    refill(list, debug.sight?.recorded ?? [], JSON.stringify, item, update);
  });
  return element;
}
