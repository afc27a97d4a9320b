// Modal dialogs: a frame, a list to pick from by typing, a choice, and a prompt.

import { fill, html, notify, part, prose, set } from "./dom.js";
import { chip } from "./icons.js";

/** @import { Child } from "./dom.js" */
/** @typedef {{ label: string, family: string, help?: string }} Choice */

const MOST_CHOICES = 60;

/** Returns the function that closes it. @param {string} title @param {string} kind @param {Child[]} children */
export function showDialog(title, kind, children) {
  const dialog = html("dialog", { class: kind, "aria-label": title }, html("h2", {}, title), ...children);
  const isFromText = part("source").contains(document.activeElement);
  const opener = isFromText ? /** @type {HTMLElement} */ (document.activeElement) : part("canvas");
  const close = () => {
    if (!dialog.isConnected) return;
    dialog.remove();
    opener.focus();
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
    const offered = offer(input.value.trim());
    choices = offered.slice(0, MOST_CHOICES);
    fill(list, choices.map(row));
    if (offered.length === 0) list.append(html("p", { class: "quiet" }, "Nothing matches."));
    if (offered.length > choices.length)
      list.append(html("p", { class: "quiet" }, `${offered.length - choices.length} more. Type to narrow them down.`));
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

/** A sentence, and a button for each way on. The last is the usual one. @param {string} title @param {string} text @param {Record<string, () => unknown>} ways */
export function showChoice(title, text, ways) {
  const buttons = Object.entries({ Cancel: () => {}, ...ways }).map(([label, go], index, all) => {
    const isUsual = index === all.length - 1;
    const click = () => {
      close();
      go();
    };
    return html("button", { class: isUsual ? "primary" : "plain", autofocus: isUsual, click }, label);
  });
  const close = showDialog(title, "form", [html("p", {}, ...prose(text)), html("footer", {}, ...buttons)]);
}

/**
 * Asks for one text. The dialog stays, with the reason, for as long as `take` throws or returns one.
 * @param {{ title: string, label: string, value: string, action: string, help?: string }} question
 * @param {(typed: string) => Promise<string | void>} take
 */
export function showPrompt({ title, label, value, action, help }, take) {
  const input = html("input", { "aria-label": label, value, spellcheck: "false", autofocus: true });
  const message = html("p", { class: "refusal", role: "alert" });
  const button = html("button", { class: "primary" }, action);
  const submit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    button.disabled = true;
    const refusal = await take(input.value.trim()).catch((/** @type {Error} */ error) => error.message);
    button.disabled = false;
    if (!refusal) return close();
    if (!input.isConnected) return notify(refusal);
    fill(message, prose(refusal));
    input.focus();
  };
  const form = html(
    "form",
    { submit, input: () => fill(message, []) },
    help && html("p", { class: "quiet" }, ...prose(help)),
    html("label", {}, label, input),
    message,
    html("footer", {}, html("button", { type: "button", class: "plain", click: () => close() }, "Cancel"), button),
  );
  const close = showDialog(title, "form", [form]);
  if (!value.endsWith("/")) input.select();
  else input.setSelectionRange(value.length, value.length);
}
