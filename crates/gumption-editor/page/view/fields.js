// A control with its label and its help.

import { html, prose } from "./dom.js";

/** @typedef {{ element: Element, show: (value: string) => void }} Field */
/** @typedef {(value: string) => void} Commit */

/** @param {string} label @param {string | undefined} help @param {Element[]} controls */
export function labelled(label, help, ...controls) {
  const name = html("span", { class: "name", title: label }, label);
  return html(
    "label",
    { class: "field" },
    name,
    html("span", { class: "controls" }, ...controls),
    help && html("small", {}, ...prose(help)),
  );
}

/** @param {string} label @param {Commit} commit @param {{ help?: string, placeholder?: string }} options @returns {Field} */
export function textField(label, commit, { help, placeholder } = {}) {
  const input = html("input", { "aria-label": label, placeholder, spellcheck: "false" });
  let shown = "";
  const show = (/** @type {string} */ value) => {
    // What is being typed stays.
    if (input.value === shown || input !== document.activeElement) input.value = value;
    shown = value;
  };
  input.addEventListener("change", () => commit((shown = input.value).trim()));
  input.addEventListener("keydown", (event) => {
    if (/** @type {KeyboardEvent} */ (event).key === "Escape") input.value = shown;
  });
  return { element: labelled(label, help, input), show };
}

/** @param {string} label @param {[value: string, text: string][]} choices @param {Commit} commit @param {string} [help] @returns {Field} */
export function choiceField(label, choices, commit, help) {
  const options = choices.map(([value, text]) => html("option", { value }, text));
  const select = html("select", { "aria-label": label }, ...options);
  select.addEventListener("change", () => commit(select.value));
  return { element: labelled(label, help, select), show: (value) => (select.value = value) };
}
