// Calls to the server. Links are relative, so each carries the token that the page's address has.

export class ServerError extends Error {
  /** @param {string} message @param {number} status 0 if there was no answer. */
  constructor(message, status) {
    super(message);
    this.isConflict = status === 409;
  }
}

/** @param {string} name @param {object} [body] @returns {Promise<any>} */
export async function call(name, body = {}) {
  const response = await fetch(`api/${name}`, { method: "POST", body: JSON.stringify(body) }).catch(() => {
    throw new ServerError(
      "The editor's server does not answer. If it has stopped, start it and open its new address.",
      0,
    );
  });
  if (!response.ok) throw new ServerError(await response.text(), response.status);
  return response.json();
}
