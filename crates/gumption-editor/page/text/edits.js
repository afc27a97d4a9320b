// Changes to the shape of a tree, as changes to its lines. A line that an edit does not concern is never touched.

import { indentOf, indentUnit, isComment, split } from "./lines.js";

/** @import { Line } from "./lines.js" */
/** @typedef {{ line: number, last: number, below: Branch[] }} Branch Its own line, and its last descendant's. */
/** @typedef {{ parent: Branch | null, before?: Branch }} Insertion With no parent, it is the end of the file. */
/** @typedef {{ lines: Line[], focus?: Line }} Edit */

/** @param {Line[]} lines @param {Branch} branch */
const indentAt = (lines, branch) => indentOf(lines[branch.line - 1].text);

/** @param {Line[]} lines */
const firstNode = (lines) => lines.find(({ text }) => text.trim() && !isComment(text));

/** Its indexes, with the comments directly above it and those indented under it. @param {Line[]} lines @param {Branch} branch */
export function extent(lines, branch) {
  const depth = indentAt(lines, branch).length;
  let [start, end] = [branch.line - 1, branch.last];
  while (start > 0 && isComment(lines[start - 1].text) && indentOf(lines[start - 1].text).length <= depth) start--;
  while (end < lines.length && isComment(lines[end].text) && indentOf(lines[end].text).length > depth) end++;
  return { start, end };
}

/** @param {Line[]} lines @param {string} from @param {string} to */
function reindent(lines, from, to) {
  const moves = (/** @type {string} */ text) => text.trim() && text.startsWith(from);
  return lines.map((line) => (moves(line.text) ? { ...line, text: to + line.text.slice(from.length) } : line));
}

/** @param {Line[]} lines @param {Insertion} insertion */
function locate(lines, { parent, before }) {
  if (!parent) return { index: lines.findLastIndex(({ text }) => text.trim()) + 1, indent: "" };
  const sibling = before ?? parent.below.at(-1);
  if (!sibling) return { index: parent.line, indent: indentAt(lines, parent) + indentUnit(lines) };
  const { start, end } = extent(lines, sibling);
  return { index: before ? start : end, indent: indentAt(lines, sibling) };
}

/** Adds text from anywhere, indented as this file is. @param {Line[]} lines @param {Insertion} insertion @param {string} text @returns {Edit} */
export function insert(lines, insertion, text) {
  const [{ index, indent }, unit] = [locate(lines, insertion), indentUnit(lines)];
  const given = split(text.trimEnd().replace(/^\s*\n/, "")).map((line) => line.text);
  const nodes = given.filter((line) => line.trim() && !isComment(line));
  const widths = [...new Set(nodes.map((line) => indentOf(line).length))];
  const depth = (/** @type {string} */ line) => widths.filter((width) => width < indentOf(line).length).length;
  const added = given.map((line) => ({ text: line.trim() && indent + unit.repeat(depth(line)) + line.trimStart() }));
  if (!insertion.parent && index > 0) added.unshift({ text: "" });
  return { lines: [...lines.slice(0, index), ...added, ...lines.slice(index)], focus: firstNode(added) };
}

/** @param {Line[]} lines @param {Branch} branch @returns {Edit} */
export function remove(lines, branch) {
  const { start, end } = extent(lines, branch);
  const joinsTwoGaps = start > 0 && !lines[start - 1].text.trim() && !lines[end]?.text.trim();
  return { lines: [...lines.slice(0, start - Number(joinsTwoGaps)), ...lines.slice(end)] };
}

/** @param {Line[]} lines @param {Branch} branch */
function linesOf(lines, branch) {
  const { start, end } = extent(lines, branch);
  return lines.slice(start, end);
}

/** @param {Line[]} lines @param {Branch[]} branches @param {Insertion} insertion @returns {Edit} */
export function move(lines, branches, insertion) {
  const { index, indent } = locate(lines, insertion);
  const moved = branches.flatMap((branch) => reindent(linesOf(lines, branch), indentAt(lines, branch), indent));
  const gone = new Set(branches.flatMap((branch) => linesOf(lines, branch)));
  const [above, under] = [lines.slice(0, index), lines.slice(index)].map((part) =>
    part.filter((line) => !gone.has(line)),
  );
  return { lines: [...above, ...moved, ...under], focus: firstNode(moved) };
}

/** Puts one new node over siblings, where the first of them is. @param {Line[]} lines @param {Branch} parent @param {Branch[]} branches @param {string} content */
export function wrapAll(lines, parent, branches, content) {
  const [first] = branches;
  const last = branches.reduce((sum, branch) => sum + linesOf(lines, branch).length, extent(lines, first).start);
  return wrap(move(lines, branches, { parent, before: first }).lines, { line: first.line, last, below: [] }, content);
}

/** Puts a new node over it, and `siblings` beside it. @param {Line[]} lines @param {Branch} branch @param {string} content @param {{ text: string, isBefore: boolean }} [siblings] @returns {Edit} */
export function wrap(lines, branch, content, siblings) {
  const [{ start, end }, indent] = [extent(lines, branch), indentAt(lines, branch)];
  const wrapper = { text: indent + content };
  const inner = reindent(lines.slice(start, end), indent, indent + indentUnit(lines));
  const wrapped = [...lines.slice(0, start), wrapper, ...inner, ...lines.slice(end)];
  if (!siblings) return { lines: wrapped, focus: wrapper };
  const child = { line: branch.line + 1, last: branch.last + 1, below: [] };
  const parent = { line: start + 1, last: child.last, below: [child] };
  return insert(wrapped, { parent, before: siblings.isBefore ? child : undefined }, siblings.text);
}

/** Takes a node away, and puts its children in its place. @param {Line[]} lines @param {Branch} branch @returns {Edit} */
export function unwrap(lines, branch) {
  const { end } = extent(lines, branch);
  const inner = reindent(lines.slice(branch.line, end), indentAt(lines, branch.below[0]), indentAt(lines, branch));
  const above = lines.slice(0, descriptionStart(lines, branch));
  return { lines: [...above, ...inner, ...lines.slice(end)], focus: firstNode(inner) };
}

/** @param {Line[]} lines @param {Branch} branch @param {string} text @returns {Edit} */
export function rewrite(lines, branch, text) {
  const focus = { ...lines[branch.line - 1], text };
  return { lines: lines.with(branch.line - 1, focus), focus };
}

/** Its lines, without its indent. @param {Line[]} lines @param {Branch} branch */
export function copy(lines, branch) {
  return reindent(linesOf(lines, branch), indentAt(lines, branch), "")
    .map(({ text }) => `${text}\n`)
    .join("");
}

/** The word that says what some text is. @param {string} text */
export const keywordOf = (text) => firstNode(split(text))?.text.trim().split(/\s/)[0].toLowerCase() ?? "";

const DESCRIPTION = /^\s*##(?:\s|$)/;

/** @param {Line[]} lines @param {Branch} branch */
function descriptionStart(lines, branch) {
  let start = branch.line - 1;
  while (start > 0 && DESCRIPTION.test(lines[start - 1].text)) start--;
  return start;
}

/** @param {Line[]} lines @param {Branch} branch */
export function description(lines, branch) {
  const own = lines.slice(descriptionStart(lines, branch), branch.line - 1);
  return own.map(({ text }) => text.replace(DESCRIPTION, "")).join("\n");
}

/** @param {Line[]} lines @param {Branch} branch @param {string} text @returns {Edit} */
export function describe(lines, branch, text) {
  const start = descriptionStart(lines, branch);
  const given = text.trim() ? text.trimEnd().split("\n") : [];
  const added = given.map((line) => ({ text: `${indentAt(lines, branch)}## ${line}`.trimEnd() }));
  return { lines: lines.toSpliced(start, branch.line - 1 - start, ...added), focus: lines[branch.line - 1] };
}
