// The leaves and the trees that docs/benchmarks.md describes.

export const AGENTS = 10_000;
export const FRAMES = 200;

export class Unit {
  alarm = 0;
  job = 0;
  left = 0;
  sum = 0;

  constructor(id) {
    this.id = id;
  }
}

/** Says whether it is done. */
export function work(unit, k) {
  if (unit.job !== k || unit.left === 0) {
    unit.job = k;
    unit.left = 8 + ((unit.id + k) % 8);
  }
  unit.sum = (Math.imul(unit.sum, 31) + k) | 0;
  return --unit.left === 0;
}

/** Each leaf is one of five tasks, so that finding it is real work. */
export const VARIANTS = ["a", "b", "c", "d", "e"];

const is = (k) => ({ kind: "is", name: `is_${VARIANTS[k % 5]}`, k });
const job = (k) => ({ kind: "work", name: `work_${VARIANTS[k % 5]}`, k });
const composite = (kind, isReactive, children) => ({ kind, isReactive, children });
const sequence = (...children) => composite("sequence", false, children);
const upTo = (count) => Array.from({ length: count }, (_, k) => k);
const branches = [
  ...upTo(8).map((k) => sequence(is(k), job(10 * k + 11), job(10 * k + 12), job(10 * k + 13))),
  sequence(job(1), job(2)),
];
const watches = upTo(8).map((k) => composite("sequence", true, [is(k), job(10 * k + 11)]));

const firstAlarm = (unit, end) => {
  for (let k = 0; k < end; k++) if (unit.alarm === k) return k;
  return end;
};

/** Goes through the steps of a branch, of which the ninth is the rest. */
function follow(unit, state) {
  const [first, steps] = [state.branch < 8 ? 10 * state.branch + 11 : 1, state.branch < 8 ? 3 : 2];
  while (work(unit, first + state.step)) if (++state.step === steps) return void (state.branch = -1);
}

export const workloads = {
  errand: {
    tree: composite("selector", false, branches),
    checksum: 2053590296,
    byHand(unit, state) {
      if (state.branch < 0) [state.branch, state.step] = [firstAlarm(unit, 8), 0];
      follow(unit, state);
    },
  },
  soldier: {
    tree: composite("selector", true, branches),
    checksum: 1254049687,
    byHand(unit, state) {
      const branch = firstAlarm(unit, state.branch < 0 ? 8 : state.branch);
      if (branch !== state.branch) [state.branch, state.step] = [branch, 0];
      follow(unit, state);
    },
  },
  sentry: {
    tree: composite("selector", true, [...watches, job(1)]),
    checksum: 3309390096,
    byHand(unit) {
      const k = firstAlarm(unit, 8);
      work(unit, k < 8 ? 10 * k + 11 : 1);
    },
  },
  deep: {
    tree: upTo(16).reduce((tree, k) => sequence(tree, job(k + 2)), job(1)),
    checksum: 1333158200,
    byHand(unit, state) {
      while (work(unit, state.step + 1)) if (++state.step === 17) return void (state.step = 0);
    },
  },
};
