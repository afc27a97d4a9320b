export { Agent } from "./agent.js";
export { Behavior } from "./behavior.js";
export { SharedBlackboard } from "./blackboard.js";
export { Call } from "./call.js";
export { Crowd } from "./crowd.js";
export { memoryBytes } from "./engine.js";
export { GumptionError } from "./errors.js";
export { init } from "./init.js";
export { Selector } from "./selector.js";
export { condition, instant, scorer } from "./tasks.js";
export { Tree } from "./tree.js";
export * from "./types.js";
export { Duration, Entity, FAILURE, RUNNING, SUCCESS, Status, Vector } from "./values.js";

/** @typedef {import("./errors.js").Problem} Problem */
/** @typedef {import("./tree.js").TreeOptions} TreeOptions */
/** @typedef {import("./crowd.js").CrowdOptions} CrowdOptions */
