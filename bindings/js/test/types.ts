// Goes after the manual's block of TypeScript.

interface Timer {
  tick(guard: Guard): boolean;
}
declare const timer: Timer;
const declared = { kind: "action", settings: { speed: "float" }, tick() {} };
guards.bind({
  timer,
  declared,
  typed: (guard, { speed }: { speed: number }) => guard.x < speed,
  found: (guard) => [guard].find(({ x }) => x > 0),
  counted: {
    count: 0,
    tick(guard) {
      guard.x = this.count++;
    },
  },
  classy: class {
    tick(guard: Guard, settings: { speed: number }) {
      return guard.x > settings.speed || RUNNING;
    }
  },
  *waits(guard, _, call) {
    yield;
    yield call.wait(guard.x);
    return "a reason";
  },
  async awaits(_, __, { signal }) {
    await fetch("/", { signal });
  },
  branch: ["sequence", (guard) => guard.x > 0, "wait 1s"],
});
new Blob([guards.spawn({ x: 0 }).save()]);
// @ts-expect-error
guards.bind({ late: async () => RUNNING });
guards.bind({
  // @ts-expect-error
  *odd() {
    yield "soon";
  },
});
// @ts-expect-error
guards.tasks;
