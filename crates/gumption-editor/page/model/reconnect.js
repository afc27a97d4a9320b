// Finds the server again after a restart. It has a new token then, which it tells under the last one's key. Failing
// that, the tab that it opened knows.

import { Signal } from "./signal.js";

const PATIENCE_MILLISECONDS = 2000;

export class Reconnection {
  /** Sent when the page has gone over to a new server, which knows nothing of the old one's runs. */
  onRestart = new Signal();
  #channel = new BroadcastChannel("addresses");
  #root;
  /** It is never sent or stored. @type {string | null | undefined} */
  key;

  /** @param {() => string} root The project's folder. */
  constructor(root) {
    this.#root = root;
    this.#channel.addEventListener("message", ({ data }) => {
      if (data.root !== root()) return;
      if (data.path) this.follow(data.path);
      else this.#channel.postMessage({ root: root(), path: location.pathname });
    });
  }

  /** Asks the server on this port, and the other tabs of this project, for their addresses. */
  async search() {
    this.#channel.postMessage({ root: this.#root() });
    const [proof, pad] = this.key?.split(" ") ?? [];
    const refusal = await fetch("/", { signal: AbortSignal.timeout(PATIENCE_MILLISECONDS) })
      .then((response) => response.text())
      .catch(() => "");
    const [, shown, sealed] = /([\da-f]{32}) ([\da-f]{32})/.exec(refusal) ?? [];
    if (!pad || shown !== proof) return;
    const token = (BigInt(`0x${sealed}`) ^ BigInt(`0x${pad}`)).toString(16).padStart(pad.length, "0");
    await this.follow(`/${token}/`, true);
  }

  /** Goes over to this address on the same port, and returns whether the project is served there. @param {string} path @param {boolean} [isSuccessor] It has shown that it has the project, in whatever folder. */
  async follow(path, isSuccessor = false) {
    if (!/^\/\w+\/$/.test(path)) return false;
    const listing = await fetch(`${path}api/folder`, { method: "POST", body: "{}" })
      .then((response) => response.json())
      .catch(() => undefined);
    if (!listing?.root || (!isSuccessor && listing.root !== this.#root())) return false;
    this.key = listing.handoverKey;
    if (path === location.pathname) return true;
    history.replaceState(null, "", path + location.search);
    this.onRestart.send();
    return true;
  }
}
