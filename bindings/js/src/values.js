// The values that keys, signals and settings can hold, beside JavaScript's own.

/** How a tick has ended. There are three, so compare them with `===`. */
export class Status {
  /**
   * @internal
   * @param {"success" | "failure" | "running"} name
   */
  constructor(name) {
    /** @readonly */
    this.name = name;
    Object.freeze(this);
  }

  toString() {
    return this.name;
  }
}

export const SUCCESS = new Status("success");
export const FAILURE = new Status("failure");
/** What an action returns to be ticked again. */
export const RUNNING = new Status("running");

/** A tree's `vector`. The engine keeps its parts as 32-bit floats. */
export class Vector {
  /**
   * @param {number} x
   * @param {number} y
   */
  constructor(x, y, z = 0) {
    /** @readonly */
    this.x = x;
    /** @readonly */
    this.y = y;
    /** @readonly */
    this.z = z;
    Object.freeze(this);
  }
}

/** An entity that the game knows by a number. */
export class Entity {
  /** @param {number | bigint} id A whole number from 0. */
  constructor(id) {
    if (BigInt.asUintN(64, BigInt(id)) !== BigInt(id)) throw new RangeError(`${id} cannot be an entity's id`);
    /** @readonly */
    this.id = id <= Number.MAX_SAFE_INTEGER ? Number(id) : id;
  }
}

/** A duration, for a signal or a key with no declared type. The engine hands durations back as numbers of seconds. */
export class Duration {
  /** @param {number} seconds */
  constructor(seconds) {
    if (!(seconds >= 0)) throw new RangeError(`a duration cannot be ${seconds} seconds`);
    /** @readonly */
    this.seconds = seconds;
  }
}
