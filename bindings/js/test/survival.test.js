import assert from "node:assert/strict";
import { test } from "node:test";

import { Behavior, Crowd, FAILURE, RUNNING, SUCCESS, SharedBlackboard, memoryBytes } from "../src/node.js";
import { build, collect, logged, nextTask, tree } from "./support.js";

const beside = (line) => tree("parallel", "  other", `  ${line}`);

test("whatever a task throws is a failure and a fault, and others get their aborts", () => {
  for (const thrown of [new RangeError("oops"), "text", undefined, Object.create(null), Symbol("odd")]) {
    const fail = () => {
      throw thrown;
    };
    for (const line of ["fail", "fail!", "fail?"]) {
      const agent = build(beside(line), { fail, other: logged("other") }).spawn([]);
      assert.deepEqual([agent.tick(1), agent.context], [FAILURE, ["start other", "abort other"]]);
      assert.deepEqual(
        agent.behavior.faults.map(({ cause, line }) => [cause, line]),
        [[thrown, 4]],
      );
    }
  }
});

test("an action that throws has ended, and a hook that throws keeps no other from its abort", () => {
  const fail = () => assert.fail("broken");
  const late = { tick: (_, __, call) => (call.isFirst ? RUNNING : fail()), abort: (log) => log.push("abort late") };
  const agent = build(beside("late"), { late, other: logged("other") }).spawn([]);
  assert.deepEqual([agent.tick(1), agent.tick(1), agent.context], [RUNNING, FAILURE, ["start other", "abort other"]]);

  const hooked = build(tree("parallel", "  a", "  b", "  a"), {
    a: { tick: () => RUNNING, abort: fail },
    b: logged("b"),
  }).spawn([]);
  hooked.tick(1);
  hooked.reset();
  assert.deepEqual([hooked.context, hooked.behavior.faults[0].cause.message], [["start b", "abort b"], "broken"]);
});

test("only an action can wait", async () => {
  const waiters = [() => RUNNING, () => Promise.reject(new Error("late")), () => (function* () {})()];
  for (const [line, waiter] of ["wait_here?", "wait_here!"].flatMap((line) =>
    waiters.map((waiter) => [line, waiter]),
  )) {
    const agent = build(tree(line), { wait_here: waiter }).spawn();
    assert.equal(agent.tick(1), FAILURE);
    assert.match(agent.behavior.faults[0].message, /only an action can wait/);
  }
  assert.throws(() => new Behavior(tree("ask?"), { async ask() {} }), /is bound as an action/);
  await nextTask();
});

test("a generator that yields in its abort, or yields nonsense, is stopped", () => {
  const stubborn = {
    *tick() {
      try {
        yield;
      } finally {
        yield;
      }
    },
    abort: (log) => log.push("abort"),
  };
  const agent = build(tree("stubborn"), { stubborn }).spawn([]);
  agent.tick(1);
  agent.reset();
  assert.deepEqual(agent.context, ["abort"]);
  assert.match(agent.behavior.faults[0].message, /yielded while it was being aborted/);
  for (const nonsense of ["soon", -1, NaN]) {
    const odd = build(tree("odd"), {
      *odd() {
        yield nonsense;
      },
    }).spawn();
    assert.equal(odd.tick(1), FAILURE);
    assert.match(odd.failure.reason, /must yield nothing, seconds or a promise/);
  }
});

test("a task may despawn or reset its own agent, and each action gets its one abort", () => {
  for (const method of ["despawn", "reset"]) {
    const stop = (log, _, { agent }) => {
      agent[method]();
      log.push("asked");
    };
    const forms = {
      "stop!": stop,
      "stop?": (...given) => stop(...given) ?? true,
      stop: {
        tick: (...given) => stop(...given) ?? RUNNING,
        abort: (log, _, { agent }) => log.push("abort stop") && agent[method](),
      },
    };
    for (const [line, task] of Object.entries(forms)) {
      for (const inCrowd of [false, true]) {
        const behavior = build(tree("parallel", "  other", `  ${line}`, "  never"), {
          stop: task,
          other: logged("other"),
          never: logged("never"),
        });
        const agent = (inCrowd ? new Crowd(behavior) : behavior).spawn([]);
        (agent.crowd ?? agent).tick(1);
        const aborts = line === "stop" ? ["abort other", "abort stop"] : ["abort other"];
        assert.deepEqual(
          [agent.context.slice(0, 2), agent.context.slice(2).sort()],
          [["start other", "asked"], aborts],
        );
        assert.deepEqual([agent.isDespawned, behavior.faults], [method === "despawn", []]);
      }
    }
  }
});

test("a task may tick another agent, which may use the first, but none may tick itself", () => {
  const inner = (outer, _, call) => {
    outer.set("n", outer.get("n") + call.dt);
    assert.throws(() => outer.tick(1), /in the middle of its own tick/);
    assert.throws(() => outer.save(), /in the middle of its own tick/);
  };
  const outer = build(tree("key $n int initial=1", "lead"), {
    lead: (_, __, call) => helper.tick(2 * call.dt) && call.dt === 1,
  }).spawn();
  const helper = build(tree("inner"), { inner }).spawn(outer);
  assert.deepEqual([outer.tick(1), outer.get("n"), helper.behavior.faults], [SUCCESS, 3, []]);
});

test("endless recursion is a fault, through other agents or in one task", () => {
  const nest = (_, __, { agent }) => agent.behavior.spawn().tick(1);
  const nested = build(tree("nest"), { nest });
  assert.equal(nested.spawn().tick(1), FAILURE);
  assert.match(nested.faults[0].message, /32 levels deep/);

  const dig = (_, __, call) => call.set("n", call.get("n") + 1) ?? dig(_, __, call);
  const agent = build(tree("key $n int initial=0", "dig!"), { dig }).spawn();
  for (let tick = 0; tick < 20; tick++) assert.equal(agent.tick(1), FAILURE);
  assert.ok(agent.behavior.faults.every(({ cause }) => cause instanceof RangeError) && agent.get("n") > 1000);
});

test("a listener's error comes out of the tick, after all have heard", () => {
  const heard = [];
  const onFault = (_, { context }) => heard.push(context) && assert.fail(context);
  const crowd = new Crowd(new Behavior(tree("fail"), { fail: () => 0 }, { onFault }));
  for (const name of ["first", "second"]) crowd.spawn(name);
  assert.throws(() => crowd.tick(1), /first/);
  assert.deepEqual(heard, ["first", "second"]);
});

test("by default a line's fault is logged once", (context) => {
  const log = context.mock.method(console, "error", () => {});
  const agent = new Behavior(tree("fail"), { fail: () => 0 }).spawn();
  for (let tick = 0; tick < 3; tick++) agent.tick(1);
  assert.equal(log.mock.callCount(), 1);
});

test("agents that are forgotten are freed, whatever cycles they are in, and memory stays flat", async () => {
  const shared = new SharedBlackboard();
  const tasks = {
    *think(context) {
      for (const kept = [context]; kept;) yield;
    },
    pend: (context, _, call) => call.wait(1e6).then(() => context),
    find: (context, _, call) => call.set("seen", { by: context }),
  };
  const text = tree(
    "key $foe entity",
    "key $seen entity",
    "key $n int shared",
    "parallel",
    "  think",
    "  pend",
    "  find!",
    "  send hi value=$foe to=$foe",
    "  await never",
    "  receive hi",
    "  mods",
  );
  const lasting = new Behavior(text.replace("receive hi", "await hi"), { ...tasks, mods: "sequence" });
  const veteran = lasting.spawn({}, { shared });
  let alive = 0;
  const counter = new FinalizationRegistry(() => alive--);

  async function round() {
    const passing = new Behavior(lasting.tree.toString().replace("run mods", "success"), {
      ...tasks,
      cycle: () => passing,
    });
    const crowd = new Crowd(passing);
    const removals = [];
    for (let pair = 0; pair < 1000; pair++) {
      const contexts = [{}, {}];
      contexts.forEach((context, side) => {
        context.agent = [lasting, crowd][side].spawn(context, {
          keys: { foe: contexts[1 - side] },
          shared: pair < 10 ? shared : undefined,
        });
        counter.register(context, ++alive);
      });
      veteran.set("foe", contexts[0]);
      for (const agent of [contexts[0].agent, veteran]) agent.tick(0.1);
      if (pair % 100 === 0) removals.push(lasting.children("mods").push(() => void contexts));
      if (pair % 3 === 0) contexts[pair % 2].agent.despawn();
    }
    crowd.tick(0.1);
    removals.forEach((remove) => remove());
    veteran.set("foe", veteran.context);
    veteran.reset();
    veteran.tick(0.1);
    await collect();
    return process.memoryUsage().heapUsed + memoryBytes();
  }

  lasting.onFault = () => {};
  const sizes = [];
  for (let count = 0; count < Number(process.env.ROUNDS ?? 15); count++) sizes.push(await round());
  await collect();
  assert.equal(alive, 0);
  assert.ok(sizes.at(-1) - sizes[4] < 500_000, `${sizes}`);
});

test("each error of a tick is reported, and a listener that sets itself off is stopped", () => {
  const fail = (_, { why }) => assert.fail(why);
  const behavior = build(tree("selector", "  fail why=a", "  fail why=b"), { fail });
  behavior.spawn().tick(1);
  assert.deepEqual(
    behavior.faults.map(({ cause }) => cause.message),
    ["a", "b"],
  );
  const looping = new Behavior(tree("fail why=a"), { fail }, { onFault: (_, agent) => agent.tick(0) });
  assert.throws(() => looping.spawn().tick(1), /listeners have set each other off 32 levels deep/);
  assert.equal(behavior.spawn().tick(1), FAILURE);
});
