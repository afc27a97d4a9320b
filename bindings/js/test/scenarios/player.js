// Plays a scenario with tasks in JavaScript, and returns what they saw.

import { Behavior, FAILURE, RUNNING, SUCCESS, Tree } from "../../src/index.js";

const STATUSES = { S: SUCCESS, F: FAILURE, R: RUNNING };
const MOST_CALLS = 1_000_000;

function scripted({ name, kind, is_sure: sure, results, scores }) {
  const next = (script, answers) => {
    if (answers.length === 0) script.mistake = `\`${name}\` was called, but the scenario has no answer for it`;
    const count = script.calls.get(name) ?? 0;
    script.calls.set(name, count + 1);
    return answers[count % answers.length];
  };
  const note = (script, what, more) => void script.events.push({ what, task: name, ...more });
  const answer = (script, what, seconds) => {
    const result = next(script, sure && !results ? "S" : results) ?? "F";
    note(script, what, { seconds, result });
    return STATUSES[result];
  };
  return {
    condition: { kind, tick: (script) => answer(script, "test") === SUCCESS },
    instant: { kind, sure, tick: (script) => answer(script, "do") === SUCCESS },
    scorer: { kind, tick: (script) => note(script, "score") ?? next(script, scores) ?? 0 },
    action: {
      tick: (script, _, call) => answer(script, call.isFirst ? "start" : "tick", call.dt),
      abort: (script) => note(script, "abort"),
      pause: (script) => note(script, "pause"),
    },
  }[kind];
}

function tick(agent, { reset, signals, seconds, budget }, settle) {
  const events = (agent.context.events = []);
  if (reset) agent.reset();
  for (const name of signals) agent.signal(name);
  let status = agent.tick(seconds, budget);
  for (let calls = 0; settle && agent.isSuspended && calls < MOST_CALLS; calls++) status = agent.tick(0, budget);
  return {
    status: Object.keys(STATUSES).find((letter) => STATUSES[letter] === status),
    suspended: agent.isSuspended,
    active: agent.active.filter(({ kind }) => kind === "action").map(({ name }) => name),
    states: agent.states,
    blackboard: Object.fromEntries(Object.entries(agent.keys).map(([key, value]) => [key, value ?? null])),
    events,
  };
}

export async function play(line, read) {
  const setup = JSON.parse(line);
  try {
    const main = setup.main ?? undefined;
    const tree = setup.file ? await Tree.load(setup.file, { main, read }) : Tree.parse(setup.text, { main });
    // One name can be a task of several kinds, so they are bound one by one.
    const behavior = new Behavior("tree main\n  success", {}, { onFault() {} });
    for (const task of setup.tasks) behavior.bind({ [task.name]: scripted(task) });
    behavior.reload(tree);
    const script = { calls: new Map(), events: [] };
    const keys = Object.fromEntries(setup.blackboard.map(({ name, value }) => [name, value]));
    const agent = behavior.spawn(script, { seed: setup.seed, keys });
    const ticks = setup.ticks.map((own) => tick(agent, own, setup.settle));
    return JSON.stringify(script.mistake ? { error: script.mistake } : { ticks });
  } catch (error) {
    return JSON.stringify({ error: String(error) });
  }
}
