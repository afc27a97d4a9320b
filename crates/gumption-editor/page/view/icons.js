// Line icons on a grid of 16.

import { html, svg } from "./dom.js";

/** @type {Record<string, string>} */
export const ICONS = {
  tree: "M2.5 8h4m7-4.5h-5a2 2 0 0 0-2 2v5a2 2 0 0 0 2 2h5M6.5 8h7",
  sequence: "M3 8h10M9 4l4 4-4 4",
  choice: "M5.2 5.8a2.8 2.8 0 1 1 4.2 2.4C8.5 8.7 8 9.2 8 10.2M8 13v.1",
  parallel: "M3 5h10M3 11h10M11 2.8 13.2 5 11 7.2M11 8.8l2.2 2.2-2.2 2.2",
  decorator: "M8 2.5 13.5 8 8 13.5 2.5 8z",
  condition: "M1.8 8S4 4 8 4s6.2 4 6.2 4S12 12 8 12 1.8 8 1.8 8zM8 7a1 1 0 1 0 0 2 1 1 0 0 0 0-2",
  action: "M5 3.5v9l7.5-4.5z",
  instant: "M9 2 4 9h4l-1 5 5-7H8z",
  call: "M3.5 4l4 4-4 4M8.5 4l4 4-4 4",
  state: "M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11M8 6a2 2 0 1 0 0 4 2 2 0 0 0 0-4",
  plan: "M4 14V2.5h8.5L10.5 5.5l2 3H4",
  effect: "M3.5 6h9M3.5 10h9",
  key: "M5 5.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5M7.5 8H14m-2 0v2.5",
  add: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  wrap: "M5 2.5H2.5v11H5M11 2.5h2.5v11H11M6.5 8h3",
  replace: "M3 5.5h10l-2.5-2.5M13 10.5H3L5.5 13",
  duplicate: "M5.5 5.5h8v8h-8zM2.5 10.5v-8h8",
  remove: "M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.7 9h6.6l.7-9",
  undo: "M5.5 3 2.5 6l3 3M2.5 6h7a3.5 3.5 0 0 1 0 7H7",
  redo: "m10.5 3 3 3-3 3M13.5 6h-7a3.5 3.5 0 0 0 0 7H9",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9M10.5 10.5 14 14",
  text: "M5.5 4.5 2 8l3.5 3.5M10.5 4.5 14 8l-3.5 3.5",
  theme: "M13.5 9.5A5.8 5.8 0 1 1 6.5 2.5a4.8 4.8 0 0 0 7 7z",
  keyboard: "M1.5 4h13v8h-13zM4.5 6.7v.1M8 6.7v.1M11.5 6.7v.1M5 9.5h6",
  file: "M4 2h5l3 3v9H4zM9 2v3h3",
  export: "M8 10V2.5M5 5.5l3-3 3 3M3 10v3.5h10V10",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  step: "M4 3.5v9L10 8zM12.5 3.5v9",
  back: "M12 3.5v9L6 8zM3.5 3.5v9",
  restart: "M3 8a5 5 0 1 0 1.6-3.7L3 6M3 2.5V6h3.5",
  stop: "M4 4h8v8H4z",
  bug: "M5 6.5a3 3 0 0 1 6 0v4a3 3 0 0 1-6 0zM5 7.5h6M5 10H2M14 10h-3M5 6.5 2.8 5M11 6.5 13.2 5M5.4 12l-2.2 2M10.6 12l2.2 2",
  record: "M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11M8 6.8a1.2 1.2 0 1 0 0 2.4 1.2 1.2 0 0 0 0-2.4",
  download: "M8 2.5V10M5 7l3 3 3-3M3 10v3.5h10V10",
  heat: "M8 2c.5 3 4 4.2 4 8a4 4 0 0 1-8 0c0-1.5.7-2.6 1.6-3.5.3 1 .8 1.5 1.4 1.7C6.7 6 6.8 3.7 8 2z",
  crowd: "M2 13.5h12M2 10.5l3.5-2 3.5 1.5 5-3M2 6l3.5-3L9 5l5-2.5",
  follow: "M8 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8M8 1.5V5M8 11v3.5M1.5 8H5M11 8h3.5",
  live: "M2.5 4l4 4-4 4M7 4l4 4-4 4M13.5 4v8",
  success: "m3.5 8.5 3 3 6-7",
  failure: "m4.5 4.5 7 7M11.5 4.5l-7 7",
  running: "M6 4.5v7L11.5 8z",
  paused: "M5.8 4.5v7M10.2 4.5v7",
  aborted: "M4 8h8",
  error: "M8 4v5M8 12v.1",
  warning: "M8 4v5M8 12v.1",
  hint: "M8 4v.1M8 7v5",
};

/** @param {string} name */
export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 16 16", "aria-hidden": true }, svg("path", { d: ICONS[name] }));

/** A family's icon in its colour. @param {string} family */
export const chip = (family) => html("span", { class: `chip ${family}` }, icon(family));
