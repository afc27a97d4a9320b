// What the server sends. This file has only types.

/**
 * @typedef {object} SentCard A node, or the heading of a tree.
 * @property {string} id Its line, after those of the calls that it is shown under: `12/30`.
 * @property {number | null} parent An earlier card.
 * @property {number | null} line From 1. A node of a used file has none.
 * @property {string} kind A keyword, a kind of task, or `invalid`.
 * @property {string} name For a node that names a state, a signal or a claim, that name.
 * @property {string} family
 * @property {boolean} isReactive
 * @property {[part: string, text: string][]} text
 * @property {Box | null} box None under a folded card.
 * @property {[name: string, kind: string]} [task]
 * @property {number[]} [curve] Scores for evenly spaced inputs, in thousandths.
 * @property {[path: string, line: number]} [link] Where it is written, or else the tree that it runs, if in another file.
 * @property {import("./model/outline.js").ChartPart} [chart]
 */

/** @typedef {[left: number, top: number, width: number, height: number]} Box */
/** @typedef {{ severity: string, lint: string | null, message: string, help: string | null, line: number | null }} Problem */
/** @typedef {{ name: string, title: string | null, parameters: [string, string | null][] }} Callable */
/** @typedef {{ cards: SentCard[], trees: Callable[], problems: Problem[], used: string[] }} SentOutline */

/**
 * @typedef {object} Opened
 * @property {string} text
 * @property {string | null} version None for a file that does not exist.
 * @property {unknown} encoding To hand back when saving.
 * @property {boolean} isConverted
 * @property {string[]} losses
 */

/** @typedef {import("./model/run-types.js").Frame} Frame */
/** @typedef {import("./model/run-types.js").Keys} Keys */

export {};
