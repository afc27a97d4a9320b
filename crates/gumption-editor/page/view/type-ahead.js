// Keeps the keys that are typed for a field which has yet to appear, so that none of them runs a command.

/** Holds keys back while `open` runs, and then presses them, if it has found a place for them. @param {() => Promise<boolean>} open */
export async function holdKeys(open) {
  /** @type {KeyboardEvent[]} */
  const held = [];
  const hold = (/** @type {KeyboardEvent} */ event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
    held.push(event);
  };
  addEventListener("keydown", hold, { capture: true });
  const isOpen = await open().finally(() => removeEventListener("keydown", hold, { capture: true }));
  if (isOpen) held.forEach(press);
}

/** An event that a script makes types nothing by itself. @param {KeyboardEvent} event */
function press({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  const again = new KeyboardEvent("keydown", {
    key,
    ctrlKey,
    metaKey,
    altKey,
    shiftKey,
    bubbles: true,
    cancelable: true,
  });
  if (!document.activeElement?.dispatchEvent(again) || ctrlKey || metaKey) return;
  if (key === "Backspace") document.execCommand("delete");
  else if ([...key].length === 1) document.execCommand("insertText", false, key);
}
