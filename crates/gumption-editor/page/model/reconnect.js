// Finds the server again after a restart. It has a new token then, which the tab that it opened knows.

import { Signal } from "./signal.js";

export class Reconnection {
  /** Sent when the page has gone over to a new server, which knows nothing of the old one's runs. */
  onRestart = new Signal();
  #channel = new BroadcastChannel("addresses");
  #root;

  /** @param {() => string} root The project's folder. */
  constructor(root) {
    this.#root = root;
    this.#channel.addEventListener("message", ({ data }) => {
      if (data.root !== root()) return;
      if (data.path) this.follow(data.path);
      else this.#channel.postMessage({ root: root(), path: location.pathname });
    });
  }

  /** Asks the other tabs of this project for their addresses. */
  search() {
    this.#channel.postMessage({ root: this.#root() });
  }

  /** Goes over to this address on the same port, and returns whether the project is served there. @param {string} path */
  async follow(path) {
    if (!/^\/\w+\/$/.test(path)) return false;
    const listing = await fetch(`${path}api/folder`, { method: "POST", body: "{}" })
      .then((response) => response.json())
      .catch(() => undefined);
    if (listing?.root !== this.#root()) return false;
    if (path === location.pathname) return true;
    history.replaceState(null, "", path + location.search);
    this.onRestart.send();
    return true;
  }
}
