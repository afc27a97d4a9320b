// Draws the pond.

import { HEIGHT, WIDTH, crumbs, heron, school } from "./pond.js";

/** @import { Fish, Point } from "./pond.js" */

/** @type {(pen: CanvasRenderingContext2D, at: Point, radius: number) => void} */
function circle(pen, { x, y }, radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

/** @type {(pen: CanvasRenderingContext2D, fish: Fish) => void} */
function drawFish(pen, { x, y, heading, hue, height }) {
  pen.save();
  pen.translate(x, y);
  pen.rotate(heading);
  pen.scale(1 + height * 0.7, 1 + height * 0.7);
  pen.fillStyle = `hsl(${hue} 95% ${58 + 20 * height}%)`;
  pen.beginPath();
  pen.ellipse(0, 0, 11, 5, 0, 0, 2 * Math.PI);
  pen.fill();
  pen.fill(new Path2D("M-8 0l-10-6v12z"));
  pen.restore();
}

/** @type {(pen: CanvasRenderingContext2D, watched: Fish) => void} */
export function draw(pen, watched) {
  pen.fillStyle = "#17566b";
  pen.fillRect(0, 0, WIDTH, HEIGHT);
  pen.fillStyle = "#f3e6b8";
  for (const crumb of crumbs) {
    circle(pen, crumb, 3);
    pen.fill();
  }
  for (const fish of school) drawFish(pen, fish);
  pen.strokeStyle = "#fff";
  circle(pen, watched, 22);
  pen.stroke();
  if (!heron.at) return;
  pen.fillStyle = "#0004";
  circle(pen, heron.at, 30);
  pen.fill();
}
