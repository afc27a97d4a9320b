// What the browser keeps between visits. It may be full or turned off.
//
// Each tab also keeps a copy of its own, so that after a reload it has its work whatever other tabs have done.

/** What this tab last kept or was given. @type {Map<string, string | null>} */
const own = new Map();

/** @param {string} key @returns {any} */
export function recall(key) {
  try {
    own.set(key, sessionStorage.getItem(key) ?? localStorage.getItem(key));
    return JSON.parse(own.get(key) ?? "null");
  } catch {
    return null;
  }
}

/** Returns whether it is kept. `null` forgets, but not what another tab has kept since. @param {string} key @param {unknown} value */
export function remember(key, value) {
  try {
    // First, so that a failure leaves nothing stale.
    sessionStorage.removeItem(key);
    if (value !== null || localStorage.getItem(key) === own.get(key)) localStorage.removeItem(key);
    if (value === null) return true;
    const text = JSON.stringify(value);
    own.set(key, text);
    for (const storage of [localStorage, sessionStorage]) storage.setItem(key, text);
    return true;
  } catch {
    return false;
  }
}
