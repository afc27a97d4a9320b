// Calls the task that the engine asks for, and tells it the outcome. No exception gets out of here.

import { Call } from "./call.js";
import { isObject, refer } from "./objects.js";
import { Run } from "./run.js";
import { cast, listeners, request } from "./runtime.js";
import { revive } from "./saves.js";
import { settingsOf } from "./settings.js";
import { FAILURE, RUNNING, SUCCESS } from "./values.js";
import { findTask } from "./versions.js";

/** @import { Agent } from "./agent.js" */
/** @import { BoundTask } from "./tasks.js" */
/** @import { Settings } from "./types.js" */

/**
 * One place in a tree that calls a task.
 * @typedef {BoundTask & { name: string, names: string[], fixed: Settings | undefined }} Use
 */

// The steps and the outcomes are those of `Script::call` in `gumption-bridge`.
const CONDITION = 0;
const SCORER = 2;
const TARGETS = 3;
const START = 4;
const RESUME = 6;
const ABORT = 7;

const FAILED = 0;
const SUCCEEDED = 1;
const IS_RUNNING = 2;
const IS_KEPT = 3;

/** @type {(step: number, place: number, member: number, run: number, seconds: number) => number} */
export function dispatch(step, place, member, run, seconds) {
  /** @type {Agent<any>} */
  const agent = member === 0 ? cast : cast.members[member];
  /** @type {Call<any>} */
  const call = step < RESUME || run === 0 ? new Call() : (cast.runs.get(run) ?? revive(request("call.loaded", run)));
  call.agent = agent;
  call.dt = seconds;
  call.isFirst = step === START;
  call.isLive = true;
  let outcome = FAILED;
  try {
    const use = (place > 0 && agent.behavior.uses[place]) || learn(agent, Math.abs(place));
    if (step < START) outcome = ask(step, use, call);
    else if (step < ABORT) outcome = act(use, call);
    else hook(step === ABORT, use, call);
  } catch (cause) {
    if (step < ABORT) call.run?.abort();
    const fault = { ...request("call.fault", describeError(cause)), cause };
    listeners.push(() => agent.behavior.report(fault, agent));
  }
  call.isLive = false;
  if (call.run === undefined) return outcome;
  if (outcome === IS_KEPT) {
    if (step !== RESUME) cast.runs.set(run, call);
  } else if (step <= ABORT) {
    call.run.isOver = true;
    if (step >= RESUME) cast.runs.delete(run);
  }
  return outcome;
}

/** @type {(agent: Agent<any>, place: number) => Use} */
function learn({ behavior }, place) {
  const { task, name, names, fixed } = request("call.place");
  const { tick, methods, makeState, isClass } = findTask(cast, task);
  const settings = fixed ? Object.freeze(settingsOf(names, request("call.settings"))) : undefined;
  const use = { tick, methods, makeState, isClass, name, names, fixed: settings };
  behavior.uses[place] = behavior.tasks[task] ? use : undefined;
  return use;
}

/** @type {(use: Use) => Settings} */
const settingsFor = (use) => use.fixed ?? settingsOf(use.names, request("call.settings"));

/** @type {(value: any) => value is PromiseLike<unknown>} */
const isPromise = (value) => typeof value?.then === "function";

/** @type {(value: any) => value is Iterator<unknown>} */
const isGenerator = (value) => typeof value?.next === "function" && typeof value.throw === "function";

/** @type {(step: number, use: Use, call: Call<any>) => number} */
function ask(step, use, call) {
  const result = use.tick.call(
    use.isClass ? use.makeState?.() : use.methods,
    call.agent.context,
    settingsFor(use),
    call,
  );
  if (step < SCORER && typeof result === "boolean") return result ? SUCCEEDED : FAILED;
  if (step === SCORER && (typeof result === "number" || typeof result === "boolean")) return Number(result);
  if (isPromise(result) || result === RUNNING || (step !== TARGETS && isGenerator(result))) {
    Promise.resolve(result).catch(() => {});
    throw new TypeError(`\`${use.name}\` did not finish at once, and only an action can wait`);
  }
  if (step === SCORER) throw wrongResult(use, result, "a number");
  if (step === TARGETS) {
    if (!isObject(result) || !(Symbol.iterator in result)) throw wrongResult(use, result, "an array or an iterable");
    request("call.offer", Array.from(/** @type {Iterable<unknown>} */ (result), refer));
    return SUCCEEDED;
  }
  // A property that was never set is not true.
  if (step === CONDITION && typeof result !== "string" && result !== FAILURE) return result ? SUCCEEDED : FAILED;
  return end(use, result);
}

/** @type {(use: Use, call: Call<any>) => number} */
function act(use, call) {
  call.sleepFor = undefined;
  if (call.run?.isAwaiting || call.run?.generator) return goOn(use, call, call.run);
  const state = use.makeState && stateOf(use, call.run);
  const result = use.tick.call(state, call.agent.context, settingsFor(use), call);
  if (result === RUNNING) {
    if (state) Object.assign((call.run ??= new Run()), { state, isClass: use.isClass });
    return goToSleep(call);
  }
  if (!isObject(result) || !(isPromise(result) || isGenerator(result))) return end(use, result);
  if (Symbol.asyncIterator in result) throw new TypeError(`\`${use.name}\` must be a generator or \`async\`, not both`);

  const run = (call.run ??= new Run());
  run.state = state;
  if (isPromise(result)) {
    run.await(result, reporter(call.agent));
    run.pass(call.dt, true);
    return IS_KEPT;
  }
  run.generator = result;
  return goOn(use, call, run);
}

/** @type {(use: Use, run: Run | undefined) => object | undefined} */
function stateOf(use, run) {
  if (run?.loaded) [run.state, run.loaded] = [Object.assign(use.makeState?.() ?? {}, run.loaded), undefined];
  return run?.state ?? use.makeState?.();
}

/** @type {(call: Call<any>) => number} */
function goToSleep({ run, sleepFor }) {
  if (sleepFor !== undefined) request(run ? "call.sleep_kept" : "call.sleep", sleepFor);
  return run ? IS_KEPT : IS_RUNNING;
}

/** @type {(agent: Agent<any>) => (cause: unknown) => void} */
const reporter = (agent) => (cause) => agent.behavior.report({ message: describeError(cause), cause }, agent);

/** @type {(use: Use, call: Call<any>, run: Run) => number} */
function goOn(use, call, run) {
  const { generator, settled } = run;
  if (run.isAwaiting) {
    for (const [setting, value] of run.writes.splice(0)) call.write(setting, value);
    run.pass(call.dt, false);
    if (!settled) return IS_KEPT;
    run.isAwaiting = false;
    run.settled = undefined;
  }
  if (!generator) {
    if (settled?.status === "rejected") throw settled.reason;
    return end(use, settled?.value);
  }
  const { done, value } =
    settled?.status === "rejected" && generator.throw
      ? generator.throw(settled.reason)
      : generator.next(settled?.status === "fulfilled" ? settled.value : undefined);
  if (done) return end(use, value);
  if (isPromise(value)) run.await(value, reporter(call.agent));
  else if (typeof value === "number" && value > 0) request("call.wait", value);
  else if (value !== undefined && value !== 0 && value !== RUNNING) {
    generator.return?.();
    throw new TypeError(
      `\`${use.name}\` yielded ${describeValue(value)}, and must yield nothing, seconds or a promise`,
    );
  }
  return value === RUNNING ? goToSleep(call) : IS_KEPT;
}

/** @type {(isAbort: boolean, use: Use, call: Call<any>) => void} */
function hook(isAbort, use, call) {
  const { run } = call;
  const name = isAbort ? "abort" : "pause";
  /** @type {any} */
  const state = (run?.state || use.isClass || use.methods?.[name]) && stateOf(use, run);
  try {
    if (isAbort) run?.abort();
    if (isAbort && run?.generator?.return?.().done === false) {
      throw new TypeError(`\`${use.name}\` yielded while it was being aborted`);
    }
  } finally {
    const result = state?.[name]?.(call.agent.context, settingsFor(use), call);
    // Nothing waits for an `async` hook, but its error must be heard.
    if (isPromise(result)) result.then(undefined, reporter(call.agent));
  }
}

/** @type {(use: Use, result: unknown) => number} */
function end(use, result) {
  if (result === undefined || result === true || result === SUCCESS || result === null) return SUCCEEDED;
  if (typeof result === "string") request("call.fail", result);
  else if (result !== false && result !== FAILURE) throw wrongResult(use, result, "nothing, a boolean or a reason");
  return FAILED;
}

/** @type {(use: Use, result: unknown, wanted: string) => Error} */
const wrongResult = (use, result, wanted) =>
  new TypeError(`\`${use.name}\` returned ${describeValue(result)}, and must return ${wanted}`);

/** @type {(value: unknown) => string} */
const describeValue = (value) => (isObject(value) && value !== RUNNING ? "an object" : String(value));

/** @param {unknown} error Anything can be thrown, even what cannot be made text. */
function describeError(error) {
  try {
    return String(error).toWellFormed();
  } catch {
    return "an error that cannot be shown";
  }
}
