import { Behavior, Crowd, Tree, init } from "gumption";

import { WIDTH, distance, dropCrumb, heron, pass, school } from "./pond.js";
import { tasks } from "./tasks.js";
import { draw } from "./view.js";

const editor = /** @type {HTMLTextAreaElement} */ (document.getElementById("tree"));
const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("pond"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
const [status, why, help] = ["status", "why", "tasks"].map(
  (id) => /** @type {HTMLElement} */ (document.getElementById(id)),
);

/** @type {(text: string, isWrong: boolean) => void} */
function tell(text, isWrong) {
  status.textContent = text;
  status.classList.toggle("wrong", isWrong);
}

await init();
editor.value = await (await fetch("fish.bt")).text();
const read = () => Tree.parse(editor.value, { name: "fish.bt" });
const behavior = new Behavior(read(), tasks, { onFault: ({ message }) => tell(message, true) });
const crowd = new Crowd(behavior);
const agents = school.map((fish) => crowd.spawn(fish));
let watched = agents[0];
watched.explain();

editor.addEventListener("input", () => {
  try {
    behavior.reload(read());
    tell("The fish have taken it up.", false);
  } catch (error) {
    tell(`${/** @type {Error} */ (error).message}\n\nThe fish go on with the last tree that was right.`, true);
  }
});

for (const { name, kind, doc, settings = [] } of JSON.parse(behavior.manifest()).tasks) {
  const call = { condition: `${name}?`, instant: `${name}!`, scorer: `consider ${name}`, targets: `each=${name}` }[
    String(kind)
  ];
  const line = [call ?? name, ...settings.map((/** @type {{ name: string }} */ { name }) => `${name}=`)].join(" ");
  help.append(Object.assign(document.createElement("dt"), { textContent: line }));
  help.append(Object.assign(document.createElement("dd"), { textContent: doc }));
}

/** @param {MouseEvent} event */
function pointOf({ offsetX, offsetY }) {
  return { x: (offsetX * WIDTH) / canvas.clientWidth, y: (offsetY * WIDTH) / canvas.clientWidth };
}

canvas.addEventListener("pointermove", (event) => (heron.at = pointOf(event)));
canvas.addEventListener("pointerleave", () => (heron.at = undefined));
canvas.addEventListener("click", (event) => {
  const clicked = agents.find(({ context: fish }) => distance(fish, pointOf(event)) < 25);
  if (!clicked) return dropCrumb(pointOf(event));
  watched.explain(false);
  watched = clicked;
  watched.explain();
});

let last = performance.now();
requestAnimationFrame(function frame(now) {
  // A tab that was hidden must not come back to one long tick.
  const seconds = Math.max(0, Math.min((now - last) / 1000, 0.1));
  last = now;
  pass(seconds);
  crowd.tick(seconds);
  draw(pen, watched.context);
  why.textContent = watched.why();
  requestAnimationFrame(frame);
});
