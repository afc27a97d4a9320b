import assert from "node:assert/strict";
import { test } from "node:test";

import { Behavior, Crowd, FAILURE, RUNNING, SUCCESS, Tree, condition, instant, scorer } from "../src/node.js";
import { build, collect, logged, tree } from "./support.js";

test("mods add children to a subtree or a labelled node while agents run, and take them away", () => {
  const trees = [
    [tree("selector", "  reactions", "  idle"), { reactions: "selector" }],
    [tree("selector @reactions", "  idle"), {}],
  ];
  for (const [text, subtrees] of trees) {
    const [log, behavior] = [[], new Behavior(text, { idle: logged("idle"), ...subtrees })];
    const agent = behavior.spawn(log);
    let isMusicOn = false;
    agent.tick(1);
    const remove = behavior.children("reactions").unshift(["sequence", condition(() => isMusicOn), logged("dance")]);
    agent.tick(1);
    assert.deepEqual(log, ["start idle"]);
    isMusicOn = true;
    agent.tick(1);
    behavior.children("reactions").push(() => false);
    behavior.reload(text);
    agent.tick(1);
    assert.deepEqual(log, ["start idle", "abort idle", "start dance"]);
    remove();
    remove();
    agent.tick(1);
    assert.deepEqual(log.slice(3), ["abort dance", "start idle"]);
  }
});

test("a branch is text, a list or a tree, and may be an option or a state", () => {
  const [log, behavior] = [
    [],
    new Behavior(tree("sequence", "  steps", "  choices", "  modes"), {
      steps: "sequence",
      choices: "utility",
      modes: "states\n  state first\n    success",
    }),
  ];
  behavior.bind({ note: (log, { what }) => void log.push(what) });
  const steps = behavior.children("steps");
  steps.push(`
        sequence
          note! what=text`);
  steps.push(["sequence", ["repeat 2", instant((log) => void log.push("list"))], "\tnote! what=tabbed"]);
  steps.push(Tree.parse("tree other\n  key $own int initial=4\n  run helper n=$own\ntree helper n\n  note! what=$n"));
  behavior.children("choices").push(["option sing", scorer(() => 1), "note! what=option"]);
  behavior.children("modes").unshift("state earlier\n  note! what=state");
  assert.equal(behavior.spawn(log).tick(0), SUCCESS);
  assert.deepEqual(log, ["text", "list", "list", "tabbed", 4, "option", "state"]);
});

test("a name stands for a tree that has been read", () => {
  const count = Tree.parse(
    "tree count\n  sequence\n    set $n += 1\n    selector\n      check $n >= 3\n      run count",
  );
  const agent = new Behavior(tree("key $n int initial=0", "up"), { up: count }).spawn();
  agent.tick(0);
  assert.equal(agent.get("n"), 3);
});

test("a task that is bound anew gets its abort through the old one", () => {
  const [log, tasks] = [[], { work: logged("old"), other: logged("other") }];
  const behavior = build(tree("parallel", "  work", "  other"), tasks, { allowUnbound: true });
  const agent = behavior.spawn(log);
  agent.tick(1);
  for (const name of ["passing", "new"]) behavior.bind({ work: logged(name) });
  agent.tick(1);
  assert.deepEqual(log.splice(0), ["start old", "start other", "abort old", "start new"]);
  assert.deepEqual([behavior.unbind("work"), behavior.unbind("work")], [true, false]);
  assert.deepEqual(behavior.unbound, [{ name: "work", kind: "action" }]);
  assert.equal(agent.tick(1), FAILURE);
  assert.deepEqual(log, ["abort new", "abort other"]);
});

test("a change that is refused changes nothing", () => {
  const [log, behavior] = [[], new Behavior(tree("selector @top", "  work"), { work: logged("work") })];
  const agent = behavior.spawn(log);
  agent.tick(1);
  assert.throws(() => behavior.unbind("work"), /`work` is not bound/);
  assert.throws(() => behavior.children("tpo").push(() => {}), /no subtree `tpo`[^]*did you mean `top`/);
  assert.throws(
    () => behavior.children("top").unshift(["sequence", logged("mod"), "misspelt"]),
    /`misspelt` is not bound/,
  );
  assert.throws(() => behavior.reload(tree("wait soon")), /must be a duration/);
  const cycle = ["sequence"];
  cycle.push(cycle);
  assert.throws(() => behavior.children("top").push(cycle), RangeError);
  assert.deepEqual([agent.tick(1), log], [RUNNING, ["start work"]]);
});

test("a task may change its own behavior", () => {
  const log = [];
  const grow = (_, __, { agent }) => void agent.behavior.bind({ grow: logged("grown") });
  const agent = new Behavior(tree("grow"), { grow }).spawn(log);
  assert.deepEqual([agent.tick(1), agent.tick(1), log], [SUCCESS, RUNNING, ["start grown"]]);
});

test("a reload keeps a generator going, and the values of variables", () => {
  function* count(log) {
    for (let step = 0; ; step++) yield void log.push(step);
  }
  const [log, first] = [[], Tree.parse(tree("timeout <most>", "  count"), { variables: { most: "1min" } })];
  const behavior = new Behavior(first, { count });
  const agent = behavior.spawn(log);
  agent.tick(1);
  behavior.reload(tree("selector", "  failure", "  timeout <most>", "    count"));
  agent.tick(1);
  assert.deepEqual([log, behavior.tree.root.kind], [[0, 1], "selector"]);
});

test("an agent that is frozen, or seldom has its turn, gets its abort through a task that was replaced long ago", async () => {
  const behavior = new Behavior(tree("work"), { work: logged("first") });
  const crowd = new Crowd(behavior);
  const agents = [behavior.spawn([]), crowd.spawn([])];
  const frame = () => [agents[0], crowd].forEach((ticked) => ticked.tick(1));
  frame();
  for (const agent of agents) agent.timeScale = 0;
  for (const name of ["second", "third", "last"]) {
    behavior.bind({ work: logged(name) });
    frame();
    await collect();
  }
  for (const agent of agents) agent.timeScale = 1;
  frame();
  for (const { context } of agents) assert.deepEqual(context, ["start first", "abort first", "start last"]);
});

test("many children are added at once, and a key that a reload has added can be set at once", () => {
  const [log, behavior] = [[], new Behavior(tree("steps"), { steps: "sequence" })];
  const [agent, crowd] = [behavior.spawn(log), new Crowd(behavior)];
  const steps = [1, 2, 3, 4].map((step) => () => void log.push(step));
  behavior.children("steps").push(...steps.slice(2));
  behavior.children("steps").unshift(...steps.slice(0, 2));
  behavior.reload(tree("sequence", "  check $go", "  steps"));
  agent.set("go", true);
  assert.deepEqual([agent.tick(0), log], [SUCCESS, [1, 2, 3, 4]]);
  assert.equal(crowd.spawn(log, { keys: new Map([["go", true]]) }).get("go"), true);
});
