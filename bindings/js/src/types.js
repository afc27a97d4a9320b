// The shapes of what a game hands in and gets back.

/** @import { Agent } from "./agent.js" */
/** @import { SharedBlackboard } from "./blackboard.js" */
/** @import { Call } from "./call.js" */
/** @import { Tree } from "./tree.js" */
/** @import { Duration, Entity, Status, Vector } from "./values.js" */

/**
 * What a key, a signal or a setting holds. Any other object is an `entity` to the tree, and comes back as itself.
 * @typedef {boolean | number | bigint | string | Vector | Entity | Duration | object | null | undefined} Value
 */

/**
 * A task's settings by name, with bare values at 0, 1 and so on. Durations are in seconds.
 * @typedef {Readonly<Record<string | number, any>>} Settings
 */

/**
 * Nothing or `true` is success, `false` is failure, and a string is failure with that reason.
 * @typedef {void | null | boolean | string | Status} Result
 */

/** @typedef {Generator<void | number | Status | PromiseLike<unknown>, Result, any>} Coroutine */

/**
 * An action may also be a generator or `async`. A scorer returns a number, targets are iterable, and a condition may
 * return what it has found.
 * @typedef {Result | number | PromiseLike<Exclude<Result, Status>> | Coroutine | (object & { then?: never, next?: never })} Answer
 */

/**
 * Its settings are `any`, so that a task can give them a type of its own.
 * @template Context
 * @typedef {(this: any, context: Context, settings: any, call: Call<Context>) => Answer} TaskFunction
 */

/**
 * @template Context
 * @typedef {(this: any, context: Context, settings: any, call: Call<Context>) => unknown} Hook
 */

/** @typedef {ReturnType<Uint8Array["slice"]>} Bytes */

/** @typedef {"condition" | "instant" | "action" | "scorer" | "targets"} TaskKind */

/**
 * `output` is a `$key` that the task writes, with `call.write`.
 * @typedef {"any" | "bool" | "int" | "float" | "text" | "duration" | "vector" | "entity" | "output"} SettingType
 */

/**
 * @typedef {object} Setting
 * @property {SettingType | (string & {})} [type]
 * @property {Value} [default]
 * @property {boolean} [optional]
 * @property {string[]} [choices] The words that it may be.
 * @property {number} [min]
 * @property {number} [max]
 * @property {string} [doc]
 */

/**
 * What a task can say of itself.
 * @typedef {object} Declaration
 * @property {TaskKind | (string & {})} [kind] With none, it serves as whatever the tree uses it for.
 * @property {Record<string, SettingType | (string & {}) | Setting>} [settings] With none, it takes whatever the tree gives.
 * @property {string} [doc] For the manifest.
 * @property {boolean} [sure] It is an instant that cannot fail.
 * @property {boolean} [draws] It uses `call.random`.
 */

/**
 * @template Context
 * @typedef {{ tick: TaskFunction<Context>, abort?: Hook<Context>, pause?: Hook<Context> }} Methods
 */

/**
 * In each run of an action `this` is a new object, which inherits from this one.
 * @template Context
 * @typedef {Declaration & Methods<Context> & (object | Record<string, unknown>)} TaskObject
 */

/**
 * Each run of an action has a new instance.
 * @template Context
 * @typedef {new () => Methods<Context>} TaskClass
 */

/**
 * @template Context
 * @typedef {TaskFunction<Context> | TaskObject<Context> | TaskClass<Context>} Task
 */

/**
 * A task, `.bt` text, or a list of a line and its children.
 * @template Context
 * @typedef {Task<Context> | string | { [index: number]: Branch<Context>, length: number }} Branch
 */

/**
 * Tasks and subtrees by their names in the tree.
 * @template Context
 * @typedef {Record<string, Branch<Context> | Tree>} Tasks
 */

/**
 * A mistake that has shown while an agent ran. Its node has failed, and the tree has gone on.
 * @typedef {object} Fault
 * @property {string} message
 * @property {string} [name] Of the node.
 * @property {string} [file]
 * @property {number} [line]
 * @property {unknown} [cause] What the task threw.
 */

/**
 * @template Context
 * @typedef {object} BehaviorOptions
 * @property {boolean} [allowUnbound] A task that is not bound fails when it is reached, and is no error before.
 * @property {string[]} [perAgent] Parameters of the tree that each agent has its own value for, as keys.
 * @property {number} [budget] The steps that a tick may take.
 * @property {(fault: Fault, agent: Agent<Context>) => void} [onFault] By default the first of each line is logged.
 * @property {(name: string, value: any, sender: Agent<Context>) => void} [onSignal] Hears what trees send to others.
 */

/**
 * @typedef {object} SpawnOptions
 * @property {number} [seed] For its random draws. By default it counts the agents that were spawned before.
 * @property {Record<string, Value> | Map<string, Value>} [keys] First values for keys and parameters.
 * @property {SharedBlackboard} [shared]
 */

/**
 * @typedef {object} NodeSummary
 * @property {string} kind A built-in node's keyword, or the kind of a task.
 * @property {string} name
 * @property {string} text Its line.
 * @property {Settings} settings As they are written.
 * @property {string} [label]
 * @property {string} [title]
 * @property {string} [file]
 * @property {number} [line]
 */

/** @typedef {NodeSummary & { path: string }} Place */

/**
 * @typedef {object} NodeDetails
 * @property {string} tree The name of the tree that it is in.
 * @property {string} [description]
 * @property {Record<string, any>} properties
 * @property {Node} [parent]
 * @property {Node[]} children
 */

/** @typedef {NodeSummary & NodeDetails} Node */

/**
 * @typedef {object} TraceEvent
 * @property {"tested" | "did" | "ticked" | "aborted" | "paused" | "began" | "finished" | "scored" | "offered" | "chosen"
 *   | "followed" | "entered" | "left" | "sent" | "received" | "claimed" | "refused" | "planned" | "unplanned" | "skipped"
 *   | "yielded" | "suspended" | "reset" | "fault" | "other"} kind
 * @property {string} name Of the node.
 * @property {string} path
 * @property {number} [line]
 * @property {Status} [status]
 * @property {string} [reason]
 * @property {boolean} [first] An action has started.
 * @property {number} [dt]
 * @property {number} [score]
 * @property {string} [by] What has displaced a leaf, or stands in the way of a plan.
 * @property {string} [signal]
 * @property {any} [value]
 * @property {string[]} [steps]
 */

/**
 * @typedef {object} SaveOptions
 * @property {(object: any) => number | bigint | null | undefined} [idOf] The game's id for an object. With none it is left out.
 */

/**
 * @typedef {object} LoadOptions
 * @property {(id: any) => unknown} [find] The object that has an id, or the id itself for an `Entity`.
 */

export {};
