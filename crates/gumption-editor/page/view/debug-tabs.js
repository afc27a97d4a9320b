// Tabs, of which one is in view.

import { html, set } from "./dom.js";

/** @typedef {{ name: string, element: HTMLElement }} Tab It is not offered while its element has `data-empty`. */

/** The strip that chooses among them. It hides while there is no choice. @param {string} label @param {Tab[]} tabs @param {() => void} onTurn */
export function tabStrip(label, tabs, onTurn) {
  let chosen = tabs[0];
  const offered = () => tabs.filter(({ element }) => element.dataset.empty === undefined);
  const turnTo = (/** @type {Tab} */ tab) => {
    chosen = tab;
    show();
  };
  const buttons = tabs.map((tab) => html("button", { role: "tab", click: () => turnTo(tab) }, tab.name));
  const keydown = (/** @type {KeyboardEvent} */ { key }) => {
    const [way, all] = [{ ArrowLeft: -1, ArrowRight: 1 }[key], offered()];
    if (!way) return;
    turnTo(all[(all.indexOf(chosen) + way + all.length) % all.length]);
    buttons[tabs.indexOf(chosen)].focus();
  };
  const strip = html("div", { class: "tabs", role: "tablist", "aria-label": label, keydown }, ...buttons);

  const show = () => {
    const all = offered();
    const shown = all.includes(chosen) ? chosen : all[0];
    const isTurn = tabs.some((tab) => tab.element.hidden === (tab === shown));
    strip.hidden = all.length < 2;
    tabs.forEach((tab, index) => {
      const isShown = tab === shown;
      set(buttons[index], { hidden: !all.includes(tab), "aria-selected": isShown, tabindex: isShown ? 0 : -1 });
      tab.element.hidden = !isShown;
    });
    if (isTurn) onTurn();
  };
  const observer = new MutationObserver(show);
  for (const { name, element } of tabs)
    observer.observe(set(element, { role: "tabpanel", "aria-label": name }), { attributeFilter: ["data-empty"] });
  show();
  return { element: strip, turnTo };
}
