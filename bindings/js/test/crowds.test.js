import assert from "node:assert/strict";
import { test } from "node:test";

import { Behavior, Crowd, Entity, RUNNING, SharedBlackboard } from "../src/node.js";
import { build, collect, logged, tree } from "./support.js";

const listener = tree("repeat", "  sequence", "    await spotted into=$foe", "    hear! foe=$foe");
const hear = (context, { foe }) => void context.heard.push(foe);

test("a signal reaches its squad or its entity, across behaviors and crowds, with its value", async () => {
  const [shared, sent] = [new SharedBlackboard(), []];
  const onSignal = (name, _, sender) => sent.push([name, sender.context]);
  const text = tree(
    "sequence",
    "  look! into=$foe",
    "  send spotted value=$foe to=squad",
    "  send spotted value=1 to=$friend",
    "  look! into=$foe",
  );
  const look = { settings: { into: "output" }, tick: (_, __, call) => call.write("into", { name: "thief" }) };
  const hearing = new Behavior(listener, { hear });
  const [crowd, contexts] = [new Crowd(hearing, { shared }), [0, 1, 2].map(() => ({ heard: [] }))];
  const [, mate, friend] = [
    crowd.spawn(contexts[0]),
    hearing.spawn(contexts[1], { shared }),
    hearing.spawn(contexts[2]),
  ];
  new Behavior(text, { look }, { onSignal }).spawn("scout", { shared, keys: { friend: friend.context } }).tick(1);
  await collect();
  for (const ticked of [crowd, mate, friend]) ticked.tick(1);
  assert.deepEqual(contexts, [{ heard: [{ name: "thief" }] }, { heard: [{ name: "thief" }] }, { heard: [1] }]);
  assert.equal(contexts[0].heard[0], contexts[1].heard[0]);
  assert.deepEqual(sent, Array(2).fill(["spotted", "scout"]));
  shared.signal("spotted", "all");
  mate.tick(1);
  assert.equal(contexts[1].heard[1], "all");
});

test("a context that is a number is an entity, and a signal for nobody is a fault", () => {
  const behavior = build(tree("selector", "  receive hi", "  send hi to=$friend", "  running"));
  const crowd = new Crowd(behavior);
  const agents = [1, 9].map((friend, id) => crowd.spawn(id, { keys: { friend: new Entity(friend) } }));
  const received = [];
  agents[1].trace(({ kind }) => kind === "received" && received.push(kind));
  crowd.tick(1);
  crowd.tick(1);
  assert.deepEqual(received, ["received"]);
  assert.match(behavior.faults[0].message, /tree:4.*hi/);
});

test("a squad shares keys and takes turns, and its blackboard keeps its objects", async () => {
  const text = tree(
    "key $loot entity shared",
    "key $n int initial=0 shared",
    "selector",
    "  claim door slots=2",
    "    sequence",
    "      set $n += 1",
    "      drop!",
    "      running @in",
    "  running @out",
  );
  const shared = new SharedBlackboard();
  const crowd = new Crowd(new Behavior(text, { drop: (id, _, call) => call.set("loot", { from: id }) }), { shared });
  for (let id = 0; id < 3; id++) crowd.spawn(id);
  crowd.tick(1);
  assert.deepEqual(
    [...crowd].map((agent) => agent.active[0].label),
    ["in", "in", "out"],
  );
  for (const agent of crowd) agent.despawn();
  await collect();
  assert.deepEqual([shared.get("n"), shared.get("loot"), crowd.size], [2, { from: 1 }, 0]);
});

test("a crowd has intervals, time scales, sleep and a budget", () => {
  const work = (times, _, { dt }) => times.push(dt) && RUNNING;
  const crowd = new Crowd(new Behavior(tree("work"), { work }), { sleeping: true });
  const [rare, slow] = [crowd.spawn([]), crowd.spawn([])];
  rare.setInterval(2);
  slow.timeScale = 0.5;
  for (let frame = 0; frame < 4; frame++) crowd.tick(1);
  assert.deepEqual([rare.context.length, rare.context[1], slow.context], [2, 2, Array(4).fill(0.5)]);
  rare.setInterval(1);
  crowd.setBudget(1);
  crowd.tick(1);
  assert.equal(rare.context.length + slow.context.length, 7);
  assert.throws(() => rare.tick(1), /ticked with its crowd/);
  assert.throws(() => rare.setInterval(256), /from 1 to 255/);
});

test("in a frame, a task may spawn, despawn, signal and write any member", () => {
  const log = [];
  const work = {
    tick({ name, plot }, { mood }, call) {
      log.push(`${name} ${mood ?? ""}`.trim());
      if (call.isFirst) plot?.();
      return RUNNING;
    },
    abort: ({ name }) => log.push(`abort ${name}`),
  };
  const crowd = new Crowd(build(tree("work mood=$mood"), { work }));
  const plot = () => {
    for (const name of ["a", "b", "d"]) agents[name].despawn();
    agents.c.set("mood", "sad");
    crowd.spawn({ name: "e" }, { keys: { mood: "new" } });
    crowd.spawn({ name: "never" }).despawn();
    assert.throws(() => agents.c.get("mood"), /the crowd is in the middle of its own tick/);
    assert.throws(() => crowd.tick(1), /in the middle of its own tick/);
  };
  const agents = Object.fromEntries(
    [..."abcd"].map((name) => [name, crowd.spawn({ name, plot: (name === "b" && plot) || undefined })]),
  );
  crowd.tick(1);
  assert.deepEqual(log.splice(0), ["a", "b", "abort b", "c sad", "abort a"]);
  crowd.tick(1);
  assert.deepEqual([log.sort(), crowd.size, crowd.behavior.faults], [["c sad", "e new"], 2, []]);
});

test("a despawned member never reaches the one that takes its place", () => {
  const crowd = new Crowd(new Behavior(tree("key $n int", "work"), { work: logged("work") }));
  const old = crowd.spawn([]);
  old.despawn();
  const heir = crowd.spawn([]);
  crowd.tick(1);
  old.set("n", 1);
  old.reset();
  old.despawn();
  assert.throws(() => old.get("n"), /despawned/);
  assert.deepEqual([heir.context, heir.get("n"), [...crowd]], [["start work"], undefined, [heir]]);
});

test("a task sees what it writes to its squad's blackboard, where a duration stays one", () => {
  const text = tree(
    "key $rest duration initial=1s shared",
    "sequence",
    "  double!",
    "  double!",
    "  check $rest == 4s",
  );
  const double = (_, __, { agent }) => agent.shared.set("rest", 2 * agent.get("rest"));
  assert.equal(
    String(new Behavior(text, { double }).spawn(null, { shared: new SharedBlackboard() }).tick(0)),
    "success",
  );
});
