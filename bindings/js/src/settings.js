/**
 * A node's settings by name, with its bare values from 0.
 * @param {string[]} names A bare value's is empty.
 * @param {unknown[]} values
 * @returns {import("./types.js").Settings}
 */
export function settingsOf(names, values) {
  /** @type {Record<string | number, unknown>} */
  const settings = {};
  for (let index = 0, bare = 0; index < names.length; index++) {
    const name = names[index] || bare++;
    // To assign it would change the prototype.
    if (name !== "__proto__") settings[name] = values[index];
  }
  return settings;
}

/**
 * A node as the engine describes it, with its settings put together.
 * @param {any} node
 */
export const withSettings = ({ names, values, ...node }) => ({ ...node, settings: settingsOf(names, values) });
