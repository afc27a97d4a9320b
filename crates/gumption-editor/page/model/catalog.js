// The nodes that can be added, and what is known of each.

import { keywordOf } from "../text/edits.js";
import { quote, spellName } from "../text/words.js";
import { call } from "./server.js";
import { Signal } from "./signal.js";

/** @import { Builtin, SettingSpec, Task } from "../types.js" */
/** @import { Grammar } from "../text/words.js" */
/** @import { Card, Outline } from "./outline.js" */
/** @typedef {{ label: string, line: string, family: string, help: string, group: string, takesChildren?: boolean }} Entry */

/** What a new node starts with, where its keyword is not enough. @type {Record<string, string>} */
const STARTERS = {
  option: "name",
  consider: "$input",
  wait: "1s",
  timeout: "5s",
  cooldown: "5s",
  limit: "1",
  run: "name",
  switch: "$state",
  case: "0",
  every: "250ms",
  ensure: "$target",
  check: "true",
  set: "$count = 0",
  on: "signal",
  key: "$name",
  state: "idle",
  to: "name",
  for: "$target each=targets",
  refresh: "@label",
  receive: "signal",
  await: "signal",
  send: "signal",
  claim: "place",
  achieve: "true",
  effect: "$done = true",
};

/** @type {Record<string, string>} */
const FAMILIES = { condition: "condition", scorer: "condition", instant: "instant", action: "action" };
const GROUPS = ["Your game", "Composites", "Utility", "States", "Planning", "Decorators", "Leaves", "Trees"];
const TREE_HELP = "A tree of its own, which others can run.";

/** @type {SettingSpec} */
const LOOSE = { name: "compat.loose", type: "bool", help: "Take the kind from what the game binds the name to." };
/** What any child can have under these parents. It belongs to the place and not to the node. @type {Map<string | undefined, SettingSpec>} */
const SHARES = new Map([
  ["random", { name: "weight", type: "float", default: "1", help: "Its share of the draws." }],
  ["achieve", { name: "cost", type: "float", default: "1", help: "What a plan pays for it." }],
]);

/** The setting that a node has for its parent's sake. @param {Card} card */
export const shareOf = (card) => SHARES.get(card.parent?.kind);

/** @param {Builtin} builtin */
function starterOf({ keyword, positional, settings }) {
  const needed = settings.find(({ name, isRequired }) => name === positional && isRequired);
  return STARTERS[keyword] ?? (needed?.type === "duration" ? "1s" : needed ? "name" : "");
}

/** @param {Builtin} builtin */
function groupOf({ keyword, mostChildren }) {
  if (["utility", "option", "consider"].includes(keyword)) return "Utility";
  if (["states", "state", "to", "enter", "exit", "leave"].includes(keyword)) return "States";
  if (["plan", "achieve", "effect"].includes(keyword)) return "Planning";
  if (keyword === "key") return "Trees";
  if (mostChildren > 1 || ["case", "default"].includes(keyword)) return "Composites";
  return mostChildren === 1 ? "Decorators" : "Leaves";
}

export class Catalog {
  /** @type {Map<string, Builtin>} */
  builtins = new Map();
  /** @type {Task[]} */
  tasks = [];
  onChange = new Signal();

  async load() {
    /** @type {{ builtins: Builtin[], tasks: Task[] }} */
    const { builtins, tasks } = await call("catalog");
    this.builtins = new Map(builtins.map((builtin) => [builtin.keyword, builtin]));
    this.tasks = tasks;
    this.onChange.send();
  }

  /** @param {Card} card */
  taskOf({ task }) {
    const named = this.tasks.filter(({ name }) => name === task?.[0]);
    return named.find(({ kind }) => kind === task?.[1]) ?? named[0];
  }

  /**
   * A keyword that is not reserved reads as a task until its node is complete.
   * @param {Card} card
   */
  builtinOf(card) {
    const mayBeUnfinished = ["action", "composite"].includes(card.kind) && !this.taskOf(card);
    const namesake = mayBeUnfinished ? this.builtins.get(card.name) : undefined;
    return this.builtins.get(card.kind) ?? (namesake?.isReserved ? undefined : namesake);
  }

  /**
   * The keyword that some text starts with, unless the game has a task of that name.
   * @param {string} text @param {Outline} outline
   */
  kindOf(text, outline) {
    const word = keywordOf(text);
    if (this.builtins.get(word)?.isReserved !== false) return word;
    const isInFile = outline.cards.some(
      ({ kind, name, parent }) => kind === "action" && name === word && !parent?.kind.startsWith("state"),
    );
    const isTask = this.tasks.some(({ name }) => name === word) || (isInFile && text.trim() === word);
    return isTask ? "action" : word;
  }

  /** @param {Card} card */
  helpOf(card) {
    if (card.kind === "tree") return TREE_HELP;
    return this.taskOf(card)?.help || this.builtinOf(card)?.help || "";
  }

  /** @param {Card} card */
  mostChildren(card) {
    const isCustom = card.kind === "composite" || (card.kind === "action" && this.taskOf(card)?.kind === "composite");
    return this.builtinOf(card)?.mostChildren ?? (isCustom ? Infinity : 0);
  }

  /** @param {Card} card @param {Outline} outline @returns {Grammar} */
  grammar(card, outline) {
    const builtin = this.builtinOf(card);
    const callee = outline.trees.find((tree) => card.kind === "run" && tree.name === card.name);
    /** @type {SettingSpec[]} */
    const parameters = (callee?.parameters ?? []).map(([name, preset]) => {
      return { name, type: "other", default: preset, isRequired: preset === null };
    });
    const own = [...parameters, ...(this.taskOf(card)?.settings ?? [])];
    const share = shareOf(card);
    // The game's own `effect sparks` has no expression.
    const hasArgument = Boolean(builtin?.hasArgument) && builtin?.keyword === card.kind;
    const modes = card.kind === "composite" ? (this.builtins.get("race")?.settings ?? []) : [];
    const bare = card.kind === "key" ? "type" : !builtin?.hasArgument && builtin?.positional;
    const settings = (builtin?.settings ?? modes).filter(
      (spec) => !builtin?.hasArgument || spec.name !== builtin.positional,
    );
    return {
      settings: [
        ...own.filter(({ name }) => name !== share?.name),
        ...settings,
        ...(share ? [share] : []),
        ...(card.task ? [LOOSE] : []),
      ],
      positional: bare ? [bare] : own.map((spec) => spec.name),
      hasArgument: card.kind === "tree" || hasArgument,
      expression: card.expression,
    };
  }

  /** How a line calls a task. @param {string} name @param {string} kind */
  spell(name, kind) {
    if (kind === "scorer") return `consider ${spellName(name)}`;
    if (kind === "targets") return `option name each=${quote(name)} into=$target`;
    const word = name.toLowerCase();
    const isKeyword = this.builtins.get(word)?.isReserved || ["tree", "use"].includes(word);
    return (isKeyword ? quote(name, "`") : spellName(name)) + ({ condition: "?", instant: "!" }[kind] ?? "");
  }

  /** The manifest's tasks, those that the file names, the built-ins and the trees. @param {Outline} outline */
  entries(outline) {
    const tasks = new Map(this.tasks.map((task) => [task.name, task]));
    for (const [name, kind] of outline.cards.flatMap((card) => (card.task ? [card.task] : []))) {
      if (!tasks.has(name))
        tasks.set(name, { name, kind, help: `Your game's ${kind}, known only from this file.`, settings: [] });
    }
    /** @type {Entry[]} */
    const entries = [...tasks.values()].map(({ name, kind, help }) => {
      const line = this.spell(name, kind);
      const label = kind === "targets" ? `option each=${name}` : line;
      return {
        label,
        line,
        help,
        family: FAMILIES[kind] ?? "decorator",
        group: "Your game",
        takesChildren: kind === "composite",
      };
    });
    for (const builtin of this.builtins.values()) {
      const { keyword, family, help, mostChildren } = builtin;
      const line = `${keyword} ${starterOf(builtin)}`.trim();
      entries.push({ label: keyword, line, family, help, group: groupOf(builtin), takesChildren: mostChildren > 0 });
    }
    let number = outline.trees.length + 1;
    while (outline.trees.some((tree) => tree.name === `tree_${number}`)) number++;
    entries.push({ label: "tree", line: `tree tree_${number}`, family: "tree", help: TREE_HELP, group: "Trees" });
    for (const { name, title } of outline.trees) {
      const line = `run ${spellName(name)}`;
      entries.push({
        label: title ? `run "${title}"` : line,
        line,
        family: "call",
        help: `Runs the tree ${name}.`,
        group: "Trees",
      });
    }
    return entries.sort((a, b) => GROUPS.indexOf(a.group) - GROUPS.indexOf(b.group));
  }
}
