// What the user gives each tick of a trial. After going back, the answers are those that the next tick had.

/** @typedef {"seconds" | "result" | "score" | "write" | "signal" | "carried" | "taken"} Sort */
/** @typedef {string | number | true | undefined} Answer */
/** @typedef {Map<string, Answer>} Given By sort and name: `result chase`. */

/** Writes and signals go with one tick. The rest stand until they are changed. @param {string} key */
const isOnce = (key) => /^(write|signal) /.test(key);

/** @param {Given} given */
const standing = (given) => new Map([...given].filter(([key]) => !isOnce(key)));

export class Answers {
  /** For each tick. @type {Given[]} */
  given = [];
  /** For a tick after the last. @type {Given} */
  #standing = new Map();
  /** What the user has set, and no tick has had. @type {Given} */
  #changes = new Map();

  /** All that a tick gets. @param {number} tick @returns {Given} */
  at(tick) {
    return new Map([...this.#standing, ...(this.given[tick] ?? []), ...this.#changes]);
  }

  /** @param {number} tick @param {Sort} sort @param {string} name */
  get(tick, sort, name) {
    const key = `${sort} ${name}`;
    return [this.#changes, this.given[tick], this.#standing].find((given) => given?.has(key))?.get(key);
  }

  /** @param {Sort} sort @param {string} name @param {Answer} answer */
  set(sort, name, answer) {
    this.#changes.set(`${sort} ${name}`, answer);
  }

  /** Whether a tick that has been would now get other answers. @param {number} tick */
  differAt(tick) {
    return tick < this.given.length && [...this.#changes].some(([key, answer]) => this.given[tick].get(key) !== answer);
  }

  /** A tick that had these answers already has been shown again. */
  pass() {
    this.#changes = standing(this.#changes);
  }

  /** A tick has had these answers, and is now the last. @param {number} tick @param {Given} given */
  spend(tick, given) {
    this.given.splice(tick, Infinity, given);
    this.#standing = standing(given);
    for (const [key, answer] of given) if (this.#changes.get(key) === answer) this.#changes.delete(key);
  }

  /** Turns to another run, and keeps the answers that stand before this tick. @param {number} tick @param {Given[]} given */
  turnTo(tick, given) {
    if (this.given[tick]) this.#standing = standing(this.given[tick]);
    this.given = given;
  }
}

/** The answers of one sort, by name. @param {Given} given @param {Sort} sort */
export function ofSort(given, sort) {
  const own = [...given].filter(([key, answer]) => key.startsWith(`${sort} `) && answer !== undefined);
  return Object.fromEntries(own.map(([key, answer]) => [key.slice(sort.length + 1), answer]));
}
