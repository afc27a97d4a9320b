// The project's files, with those marked that have unsaved work or errors.

import { folderOf } from "../model/paths.js";
import { recall, remember } from "../model/storage.js";
import { counted, fill, html, notify, part, refill, set } from "./dom.js";
import { icon } from "./icons.js";
import { pending } from "./pending.js";

/** @import { App } from "../app.js" */
/** @typedef {{ path: string, unsaved: string, errors: number, warnings: number, isShown: boolean, isOwn: boolean }} Row */

/** @param {App} app @param {HTMLButtonElement} saveAll @param {HTMLElement} newFile */
export function mountFileList(app, saveAll, newFile) {
  const { doc, files, survey, debug } = app;
  const [list, summary] = [html("ul", { class: "scroll" }), html("span", { class: "marks" })];
  const toggle = html(
    "button",
    { class: "toggle", "aria-label": "Files" },
    icon("running"),
    html("h3", {}, "Files"),
    summary,
  );
  // The debugger needs the room, so it has a choice of its own.
  const choice = () => (debug.isOn ? "files while debugging" : "files");
  const unfold = (isOpen = recall(choice()) ?? !debug.isOn) => {
    list.hidden = !isOpen;
    set(toggle, { "aria-expanded": Boolean(isOpen) });
  };
  toggle.addEventListener("click", () => {
    unfold(list.hidden);
    remember(choice(), !list.hidden);
  });
  debug.onSubject.listen(() => unfold());
  unfold();
  fill(part("files"), [html("header", {}, toggle, saveAll, newFile), list]);

  let last = "";
  const show = () => {
    const rows = files.paths.map((path) => rowOf(app, path));
    if (last === (last = JSON.stringify(rows))) return;
    refill(
      list,
      rows,
      (row) => row.path,
      (row) => makeRow(app, row.path),
      updateRow,
    );
    const sum = (/** @type {(row: Row) => number} */ count) => rows.reduce((all, row) => all + count(row), 0);
    const unsaved = sum((row) => Number(Boolean(row.unsaved)));
    fill(
      summary,
      marks(
        unsaved > 0 ? `${counted(unsaved, "file")} unsaved` : "",
        sum((row) => row.errors),
        0,
      ),
    );
    saveAll.hidden = !rows.some((row) => row.isOwn);
  };
  for (const signal of [files.onChange, survey.onChange, pending.onChange, doc.onSelection]) signal.listen(show);
  doc.onLoad.listen(() => {
    show();
    list.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  });
}

/** @param {App} app @param {string} path @returns {Row} */
function rowOf({ doc, files, survey }, path) {
  const [buffer, isShown] = [doc.buffers.get(path), path === doc.path];
  const isOwn = Boolean(buffer?.isUnsaved) || (isShown && pending.labels.length > 0);
  const own = buffer?.clash ? "unsaved changes, and changed on disk" : "unsaved changes";
  const unsaved = isOwn ? own : files.otherVersions(path).length > 0 ? "unsaved changes from another tab" : "";
  const { errors = 0, warnings = 0 } = survey.byPath.get(path) ?? {};
  return { path, unsaved, errors, warnings, isShown, isOwn };
}

/** @param {App} app @param {string} path */
function makeRow({ doc, files, canvas }, path) {
  const open = (/** @type {MouseEvent} */ event) => {
    if (event.detail > 0) canvas.element.focus();
    return files.open(path);
  };
  const revert = () => {
    const buffer = doc.buffers.get(path);
    if (!buffer?.isUnsaved) return;
    files.revert(buffer);
    notify(`Discarded the changes to ${path}. Undo in that file brings them back.`, "done");
  };
  const discard = `Discard the changes to ${path}`;
  return html(
    "li",
    { "data-path": path },
    html("button", { class: "name", click: open }, pathLabel(path), html("span", { class: "marks" })),
    html("button", { class: "discard", "aria-label": discard, title: discard, click: revert }, icon("undo")),
  );
}

/** @param {Element} element @param {Row} row */
function updateRow({ children: [name, discard] }, { path, unsaved, errors, warnings, isShown, isOwn }) {
  const problems = errors > 0 ? counted(errors, "error") : warnings > 0 && counted(warnings, "warning");
  const label = [path, unsaved, problems].filter(Boolean).join(", ");
  if (name.getAttribute("aria-label") !== label) fill(name.children[1], marks(unsaved, errors, warnings));
  set(name, { "aria-label": label, title: label, "aria-current": isShown ? "page" : undefined });
  set(discard, { hidden: !isOwn });
}

/** @param {string} unsaved @param {number} errors @param {number} warnings */
function marks(unsaved, errors, warnings) {
  const count = html("span", { class: `count ${errors > 0 ? "error" : "warning"}` }, `${errors || warnings}`);
  return [errors + warnings > 0 && count, unsaved && html("span", { class: "unsaved", title: unsaved })];
}

/** Where there is little room, the folder gives way before the name does. @param {string} path */
export function pathLabel(path) {
  const folder = folderOf(path);
  const name = html("span", {}, path.slice(folder.length));
  return html("span", { class: "path" }, folder && html("span", { class: "quiet" }, folder), name);
}
