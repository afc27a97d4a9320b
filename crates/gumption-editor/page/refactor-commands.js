// Rename, find uses, go to definition, extract and inline. Each starts from the caret if the text has the focus, and
// otherwise from the selected card.

import { showPicker, showPrompt } from "./view/dialogs.js";
import { counted, listed, notify, part } from "./view/dom.js";

/** @import { App } from "./app.js" */
/** @import { Command } from "./commands.js" */
/** @import { Place } from "./model/refactoring.js" */

/** @typedef {{ kind: string, name: string, line: number, column: number, refusal: string | null, source: string | null }} Name `refusal` is why it cannot be renamed, and `source` where the game defines it. */
/** @typedef {{ path: string, line: number, column: number, length: number, text: string, isDefinition: boolean }} Use */

/** @type {Record<string, string>} */
const SIGNS = { key: "$", parameter: "$", label: "@" };
/** @type {Record<string, string>} */
const FAMILIES = { tree: "tree", state: "state", file: "file", task: "action", signal: "instant" };

/** @param {Name} name */
const spelt = ({ kind, name }) => (SIGNS[kind] ?? "") + name;
const textArea = () => /** @type {HTMLTextAreaElement} */ (part("source").querySelector("textarea"));

/** @param {App} app @returns {Command[]} */
export function refactorCommands(app) {
  /** @param {string} name @param {string} keys @param {(app: App, place: Place) => unknown} work @returns {Command} */
  const command = (name, keys, work) => ({
    name,
    keys: keys.split(" "),
    run: async () => {
      const place = await currentPlace(app);
      if (place) await work(app, place);
    },
  });
  return [
    command("Rename", "F2", rename),
    command("Find uses", "Ctrl+U Shift+F12", findUses),
    command("Go to definition", "Ctrl+B F12", goToDefinition),
    command("Extract to a subtree", "X Ctrl+Shift+X", extract),
    command("Inline", "I Ctrl+I", inline),
  ];
}

/** A node of another file is acted on there. @param {App} app @returns {Promise<Place | undefined>} */
async function currentPlace({ doc, files }) {
  await files.flush();
  if (doc.trouble) throw doc.trouble;
  const area = textArea();
  if (area === document.activeElement) {
    const lines = area.value.slice(0, area.selectionStart).split("\n");
    return { line: lines.length, column: lines.at(-1)?.length };
  }
  const card = doc.selected;
  if (card?.line) return { line: card.line };
  if (!card?.link) return void notify("Select a node first, or put the caret in the text.");
  const [path, line] = card.link;
  await files.open(path, line);
  await doc.settled();
  return { line };
}

/** Goes on with the name at a place, after asking which if there are several. @param {string} title @param {Name[]} names @param {(name: Name) => unknown} take */
function chooseName(title, names, take) {
  if (names.length === 0) return notify("There is no name on this line.");
  if (names.length === 1) return take(names[0]);
  const choices = names.map((name) => ({
    label: spelt(name),
    family: FAMILIES[name.kind] ?? "key",
    help: name.kind,
    name,
  }));
  const offer = (/** @type {string} */ typed) => choices.filter(({ label }) => label.includes(typed));
  return showPicker(title, "Which name?", offer, ({ name }) => take(name));
}

/** A place holds for one text, and the disk or a game can bring another under an open dialog. @param {App["doc"]} doc */
function watchText(doc) {
  const { path, text } = doc;
  return () =>
    path === doc.path && text === doc.text ? undefined : "The text has changed meanwhile. Cancel, and choose again.";
}

/** @param {App} app @param {Place} place */
async function rename({ doc, refactoring }, place) {
  const changed = watchText(doc);
  /** @type {Name[] | undefined} */
  const names = await refactoring.find("names", place);
  if (!names) return;
  const able = names.filter(({ refusal }) => !refusal);
  if (able.length === 0 && names[0]?.refusal) return notify(names[0].refusal);
  chooseName("Rename", able, (old) => {
    const help = "Every use in the project is renamed with it.";
    const question = {
      title: `Rename the ${old.kind} ${spelt(old)}`,
      label: "New name",
      value: old.name,
      action: "Rename",
      help,
    };
    showPrompt(question, async (name) => {
      if (name === old.name || changed()) return changed();
      const title = `Renaming \`${spelt(old)}\``;
      tell(`Renamed \`${spelt(old)}\``, await refactoring.change(title, { action: "rename", name }, old));
    });
  });
}

/** @param {App} app @param {Place} place */
async function extract({ doc, refactoring }, place) {
  if (place.column === undefined && doc.selection.length > 1)
    return notify("A subtree has one root, so wrap these in a `sequence` first.");
  const changed = watchText(doc);
  const value = await refactoring.find("nameForBranch", place);
  if (value === undefined) return;
  const help = "The branch becomes a tree of its own, and is given the keys that it uses.";
  showPrompt(
    { title: "Extract to a subtree", label: "Name", value, action: "Extract", help },
    async (name) =>
      changed() ??
      tell(
        `Extracted \`${name}\``,
        await refactoring.change(`Extracting \`${name}\``, { action: "extract", name }, place),
      ),
  );
}

/** @param {App} app @param {Place} place */
async function inline({ refactoring }, place) {
  tell("Inlined the subtree", await refactoring.change("Inlining", { action: "inline" }, place));
}

/** @param {string} done @param {string[] | undefined} paths */
function tell(done, paths) {
  if (paths?.length) notify(`${done} in ${listed(paths)}.`, "done");
}

/** @param {App} app @param {Place} place */
async function findUses(app, place) {
  const names = await app.refactoring.find("names", place);
  if (!names) return;
  await chooseName("Find uses", names, async (name) => {
    const uses = await app.refactoring.find("uses", name);
    if (uses) pickUse(app, `${counted(uses.length, "use")} of ${spelt(name)}`, uses);
  });
}

/** @param {App} app @param {Place} place */
async function goToDefinition(app, place) {
  /** @type {Name[] | undefined} */
  const names = await app.refactoring.find("names", place);
  if (!names) return;
  // A card that leads somewhere is followed, whatever else its line names.
  const leading = place.column === undefined && names.filter(({ kind }) => ["tree", "state"].includes(kind));
  await chooseName("Go to definition", leading && leading.length > 0 ? leading : names, async (name) => {
    /** @type {Use[] | undefined} */
    const found = await app.refactoring.find("definition", name);
    if (!found) return;
    if (found.length > 1) return pickUse(app, `${counted(found.length, "definition")} of ${spelt(name)}`, found);
    if (found.length === 1) return goTo(app, found[0]);
    const why =
      name.kind === "task"
        ? `is a task, defined in ${name.source ?? "the game's own code"}`
        : "is not defined in this project";
    notify(`\`${spelt(name)}\` ${why}.`);
  });
}

/** @param {App} app @param {string} title @param {Use[]} uses */
function pickUse(app, title, uses) {
  const choices = uses.map((use) => ({
    label: use.text.trim(),
    family: "file",
    help: `${use.path}:${use.line}${use.isDefinition ? ", defined here" : ""}`,
    use,
  }));
  const offer = (/** @type {string} */ typed) =>
    choices.filter(({ label, help }) => `${label} ${help}`.toLowerCase().includes(typed.toLowerCase()));
  showPicker(title, "Part of a line, or of a file's name", offer, ({ use }) => goTo(app, use));
}

/** Selects its card, and in the text its name. @param {App} app @param {Use} use */
async function goTo({ doc, files }, { path, line, column, length }) {
  await files.open(path, line);
  await doc.settled();
  const area = textArea();
  const start = area.value.split("\n", line - 1).reduce((sum, text) => sum + text.length + 1, column);
  area.setSelectionRange(start, start + length);
  if (area !== document.activeElement) return;
  // A text area scrolls to its caret only as it takes the focus.
  area.blur();
  area.focus();
}
