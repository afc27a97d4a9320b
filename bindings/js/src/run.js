const ignore = () => {};

/** All that one run of an action keeps between ticks. Nothing in it is ever used for another run. */
export class Run {
  /**
   * The `this` of an object's or a class's methods.
   * @type {object | undefined}
   */
  state = undefined;
  /**
   * The fields that a save had for it, until its task is next called.
   * @type {object | undefined}
   */
  loaded = undefined;
  /** An instance may have private fields, which a save cannot reach. */
  isClass = false;
  /** @type {Iterator<unknown> | undefined} */
  generator = undefined;
  /** Whether it has a promise: an `async` task's own, or one that a generator has yielded. */
  isAwaiting = false;
  /** @type {PromiseSettledResult<unknown> | undefined} */
  settled = undefined;
  /** @type {[string, any][]} */
  writes = [];
  /** The nanoseconds that an `async` task has been handed. */
  clock = 0;
  isOver = false;
  /**
   * Why it was aborted.
   * @type {unknown}
   */
  reason = undefined;
  /** @type {AbortController | undefined} */
  #controller = undefined;
  /** @type {{ due: number, resolve: () => void, reject: (reason: unknown) => void }[]} */
  #waits = [];
  /**
   * When the wait was due that has ended in the last tick.
   * @type {number | undefined}
   */
  #reached = undefined;
  /** @type {() => unknown} */
  #reportLate = ignore;

  /** All that a save needs, if it can go on from one. */
  get fields() {
    return this.isClass || this.#isCoroutine() ? undefined : (this.loaded ?? this.state);
  }

  #isCoroutine() {
    return this.generator !== undefined || this.isAwaiting || this.#controller !== undefined;
  }

  get signal() {
    this.#controller ??= new AbortController();
    if (this.reason) this.#controller.abort(this.reason);
    return this.#controller.signal;
  }

  /**
   * @param {number} seconds
   * @returns {Promise<void>}
   */
  wait(seconds) {
    if (!(seconds >= 0)) throw new RangeError(`a wait cannot last ${seconds} seconds`);
    // A generator yields the number, and so goes on within a tick.
    if (this.generator) return /** @type {any} */ (seconds);
    // What was left over from the last wait goes to this one.
    const due = seconds === 0 ? this.clock : (this.#reached ?? this.clock) + Math.round(seconds * 1e9);
    /** @type {Promise<void>} */
    const over = new Promise((resolve, reject) =>
      this.reason ? reject(this.reason) : this.#waits.push({ due, resolve, reject }),
    );
    over.catch(ignore);
    return over;
  }

  /**
   * Ends the waits that are due. One of no time lasts until the next tick.
   * @param {number} seconds
   * @param {boolean} isFirst
   */
  pass(seconds, isFirst) {
    this.clock += Math.round(seconds * 1e9);
    const isDue = (/** @type {{ due: number }} */ { due }) => due <= this.clock && !(isFirst && due === 0);
    this.#reached = this.#waits.findLast(isDue)?.due;
    if (this.#reached === undefined) return;
    this.#waits.filter(isDue).forEach(({ resolve }) => resolve());
    this.#waits = this.#waits.filter((wait) => !isDue(wait));
  }

  /**
   * @param {PromiseLike<unknown>} promise
   * @param {(error: unknown) => void} onLateError For an error that no tick will see, unless it is the abort itself.
   */
  await(promise, onLateError) {
    this.isAwaiting = true;
    Promise.resolve(promise).then(
      (value) => (this.settled = { status: "fulfilled", value }),
      (reason) => {
        this.settled = { status: "rejected", reason };
        this.#reportLate = () => reason?.name !== "AbortError" && onLateError(reason);
        if (this.isOver) this.#reportLate();
      },
    );
  }

  abort() {
    this.isOver = true;
    if (this.settled) Promise.resolve().then(this.#reportLate);
    if (!this.#isCoroutine() && this.#waits.length === 0) return;
    this.reason = new DOMException("The action was aborted", "AbortError");
    this.#controller?.abort(this.reason);
    this.#waits.splice(0).forEach(({ reject }) => reject(this.reason));
  }
}
