// The fields of a node's settings. What the document has not taken stays in its field, and counts as unsaved.

import { reasonOf } from "../model/editing.js";
import { fill, html, notify, part, prose, set } from "./dom.js";
import { labelled } from "./fields.js";
import { pending } from "./pending.js";

/**
 * @typedef {object} Row One field, as the server describes it.
 * @property {string} label
 * @property {string} value
 * @property {unknown} field What to set. A name that only a refactoring changes has none.
 * @property {{ kind: string, name: string } | null} renames
 * @property {"text" | "prose" | "paragraph" | "flag" | "fraction" | { choice: [value: string, text: string][] }} control
 * @property {string} help
 * @property {string} placeholder
 */

/** @typedef {{ element: Element, show: (value: string) => void, close?: () => void }} FormField */
/** @typedef {(typed: string, gesture?: unknown) => Promise<boolean>} Commit It rejects with the reason for a refusal. */

/** @param {Row} row @param {Commit} commit @returns {FormField} */
export function formField(row, commit) {
  const { label, help, control } = row;
  // The form shows the document's value again after every commit, so these need no state.
  const choose = (/** @type {string} */ value, /** @type {unknown} */ gesture = undefined) =>
    commit(value, gesture).catch((error) => notify(`\`${label}\`: ${reasonOf(error)}`));
  if (typeof control === "object") {
    const options = control.choice.map(([value, text]) => html("option", { value }, text));
    const select = html("select", { "aria-label": label }, ...options);
    select.addEventListener("change", () => choose(select.value));
    return { element: labelled(label, help, select), show: (value) => (select.value = value) };
  }
  if (control === "flag") {
    const box = html("input", { type: "checkbox", "aria-label": label });
    box.addEventListener("change", () => choose(`${box.checked}`));
    return { element: labelled(label, help, box), show: (value) => (box.checked = value === "true") };
  }
  const field = typedField(row, commit);
  if (control !== "fraction") return field;

  let gesture = {};
  const slider = html("input", { type: "range", min: 0, max: 1, step: 0.01, "aria-label": `${label} slider` });
  slider.addEventListener("input", () => {
    field.overwrite(slider.value);
    choose(slider.value, gesture);
  });
  slider.addEventListener("change", () => (gesture = {}));
  field.element.querySelector(".controls")?.append(slider);
  const show = (/** @type {string} */ value) => {
    field.show(value);
    if (!slider.matches(":active")) slider.value = value || row.placeholder;
  };
  return { ...field, show };
}

/** @param {Row} row @param {Commit} commit */
function typedField({ label, help, placeholder, control }, commit) {
  const isProse = control === "prose" || control === "paragraph";
  const input = html(control === "paragraph" ? "textarea" : "input", {
    "aria-label": label,
    placeholder,
    spellcheck: `${isProse}`,
    class: isProse ? "prose" : undefined,
  });
  const reason = html("small", { class: "reason" });
  const element = labelled(label, help, input);
  element.append(reason);
  /** The document's value, and the text that needs no commit: that, or what is on its way there. */
  let [written, known] = ["", ""];
  let [commits, refused] = [0, ""];
  /** Enter leaves the field, unless what it hands in is refused. */
  let isEntered = false;

  const report = () =>
    input.value !== known || commits > 0 ? pending.add(input, label, handIn) : pending.delete(input);
  const mark = (/** @type {string | undefined} */ refusal) => {
    set(input, { "aria-invalid": refusal === undefined ? undefined : true });
    fill(reason, refusal === undefined ? [] : prose(`${refusal} Escape puts back the old value.`.trim()));
  };
  const isRefused = () => input.hasAttribute("aria-invalid") && input.value === refused;
  const overwrite = (/** @type {string} */ value) => {
    if (input.value !== value) input.value = value;
    known = value;
    mark(undefined);
    report();
  };
  async function handIn() {
    const [text, comesBack] = [input.value, isEntered];
    isEntered = false;
    if (text === known) return;
    known = text;
    commits++;
    const outcome = await commit(text.trim()).catch(reasonOf);
    commits--;
    if (typeof outcome === "string") notify(`\`${label}\` was not changed. ${outcome}`);
    if (known === text) {
      if (outcome !== true) [known, refused] = [written, text];
      mark(outcome === true ? undefined : outcome || "");
      if (outcome !== true && comesBack && document.activeElement === part("canvas")) input.focus();
    }
    report();
  }

  input.addEventListener("input", () => (input.value === known ? overwrite(known) : report()));
  // It keeps the focus when only the window loses it, and half a name must not be taken then.
  input.addEventListener("blur", () => input !== document.activeElement && (isEntered || !isRefused()) && handIn());
  set(input, {
    keydown: ({ key }) => {
      isEntered = key === "Enter" && input instanceof HTMLInputElement;
      if (key === "Escape") overwrite(known);
    },
  });
  const show = (/** @type {string} */ value) => {
    written = value;
    if (input.value === known || input.value === value) return overwrite(value);
    // What is being typed stays.
    known = value;
  };
  const close = () => {
    if (!isRefused()) return void handIn();
    notify(`\`${label}\` keeps its old value, in place of: ${input.value}`);
    overwrite(written);
  };
  return { element, show, overwrite, close };
}
