// What the server sends of a run. This file has only types.

/**
 * @typedef {object} Frame One tick of one agent.
 * @property {number} seconds The clock after it.
 * @property {string} status
 * @property {boolean} isSuspended
 * @property {Record<string, string>} marks By card: `running`, `paused`, `success`, `failure` or `aborted`.
 * @property {Record<string, number>} scores By card.
 * @property {string[]} lines For each `states` node that runs, the line that it took last.
 * @property {string[]} followed The lines that were taken in this tick.
 * @property {Plan[]} plans
 * @property {string[]} active
 * @property {Keys} keys
 * @property {{ place: string, mark: string, text: string }[]} events
 * @property {number} eventsLeftOut
 */

/**
 * @typedef {object} Plan
 * @property {string} place The planner.
 * @property {string} name
 * @property {[place: string, name: string][]} steps Of a very long plan, only those around the present one.
 * @property {number} first The index of the first of those.
 * @property {number} done
 * @property {number} count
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
 * @property {Record<string, string>} [renamed] If the trial goes on: the new name of each node that has moved.
 * @property {Keys} [keys]
 * @property {string} [obstacle] Why there is no trial.
 */

export {};
