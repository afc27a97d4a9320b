// Finds and changes the words of one line, and leaves its other characters as they are.

/** @import { SettingSpec } from "../types.js" */

/**
 * @typedef {object} Word
 * @property {"argument" | "setting" | "bare" | "label" | "title"} role
 * @property {number} start
 * @property {number} valueStart
 * @property {number} end
 * @property {string} value As it is written.
 * @property {string} [key] The setting that it gives, even if it does not name it.
 * @property {boolean} [isFlag]
 */

/**
 * @typedef {object} Grammar What is known of a line from its first word.
 * @property {SettingSpec[]} settings
 * @property {string[]} positional The settings that bare values fill, in order.
 * @property {boolean} hasArgument
 * @property {string} [expression] The argument, where that is an expression without brackets.
 */

const QUOTED = /"(?:[^"\\]|\\.)*"|`(?:[^`\\]|\\.)*`/.source;
const WORD = new RegExp(`[^\\s=#"\`]*(?:(?:${QUOTED})[^\\s=#"\`]*)?`, "y");
const BRACKET = new RegExp(`${QUOTED}|'(?:[^'\\\\]|\\\\.)*'|[()]`, "g");
const NAME = /^(?!\/\/)[\p{L}\p{N}_./-]+$/u;
/** @type {Record<string, string>} */
const ESCAPES = { n: "\n", r: "\r", t: "\t" };

/** @param {string} line @param {number} at */
const skipSpace = (line, at) => line.length - line.slice(at).trimStart().length;

/** @param {string} line @param {number} start */
function wordEnd(line, start) {
  if (line[start] !== "(") {
    WORD.lastIndex = start;
    return start + (WORD.exec(line)?.[0].length ?? 0);
  }
  let depth = 0;
  for (const match of line.slice(start).matchAll(BRACKET)) {
    depth += Number(match[0] === "(") - Number(match[0] === ")");
    if (depth === 0) return start + match.index + 1;
  }
  return start;
}

/** @param {string} text */
export const isOneWord = (text) => wordEnd(text, 0) === text.length;

/** @param {string} text @param {string} mark */
export const quote = (text, mark = '"') =>
  mark +
  text
    .replaceAll("\\", "\\\\")
    .replaceAll(mark, `\\${mark}`)
    .replace(/[\n\r\t]/g, escapeSpace) +
  mark;

/** @param {string} space */
const escapeSpace = (space) => JSON.stringify(space).slice(1, -1);

/** The text of a word, without any quotes. @param {string} word */
export function unquote(word) {
  if (!/^(["`]).*\1$/s.test(word)) return word;
  return word.slice(1, -1).replace(/\\u\{(\w+)\}|\\(.)/g, (whole, hex, letter) => {
    if (letter) return ESCAPES[letter] ?? letter;
    return parseInt(hex, 16) <= 0x10ffff ? String.fromCodePoint(parseInt(hex, 16)) : whole;
  });
}

/** A name, in backticks if it needs them. @param {string} name */
export const spellName = (name) => (NAME.test(name) ? name : quote(name, "`"));

/** @param {string | undefined} a @param {string | undefined} b */
const isSame = (a, b) => a?.toLowerCase() === b?.toLowerCase();

export class Words {
  /** Those after the first. @type {Word[]} */
  all = [];
  #line;
  #grammar;
  #head;

  /** @param {string} line @param {Grammar} grammar */
  constructor(line, grammar) {
    const headStart = skipSpace(line, 0);
    this.#line = line;
    this.#grammar = grammar;
    this.#head = { start: headStart, end: wordEnd(line, headStart) };
    for (let word = this.#next(this.#head.end); word; word = this.#next(word.end)) this.all.push(word);
    this.#nameBareValues();
  }

  /** @param {number} after @returns {Word | undefined} */
  #next(after) {
    const [line, { hasArgument, expression }] = [this.#line, this.#grammar];
    const start = skipSpace(line, after);
    const isBare = line.startsWith(expression ?? "", start);
    // After a keyword that is not reserved, brackets around the whole are not part of the expression.
    const isBracketed = line[start] === "(" && line.slice(start + 1, wordEnd(line, start) - 1).trim() === expression;
    // Flags may stand before an expression: `switch memory $mode`.
    const isArgument = hasArgument && !this.all.some((word) => word.role === "argument") && (isBare || isBracketed);
    let end = isArgument && isBare && expression ? start + expression.length : wordEnd(line, start);
    if (end === start) return undefined;
    const first = line.slice(start, end);
    if (!isArgument && line[skipSpace(line, end)] === "=") {
      const valueStart = skipSpace(line, skipSpace(line, end) + 1);
      end = wordEnd(line, valueStart);
      return { role: "setting", key: unquote(first), start, valueStart, end, value: line.slice(valueStart, end) };
    }
    const role = isArgument ? "argument" : first[0] === "@" ? "label" : first[0] === '"' ? "title" : "bare";
    const valueStart = start + Number(role === "label");
    return { role, start, valueStart, end, value: line.slice(valueStart, end) };
  }

  #nameBareValues() {
    const bare = this.all.filter((word) => word.role === "bare");
    for (const word of bare) {
      const flag = this.#grammar.settings.find((spec) => spec.type === "bool" && isSame(spec.name, word.value));
      if (flag) Object.assign(word, { key: flag.name, value: "true", isFlag: true });
    }
    const free = this.#grammar.positional.filter((key) => !this.setting(key));
    for (const word of bare) word.key ??= free.shift();
  }

  get #end() {
    return (this.all.at(-1) ?? this.#head).end;
  }

  /** @param {Word["role"]} role */
  find(role) {
    return this.all.find((word) => word.role === role);
  }

  /** @param {string} key */
  setting(key) {
    return this.all.find((word) => word.key === key) ?? this.all.find((word) => isSame(word.key, key));
  }

  /** @param {string} head */
  withHead(head) {
    return this.#splice(this.#head.start, this.#head.end, head);
  }

  /** Another node in its place, with the same label, title, properties and comment. @param {string} content */
  withContent(content) {
    // The label after `refresh` is another node's.
    const keepsLabel = ![content, this.#line].some((line) => /^\s*refresh\s/.test(line));
    const notes = this.all.filter(
      ({ role, key }) => (role === "label" && keepsLabel) || role === "title" || key?.startsWith("meta."),
    );
    const kept = notes.map((word) => this.#line.slice(word.start, word.end));
    return this.#splice(this.#head.start, this.#end, [content, ...kept].join(" "));
  }

  /** @param {"argument" | "label" | "title"} role @param {string} value Empty removes it. */
  withWord(role, value) {
    const word = this.find(role);
    if (word) return value ? this.#splice(word.valueStart, word.end, value) : this.#without(word);
    if (!value) return this.#line;
    if (role === "argument") return this.#splice(this.#head.end, this.#head.end, ` ${value}`);
    return role === "label" ? this.#adding(`@${value}`, this.find("title")) : this.#adding(value);
  }

  /** @param {string} key @param {string} value Empty removes it. @param {boolean} [asFlag] @returns {string} */
  withSetting(key, value, asFlag = false) {
    const word = this.setting(key);
    const spelt = asFlag && value === "true" ? key : `${spellName(key)}=${value}`;
    if (!word) return value ? this.withMore(spelt) : this.#line;
    if (word.role === "setting") return value ? this.#splice(word.valueStart, word.end, value) : this.#without(word);
    // Bare, text in double quotes would be the title.
    if (value) return this.#splice(word.start, word.end, word.isFlag || value[0] === '"' ? spelt : value);
    // A later bare value would slide into the gap, so it is given its name.
    const later = this.all.findLast((other) => other.role === "bare" && other.key && !other.isFlag);
    if (word.isFlag || !later || later === word) return this.#without(word);
    const named = this.#splice(later.start, later.start, `${spellName(later.key ?? "")}=`);
    return new Words(named, this.#grammar).withSetting(key, "");
  }

  /** With more words after its settings. @param {string} text */
  withMore(text) {
    return this.#adding(
      text,
      this.all.find((note) => note.role === "label" || note.role === "title"),
    );
  }

  /** @param {string} text @param {Word} [before] */
  #adding(text, before) {
    return before
      ? this.#splice(before.start, before.start, `${text} `)
      : this.#splice(this.#end, this.#end, ` ${text}`);
  }

  /** @param {Word} word */
  #without(word) {
    return this.#splice(this.#line.slice(0, word.start).trimEnd().length, word.end, "");
  }

  /** @param {number} start @param {number} end @param {string} text */
  #splice(start, end, text) {
    return this.#line.slice(0, start) + text + this.#line.slice(end);
  }
}
