// Where the user plays the game's part: each task's answer, the keys, the signals and the claims.

import { ANSWERS } from "../model/trial.js";
import { fill, html, part, prose, set } from "./dom.js";
import { choiceField, textField } from "./fields.js";
import { chip, icon } from "./icons.js";

/** @import { App } from "../app.js" */
/** @import { Started } from "../types.js" */
/** @typedef {{ element: Element, update?: () => void }} Control */

/** @param {App} app */
export function mountTrialPanel(app) {
  const { trial, playback } = app;
  const list = html("div", { class: "scroll" });
  const hint = html("footer", {}, ...prose("With a task selected in the tree, `1` `2` `3` give its answers."));
  const element = fill(part("trial"), [list, hint]);
  /** @type {Control[]} */
  let controls = [];
  let shown = "";

  const show = () => {
    element.hidden = !trial.isOn;
    const { started } = trial;
    const shape = JSON.stringify([
      started?.tasks,
      started?.variables,
      started?.signals,
      started?.valuedSignals,
      started?.claims,
      started?.keys?.map(([key]) => key),
      app.doc.outline.trees,
    ]);
    if (shape !== shown) {
      shown = shape;
      controls = started ? controlsOf(app, started) : [];
      fill(
        list,
        controls.map((control) => control.element),
      );
    }
    for (const control of controls) control.update?.();
  };
  trial.onChange.listen(show);
  playback.onChange.listen(show);
}

/** @param {App} app @param {Started} started @returns {Control[]} */
function controlsOf(app, started) {
  const { trial, doc, playback } = app;
  /** @param {string} title @param {Control[]} controls */
  const group = (title, controls) => (controls.length > 0 ? [{ element: html("h3", {}, title) }, ...controls] : []);
  const ofKind = (/** @type {string[]} */ kinds) => started.tasks.filter(([, kind]) => kinds.includes(kind));
  /** A text that holds for a whole run. @param {Map<string, string>} values @param {string} name */
  const fixed = (values, name) => {
    const field = textField(name, (text) => {
      values.set(name, text);
      trial.start();
    });
    return { element: field.element, update: () => field.show(values.get(name) ?? "") };
  };
  const key = (/** @type {string} */ name) => {
    const field = textField(`$${name}`, (text) => trial.writes.set(name, text), { placeholder: "no value" });
    const held = () => (playback.frame?.keys ?? trial.started?.keys)?.find(([key]) => key === name)?.[1];
    return { element: field.element, update: () => field.show(trial.writes.get(name) ?? held() ?? "") };
  };
  /** @param {Set<string>} names @param {string} name @param {string} text */
  const toggle = (names, name, text) => {
    const click = () => {
      if (!names.delete(name)) names.add(name);
      trial.onChange.send();
    };
    const element = html("button", { class: "plain signal", click }, text);
    return { element, update: () => set(element, { "aria-pressed": names.has(name) }) };
  };
  const signal = (/** @type {string} */ name) => {
    const button = toggle(trial.signals, name, `Send ${name} with the next tick`);
    if (!started.valuedSignals.includes(name)) return [button];
    const field = textField(`${name} carries`, (text) => trial.carried.set(name, text), { placeholder: "no value" });
    return [{ element: field.element, update: () => field.show(trial.carried.get(name) ?? "") }, button];
  };
  const claim = (/** @type {string} */ name) => toggle(trial.taken, name, `Others hold every place of ${name}`);

  const obstacle = html("p", { class: "refusal" });
  const trees = doc.outline.trees.map(
    ({ name, title }, index) => /** @type {[string, string]} */ ([`${index}`, title ?? name]),
  );
  const entry = choiceField("start in", trees, (index) => {
    trial.main = doc.outline.trees[Number(index)].name;
    trial.start();
  });
  const showEntry = () => entry.show(`${doc.outline.trees.findIndex(({ name }) => name === trial.started?.main)}`);
  return [
    {
      element: obstacle,
      update: () =>
        fill(obstacle, prose(trial.started?.obstacle ? `It cannot run yet.\n${trial.started.obstacle}` : "")),
    },
    ...group("Run", [...(trees.length > 1 ? [{ element: entry.element, update: showEntry }] : []), timeStep(app)]),
    ...group(
      "Variables",
      started.variables.map((name) => fixed(trial.variables, name)),
    ),
    ...group(
      "Scores",
      ofKind(["scorer"]).map(([name]) => score(app, name)),
    ),
    ...group(
      "Keys",
      (started.keys ?? []).map(([name]) => key(name)),
    ),
    ...group(
      "Tasks",
      ofKind(Object.keys(ANSWERS)).map((task) => answers(app, task)),
    ),
    ...group(
      "Targets",
      ofKind(["targets"]).map(([name]) => fixed(trial.targets, name)),
    ),
    ...group("Signals", started.signals.flatMap(signal)),
    ...group("Claims", started.claims.map(claim)),
  ];
}

/** @param {App} app @returns {Control} */
function timeStep({ trial }) {
  const field = textField("seconds a tick", (text) => {
    if (text && Number(text) >= 0) trial.seconds = Number(text);
    trial.onChange.send();
  });
  return { element: field.element, update: () => field.show(`${trial.seconds}`) };
}

/** @param {App} app @param {string} name @returns {Control} */
function score({ trial }, name) {
  const slider = html("input", { type: "range", min: 0, max: 1, step: 0.01, "aria-label": `${name} slider` });
  const take = (/** @type {string} */ text) => {
    if (text && Number.isFinite(Number(text))) trial.scores.set(name, Number(text));
    trial.onChange.send();
  };
  const field = textField(name, take);
  slider.addEventListener("input", () => take(slider.value));
  field.element.querySelector(".controls")?.append(slider);
  const update = () => {
    // A scorer may give any number, which `from` and `to` then scale.
    const value = trial.scores.get(name) ?? 0;
    slider.max = `${Math.max(Number(slider.max), value)}`;
    slider.value = `${value}`;
    field.show(`${value}`);
  };
  return { element: field.element, update };
}

/** @param {App} app @param {[string, string]} task @returns {Control} */
function answers({ trial }, task) {
  const [name, kind] = task;
  const buttons = ["success", "failure", "running", "sequence", "selector"]
    .filter((answer) => ANSWERS[kind].includes(answer))
    .map((answer) => {
      const attributes = {
        class: answer,
        role: "radio",
        "aria-label": answer,
        title: answer,
        click: () => trial.answer(task, answer),
      };
      return html("button", attributes, icon(answer === "selector" ? "choice" : answer));
    });
  const label = html("span", { title: name }, name);
  const element = html(
    "div",
    { class: "answers", role: "radiogroup", "aria-label": name },
    chip({ composite: "decorator", sure: "instant" }[kind] ?? kind),
    label,
    ...buttons,
  );
  return {
    element,
    update: () =>
      buttons.forEach((button) => set(button, { "aria-checked": button.title === trial.results.get(name) })),
  };
}
