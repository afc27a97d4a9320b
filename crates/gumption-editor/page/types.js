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
 * @property {string} [expression]
 * @property {number[]} [curve] Scores for evenly spaced inputs, in thousandths.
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

/**
 * @typedef {object} Frame One tick of one agent.
 * @property {number} seconds The clock after it.
 * @property {string} status
 * @property {boolean} isSuspended
 * @property {Record<string, string>} marks By card: `running`, `paused`, `success`, `failure` or `aborted`.
 * @property {Record<string, number>} scores By card.
 * @property {string[]} active
 * @property {Keys} keys
 * @property {{ place: string, mark: string, text: string }[]} events
 * @property {number} eventsLeftOut
 */

/** @typedef {[name: string, value: string | null][]} Keys */

/**
 * @typedef {object} Started
 * @property {string} main
 * @property {[name: string, kind: string][]} tasks
 * @property {string[]} variables
 * @property {string[]} signals
 * @property {string[]} valuedSignals Those whose value the tree keeps.
 * @property {string[]} claims
 * @property {number} [trial]
 * @property {Keys} [keys]
 * @property {string} [obstacle] Why there is no trial.
 */

export {};
