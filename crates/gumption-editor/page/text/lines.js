// A text as lines that know where they came from, so that each keeps its line end, its fold and its selection.

/** @typedef {{ text: string, from?: number }} Line `from` is its number before the edit, counted from 1. */

const LINE_END = /\r\n|\r|\n/g;

/** @param {string} text @returns {Line[]} */
export function split(text) {
  return text.split(LINE_END).map((line, index) => ({ text: line, from: index + 1 }));
}

/** New lines end as the first line of `old` does. @param {Line[]} lines @param {string} old */
export function join(lines, old) {
  const ends = old.match(LINE_END) ?? [];
  const end = (/** @type {Line} */ line) => ends[(line.from ?? 0) - 1] ?? ends[0] ?? "\n";
  return lines.map((line, index) => line.text + (index < lines.length - 1 ? end(line) : "")).join("");
}

/** The lines of `text`, each with a guess at where it stood in `old`. @param {string} text @param {string} old */
export function trace(text, old) {
  const before = split(old);
  /** @type {Line[]} */
  const after = text.split(LINE_END).map((line) => ({ text: line }));
  let [start, beforeEnd, afterEnd] = [0, before.length, after.length];
  for (; start < Math.min(beforeEnd, afterEnd) && before[start].text === after[start].text; start++) {
    after[start].from = start + 1;
  }
  while (Math.min(beforeEnd, afterEnd) > start && before[beforeEnd - 1].text === after[afterEnd - 1].text) {
    after[--afterEnd].from = beforeEnd--;
  }
  if (beforeEnd === start + 1 && afterEnd === start + 1) {
    after[start].from = start + 1;
    return after;
  }
  /** @type {Map<string, number[]>} */
  const unclaimed = new Map();
  for (let number = beforeEnd; number > start; number--) {
    const content = before[number - 1].text.trim();
    if (!unclaimed.get(content)?.push(number)) unclaimed.set(content, [number]);
  }
  for (const line of after.slice(start, afterEnd)) line.from = unclaimed.get(line.text.trim())?.pop();
  return after;
}

/** @param {string} line */
export const indentOf = (line) => line.slice(0, line.length - line.trimStart().length);
