import assert from "node:assert/strict";
import { test } from "node:test";

import { Behavior, FAILURE, RUNNING, SUCCESS } from "../src/node.js";
import { build, nextTask, tree } from "./support.js";

const ticks = (agent, count, seconds) => Array.from({ length: count }, () => agent.tick(seconds));

function deferred() {
  const parts = {};
  return Object.assign(new Promise((resolve, reject) => Object.assign(parts, { resolve, reject })), parts);
}

test("a generator yields for a tick or for seconds, and loses no time", () => {
  const log = [];
  function* knock(_, __, call) {
    yield;
    for (let knock = 0; knock < 3; knock++) {
      log.push(call.elapsed);
      yield knock === 1 ? call.wait(0.75) : 0.75;
    }
    return "nobody in";
  }
  const agent = new Behavior(tree("knock"), { knock }).spawn();
  assert.deepEqual(ticks(agent, 7, 0.5), [...Array(6).fill(RUNNING), FAILURE]);
  assert.deepEqual([log, agent.failure.reason], [[1, 2, 2.5], "nobody in"]);
});

test("a loop of short waits cannot hang a tick", () => {
  let passes = 0;
  function* spin() {
    for (; ; passes++) yield 1e-9;
  }
  assert.equal(new Behavior(tree("spin"), { spin }).spawn().tick(1), RUNNING);
  assert.equal(passes, 63);
});

test("an aborted generator runs its finally blocks, and then its hook", () => {
  const log = [];
  const hold = {
    *tick() {
      try {
        this.held = "door";
        yield 10;
        log.push("never");
      } finally {
        log.push("finally");
      }
    },
    abort() {
      log.push(`drop ${this.held}`);
    },
  };
  ticks(new Behavior(tree("timeout 1s", "  hold"), { hold }).spawn(), 2, 0.6);
  assert.deepEqual(log, ["finally", "drop door"]);
});

test("a generator goes on in the tick after a promise has settled", async () => {
  const log = [];
  function* ask() {
    log.push(yield Promise.resolve("yes"));
    try {
      yield Promise.reject(new Error("no"));
    } catch (error) {
      log.push(error.message);
    }
  }
  const agent = new Behavior(tree("ask"), { ask }).spawn();
  for (const expected of [[], ["yes"], ["yes", "no"]]) {
    ticks(agent, 1, 1);
    await nextTask();
    assert.deepEqual(log, expected);
  }
});

test("an async task ends in the first tick after its promise, and waits in the agent's time", async () => {
  const find = {
    settings: { into: "output" },
    async tick(_, __, call) {
      await call.wait(1);
      call.write("into", call.elapsed);
    },
  };
  const [statuses, agent] = [[], new Behavior(tree("find into=$found"), { find }).spawn()];
  for (let tick = 0; tick < 11; tick++) await nextTask().then(() => statuses.push(agent.tick(0.1)));
  assert.deepEqual([statuses, agent.get("found")], [[...Array(10).fill(RUNNING), SUCCESS], 1]);
});

test("an abort fires the signal, and a late result never reaches a later run", async () => {
  const runs = [];
  const fetchPath = {
    settings: { into: "output" },
    // Not `async` itself, as after a transpiler.
    tick(_, __, call) {
      runs.push({ signal: call.signal, path: deferred() });
      return runs.at(-1).path.then((path) => {
        call.write("into", path);
        call.set("also", path);
      });
    },
  };
  const behavior = build(tree("key $also text", "fetchPath into=$path"), { fetchPath });
  const agent = behavior.spawn();
  agent.tick(1);
  agent.reset();
  agent.tick(1);
  assert.deepEqual([runs[0].signal.aborted, runs[1].signal.aborted], [true, false]);
  runs[0].path.resolve("stale");
  await nextTask();
  assert.deepEqual([agent.tick(1), agent.keys], [RUNNING, { also: undefined, path: undefined }]);
  runs[1].path.resolve("fresh");
  await nextTask();
  assert.deepEqual([agent.tick(1), agent.keys], [SUCCESS, { also: "fresh", path: "fresh" }]);
  assert.deepEqual([runs[1].signal.aborted, behavior.faults], [false, []]);
});

test("a result that came just before the abort is dropped too", async () => {
  const results = [Promise.resolve(true), deferred()];
  const agent = new Behavior(tree("ask"), { ask: () => results.shift() }).spawn();
  agent.tick(1);
  await nextTask();
  agent.reset();
  assert.deepEqual(ticks(agent, 3, 1), [RUNNING, RUNNING, RUNNING]);
});

test("an aborted wait throws, so that no later line runs", async () => {
  const log = [];
  async function swing(_, __, call) {
    try {
      await call.wait(5);
      log.push("hit");
    } finally {
      log.push("lowered");
    }
  }
  const behavior = build(tree("swing"), { swing });
  const agent = behavior.spawn();
  agent.tick(1);
  agent.despawn();
  await nextTask();
  assert.deepEqual([log, behavior.faults], [["lowered"], []]);
});

test("a rejection is a fault, also after the abort", async () => {
  for (const order of [
    ["reject", "tick"],
    ["reset", "reject"],
    ["reject", "reset"],
  ]) {
    const [answer, cause] = [deferred(), new Error("offline")];
    const behavior = build(tree("ask"), { ask: () => answer });
    const agent = behavior.spawn();
    agent.tick(1);
    const steps = { reject: () => answer.reject(cause), tick: () => agent.tick(1), reset: () => agent.reset() };
    for (const step of order) await Promise.resolve(steps[step]()).then(nextTask);
    assert.deepEqual(
      behavior.faults.map((fault) => fault.cause),
      [cause],
    );
  }
});

test("a paused generator stands still, and is told so", () => {
  const log = [];
  const work = {
    *tick(_, __, call) {
      for (;;) {
        log.push(call.wasPaused);
        yield;
      }
    },
    pause: () => log.push("pause"),
  };
  const agent = new Behavior(tree("work"), { work }).spawn();
  agent.tick(1);
  agent.pause();
  ticks(agent, 2, 1);
  assert.deepEqual(log, [false, "pause", true, false]);
});
