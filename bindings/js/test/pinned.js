// The fixed run of crates/gumption-bench/tests/determinism.rs, with its tasks in JavaScript.

import { Behavior, Crowd, FAILURE, RUNNING, SUCCESS } from "../src/index.js";

/** In the order of Rust's `Status`. */
const STATUSES = [SUCCESS, FAILURE, RUNNING];
const GROWTH = [0.004, 0.0031, 0.0047, 0.0053];

const tasks = {
  need: (needs, { 0: which }) => needs[which],
  friends: (needs) => needs.map((need) => need * 7),
  work(needs, { 0: which }, { dt }) {
    // Rust's task takes its time as a 32-bit float.
    const seconds = Math.fround(Math.round(dt * 1e9) * 1e-9);
    needs[which] = Math.max(needs[which] - seconds * 1.7, 0);
    return needs[which] <= 0.2 || RUNNING;
  },
};

function numberOf({ kind, score, dt, status }) {
  if (kind === "scored" || kind === "chosen") return new BigUint64Array(Float64Array.of(score).buffer)[0];
  const code = STATUSES.indexOf(status);
  return BigInt({ ticked: Math.round(dt * 1e9) * 3 + code, finished: code }[kind] ?? 0);
}

export function pinnedRun(tree) {
  let hash = 0xcbf29ce484222325n;
  const trace = (event) => {
    for (const byte of new Uint8Array(BigUint64Array.of(BigInt(event.line), numberOf(event)).buffer)) {
      hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
    }
  };
  const crowd = new Crowd(new Behavior(tree, tasks));
  for (let number = 0; number < 16; number++)
    crowd.spawn([3, 5, 7, 11].map((step) => ((number * step) % 17) / 17)).trace(trace);
  for (let frame = 0; frame < 600; frame++) {
    for (const { context: needs } of crowd)
      GROWTH.forEach((growth, index) => (needs[index] = Math.min(needs[index] + growth, 1)));
    crowd.tick((16_666_667 + (frame % 7) * 1_000_003) / 1e9);
  }
  return hash.toString(16).padStart(16, "0");
}
