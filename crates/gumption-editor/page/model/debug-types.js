// What the server sends to the debugger. This file has only types.

/** @import { Frame, Keys } from "../types.js" */

/** @typedef {{ name: string, process: number }} Game */
/** @typedef {{ id: number, behavior: number, name: string, position: [number, number] | null, doing: string }} Agent */
/** @typedef {[least: [number, number], most: [number, number]]} Area */
/** @typedef {{ known: number, matching: number, listed: Agent[], mapped: Agent[], bounds: Area | null }} Found */
/** @typedef {{ files: string[], standIn: string }} TreeFiles The files of the tree that runs, and the name for its own text. */

/**
 * @typedef {object} TickRange The ticks that the server has.
 * @property {number} edition It changes when their numbers start again.
 * @property {number} first
 * @property {number} end After the last.
 * @property {string | null} trouble Why there will be no more.
 * @property {TreeFiles | null} home
 */

/**
 * @typedef {object} GameState How a game stands.
 * @property {boolean} isRunning
 * @property {number | null} process
 * @property {string | null} trouble
 * @property {[id: number, name: string][]} behaviors
 * @property {boolean} isPaused
 * @property {{ tick: number, node: string, name: string, trigger: string } | null} stop
 * @property {Agent | null} agent The one that was watched last.
 * @property {boolean} isWatching
 * @property {boolean} isGone
 * @property {string[]} unplaced The pinned nodes that the game's tree lacks.
 * @property {TickRange} tape
 */

/** @typedef {{ visits: number, successes: number, failures: number, aborts: number, seconds: number, share: number | null }} Figures */
/** @typedef {{ ticks: number, seconds: number, nodes: Record<string, Figures> }} Statistics */

/**
 * @typedef {object} View One tick of a tape, and those around it.
 * @property {number} tick
 * @property {Frame} frame
 * @property {Keys} changes The old values of the keys that it changed.
 * @property {[node: string, line: string][]} why
 * @property {string | null} node The one that was asked about.
 * @property {[node: string, line: string][] | null} whyNode None if the tick's tree lacks it.
 * @property {number} strangers How many nodes of the tick's tree the text lacks.
 * @property {number} from The chart's first tick.
 * @property {{ lanes: [start: number, end: number, name: string][][], notches: [tick: number, kind: string][] }} chart
 * @property {Statistics | null} statistics
 */

export {};
