// Opening, making, saving and exporting files.

import { folderOf, plainPath, stem } from "../model/paths.js";
import { call } from "../model/server.js";
import { showPicker, showPrompt } from "./dialogs.js";
import { counted, listed, notify } from "./dom.js";
import { pending } from "./pending.js";
import { askToWrite } from "./write-dialog.js";

/** @import { App } from "../app.js" */
/** @import { FileBuffer } from "../model/buffer.js" */
/** @import { Format } from "./write-dialog.js" */

/** @type {Format} */
const BT = { format: "bt", name: ".bt text", ending: ".bt" };
/** @type {Format[]} */
const OTHER_FORMATS = [
  { format: "behavior3", name: "Behavior3 JSON", ending: ".json" },
  { format: "postfix", name: "Postfix text", ending: ".btp" },
  { format: "bytecode", name: "Bytecode, for a game to ship", ending: ".btb" },
];

/** @param {string} typed */
const newPath = (typed) => plainPath(`${typed.replace(/\.bt$/, "")}.bt`);

/** @param {App} app */
export async function pickFile({ files, doc, debug }) {
  const { recordings } = await files.list();
  const { paths } = files;
  const state = (/** @type {string} */ path) =>
    doc.buffers.get(path)?.isUnsaved || files.otherVersions(path).length > 0 ? "Unsaved changes." : undefined;
  const offer = (/** @type {string} */ typed) => {
    const isMatch = (/** @type {string} */ path) => path.toLowerCase().includes(typed.toLowerCase());
    const [found, fresh] = [paths.filter(isMatch), newPath(typed || "main")];
    const isWanted = (typed || found.length === 0) && !found.includes(fresh);
    return [
      ...found.map((label) => ({ label, family: "file", help: state(label) })),
      ...recordings.filter(isMatch).map((label) => ({ label, family: "record", help: "A recording." })),
      ...(isWanted ? [{ label: fresh, family: "add", help: paths.includes(fresh) ? "" : "A new file." }] : []),
    ];
  };
  showPicker("Open a file", "Part of its name, or a name for a new one", offer, ({ label, family }) =>
    family === "record" ? debug.replay(label) : family === "add" ? files.create(label) : files.open(label),
  );
}

/** @param {App} app */
export function newFile({ files, doc }) {
  showPrompt({ title: "New file", label: "File name", value: folderOf(doc.path), action: "Create" }, async (typed) => {
    if (/(^|[/\\])(\.bt)?$/.test(typed)) return "Give it a name.";
    const path = newPath(typed);
    await files.list();
    const isBlank = path === doc.path && doc.buffer.base.version === null && !doc.buffer.isUnsaved;
    if (files.paths.includes(path) && !isBlank) return `${path} exists already.`;
    return files.create(path);
  });
}

/** Saves the shown file, with those that a refactoring changed together with it. @param {App} app */
export async function save(app) {
  const { files, doc } = app;
  if (!(await isReadyToSave(app))) return;
  if (doc.buffer.base.isConverted) return saveAs(app);
  const buffers = files.withPartners([doc.buffer]);
  const clashing = buffers.find(({ clash }) => clash);
  if (clashing) notify(clashMessage(clashing));
  else await saveAndTell(app, buffers);
}

/** @param {App} app */
export async function saveAll(app) {
  const { files, doc } = app;
  if (!(await isReadyToSave(app))) return;
  const { buffer } = doc;
  const isGone = buffer.base.version === null && !buffer.isUnsaved && buffer.text !== "";
  await saveAndTell(app, isGone ? [buffer, ...files.unsaved] : files.unsaved);
}

/** @param {App} app */
const isReadyToSave = ({ files }) =>
  files.flush().then(
    () => true,
    (error) => notify(`Nothing was saved. ${error.message}`),
  );

/** @param {FileBuffer} buffer */
const clashMessage = ({ path }) => `${path} has changed on disk. Choose which version to keep.`;

/** Returns the paths that were saved, and why the others were not. @param {App} app @param {FileBuffer[]} buffers */
async function saveEach({ files }, buffers) {
  const [saved, refusals] = /** @type {string[][]} */ ([[], []]);
  for (const buffer of buffers) {
    try {
      if (buffer.base.isConverted)
        refusals.push(`${buffer.path} is in another format. Open it, and save it as \`.bt\`.`);
      else if (await files.save(buffer)) saved.push(buffer.path);
      else refusals.push(clashMessage(buffer));
    } catch (error) {
      refusals.push(/** @type {Error} */ (error).message);
    }
  }
  return { saved, refusals: [...new Set(refusals)] };
}

/** @param {App} app @param {FileBuffer[]} buffers */
async function saveAndTell(app, buffers) {
  const { debug, files } = app;
  const { saved, refusals } = await saveEach(app, buffers);
  if (saved.length === 0 && refusals.length > 0) refusals[0] = `Nothing was saved. ${refusals[0]}`;
  refusals.push(...pending.labels.map((label) => `What is typed for \`${label}\` was not taken, and is not saved.`));
  const isTaken = saved.length > 0 && (await debug.reload(saved));
  const done = saved.length > 0 ? [`Saved ${listed(saved)}${isTaken ? ", and the game took it." : ""}`] : [];
  if (refusals.length > 0) return notify([...done, ...refusals].join("\n"));
  const rest = files.unsaved.length > 0 ? [`Unsaved changes remain in ${counted(files.unsaved.length, "file")}.`] : [];
  if (!debug.refusal) notify([done[0] ?? "Everything is saved.", ...rest].join("\n"), "done");
}

/** A converted file is never saved over, so this asks for a name. @param {App} app @param {string} [note] */
function saveAs(app, note) {
  askToWrite(
    "Save as .bt",
    stem(app.doc.path),
    [BT],
    () => contentsOf(app),
    (path) => goOnIn(app, path),
    { note },
  );
}

/** @param {App} app */
const contentsOf = ({ doc }) => ({
  draft: doc.draft,
  text: doc.text,
  from: doc.path,
  encoding: doc.buffer.base.encoding,
});

/** Takes the file that has just been written for the document's own. @param {App} app @param {string} path */
async function goOnIn({ files, debug }, path) {
  await files.moveTo(path);
  await debug.reload();
}

/** Offers first a format that can hold the tree: the file's own if that can. @param {App} app */
export async function exportTree(app) {
  const { doc, files } = app;
  await files.flush();
  const refusals = await call("formats", doc.draft);
  const formats = [...OTHER_FORMATS, BT].map((format) => ({ ...format, refusal: refusals[format.format] }));
  const able = formats.filter(({ refusal }) => !refusal);
  const first = able.find(({ ending }) => ending !== BT.ending && doc.path.endsWith(ending)) ?? able[0];
  const name =
    stem(doc.path) + (stem(doc.path) + first.ending === doc.path && !doc.buffer.base.isConverted ? "-copy" : "");
  const left = pending.labels.map((label) => `\`${label}\``);
  const note = left.length > 0 ? `What is typed for ${listed(left)} was not taken, and is left out.` : undefined;
  const then = (/** @type {string} */ path) => path === doc.path && goOnIn(app, path);
  askToWrite("Export", name, formats, () => contentsOf(app), then, { first, note });
}

/** A scenario names its tree's file, so that is saved with it, and so are the files that it uses. @param {App} app */
export async function saveScenario(app) {
  const { doc, files, trial, debug } = app;
  const { buffer } = doc;
  if (buffer.isLoose || (buffer.base.isConverted && buffer.isUnsaved))
    return saveAs(app, "A scenario names its tree's file, so the tree needs one first.");
  const isBehind = (/** @type {FileBuffer} */ other) =>
    other === buffer
      ? buffer.isUnsaved || buffer.base.version === null
      : other.isUnsaved && doc.outline.used.includes(other.path);
  const needed = files.withPartners([...doc.buffers.values()].filter(isBehind));
  const clashing = needed.find(({ clash }) => clash);
  if (clashing) return notify(clashMessage(clashing));

  const names = listed(needed.map(({ path }) => path));
  const note = needed.length > 0 ? `A scenario runs the files on disk, so this also saves ${names}.` : undefined;
  const formats = [{ format: "scenario", name: "Scenario", ending: ".test.json" }];
  const contents = () => ({ trial: trial.started?.trial, tree: doc.path });
  const then = async (/** @type {string} */ path) => {
    const { saved, refusals } = await saveEach(app, needed);
    if (saved.length > 0) await debug.reload(saved);
    return refusals.length > 0 && `Wrote ${path}, but not all that it runs.\n${refusals.join("\n")}`;
  };
  askToWrite("Save the run as a scenario", stem(doc.path), formats, contents, then, { note });
}
