// A label is unique in its tree, so a copy of a branch needs labels of its own.

import { spellName, unquote } from "./words.js";

/** A label, or a stretch in which an `@` is none: quoted text or a comment. */
const LABEL = /(?<=\s)@(`(?:[^`\\\n]|\\.)*`|[^\s#"]+)|(["'`])(?:(?!\2)[^\\\n]|\\.)*\2|#.*/g;

/** Numbers the labels in `text` that `tree` has too. @param {string} text @param {string} tree */
export function withFreshLabels(text, tree) {
  const labelsOf = (/** @type {string} */ text) => [...text.matchAll(LABEL)].map(([, label]) => unquote(label ?? ""));
  const used = new Set(labelsOf(tree));
  const taken = new Set([...used, ...labelsOf(text)]);
  return text.replace(LABEL, (whole, label) => {
    if (!label || !used.has(unquote(label))) return whole;
    const stem = unquote(label).replace(/_\d+$/, "");
    let number = 2;
    while (taken.has(`${stem}_${number}`)) number++;
    taken.add(`${stem}_${number}`);
    return `@${spellName(`${stem}_${number}`)}`;
  });
}
