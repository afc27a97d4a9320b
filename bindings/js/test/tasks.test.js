import assert from "node:assert/strict";
import { test } from "node:test";

import { Behavior, Duration, Entity, FAILURE, RUNNING, SUCCESS, Selector, Vector } from "../src/node.js";
import { build, collect, logged, tree } from "./support.js";

test("nothing or true is success, false is failure, and a string is failure with that reason", () => {
  for (const line of ["go", "go!"]) {
    const ended = (result) => {
      const agent = build(tree(line), { go: () => result }).spawn();
      return [agent.tick(0), agent.failure?.reason, agent.behavior.faults.length];
    };
    for (const result of [undefined, null, true, SUCCESS]) assert.deepEqual(ended(result), [SUCCESS, undefined, 0]);
    for (const result of [false, FAILURE]) assert.deepEqual(ended(result), [FAILURE, undefined, 0]);
    assert.deepEqual(ended("no way"), [FAILURE, "no way", 0]);
    assert.match(ended(3)[1], /`go` returned 3, and must return nothing, a boolean or a reason/);
  }
});

test("a condition holds if its result is truthy and no string", () => {
  const holds = (result) => new Behavior(tree("is?"), { is: () => result }).spawn().tick(0) === SUCCESS;
  assert.deepEqual([true, {}, 1].filter(holds), [true, {}, 1]);
  assert.deepEqual([false, undefined, null, 0, "far away", FAILURE].filter(holds), []);
});

test("the context is any value", () => {
  const seen = [];
  const behavior = new Behavior(tree("see!"), { see: (context) => void seen.push(context) });
  const contexts = [undefined, null, 0, -1.5, "Bo", 7n, Symbol.iterator, test, [], new Entity(3)];
  for (const context of contexts) behavior.spawn(context).tick(0);
  assert.deepEqual(seen, contexts);
});

test("settings arrive by name, and follow keys", () => {
  const seen = [];
  const text = tree(
    "key $foe entity",
    "key $n int initial=1",
    "go 7 to=$foe twice=($n * 2) for=250ms at=(vec(1, 2, 3)) word=hi",
  );
  const [foe, agent] = [{}, build(text, { go: (_, settings) => seen.push(settings) && RUNNING }).spawn()];
  agent.tick(0);
  agent.set("foe", foe);
  agent.set("n", 4);
  agent.tick(0);
  const fixed = { 0: 7, for: 0.25, at: new Vector(1, 2, 3), word: "hi" };
  assert.deepEqual(seen, [
    { ...fixed, to: undefined, twice: 2 },
    { ...fixed, to: foe, twice: 8 },
  ]);
  assert.equal(seen[1].to, foe);
  assert.throws(() => new Behavior(tree("go a=1 a=2"), { go() {} }), /`a` is given twice/);
});

test("declared settings are checked, filled in and listed in the manifest", () => {
  const seen = [];
  const settings = {
    speed: "float",
    rest: { type: "duration", default: 2 },
    gait: { choices: ["walk", "run"], optional: true },
  };
  const tasks = {
    go: { doc: "Goes.", settings, tick: (_, given) => void seen.push(given) },
    near: () => true,
    shout: { sure: true, tick() {} },
    wait() {},
  };
  const behavior = new Behavior(tree("sequence", "  near?", "  go 3", "  `wait`"), tasks);
  assert.equal(behavior.spawn().tick(0), SUCCESS);
  assert.deepEqual(seen, [{ speed: 3, rest: 2, gait: undefined }]);
  assert.throws(() => new Behavior(tree("go fast gait=hop"), tasks), /`speed` must be a number[^]*`gait` must be/);
  const listed = JSON.parse(behavior.manifest()).tasks;
  assert.deepEqual(
    listed.map(({ name, kind }) => `${kind} ${name}`),
    ["action go", "condition near", "instant shout", "action `wait`"],
  );
  assert.deepEqual([listed[0].doc, listed[0].settings[1].default, listed[1].ignores_settings], ["Goes.", "2s", true]);
  assert.throws(
    () => behavior.bind({ bad: { settings: { a: "nmber" }, tick() {} } }),
    /`bad` cannot be bound: the type of `a`/,
  );
  assert.throws(() => behavior.bind({ bad: 3 }), /`bad` cannot be bound: a task must be/);
});

test("each run of an object or a class has a state of its own", () => {
  const object = {
    count: 0,
    tick(log) {
      return ++this.count < 3 ? RUNNING : void log.push("done");
    },
    abort(log) {
      log.push(`aborted at ${this.count}`);
    },
  };
  class Counter {
    #count = 0;
    tick(log) {
      return ++this.#count < 3 ? RUNNING : void log.push("done");
    }
    abort(log) {
      log.push(`aborted at ${this.#count}`);
    }
  }
  for (const count of [object, Counter]) {
    const [log, behavior] = [[], new Behavior(tree("count"), { count })];
    const [first, second] = [behavior.spawn(log), behavior.spawn(log)];
    for (const agent of [first, second, first, first, first, second]) agent.tick(0);
    first.reset();
    second.despawn();
    second.despawn();
    assert.deepEqual(log, ["done", "aborted at 1", "aborted at 2"]);
  }
  assert.equal(object.count, 0);
});

test("a call has the time, and can sleep", () => {
  const seen = [];
  const nap = (_, __, call) =>
    seen.push([call.isFirst, call.dt, call.elapsed]) && call.sleep(call.isFirst ? 1 : undefined);
  const agent = new Behavior(tree("nap"), { nap }).spawn();
  for (let tick = 0; tick < 8; tick++) agent.tick(0.5);
  assert.equal(agent.idleTime, Infinity);
  agent.wake();
  agent.timeScale = 0.5;
  agent.tick(0.5);
  assert.deepEqual(seen, [
    [true, 0.5, 0.5],
    [false, 1, 1.5],
    [false, 2.75, 4.25],
  ]);
  assert.throws(() => (agent.timeScale = -1), /scale/);
  for (const seconds of [-1, NaN, Infinity, "1", undefined]) assert.throws(() => agent.tick(seconds), /a tick/);
});

test("a task writes keys, by name or through an output, and draws from its agent's stream", () => {
  const find = { settings: { into: "output" }, draws: true, tick: (_, __, call) => call.write("into", call.random()) };
  const copy = (_, __, call) => call.set("copy", call.get("found"));
  const behavior = new Behavior(tree("key $copy float", "sequence", "  find! into=$found", "  copy!"), { find, copy });
  const drawn = [1, 1, 2]
    .map((seed) => behavior.spawn(null, { seed }))
    .map((agent) => agent.tick(0) && agent.get("copy"));
  assert.ok(drawn[0] === drawn[1] && drawn[0] !== drawn[2] && drawn.every((number) => number > 0 && number < 1));
});

test("keys hold each sort of value, and refuse the wrong one", async () => {
  const agent = new Behavior(tree("key $n int", "key $span duration", "set $any = $any")).spawn();
  const values = [true, 3, 2.5, 2n ** 60n, "é\0", "x".repeat(1e5), new Vector(1, 2), new Entity(2n ** 63n), undefined];
  for (const value of values) {
    agent.set("any", value);
    assert.deepEqual(agent.get("any"), value);
  }
  agent.set("span", 1.5);
  agent.set("any", new Duration(2));
  assert.deepEqual(agent.keys, { any: 2, n: undefined, span: 1.5 });
  agent.set("any", [1, 2]);
  await collect();
  assert.deepEqual(agent.get("any"), [1, 2]);
  assert.throws(() => agent.set("n", "many"), /`\$n`/);
  assert.throws(() => agent.set("m", 1), /no key `\$m`/);
  assert.throws(() => agent.get("m"), /no key `\$m`/);
});

test("parameters can differ from agent to agent", () => {
  const behavior = new Behavior("tree main pace=1\n  set $went = $pace", {}, { perAgent: ["pace"] });
  const agent = behavior.spawn(null, { keys: { pace: 3 } });
  agent.tick(0);
  assert.equal(agent.get("went"), 3);
  assert.throws(() => behavior.spawn(null, { keys: { pase: 3 } }), /\$pase/);
});

test("utility scores each target that a task offers, and says why", () => {
  const text = tree(
    "utility",
    "  option attack each=foes into=$foe",
    "    consider threat of=$foe",
    "    hit who=$foe",
    "  option rest weight=0.1",
    "    running",
  );
  const foes = new Set([{ threat: 0.3 }, { threat: 0.9 }]);
  const hit = (_, { who }) => Object.assign(who, { isHit: true }) && RUNNING;
  const agent = new Behavior(text, { foes: () => foes, threat: (_, { of }) => of.threat, hit }).spawn();
  assert.throws(() => agent.why(), /`explain`/);
  agent.explain();
  agent.tick(0);
  assert.deepEqual([...foes], [{ threat: 0.3 }, { threat: 0.9, isHit: true }]);
  assert.match(agent.why(), /doing `hit`/);
  assert.match(agent.why("rest"), /not `rest`: it scored 0.1/);
  assert.throws(() => agent.why("nap"), /no node `nap`/);
});

test("a trace hears what happened, after the tick", () => {
  const text = tree("selector", "  sequence", "    on alarm", "    flee", "  idle");
  const [events, agent] = [[], new Behavior(text, { flee: () => "trapped", idle: logged("idle") }).spawn([])];
  agent.tick(1);
  assert.deepEqual(
    agent.active.map(({ name, line }) => [name, line]),
    [["idle", 6]],
  );
  agent.trace((event) => events.push(event));
  agent.signal("alarm");
  agent.tick(1);
  agent.trace();
  agent.tick(1);
  assert.deepEqual(
    events
      .filter(({ kind }) => ["aborted", "ticked"].includes(kind))
      .map(({ name, by, status, reason }) => [name, by ?? status, reason]),
    [
      ["idle", "flee", undefined],
      ["flee", FAILURE, "trapped"],
      ["idle", RUNNING, undefined],
    ],
  );
});

test("the selector keeps its choice until another leads by the margin", () => {
  const mood = new Selector(["eat", "sleep"], { margin: 0.2, hold: 0 });
  assert.equal(mood.update(1, { sleep: 0.4, eat: 0.5 }), "eat");
  const saved = mood.save();
  assert.deepEqual([mood.update(1, [0.5, 0.6]), mood.update(1, [0.5, 0.8]), mood.choice], ["eat", "sleep", "sleep"]);
  assert.deepEqual([mood.load(saved), mood.choice, mood.update(1, [0, 0])], [[], "eat", undefined]);
  assert.throws(() => mood.update(1, { eat: 1 }), /`sleep` must be a number/);
  assert.throws(() => mood.update(1, [2, 0]), /eat/);
});

test("a run has one `this` and one call, which a callback can use until the run is over", () => {
  let reply;
  const ask = {
    tick(_, __, call) {
      reply ??= () => Object.assign(this, { isDone: true }) && call.set("n", 1);
      return this.isDone || RUNNING;
    },
  };
  const agent = build(tree("key $n int", "ask"), { ask }).spawn();
  assert.deepEqual(
    [agent.tick(1), agent.tick(1), reply(), agent.tick(1), agent.get("n")],
    [RUNNING, RUNNING, undefined, SUCCESS, 1],
  );
  agent.behavior.bind({ ask: reply });
  assert.equal(agent.behavior.spawn().tick(1), FAILURE);
  assert.match(agent.behavior.faults[0].message, /this call of the task is over/);
});

test("a class may have its methods as fields, and be a condition", () => {
  class Near {
    static kind = "condition";
    reach = 2;
    tick = (gap) => gap < this.reach;
  }
  assert.equal(new Behavior(tree("near?"), { near: Near }).spawn(1).tick(0), SUCCESS);
});

test("a hook's write is made at once, and a condition's is refused", () => {
  const clear = (_, __, call) => call.set("n", undefined);
  const text = tree("key $n int", "selector", "  sequence", "    on go", "    set $n = 2", "  clear?", "  work");
  const agent = build(text, { work: { tick: () => RUNNING, abort: clear }, clear }).spawn();
  agent.tick(1);
  agent.signal("go");
  agent.tick(1);
  assert.equal(agent.get("n"), 2);
  assert.match(agent.behavior.faults[0].message, /`clear` only asks, so it cannot write a key/);
});
