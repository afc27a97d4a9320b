// What the browser keeps between visits. It may be full or turned off.

/** @param {string} key @returns {any} */
export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/** Returns whether it is kept. `null` forgets. @param {string} key @param {unknown} value */
export function remember(key, value) {
  try {
    // First, so that a failure leaves nothing stale.
    localStorage.removeItem(key);
    if (value !== null) localStorage.setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
