// The buttons around the picture, each of which runs a command.

import { spellKeys } from "./commands.js";
import { debugButtons } from "./view/debug-toolbar.js";
import { fill, html, part, set } from "./view/dom.js";
import { mountFileList, pathLabel } from "./view/file-list.js";
import { icon } from "./view/icons.js";
import { pending } from "./view/pending.js";
import { searchBox } from "./view/search.js";
import { mountTimeline } from "./view/timeline.js";

/** @import { App } from "./app.js" */
/** @import { Commands } from "./commands.js" */

const SHORT_NAMES = {
  Rename: "Rename",
  "Find uses": "Uses",
  "Go to definition": "Definition",
  "Extract to a subtree": "Extract",
  Inline: "Inline",
};

/** @param {App} app @param {Commands} commands */
export function mountToolbars(app, commands) {
  const { doc, files, trial, playback, canvas, debug } = app;
  const byName = new Map(
    Object.values(commands)
      .flat()
      .map((command) => [command.name, command]),
  );
  /** With no `style`, it shows only its icon. @param {string} name @param {string} sign @param {string} [style] */
  const button = (name, sign, style) => {
    const { keys = [], run } = byName.get(name) ?? {};
    const click = (/** @type {MouseEvent} */ event) => {
      // After a click, though not after a key, the next key is for the tree.
      if (event.detail > 0 && !(name in SHORT_NAMES)) canvas.element.focus();
      run?.();
    };
    const title = keys.length > 0 ? `${name} (${spellKeys(keys[0])})` : name;
    return html(
      "button",
      { class: style ?? "square", "aria-label": name, title, click },
      sign && icon(sign),
      style && html("span", {}, name),
    );
  };
  /** @param {HTMLElement} element @param {string} sign @param {string} name */
  const relabel = (element, sign, name) => {
    if (element.textContent !== name) fill(set(element, { "aria-label": name }), [icon(sign), html("span", {}, name)]);
  };

  const [file, state] = [button("Open", "file", "file"), html("span", { id: "state", class: "quiet" })];
  const [undo, redo, tryIt, play] = [
    button("Undo", "undo"),
    button("Redo", "redo"),
    button("Try", "action", "plain"),
    button("Play", "action", "plain"),
  ];
  const scenario = button("Save as scenario", "", "plain");
  const { debugIt, follow } = debugButtons(app, button, relabel);
  fill(part("toolbar"), [
    html("img", { src: "icon.svg", alt: "gumption" }),
    file,
    state,
    html("span", { class: "spring" }),
    searchBox(app),
    undo,
    redo,
    html("hr"),
    button("Show the text", "text"),
    button("Switch theme", "theme"),
    button("Keys", "keyboard"),
    html("hr"),
    tryIt,
    debugIt,
    button("Export", "export", "plain"),
    button("Save", "", "primary"),
  ]);
  mountFileList(app, button("Save all", "", "flat"), button("New file", "add"));
  const refactorings = Object.entries(SHORT_NAMES).map(([name, short]) => fill(button(name, "", "flat"), [short]));
  // The focus stays where it is, since that says whether the caret or the selected card is meant.
  set(fill(part("refactor-tools"), refactorings), { mousedown: (event) => event.preventDefault() });
  fill(part("node-tools"), [
    button("Add", "add", "flat"),
    button("Wrap", "wrap", "flat"),
    button("Replace", "replace", "flat"),
    button("Duplicate", "duplicate"),
    button("Delete", "remove"),
  ]);
  fill(part("view-tools"), [follow, button("Zoom out", "minus"), button("Fit", "fit"), button("Zoom in", "add")]);
  const start = fill(button("Add", "", "primary"), [icon("add"), "Add a node"]);
  fill(part("welcome"), [
    html("h2", {}, "Start a tree"),
    html(
      "p",
      {},
      "Most begin with a selector. Press ",
      html("kbd", {}, "A"),
      " and type a name, take a node from the palette, or write the text.",
    ),
    start,
  ]);
  mountTimeline(app, [
    button("Restart", "restart"),
    button("Back a tick", "back"),
    button("Tick", "step", "primary"),
    play,
    scenario,
  ]);

  const update = () => {
    const { base, isUnsaved } = doc.buffer;
    const isDirty = isUnsaved || pending.labels.length > 0 || (Boolean(doc.trouble) && doc.waiting > 0);
    document.title = `${isDirty || files.unsaved.length > 0 ? "• " : ""}${doc.path || "No file"} – gumption`;
    const name = doc.path || "Open a file";
    if (file.textContent !== name) fill(set(file, { "aria-label": name }), [icon("file"), pathLabel(name)]);
    const isNowhere = files.isLoose || base.version === null;
    const saved = isNowhere ? "Not on disk" : base.isConverted ? "Converted" : "Saved";
    state.textContent = !doc.path ? "" : isDirty ? "Unsaved changes" : saved;
    state.classList.toggle("dirty", isDirty);
    undo.disabled = doc.past.length === 0 && !(doc.trouble && doc.waiting > 0);
    redo.disabled = doc.future.length === 0;
    scenario.disabled = playback.frames.length === 0;
    relabel(tryIt, trial.isOn ? "stop" : "action", trial.isOn ? "Stop" : "Try");
    relabel(play, playback.isPlaying ? "pause" : "action", playback.isPlaying ? "Pause" : "Play");
    part("welcome").hidden = !doc.path || doc.text.trim() !== "";
    part("palette").hidden = trial.isOn || debug.isOn;
    part("node-tools").hidden = !doc.selected;
    set(canvas.element, { "aria-busy": doc.isBusy || !doc.path });
    // Until there is a file, what is typed or added would have nowhere to go.
    part("left").inert = part("side").inert = !doc.path;
  };
  for (const signal of [
    files.onChange,
    pending.onChange,
    doc.onBusy,
    doc.onSelection,
    playback.onChange,
    debug.onSubject,
  ])
    signal.listen(update);
  update();
}
