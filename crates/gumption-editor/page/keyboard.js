// Turns keys and the clipboard into commands.

import { part } from "./view/dom.js";

/** @import { App } from "./app.js" */
/** @import { Commands } from "./commands.js" */

/** @param {KeyboardEvent} event */
function chordOf({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  const name = key === " " ? "Space" : key.length === 1 ? key.toUpperCase() : key;
  // Which signs and digits take Shift depends on the keyboard.
  const isShifted = shiftKey && /^[A-Z]/.test(name);
  return `${ctrlKey || metaKey ? "Ctrl+" : ""}${altKey ? "Alt+" : ""}${isShifted ? "Shift+" : ""}${name}`;
}

/** @param {App} app @param {Commands} commands */
export function listenToKeys({ doc, editing, canvas }, commands) {
  const all = Object.values(commands).flat();

  addEventListener("keydown", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    if (event.defaultPrevented || event.isComposing || target.closest("dialog")) return;
    if (event.key === "Escape") return canvas.element.focus();
    const chord = chordOf(event);
    const run = all.findLast(({ keys, when }) => keys.includes(chord) && (when?.() ?? true))?.run;
    const isField = target.matches("textarea, select, input:not([type=range], [type=checkbox])");
    const isOnCanvas = target === canvas.element || target === document.body;
    // A field has its own undo, and a button or a slider its own use for the keys that are not characters.
    const isOwn = chord.startsWith("Ctrl+")
      ? isField && /[ZY]$/.test(chord) && !part("source").contains(target)
      : isField || (!isOnCanvas && (/^(?!F\d)../.test(event.key) || event.key === " "));
    if (!run || isOwn) return;
    event.preventDefault();
    // So that a field hands in what was typed.
    if (isField && !part("source").contains(target)) canvas.element.focus();
    run();
  });

  /** @param {"copy" | "cut" | "paste"} name @param {(clipboard: DataTransfer) => void} work */
  const onClipboard = (name, work) =>
    document.addEventListener(name, (event) => {
      if (document.activeElement !== canvas.element || !event.clipboardData) return;
      event.preventDefault();
      work(event.clipboardData);
    });
  /** The clipboard cannot wait for the outline, so what has to wait is written to it later. @param {DataTransfer} clipboard */
  const copy = (clipboard) => {
    const put = (/** @type {(text: string) => unknown} */ write) => {
      const text = editing.copy();
      if (text) write(text);
    };
    if (doc.isCurrent) put((text) => clipboard.setData("text/plain", text));
    else doc.whenCurrent(() => put((text) => navigator.clipboard.writeText(text)));
  };
  onClipboard("copy", copy);
  onClipboard("cut", (clipboard) => {
    copy(clipboard);
    editing.remove();
  });
  onClipboard("paste", (clipboard) => editing.add(clipboard.getData("text/plain")));
}
