import { Behavior, RUNNING } from "../src/node.js";

/** A tree of these lines. */
export const tree = (...lines) => ["tree main", ...lines].join("\n  ");

/** A behavior whose faults are kept in its `faults`. */
export function build(text, tasks, options) {
  const faults = [];
  return Object.assign(new Behavior(text, tasks, { onFault: (fault) => faults.push(fault), ...options }), { faults });
}

/** An action that never ends, and notes its start and its abort in a context that is a list. */
export const logged = (name) => ({
  tick(log, _, call) {
    if (call.isFirst) log.push(`start ${name}`);
    return RUNNING;
  },
  abort: (log) => log.push(`abort ${name}`),
});

export const nextTask = () => new Promise((resolve) => setTimeout(resolve));

/** Lets all garbage be collected, and its finalizers run. */
export async function collect() {
  for (let turn = 0; turn < 4; turn++) await nextTask().then(() => globalThis.gc());
}
