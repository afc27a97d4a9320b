// What the server sends to the debugger. This file has only types.

/** @import { Frame, Keys } from "./run-types.js" */

/** @typedef {{ name: string, process: number }} Game */

/**
 * @typedef {object} Agent
 * @property {number} id
 * @property {number} behavior
 * @property {string} name
 * @property {[number, number] | null} position
 * @property {string} doing Its first running leaf.
 * @property {string[]} path The options, states, labels and subtrees on the way to that.
 * @property {[kind: string, facts: string][]} suspicions
 */

/** @typedef {[least: [number, number], most: [number, number]]} Area */
/** @typedef {{ known: number, matching: number, listed: Agent[], mapped: Agent[], bounds: Area | null }} Found */
/** @typedef {{ files: string[], standIn: string }} TreeFiles The files of the tree that runs, and the name for its own text. */
/** @typedef {[behavior: number, name: unknown]} GameNode A node as the game names it, until its tree is reloaded. */

/**
 * @typedef {object} TickRange The ticks that the server has of one agent.
 * @property {number} edition Each agent has its own, and another when its ticks' numbers start again.
 * @property {number} first
 * @property {number} end After the last.
 * @property {number | null} standing Changes with the agent's state, while that stands for its ticks.
 * @property {string | null} trouble Why there will be no more.
 * @property {TreeFiles | null} home
 * @property {string[]} files Those of its tree and of its abilities.
 */

/** @typedef {{ agent: { id: number, name: string }, tick: number, node: string, name: string, trigger: string }} Hit */

/**
 * @typedef {object} GameState How a game stands.
 * @property {boolean} isRunning
 * @property {number | null} process
 * @property {string | null} trouble
 * @property {[id: number, name: string, version: number][]} behaviors
 * @property {string | null} refusal Why it did not take the last file that it read.
 * @property {boolean} isPaused By the debugger.
 * @property {boolean} isStill No agent has ticked for a while.
 * @property {Hit[]} hits The first few of the breakpoints that hold it.
 * @property {number} hitCount
 * @property {Agent | null} agent The one that was selected last.
 * @property {boolean} isWatching
 * @property {boolean} isGone
 * @property {{ id: number, name: string, isGone: boolean }[]} recorded
 * @property {Record<string, string>} troubles By marked node: why its marks do not hold.
 * @property {TickRange} tape
 */

/** @typedef {{ visits: number, successes: number, failures: number, aborts: number, seconds: number, share: [part: number, whole: number] | null }} Figures */
/** @typedef {{ ticks: number, seconds: number }} Totals */
/** @typedef {{ totals: Totals, nodes: Record<string, Figures> }} Statistics */

/**
 * @typedef {object} Ability What a worker runs inside one of its actions.
 * @property {string} host The card of that action.
 * @property {string} tree
 * @property {string} request
 * @property {Keys} keys
 * @property {Keys} changes
 * @property {number} naming
 * @property {boolean} differs
 */

/**
 * @typedef {object} View One tick of a tape, and those around it.
 * @property {number | null} tick None for an agent as it stands, which has made no tick since the page came.
 * @property {boolean} [isOutOfDate] Whether such an agent has moved on since.
 * @property {Frame} frame
 * @property {Keys} changes The old values of the keys that it changed.
 * @property {Keys} signals Those that wait after it.
 * @property {[node: string, line: string][]} why
 * @property {string | null} [node] The one that was asked about.
 * @property {[node: string, line: string][] | null} [whyNode] None if the tick's trees lack it.
 * @property {Ability[]} abilities
 * @property {number} naming It changes with the tick's tree and with the text.
 * @property {boolean} differs Whether the text has other nodes or settings than the tick's tree.
 * @property {number} [from] The chart's first tick.
 * @property {{ lanes: [start: number, end: number, name: string][][], notches: [tick: number, kind: string][] }} [chart]
 * @property {Statistics | null} [statistics]
 */

/** @typedef {{ name: string, node: GameNode, agents: number, shares: number[] }} Band One option or state over time. */

/**
 * @typedef {object} CrowdFigures What all the agents are doing.
 * @property {[word: string, count: number][]} suspects
 * @property {[behavior: string, agents: number][]} crowds Those that run nodes of the text.
 * @property {Record<string, { agents: number, of: number, share: number, node: GameNode }>} nodes How many are in each now, and their part over time.
 * @property {{ key: string, name: string }[]} choices
 * @property {{ key: string, agents: number, times: number[], bands: Band[] } | null} chart
 */

export {};
