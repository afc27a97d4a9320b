// Modal dialogs: a frame, and a list to pick from by typing.

import { fill, html, part, prose, set } from "./dom.js";
import { chip } from "./icons.js";

/** @import { Child } from "./dom.js" */
/** @typedef {{ label: string, family: string, help?: string }} Choice */

const MOST_CHOICES = 60;

/** Returns the function that closes it. @param {string} title @param {string} kind @param {Child[]} children */
export function showDialog(title, kind, children) {
  const dialog = html("dialog", { class: kind, "aria-label": title }, html("h2", {}, title), ...children);
  const close = () => {
    dialog.remove();
    part("canvas").focus();
  };
  set(dialog, {
    cancel: close,
    pointerdown: (event) => event.target === dialog && isOutside(event, dialog) && close(),
  });
  document.body.append(dialog);
  dialog.showModal();
  return close;
}

/** @param {PointerEvent} event @param {Element} dialog */
function isOutside({ clientX, clientY }, dialog) {
  const { left, top, right, bottom } = dialog.getBoundingClientRect();
  return clientX < left || clientX > right || clientY < top || clientY > bottom;
}

/** @template {Choice} C @param {string} title @param {string} hint @param {(typed: string) => C[]} offer @param {(choice: C) => void} take */
export function showPicker(title, hint, offer, take) {
  const list = html("div", { id: "choices", role: "listbox" });
  const input = html("input", {
    role: "combobox",
    "aria-label": title,
    "aria-controls": list.id,
    "aria-expanded": true,
    placeholder: hint,
    spellcheck: "false",
  });
  /** @type {C[]} */
  let choices = [];
  let current = 0;

  const choose = (/** @type {C | undefined} */ choice) => {
    if (!choice) return;
    close();
    take(choice);
  };
  const row = (/** @type {C} */ choice, /** @type {number} */ index) => {
    const attributes = {
      id: `choice-${index}`,
      role: "option",
      "aria-selected": index === current,
      click: () => choose(choice),
    };
    return html(
      "div",
      attributes,
      chip(choice.family),
      html("b", {}, choice.label),
      html("small", {}, ...prose(choice.help ?? "")),
    );
  };
  const show = () => {
    choices = offer(input.value.trim()).slice(0, MOST_CHOICES);
    fill(list, choices.length > 0 ? choices.map(row) : [html("p", { class: "quiet" }, "Nothing matches.")]);
    set(input, { "aria-activedescendant": `choice-${current}` });
    list.children[current]?.scrollIntoView({ block: "nearest" });
  };
  input.addEventListener("input", () => {
    current = 0;
    show();
  });
  input.addEventListener("keydown", (event) => {
    if (!["ArrowUp", "ArrowDown", "Enter"].includes(event.key) || event.isComposing) return;
    event.preventDefault();
    if (event.key === "Enter") return choose(offer(input.value.trim())[current]);
    current = (current + choices.length + (event.key === "ArrowUp" ? -1 : 1)) % choices.length || 0;
    show();
  });
  const close = showDialog(title, "picker", [input, list]);
  show();
}
