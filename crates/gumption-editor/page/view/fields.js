// The typed fields of the settings panel. Each takes and gives a value as it is written in `.bt` text.

import { isOneWord, quote, unquote } from "../text/words.js";
import { html, notify, prose } from "./dom.js";

/** @import { SettingSpec } from "../types.js" */
/** @typedef {{ element: Element, show: (value: string) => void }} Field */
/** @typedef {(value: string, gesture?: unknown) => void} Commit */

/** A key, an expression or a variable, any of which can stand for a value of any type. @param {string} text */
export const isComputed = (text) => /^(\$.+|\(.*\)|<.+>)$/.test(text) && isOneWord(text);

/** @param {string} label @param {string | undefined} help @param {Element[]} controls */
function row(label, help, ...controls) {
  const name = html("span", { class: "name", title: label }, label);
  return html(
    "label",
    { class: "field" },
    name,
    html("span", { class: "controls" }, ...controls),
    help && html("small", {}, ...prose(help)),
  );
}

/** @param {string} label @param {Commit} commit @param {{ help?: string, placeholder?: string, isLong?: boolean, isProse?: boolean }} options @returns {Field} */
export function textField(label, commit, { help, placeholder, isLong, isProse } = {}) {
  const input = html(isLong ? "textarea" : "input", {
    "aria-label": label,
    placeholder,
    spellcheck: `${Boolean(isProse)}`,
    class: isProse ? "prose" : undefined,
  });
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
  return { element: row(label, help, input), show };
}

/** @param {string} label @param {[value: string, text: string][]} choices @param {Commit} commit @param {string} [help] @returns {Field} */
export function choiceField(label, choices, commit, help) {
  const options = choices.map(([value, text]) => html("option", { value }, text));
  const select = html("select", { "aria-label": label }, ...options);
  select.addEventListener("change", () => commit(select.value));
  return { element: row(label, help, select), show: (value) => (select.value = unquote(value).toLowerCase()) };
}

/** @param {SettingSpec} spec @param {string} written @param {Commit} commit @returns {Field} */
export function settingField(spec, written, commit) {
  const plain = unquote(written).toLowerCase();
  if (spec.type === "bool" && ["", "true", "false"].includes(plain)) return flagField(spec, commit);
  const choices = spec.choices ?? [];
  if (spec.type === "choice" && ["", ...choices].some((choice) => choice.toLowerCase() === plain)) {
    const spelt = (/** @type {string} */ value) =>
      value && spell(spec, choices.find((word) => word.toLowerCase() === value) ?? value);
    /** @type {[string, string][]} */
    const listed = choices.map((word) => [word.toLowerCase(), word]);
    return choiceField(
      spec.name,
      [["", spec.isRequired ? "choose one" : "default"], ...listed],
      (value) => commit(spelt(value)),
      spec.help,
    );
  }
  const take = (/** @type {string} */ typed) => {
    const value = typed && spell(spec, typed);
    if (isOneWord(value)) commit(value);
    else
      notify(
        `\`${spec.name}\` takes ${spec.accepts ?? "one value"}. Put text in quotes, and an expression in brackets.`,
      );
  };
  const placeholder =
    spec.default ?? `${spec.isRequired ? "needs " : ""}${spec.accepts?.replaceAll("`", "") ?? "a value"}`;
  const field = textField(spec.name, take, { help: spec.help, placeholder });
  if (spec.type === "text")
    return { ...field, show: (value) => field.show(spell(spec, unquote(value)) === value ? unquote(value) : value) };
  return spec.min === 0 && spec.max === 1 && spec.type === "float" ? withSlider(field, spec, commit) : field;
}

/** What was typed, with the quotes, brackets or unit that it needs. @param {SettingSpec} spec @param {string} typed */
function spell(spec, typed) {
  if (isComputed(typed) || (/^".*"$/.test(typed) && isOneWord(typed))) return typed;
  if (spec.type === "text" || spec.type === "choice")
    return /^\p{L}[\p{L}\p{N}_]*$/u.test(typed) ? typed : quote(typed);
  if (spec.type === "key" && /^[\p{L}\p{N}_]+$/u.test(typed)) return `$${typed}`;
  if (spec.type === "duration" && /^[\d.]+\s*[a-z]*$/.test(typed))
    return typed.replace(/\s/g, "").replace(/\d$/, "$&s");
  return /\$|\w\(/.test(typed) ? `(${typed})` : typed;
}

/** @param {SettingSpec} spec @param {Commit} commit @returns {Field} */
function flagField(spec, commit) {
  const preset = spec.default === "true";
  const box = html("input", { type: "checkbox", "aria-label": spec.name });
  box.addEventListener("change", () => commit(box.checked === preset && !spec.isRequired ? "" : `${box.checked}`));
  const show = (/** @type {string} */ value) =>
    (box.checked = value ? unquote(value).toLowerCase() === "true" : preset);
  return { element: row(spec.name, spec.help, box), show };
}

/** @param {Field} field @param {SettingSpec} spec @param {Commit} commit @returns {Field} */
function withSlider(field, spec, commit) {
  let gesture = {};
  const slider = html("input", { type: "range", min: 0, max: 1, step: 0.01, "aria-label": `${spec.name} slider` });
  slider.addEventListener("input", () => commit(slider.value, gesture));
  slider.addEventListener("change", () => (gesture = {}));
  field.element.querySelector(".controls")?.append(slider);
  const show = (/** @type {string} */ value) => {
    field.show(value);
    if (!slider.matches(":active")) slider.value = value || (spec.default ?? "0.5");
  };
  return { element: field.element, show };
}
