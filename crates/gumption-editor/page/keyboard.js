// Turns keys and the clipboard into commands.

import { notify, part } from "./view/dom.js";

/** @import { App } from "./app.js" */
/** @import { Commands } from "./commands.js" */

const FIELD = "textarea, select, input:not([type=range], [type=checkbox])";

/** @param {KeyboardEvent} event */
function chordOf({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  const name = key === " " ? "Space" : key.length === 1 ? key.toUpperCase() : key;
  // Which signs and digits take Shift depends on the keyboard.
  const isShifted = shiftKey && /^[A-Z]/.test(name);
  return `${ctrlKey || metaKey ? "Ctrl+" : ""}${altKey ? "Alt+" : ""}${isShifted ? "Shift+" : ""}${name}`;
}

/** @param {App} app @param {Commands} commands */
export function listenToKeys({ editing, canvas }, commands) {
  const all = Object.values(commands).flat();

  addEventListener("keydown", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    if (event.defaultPrevented || event.isComposing || target.closest("dialog")) return;
    if (event.key === "Escape") return canvas.element.focus();
    const chord = chordOf(event);
    const run = all.findLast(({ keys, when }) => keys.includes(chord) && (when?.() ?? true))?.run;
    const isField = target.matches(FIELD);
    const isOnCanvas = target === canvas.element || target === document.body;
    // A field has its own undo, and a button or a slider its own use for the keys that are not characters.
    const isOwn = chord.startsWith("Ctrl+")
      ? isField && /[ZY]$/.test(chord) && !part("source").contains(target)
      : !/^F\d/.test(event.key) && (isField || (!isOnCanvas && (event.key.length > 1 || event.key === " ")));
    if (!run || isOwn) return;
    event.preventDefault();
    // So that a field hands in what was typed.
    if (isField && !part("source").contains(target)) canvas.element.focus();
    run();
  });

  listenToClipboard(editing);
}

/** @param {App["editing"]} editing */
function listenToClipboard(editing) {
  /** @param {"copy" | "cut" | "paste"} name @param {(clipboard: DataTransfer) => void} work */
  const onClipboard = (name, work) =>
    document.addEventListener(name, (event) => {
      const target = document.activeElement;
      const isForText =
        target?.matches(FIELD) || target?.closest("dialog") || (target !== part("canvas") && `${getSelection()}`);
      if (isForText || !event.clipboardData) return;
      event.preventDefault();
      work(event.clipboardData);
    });
  /** A copy that has yet to reach the clipboard. @type {{ text: string } | undefined} */
  let onItsWay;
  /** The browser takes a promise of the text only while the key is being pressed. @param {boolean} isCut */
  const copy = async (isCut) => {
    const copied = (onItsWay = { text: "" });
    const isTaken = editing.copy((text) => (copied.text = text), isCut);
    const blob = isTaken.then((is) => (is ? new Blob([copied.text], { type: "text/plain" }) : Promise.reject()));
    blob.catch(() => {});
    try {
      await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
    } catch {
      if (await isTaken) return notify("The browser refused the clipboard, so it can be pasted only in this page.");
    }
    if (onItsWay === copied) onItsWay = undefined;
  };
  onClipboard("copy", () => copy(false));
  onClipboard("cut", () => copy(true));
  onClipboard("paste", (clipboard) => {
    const [copied, text] = [onItsWay, clipboard.getData("text/plain")];
    editing.paste(() => copied?.text || text);
  });
}
