// A label is unique in its tree, so a copy of a branch needs labels of its own.

import { spellName, unquote } from "./words.js";

/** A label, or a stretch in which an `@` is none: quoted text or a comment. */
const LABEL = /(?<=\s)@(`(?:[^`\\\n]|\\.)*`|[^\s#"]+)|(["'`])(?:(?!\2)[^\\\n]|\\.)*\2|#.*/g;

/** Numbers the labels in `text` that `tree` has too. @param {string} text @param {string} tree */
export function withFreshLabels(text, tree) {
  const labelsOf = (/** @type {string} */ text) => [...text.matchAll(LABEL)].map(([, label]) => unquote(label ?? ""));
  // The label after `refresh` is another node's, and is numbered only if that node is copied too.
  const own = (/** @type {string} */ text) => labelsOf(text.replace(/^\s*refresh\s.*/gm, ""));
  const copied = new Set(own(text));
  const clashes = new Set(own(tree).filter((label) => label && copied.has(label)));
  const taken = new Set([...labelsOf(tree), ...labelsOf(text)]);
  const fresh = new Map([...clashes].map((label) => [label, numbered(label, taken)]));
  return text.replace(LABEL, (whole, label) => {
    const name = label && fresh.get(unquote(label));
    return name ? `@${spellName(name)}` : whole;
  });
}

/** Takes the first numbered form of a name that is free. @param {string} name @param {Set<string>} taken */
export function numbered(name, taken) {
  const stem = name.replace(/_\d+$/, "");
  let number = 2;
  while (taken.has(`${stem}_${number}`)) number++;
  taken.add(`${stem}_${number}`);
  return `${stem}_${number}`;
}
