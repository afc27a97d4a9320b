import { GumptionError, refuseUnknown } from "./errors.js";
import { own, request } from "./runtime.js";
import { withSettings } from "./settings.js";

/** @import { Node, TaskKind, Value } from "./types.js" */

/**
 * Values for a tree's `<variables>`. Text is read as its setting needs it, so `"2s"` is a duration.
 * @typedef {Record<string, Value> | Map<string, Value> | ((name: string) => Value)} Variables
 */

/**
 * @typedef {object} TreeOptions
 * @property {Variables} [variables]
 * @property {string} [main] The tree in the file that agents start in.
 */

/** @typedef {string | Uint8Array | ArrayBuffer} Contents */
/** @typedef {(path: string) => Contents | Promise<Contents>} Reader */

/**
 * Where the files of a tree are read from. Node has another.
 * @internal
 */
export const files = {
  /** @type {(source: string | URL) => [path: string, read: Reader]} */
  open(source) {
    const url = new URL(source, globalThis.location?.href);
    // A bundler may have put a small file into its address.
    const first = url.pathname.startsWith("/") ? decodeURIComponent(url.pathname) : "tree";
    const read = async (/** @type {string} */ path) => {
      const address = path === first ? url : new URL(path.split("/").map(encodeURIComponent).join("/"), url);
      const response = await fetch(address, { cache: "no-cache" });
      if (!response.ok) throw new Error(`the server has answered ${response.status}`);
      return response.arrayBuffer();
    };
    return [first, read];
  },
};

/** A tree as it was read, in any of gumption's formats. It never changes. */
export class Tree {
  /**
   * @internal
   * @type {number}
   */
  number;
  /** @type {Node[] | undefined} */
  #nodes;

  /**
   * @private
   * @param {number} number
   */
  constructor(number) {
    if (typeof number !== "number") throw new TypeError("a Tree comes from `Tree.parse` or `Tree.load`");
    this.number = own(this, number);
  }

  /**
   * @internal
   * @param {number} number
   */
  static of(number) {
    return new Tree(number);
  }

  /**
   * Reads a file's text or bytes, or Behavior3 JSON that has been parsed already.
   * @param {Contents | object} contents
   * @param {TreeOptions & { name?: string }} [options] `name` is for messages.
   */
  static parse(contents, { name = "tree", ...options } = {}) {
    const isParsed =
      typeof contents === "object" && !(contents instanceof Uint8Array || contents instanceof ArrayBuffer);
    const [path] = request("tree.read", name, []).missing;
    const { tree, missing } = request("tree.read", name, [[path, isParsed ? JSON.stringify(contents) : contents]]);
    if (missing) throw new GumptionError(`${name} uses ${missing[0]}, so it has to be read with \`Tree.load\``);
    return new Tree(tree).with(options);
  }

  /**
   * Reads a file with those that it uses: from the disk in Node, and with `fetch` in a browser.
   * @param {string | URL} source
   * @param {TreeOptions & { read?: Reader }} [options] `read` gives each file in the game's own way.
   */
  static async load(source, { read: own, ...options } = {}) {
    const [path, read] = own ? [String(source), own] : files.open(source);
    const attempt = async (/** @type {string} */ path) => {
      try {
        return [path, await read(path)];
      } catch (error) {
        return [path, { error: error instanceof Error ? error.message : String(error) }];
      }
    };
    for (const found = []; ;) {
      const { tree, missing } = request("tree.read", path, found);
      if (!missing) return new Tree(tree).with(options);
      found.push(...(await Promise.all(missing.map(attempt))));
    }
  }

  /**
   * The same tree with more of its variables filled in, or with another entry.
   * @param {TreeOptions} options
   * @returns {Tree}
   */
  with({ variables, main, ...rest }) {
    refuseUnknown(rest);
    if (!variables && main === undefined) return this;
    const lookUp = (/** @type {string} */ name) => {
      if (typeof variables === "function") return variables(name);
      if (variables instanceof Map) return variables.get(name);
      return variables && Object.hasOwn(variables, name) ? variables[name] : undefined;
    };
    const values = Object.fromEntries(this.variables.map((name) => [name, lookUp(name)]));
    return new Tree(request("tree.choose", this.number, values, main));
  }

  /**
   * The name of the entry.
   * @returns {string}
   */
  get name() {
    return this.#about().name;
  }

  /** @returns {string | undefined} */
  get title() {
    return this.#about().title;
  }

  /** @returns {string | undefined} */
  get description() {
    return this.#about().description;
  }

  /** @returns {Record<string, any>} */
  get properties() {
    return this.#about().properties;
  }

  /** @returns {{ name: string, default: any }[]} */
  get parameters() {
    return this.#about().parameters;
  }

  /**
   * The names of all the trees in the file.
   * @returns {string[]}
   */
  get trees() {
    return this.#about().trees;
  }

  /**
   * Those that have no value yet.
   * @returns {string[]}
   */
  get variables() {
    return request("tree.variables", this.number);
  }

  /**
   * Every task that it names. A behavior tells which are `unbound`.
   * @returns {{ name: string, kind: TaskKind | "composite" }[]}
   */
  get tasks() {
    return request("tree.tasks", this.number);
  }

  /**
   * The nodes of all its trees, each before its children.
   * @returns {Node[]}
   */
  get nodes() {
    if (this.#nodes) return this.#nodes;
    /** @type {Node[]} */
    const nodes = [];
    for (const described of request("tree.nodes", this.number)) {
      const node = { ...withSettings(described), parent: nodes[described.parent - 1], children: [] };
      node.parent?.children.push(node);
      nodes.push(node);
    }
    return (this.#nodes = nodes);
  }

  /** The entry's top node. */
  get root() {
    const { name } = this;
    return /** @type {Node} */ (this.nodes.find((node) => node.tree === name));
  }

  /**
   * As `.bt` text.
   * @returns {string}
   */
  toString() {
    return request("tree.text", this.number);
  }

  #about() {
    return request("tree.about", this.number);
  }
}
