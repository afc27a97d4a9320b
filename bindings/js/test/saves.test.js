import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

import { Behavior, Crowd, Entity, RUNNING, SUCCESS, SharedBlackboard, Tree } from "../src/node.js";
import { logged, tree } from "./support.js";

const root = fileURLToPath(new URL("../../../", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "gumption-"));
after(() => rmSync(folder, { recursive: true }));

const cargo = ["run", "--quiet", "--locked", "-p", "gumption-bridge", "--example", "relay", "--"];
const natively = (...words) => execFileSync("cargo", [...cargo, ...words], { cwd: root, encoding: "utf8" }).trim();
const relay = join(root, "crates/gumption-bridge/examples/relay.bt");
const walker = new Behavior(await Tree.load(relay), {
  walk: (_, { seconds }, call) => call.elapsed >= seconds || RUNNING,
});

function run(agent, ticks) {
  for (let tick = 0; tick < ticks; tick++) agent.tick(0.05);
  return agent;
}

test("a save goes from WebAssembly to native code and back, and the run is as if it had not", () => {
  const [path, straight, relayed] = [
    join(folder, "relay.save"),
    walker.spawn(null, { seed: 0 }),
    walker.spawn(null, { seed: 0 }),
  ];
  for (const ticks of [3, 11, 29, 50]) {
    writeFileSync(path, run(relayed, ticks).save());
    natively(relay, path, String(ticks), path);
    assert.deepEqual(relayed.load(readFileSync(path)), []);
    assert.deepEqual([relayed.hash(), relayed.keys], [run(straight, 2 * ticks).hash(), straight.keys]);
  }
  assert.ok(straight.get("laps") > 1);
  assert.equal(natively(relay, "-", "186", path), straight.hash());
});

test("a recording is replayed natively, with the same reasons", () => {
  const [path, agent] = [join(folder, "walk.rec"), walker.spawn()];
  agent.record();
  agent.explain();
  writeFileSync(path, run(agent, 40).recording());
  assert.equal(natively(path), agent.why());
  agent.record(false);
  assert.throws(() => agent.recording(), /not being recorded/);
});

test("an object's fields go on from a save, and a generator or a class starts again", () => {
  const tasks = {
    object: {
      tick(log) {
        log.push((this.count = (this.count ?? 0) + 1));
        return RUNNING;
      },
      abort(log) {
        log.push(`abort ${this.count}`);
      },
    },
    *generator(log) {
      for (let count = 1; ; count++) yield void log.push(count);
    },
    instance: class {
      #count = 0;
      tick(log) {
        log.push(++this.#count);
        return RUNNING;
      }
    },
  };
  const loaded = (name) => {
    const behavior = new Behavior(tree(name), tasks);
    const [saved, agent] = [run(behavior.spawn([]), 2).save(), run(behavior.spawn([]), 1)];
    const lost = agent.load(saved);
    // The fields must also get through a save that comes before the next tick.
    const again = behavior.spawn([]);
    again.load(agent.save());
    assert.equal(run(again, 1).context.at(-1), run(agent, 1).context.at(-1));
    return [agent.context, lost.map((line) => line.split(":")[0])];
  };
  assert.deepEqual(loaded("object"), [[1, "abort 1", 3], []]);
  for (const name of ["generator", "instance"]) assert.deepEqual(loaded(name), [[1, 1], ["restarted"]]);
});

test("objects are saved as the game's ids, and never dropped in silence", () => {
  const behavior = new Behavior(tree("key $foe entity", "key $path entity", "check has($path)"));
  const [foe, agent, other] = [{ id: 7 }, behavior.spawn(), behavior.spawn()];
  agent.set("foe", foe);
  agent.set("path", [1, 2]);
  assert.throws(() => agent.save(), /needs `idOf`/);
  const [saved, reborn] = [agent.save({ idOf: ({ id }) => id }), { id: 7 }];
  assert.deepEqual(other.load(saved, { find: (id) => id === 7 && reborn }), [
    "dropped: objects that had no id when they were saved",
  ]);
  assert.equal(other.get("foe"), reborn);
  assert.equal(other.hash({ idOf: ({ id }) => id }), agent.hash({ idOf: ({ id }) => id }));
  assert.notEqual(other.tick(0), SUCCESS);
  assert.match(other.load(saved, { find: () => null })[1], /the id 7, which was not found/);
  assert.equal(other.get("foe"), undefined);
  assert.throws(() => agent.save({ idOf: () => 1 }), /two objects have the id 1/);
  assert.throws(() => agent.save({ idOf: () => "wolf" }), /must give a whole number, but has given "wolf"/);
  other.load(saved);
  assert.deepEqual(other.get("foe"), new Entity(7));
});

test("a crowd and its blackboard go on from their saves", () => {
  const text = tree(
    "key $n int initial=0 shared",
    "key $boss entity shared",
    "sequence",
    "  wait 100ms..900ms",
    "  set $n += 1",
  );
  const world = () => {
    const [shared, units] = [new SharedBlackboard(), [0, 1, 2].map((id) => ({ id }))];
    const crowd = new Crowd(new Behavior(text), { shared });
    return { shared, crowd, units, ids: { idOf: ({ id }) => id }, objects: { find: (id) => units[id] } };
  };
  const [first, second] = [world(), world()];
  first.units.map((unit) => first.crowd.spawn(unit))[1].despawn();
  first.shared.set("boss", first.units[2]);
  run(first.crowd, 9);
  const leaving = second.crowd.spawn({});
  for (const part of ["crowd", "shared"])
    assert.deepEqual(second[part].load(first[part].save(first.ids), second.objects), []);
  for (const { crowd } of [first, second]) run(crowd, 50);
  assert.deepEqual(
    [[...second.crowd].map(({ context }) => context), leaving.isDespawned],
    [[{ id: 0 }, { id: 2 }], true],
  );
  assert.equal(second.shared.get("boss"), second.units[2]);
  for (const part of ["crowd", "shared"]) assert.equal(second[part].hash(second.ids), first[part].hash(first.ids));
});

test("a bad save changes nothing, and what a hook writes does not reach the loaded agent", () => {
  const work = { ...logged("work"), abort: (log, _, call) => log.push("abort") && call.set("n", -1) };
  const agent = run(new Behavior(tree("key $n int initial=1", "work"), { work }).spawn([]), 1);
  const saved = agent.save();
  for (const bad of [
    saved.slice(0, -1),
    saved.map((byte, index) => byte ^ (index === 20)),
    new SharedBlackboard().save(),
    "text",
  ]) {
    assert.throws(() => agent.load(bad), /save/);
  }
  assert.deepEqual(agent.context, ["start work"]);
  agent.load(saved);
  assert.deepEqual([run(agent, 1).context, agent.get("n")], [["start work", "abort"], 1]);
});

test("an object's fields keep null, undefined and the game's lists, and a crowd needs no contexts", () => {
  const [path, seen] = [[], []];
  const walk = {
    tick(_, __, { isFirst }) {
      if (isFirst) Object.assign(this, { target: null, goal: undefined, path });
      return seen.push({ ...this }) && RUNNING;
    },
  };
  const crowd = new Crowd(new Behavior(tree("walk"), { walk }));
  crowd.spawn();
  assert.deepEqual(crowd.load(run(crowd, 1).save({ idOf: () => 0 }), { find: () => path }), []);
  run(crowd, 1);
  assert.deepEqual([seen[1], seen[1].path === path], [seen[0], true]);
});
