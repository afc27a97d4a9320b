// Calls to the server. Links are relative, so each carries the token that the page's address has.

export class ServerError extends Error {
  /** @param {string} message @param {number} status 0 if the page's own server gave no answer. */
  constructor(message, status) {
    super(message);
    this.status = status;
    this.isConflict = status === 409;
    this.isUnreachable = status === 0;
  }
}

/** @returns {never} */
function unanswered() {
  throw new ServerError("The editor's server does not answer.", 0);
}

/** @param {string} name @param {object} [body] @param {AbortSignal} [signal] @returns {Promise<any>} */
export async function call(name, body = {}, signal) {
  const address = new URL(".", location.href);
  const request = { method: "POST", body: JSON.stringify(body), signal };
  const response = await fetch(`${address}api/${name}`, request).catch(unanswered);
  if (response.ok) return response.json().catch(unanswered);
  // A server that refuses even the icon is a new one, with another token.
  if (response.status === 403 && !(await fetch(`${address}icon.svg`).catch(unanswered)).ok)
    throw new ServerError("The editor's server has been started again, at a new address.", 0);
  throw new ServerError(await response.text().catch(unanswered), response.status);
}
