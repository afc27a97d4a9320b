// The game's agents: a search, a map and a list, from any of which one is picked to watch.

import { nameOf } from "../model/agents.js";
import { counted, html, refill, set, write } from "./dom.js";
import { icon } from "./icons.js";
import { AgentMap } from "./map.js";
import { tintOf } from "./tints.js";

/** @import { App } from "../app.js" */
/** @import { Agent } from "../model/debug-types.js" */

/** @param {App} app */
export function agentList(app) {
  const { debug, canvas } = app;
  const { agents } = debug;
  const pick = (/** @type {Agent | undefined} */ agent) => {
    canvas.element.focus();
    return agents.watch(agent);
  };
  const search = html("input", {
    id: "find-agent",
    type: "search",
    placeholder: "Name, tree or action",
    "aria-label": "Find an agent",
    spellcheck: "false",
    input: () => {
      agents.words = search.value.trim();
      agents.search();
    },
    keydown: async (event) => {
      if (event.key === "Enter") await pick(await agents.first());
    },
  });
  const [count, more] = [html("small", { "aria-label": "Agents found" }), html("small")];
  const list = html("div", { role: "listbox", "aria-label": "Agents" });

  const row = (/** @type {Agent} */ agent) =>
    html("button", { role: "option", click: () => pick(agent) }, html("i"), html("bdi"), html("small"));
  /** @param {Element} element @param {Agent} agent */
  const update = (element, agent) => {
    const [dot, name, doing] = element.children;
    const behavior = debug.sight?.behaviors.find(([id]) => id === agent.behavior)?.[1];
    set(element, { "aria-selected": agent.id === debug.sight?.agent?.id, title: `${nameOf(agent)} (${behavior})` });
    set(dot, { class: tintOf(agent.doing) });
    write(name, agent.name || `${behavior} #${agent.id}`);
    write(doing, agent.doing);
  };
  const show = () => {
    const { known = 0, matching = 0, listed = [] } = agents.found ?? {};
    write(count, `${matching === known ? "" : `${matching.toLocaleString("en")} of `}${counted(known, "agent")}`);
    const rest = matching > listed.length && `Search to find ${(matching - listed.length).toLocaleString("en")} more.`;
    const none = known > 0 ? "Nothing matches." : "Agents appear as they tick.";
    write(more, rest || (matching === 0 && agents.found ? none : ""));
    refill(list, listed, ({ id }) => `${id}`, row, update);
  };
  agents.onChange.listen(show);
  let watched = 0;
  debug.onChange.listen(() => watched === (watched = debug.sight?.agent?.id ?? 0) || show());
  const element = html(
    "section",
    { class: "agents" },
    html("h3", {}, "Agents", count),
    html("label", { class: "search" }, icon("search"), search),
    new AgentMap(app).element,
    html("div", { class: "scroll" }, list, more),
  );
  return { name: "Agents", element };
}
