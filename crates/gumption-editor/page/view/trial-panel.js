// Where the user plays the game's part: each task's answer, the keys, the signals and the claims.

import { ANSWERS } from "../model/trial.js";
import { fill, html, notify, part, prose, set } from "./dom.js";
import { choiceField, textField } from "./fields.js";
import { chip, icon } from "./icons.js";

/** @import { App } from "../app.js" */
/** @import { Started } from "../model/run-types.js" */
/** @typedef {{ element: Element, update?: () => void }} Control */

/** @param {App} app */
export function mountTrialPanel(app) {
  const { trial, playback } = app;
  const list = html("div", { class: "scroll" });
  const hint = html("footer", {}, ...prose("With a task selected in the tree, `1` `2` `3` give its answers."));
  const refusal = html("p", { class: "refusal", role: "alert" });
  const element = fill(part("trial"), [refusal, list, hint]);
  /** @type {Control[]} */
  let controls = [];
  let [shown, told] = ["", ""];

  const show = () => {
    element.hidden = !trial.isOn;
    const { started } = trial;
    const why = started?.obstacle ? `It cannot run yet.\n${started.obstacle}` : trial.refusal;
    if (why !== told) fill(refusal, prose((told = why)));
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
    const field = textField(`$${name}`, (text) => trial.set("write", name, text), { placeholder: "no value" });
    const held = () => (playback.frame?.keys ?? trial.started?.keys)?.find(([key]) => key === name)?.[1];
    return { element: field.element, update: () => field.show(`${trial.get("write", name) ?? held() ?? ""}`) };
  };
  /** @param {"signal" | "taken"} sort @param {string} name @param {string} text */
  const toggle = (sort, name, text) => {
    const click = () => trial.set(sort, name, trial.get(sort, name) ? undefined : true);
    const element = html("button", { class: "plain signal", click }, text);
    return { element, update: () => set(element, { "aria-pressed": Boolean(trial.get(sort, name)) }) };
  };
  const signal = (/** @type {string} */ name) => {
    const button = toggle("signal", name, `Send ${name} with the next tick`);
    if (!started.valuedSignals.includes(name)) return [button];
    const field = textField(`${name} carries`, (text) => trial.set("carried", name, text), { placeholder: "no value" });
    return [{ element: field.element, update: () => field.show(`${trial.get("carried", name) ?? ""}`) }, button];
  };
  const claim = (/** @type {string} */ name) => toggle("taken", name, `Others hold every place of ${name}`);

  const trees = doc.outline.trees.map(
    ({ name, title }, index) => /** @type {[string, string]} */ ([`${index}`, title ?? name]),
  );
  const entry = choiceField("start in", trees, (index) => {
    trial.main = doc.outline.trees[Number(index)].name;
    trial.start();
  });
  const showEntry = () => entry.show(`${doc.outline.trees.findIndex(({ name }) => name === trial.started?.main)}`);
  return [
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
  const field = textField("seconds a tick", (text) => trial.set("seconds", "", text));
  return { element: field.element, update: () => field.show(`${trial.get("seconds")}`) };
}

/** @param {App} app @param {string} name @returns {Control} */
function score({ trial }, name) {
  const slider = html("input", { type: "range", min: 0, max: 1, step: 0.01, "aria-label": `${name} slider` });
  const take = (/** @type {string} */ text) => {
    if (text && Number.isFinite(Number(text))) return trial.set("score", name, Number(text));
    notify(`The score of \`${name}\` is a number, such as \`0.5\`. It stays at ${trial.get("score", name)}.`);
    trial.onChange.send();
  };
  const field = textField(name, take);
  slider.addEventListener("input", () => take(slider.value));
  field.element.querySelector(".controls")?.append(slider);
  const update = () => {
    // A scorer may give any number, which `from` and `to` then scale.
    const value = Number(trial.get("score", name));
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
    update: () => buttons.forEach((button) => set(button, { "aria-checked": button.title === trial.result(task) })),
  };
}
