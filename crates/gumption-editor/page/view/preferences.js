// The theme, and whether the text shows. The style sheets read both from the root element.

import { recall, remember } from "../model/storage.js";

const { dataset } = document.documentElement;
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

export function applyPreferences() {
  const apply = () => {
    dataset.theme = recall("theme") ?? (prefersDark.matches ? "dark" : "light");
    dataset.text = recall("text") ?? "shown";
  };
  prefersDark.addEventListener("change", apply);
  apply();
}

export function toggleTheme() {
  dataset.theme = dataset.theme === "dark" ? "light" : "dark";
  remember("theme", dataset.theme);
}

export function toggleText() {
  dataset.text = dataset.text === "shown" ? "hidden" : "shown";
  remember("text", dataset.text);
}
