// The theme, the sizes of the panels, and whether the text shows. The style sheets read them from the root element.

import { recall, remember } from "../model/storage.js";
import { part, track } from "./dom.js";

const { dataset, style } = document.documentElement;
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

export function applyPreferences() {
  const apply = () => {
    dataset.theme = recall("theme") ?? (prefersDark.matches ? "dark" : "light");
    dataset.text = recall("text") ?? "shown";
  };
  prefersDark.addEventListener("change", apply);
  apply();
  makeResizable("side", (event) => innerWidth - event.clientX);
  makeResizable("source", (event) => innerHeight - event.clientY);
}

/** @param {string} panel @param {(event: PointerEvent) => number} sizeAt */
function makeResizable(panel, sizeAt) {
  const property = `--${panel}`;
  style.setProperty(property, recall(property));
  const resize = (/** @type {PointerEvent} */ event) => style.setProperty(property, `${sizeAt(event)}px`);
  const keep = () => remember(property, style.getPropertyValue(property));
  part(`${panel}-edge`).addEventListener("pointerdown", () => track(resize, keep));
}

export function toggleTheme() {
  dataset.theme = dataset.theme === "dark" ? "light" : "dark";
  remember("theme", dataset.theme);
}

export function toggleText() {
  dataset.text = dataset.text === "shown" ? "hidden" : "shown";
  remember("text", dataset.text);
}
