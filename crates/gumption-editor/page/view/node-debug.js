// The selected node in the debugger: why it did or did not run, its breakpoints, its forced answer and its figures.

import { percent } from "../model/heat.js";
import { forcedWord, forceOf, TRIGGERS, triggersOf, UNFORCED } from "../model/marks.js";
import { counted, fill, html, notify, prose, set, write } from "./dom.js";
import { textField } from "./fields.js";
import { showReasons } from "./history-panel.js";

/** @import { App } from "../app.js" */
/** @import { Card } from "../model/outline.js" */
/** @import { NodeMark } from "../model/marks.js" */
/** @import { Figures, Totals } from "../model/debug-types.js" */

/** @param {App} app @param {HTMLElement} element */
export function mountNodeDebug({ doc, debug, nodeMarks }, element) {
  const { history, crowd, agents } = debug;
  const nodeMarkOf = () => nodeMarks.byNode.get(doc.selected?.node ?? "");
  const change = (/** @type {Partial<NodeMark>} */ parts) =>
    doc.whenCurrent(() => doc.selected && nodeMarks.set(doc.selected, parts));
  /** @param {string} label @param {Element[]} controls */
  const row = (label, ...controls) =>
    html(
      "div",
      { class: "choices", role: "group", "aria-label": label },
      html("span", {}, label),
      html("div", {}, ...controls),
    );

  const triggers = Object.entries(TRIGGERS).map(([trigger, words]) => {
    const click = () => {
      const isKept = (/** @type {string} */ other) =>
        Boolean(nodeMarkOf()?.breaks.includes(other)) !== (other === trigger);
      change({ breaks: Object.keys(TRIGGERS).filter(isKept) });
    };
    return { trigger, button: html("button", { class: "breakpoint", click }, words) };
  });
  const results = [true, false].map((result) => {
    const click = () => change({ result: nodeMarkOf()?.result === result ? undefined : result });
    return { result, button: html("button", { class: "forced", click }, result ? "success" : "failure") };
  });
  const take = (/** @type {string} */ text) => {
    if (Number.isFinite(Number(text))) change(text ? { score: Number(text) } : UNFORCED);
    else notify("A score is a number. Leave it empty to let the game answer.");
  };
  const score = textField("Force input", take, { placeholder: "the game's own" });
  const scopes = [false, true].map((isForAll) => {
    const click = () => change({ isForAll });
    return { isForAll, button: html("button", { class: "breakpoint", click }, isForAll ? "any agent" : "this agent") };
  });
  const scope = row("For", ...scopes.map(({ button }) => button));
  const condition = textField("Only if", (condition) => change({ condition }), { placeholder: "$health < 0.3" });
  const trouble = html("p", { class: "refusal", role: "alert" });
  const lookFor = () => {
    const [card, node] = [doc.selected, crowd.figures?.nodes[doc.selected?.node ?? ""]?.node];
    if (card && node) agents.lookFor("", { node, name: card.text[0][1] });
  };
  const here = html("button", { class: "here", click: lookFor });
  const breaks = row("Stop when it", ...triggers.map(({ button }) => button));
  breaks.classList.add("wide");
  const force = row("Force", ...results.map(({ button }) => button));

  const [title, absent, figures] = [html("h3"), html("p", { class: "quiet" }), html("dl")];
  const why = html("div", { class: "reasons", role: "group", "aria-label": "Why this node" });
  fill(set(element, { class: "probe" }), [
    breaks,
    scope,
    condition.element,
    trouble,
    force,
    score.element,
    figures,
    here,
    title,
    why,
    absent,
  ]);

  /** @param {Card} card */
  const showPin = (card) => {
    const [nodeMark, offered] = [nodeMarkOf(), debug.isLive ? triggersOf(card) : []];
    const forces = debug.isLive && forceOf(card);
    for (const { trigger, button } of triggers)
      set(button, { hidden: !offered.includes(trigger), "aria-pressed": Boolean(nodeMark?.breaks.includes(trigger)) });
    for (const { result, button } of results) set(button, { "aria-pressed": nodeMark?.result === result });
    breaks.hidden = offered.length === 0;
    for (const { isForAll, button } of scopes)
      set(button, { "aria-pressed": isForAll === Boolean(nodeMark?.isForAll) });
    for (const part of [scope, condition.element]) set(part, { hidden: breaks.hidden || !nodeMark?.breaks.length });
    condition.show(nodeMark?.condition ?? "");
    const reason = debug.sight?.troubles[card.node];
    const told = reason ? `This does not hold: ${reason}` : "";
    if (trouble.textContent !== told.replaceAll("`", "")) fill(trouble, prose(told));
    const count = crowd.figures?.nodes[card.node]?.agents;
    set(here, { hidden: count === undefined, disabled: !count });
    write(here, count ? `${counted(count, "agent")} ${count === 1 ? "is" : "are"} here now` : "No agent is here now");
    force.hidden = forces !== "result";
    set(score.element, { hidden: forces !== "score" });
    score.show(forcedWord(nodeMark) ?? "");
  };
  /** @param {Card} card */
  const showAnswer = (card) => {
    const view = history.view?.node === card.node ? history.view : undefined;
    const runs = view?.frame && Object.keys(view.frame.marks).some((id) => id.split("/").at(-1) === card.node);
    write(title, view ? `${runs || card.kind === "consider" ? "Why" : "Why not"}, at tick ${view.tick}` : "");
    showReasons(doc, why, view?.whyNode ?? []);
    write(absent, view && !view.whyNode ? "No tree that ran in this tick has this node." : "");
    const own = view?.statistics?.nodes[card.node];
    const pairs =
      own && view.statistics
        ? figuresOf(own, view.statistics.totals).slice(0, card.kind === "consider" ? 1 : undefined)
        : [];
    fill(
      figures,
      pairs.map(([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value))),
    );
  };
  const show = () => {
    const card = doc.selected;
    element.hidden = !debug.subject || !card || ["tree", "key", "invalid"].includes(card.kind);
    if (!card || element.hidden) return;
    showPin(card);
    showAnswer(card);
  };
  for (const signal of [doc.onSelection, debug.onChange, history.onChange, crowd.onChange, nodeMarks.onChange])
    signal.listen(show);
  show();
}

/** @param {Figures} figures @param {Totals} all */
function figuresOf({ visits, successes, failures, aborts, seconds, share }, all) {
  return [
    ["visits", percent(visits, all.ticks)],
    ["running", percent(seconds, all.seconds)],
    ["success", `${successes}`],
    ["failure", `${failures}`],
    share === null ? ["aborted", `${aborts}`] : ["share", percent(...share)],
  ];
}
