import { dispatch } from "./dispatch.js";
import { imports, isStarted, start } from "./engine.js";

/** @typedef {string | URL | Response | BufferSource | WebAssembly.Module} EngineSource */

/** @type {Promise<void> | undefined} */
let starting;

/**
 * Loads the engine, once. A page awaits this before it uses anything else; in Node there is nothing to do.
 * @param {EngineSource | Promise<EngineSource>} [source] `gumption.wasm`, for a bundler that does not find it by itself.
 * @returns {Promise<void>}
 */
export async function init(source) {
  if (isStarted()) return;
  starting ??= compile(source ?? new URL("gumption.wasm", import.meta.url))
    .then((module) => WebAssembly.instantiate(module, imports(dispatch)))
    .then(start)
    .finally(() => (starting = undefined));
  return starting;
}

/**
 * @internal
 * @param {BufferSource} bytes
 */
export function initNow(bytes) {
  start(new WebAssembly.Instance(new WebAssembly.Module(bytes), imports(dispatch)));
}

/** @type {(source: EngineSource | Promise<EngineSource>) => Promise<WebAssembly.Module>} */
async function compile(source) {
  source = await source;
  if (typeof source === "string" || source instanceof URL) source = await fetch(source);
  if (source instanceof WebAssembly.Module) return source;
  if (!(source instanceof Response)) return WebAssembly.compile(/** @type {BufferSource} */ (source));
  const type = source.headers.get("Content-Type");
  // A development server answers for a file that it lacks with its front page.
  if (!source.ok || type?.startsWith("text/html")) {
    throw new Error(`gumption's engine is not at ${source.url}: give \`init\` the address of gumption.wasm`);
  }
  return type === "application/wasm"
    ? WebAssembly.compileStreaming(source)
    : WebAssembly.compile(await source.arrayBuffer());
}
