// The benchmark's trees with the same tasks in gumption, mistreevous and behavior3js, and by hand.
// `--rounds N`, `--workload A,B` and `--engine A,B` choose less; `--json` prints one object a line.

import { parseArgs } from "node:util";

import { memoryBytes } from "../src/node.js";
import { beyond, engines } from "./engines.js";
import { AGENTS, FRAMES, Unit, workloads } from "./workloads.js";

const text = (value) => ({ type: "string", default: value });
const options = {
  rounds: text("5"),
  workload: text(Object.keys(workloads).join()),
  engine: text(Object.keys(engines).join()),
  json: { type: "boolean" },
};
const { values } = parseArgs({ options });

function heapBytes() {
  globalThis.gc();
  return process.memoryUsage().heapUsed;
}

function cpuNanoseconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) * 1000;
}

const makeUnits = (count) => Array.from({ length: count }, (_, id) => new Unit(id));

function play(tick, units, frames) {
  for (let frame = 0; frame < frames; frame++) {
    for (const unit of units) unit.alarm = Math.imul(unit.id + ((frame + unit.id) >>> 5) * 7919, 2654435761) >>> 26;
    tick();
  }
}

/** Lets the finalizers of the last round run, so that they are not timed in the next. */
async function settle() {
  for (let turn = 0; turn < 3; turn++) await new Promise((resolve) => setTimeout(resolve, 10)).then(heapBytes);
}

async function time(engine, workload) {
  await settle();
  const units = makeUnits(AGENTS);
  const tick = engine(workload, units);
  const start = cpuNanoseconds();
  play(tick, units, FRAMES);
  const checksum = units.reduce((sum, unit) => (sum + unit.sum) >>> 0, 0);
  return { ns: (cpuNanoseconds() - start) / AGENTS / FRAMES, checksum };
}

/** WebAssembly's memory never shrinks, so these agents stay, and come before any others that could leave room. */
const weighed = [];

async function weigh(engine, workload) {
  const units = makeUnits(AGENTS);
  await settle();
  const before = heapBytes() + memoryBytes();
  const tick = engine(workload, units);
  play(tick, units, 64);
  await settle();
  const bytes = (heapBytes() + memoryBytes() - before) / AGENTS;
  weighed.push(engine.name.startsWith("gumption") && tick);
  return tick && bytes;
}

const rows = values.workload
  .split(",")
  .flatMap((workload) => values.engine.split(",").map((engine) => ({ engine, workload })))
  .filter(({ engine, workload }) => !beyond[engine]?.includes(workload));
for (const row of rows) row.bytes = await weigh(engines[row.engine], workloads[row.workload]);
for (let round = 0; round < Number(values.rounds); round++) {
  for (const row of rows) {
    const { ns, checksum } = await time(engines[row.engine], workloads[row.workload]);
    if (checksum !== workloads[row.workload].checksum)
      throw new Error(`${row.engine} got ${checksum} for ${row.workload}`);
    Object.assign(row, { ns: Math.min(ns, row.ns ?? Infinity), checksum });
  }
}

if (values.json) rows.forEach((row) => console.log(JSON.stringify(row)));
else {
  const lone = (row) => rows.find(({ engine, workload }) => engine === "gumption" && workload === row.workload);
  const shown = (row) => ({ ...row, ns: Math.round(row.ns), bytes: Math.round(row.bytes) });
  console.table(rows.map((row) => ({ ...shown(row), "time against gumption": +(row.ns / lone(row)?.ns).toFixed(2) })));
}
