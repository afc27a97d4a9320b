// Each engine takes a workload and its units, and gives a function that ticks them all.

import b3 from "behavior3js";
import { BehaviourTree, State } from "mistreevous";

import { Behavior, Crowd, RUNNING } from "../src/node.js";
import { VARIANTS, work } from "./workloads.js";

const DT = 1 / 60;

/** Five functions of each sort that the compiler cannot take for one. */
const variants = (prefix, source, ...values) =>
  VARIANTS.map((variant) => [
    `${prefix}_${variant}`,
    new Function("work", "done", "running", `return ${source} // ${variant}`)(work, ...values),
  ]);

function behaviorOf({ tree }) {
  const lines = (node) =>
    node.children
      ? [
          `${node.kind} ${node.isReactive ? "reactive" : "memory"}`,
          ...node.children.flatMap(lines).map((line) => `  ${line}`),
        ]
      : [`${node.name}${node.kind === "is" ? "?" : ""} k=${node.k}`];
  const tasks = [
    ...variants("is", "(unit, { k }) => unit.alarm === k"),
    ...variants("work", "(unit, { k }) => work(unit, k) || running", true, RUNNING),
  ];
  return new Behavior(["tree main", ...lines(tree)].join("\n  "), Object.fromEntries(tasks));
}

/**
 * The trees that an engine cannot express. mistreevous has no selector that asks its earlier children again, and
 * behavior3js does not always close a branch that another has displaced.
 */
export const beyond = { mistreevous: ["soldier", "sentry"], behavior3js: ["soldier"] };

export const engines = {
  gumption(workload, units) {
    const behavior = behaviorOf(workload);
    const agents = units.map((unit) => behavior.spawn(unit));
    return () => agents.forEach((agent) => agent.tick(DT));
  },

  "gumption-crowd"(workload, units) {
    const crowd = new Crowd(behaviorOf(workload));
    units.forEach((unit) => crowd.spawn(unit));
    return () => crowd.tick(DT);
  },

  hand({ byHand }, units) {
    const states = units.map(() => ({ branch: -1, step: 0 }));
    return () => units.forEach((unit, index) => byHand(unit, states[index]));
  },

  behavior3js({ tree }, units) {
    const leaves = Object.fromEntries([
      ...variants(
        "is",
        "function ({ target }) { return target.alarm === this.k ? done : running; }",
        b3.SUCCESS,
        b3.FAILURE,
      ),
      ...variants(
        "work",
        "function ({ target }) { return work(target, this.k) ? done : running; }",
        b3.SUCCESS,
        b3.RUNNING,
      ),
    ]);
    const classes = { selector: [b3.MemPriority, b3.Priority], sequence: [b3.MemSequence, b3.Sequence] };
    const build = (node) =>
      node.children
        ? new classes[node.kind][Number(node.isReactive)]({ children: node.children.map(build) })
        : Object.assign(new (node.kind === "is" ? b3.Condition : b3.Action)(), { k: node.k, tick: leaves[node.name] });
    const shared = Object.assign(new b3.BehaviorTree(), { root: build(tree) });
    const boards = units.map(() => new b3.Blackboard());
    return () => units.forEach((unit, index) => shared.tick(unit, boards[index]));
  },

  mistreevous({ tree }, units) {
    class Actor {
      constructor(unit) {
        this.unit = unit;
      }
    }
    const methods = [
      ...variants("is", "function (k) { return this.unit.alarm === k; }"),
      ...variants(
        "work",
        "function (k) { return work(this.unit, k) ? done : running; }",
        State.SUCCEEDED,
        State.RUNNING,
      ),
    ];
    Object.assign(Actor.prototype, Object.fromEntries(methods));
    const build = (node) =>
      node.children
        ? { type: node.kind, children: node.children.map(build) }
        : { type: node.kind === "is" ? "condition" : "action", call: node.name, args: [node.k] };
    const definition = { type: "root", child: build(tree) };
    const trees = units.map((unit) => new BehaviourTree(definition, new Actor(unit)));
    return () => trees.forEach((own) => own.step());
  },
};
