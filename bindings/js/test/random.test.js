import assert from "node:assert/strict";
import { test } from "node:test";

import { Crowd, GumptionError, RUNNING } from "../src/node.js";
import { build, tree } from "./support.js";

const COMPOSITES = ["sequence", "selector", "parallel", "race", "sequence reactive", "random"];
const DECORATORS = ["timeout 2s", "repeat 2", "invert", "uninterrupted"];

/** Plays a game whose tasks meddle with all its agents. Returns how many actions started, and those left running. */
function play(seed) {
  const below = (count) => ((seed = (Math.imul(seed, 1103515245) + 12345) >>> 0), Math.floor((seed / 2 ** 32) * count));
  const pick = (items) => items[below(items.length)];
  const [running, agents, removals, mistakes] = [new Set(), [], [], []];
  let [starts, fuel] = [0, 0];

  const start = (run) => running.add(run) && starts++;
  const end = (run) => running.delete(run) || mistakes.push("an action has ended twice, or without a start");
  const changes = [
    (agent) => agent.reset(),
    (agent) => agent.despawn(),
    (agent) => agent.pause(),
    (agent) => (agent.timeScale = below(3)),
    (agent) => (agent.crowd ?? agent).tick(1),
    () => agents.push(pick([behavior, crowd]).spawn()),
    () => behavior.bind({ work: action() }),
    () => removals.push(behavior.children("mods").push(action())),
    () => removals.pop()?.(),
    () => behavior.reload(text()),
    () => assert.fail("a task's own error"),
  ];
  const meddle = () => below(4) === 0 && fuel-- > 0 && pick(changes)(pick(agents));

  function action() {
    const object = {
      tick(_, __, { isFirst }) {
        if (isFirst) start(this);
        let result;
        try {
          meddle();
          return (result = pick([RUNNING, RUNNING, true, false]));
        } finally {
          if (result !== RUNNING) end(this);
        }
      },
      abort() {
        end(this);
        meddle();
      },
    };
    function* generator(_, __, call) {
      start(call);
      try {
        for (let step = below(4); step > 0; step--) yield meddle() ? 1 : undefined;
      } finally {
        end(call);
      }
    }
    return pick([object, generator]);
  }

  function lines(depth) {
    if (depth === 0) return [pick(["work", "work", "rest", "ask?", "ask!", "wait 1s"])];
    const [line, children] = below(3) === 0 ? [pick(DECORATORS), 1] : [pick(COMPOSITES), 1 + below(3)];
    return [
      line,
      ...Array.from({ length: children }, () => lines(below(depth)))
        .flat()
        .map((child) => `  ${child}`),
    ];
  }
  const text = () => tree("parallel", "  mods", ...lines(4).map((line) => `  ${line}`));

  const ask = () => (meddle(), below(2) === 0);
  const behavior = build(text(), { work: action(), rest: action(), ask, mods: "parallel" });
  const crowd = new Crowd(behavior, { sleeping: true });
  agents.push(...[behavior, behavior, crowd, crowd].map((home) => home.spawn()));
  for (let frame = 0; frame < 20; frame++) {
    fuel = 10;
    for (const ticked of [crowd, ...agents.filter((agent) => !agent.crowd)]) if (!ticked.isDespawned) ticked.tick(1);
  }
  fuel = 0;
  for (const agent of agents) agent.despawn();
  const isExpected = ({ cause }) => cause?.message === "a task's own error" || cause instanceof GumptionError;
  return { starts, left: [...running, ...mistakes, ...behavior.faults.filter((fault) => !isExpected(fault))] };
}

test("however tasks meddle with agents and their behavior, each action ends or gets its one abort", () => {
  let starts = 0;
  for (let seed = 1; seed <= Number(process.env.SEEDS ?? 60); seed++) {
    const game = play(Math.imul(seed, 2654435761));
    assert.deepEqual(game.left, [], `seed ${seed}`);
    starts += game.starts;
  }
  assert.ok(starts > 2000, `${starts}`);
});
