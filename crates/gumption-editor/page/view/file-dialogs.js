// Opening, saving and exporting, and what the user is told when the disk and the page disagree.

import { call, ServerError } from "../model/server.js";
import { split, trace } from "../text/lines.js";
import { showDialog, showPicker } from "./dialogs.js";
import { counted, fill, html, notify, part, prose } from "./dom.js";

/** @import { App } from "../app.js" */
/** @typedef {{ format: string, name: string, ending: string }} Format */

/** @type {Format[]} */
const FORMATS = [
  { format: "behavior3", name: "Behavior3 JSON", ending: ".json" },
  { format: "postfix", name: "Postfix text", ending: ".btp" },
  { format: "bytecode", name: "Bytecode, for a game to ship", ending: ".btb" },
  { format: "bt", name: ".bt text", ending: ".bt" },
];

/** @param {string} path */
const stem = (path) => path.replace(/(\.test| \(as run\))?\.[^./]*$/, "");

/** @param {App} app */
export async function pickFile({ files, doc, debug }) {
  const listing = await files.list();
  const offer = (/** @type {string} */ typed) => {
    const isMatch = (/** @type {string} */ path) => path.toLowerCase().includes(typed.toLowerCase());
    const found = listing.files.filter(isMatch);
    const fresh = `${typed.replace(/\.bt$/, "") || "main"}.bt`;
    const isWanted = (typed || found.length === 0) && !listing.files.includes(fresh);
    return [
      ...found.map((label) => ({ label, family: "file" })),
      ...listing.recordings.filter(isMatch).map((label) => ({ label, family: "record", help: "A recording." })),
      ...(isWanted ? [{ label: fresh, family: "add", help: "A new file." }] : []),
    ];
  };
  showPicker("Open a file", "Part of its name, or a name for a new one", offer, ({ label, family }) =>
    family === "record" ? debug.replay(label) : label !== doc.path && files.open(label),
  );
}

/** A converted file is never saved over, so it asks for a name. Returns whether it is saved by now. @param {App} app */
export async function save(app) {
  const { files, doc } = app;
  if (files.base.isConverted) {
    const contents = () => ({ text: doc.text, encoding: files.base.encoding });
    askToWrite("Save as .bt", stem(doc.path), FORMATS.slice(-1), contents, (path) => goOnIn(app, path));
    return false;
  }
  const isSaved = await files.save();
  if (isSaved) await handOver(app);
  else notify("The file has changed on disk. Choose which version to keep.");
  return isSaved;
}

/** Takes the file that has just been written for the document's own. @param {App} app @param {string} path */
async function goOnIn({ files, debug }, path) {
  await files.moveTo(path);
  await debug.reload();
}

/** @param {App} app */
async function handOver({ debug, doc }) {
  const isTaken = await debug.reload();
  if (!debug.refusal) notify(`Saved ${doc.path}${isTaken ? ", and the game took it." : ""}`, "done");
}

/** @param {App} app */
export function saveRecording({ debug }) {
  const name = (debug.sight?.agent?.name || debug.subject?.name || "").replace(/\.rec$/i, "");
  const formats = [{ format: "recording", name: "Recording", ending: ".rec" }];
  const contents = () => ({ session: debug.subject?.session });
  askToWrite("Save the ticks as a recording", name.match(/[\p{L}\p{N}]+/gu)?.join("-") ?? "agent", formats, contents);
}

/** @param {App} app */
export function exportTree(app) {
  const { doc, files } = app;
  const contents = () => ({ draft: doc.draft, text: doc.text, encoding: files.base.encoding });
  askToWrite("Export", stem(doc.path), FORMATS, contents, (path) => path === doc.path && goOnIn(app, path));
}

/** A scenario names its tree's file, so that must hold what was run. @param {App} app */
export async function saveScenario(app) {
  const { doc, files, trial } = app;
  const isOnDisk = !files.isDirty && !files.clash && files.base.version !== null;
  if (!isOnDisk && !(await save(app))) return;
  const formats = [{ format: "scenario", name: "Scenario", ending: ".test.json" }];
  askToWrite("Save the run as a scenario", stem(doc.path), formats, () => ({
    trial: trial.started?.trial,
    tree: doc.path,
  }));
}

/**
 * @param {string} title
 * @param {string} name Without an ending.
 * @param {Format[]} formats
 * @param {() => object} contents
 * @param {(path: string) => unknown} [then]
 */
function askToWrite(title, name, formats, contents, then) {
  const path = html("input", {
    "aria-label": "File name",
    value: name + formats[0].ending,
    spellcheck: "false",
    autofocus: true,
  });
  const select = html(
    "select",
    { "aria-label": "Format" },
    ...formats.map((format) => html("option", {}, format.name)),
  );
  const message = html("p", { class: "refusal", role: "alert" });
  // A button of its own, which neither a second Enter nor a double click reaches.
  const overwrite = html(
    "button",
    { type: "button", class: "plain danger", click: (event) => write(event, true) },
    "Replace it",
  );

  const ask = (refusal = "", isTaken = false) => {
    fill(message, refusal ? prose(refusal) : []);
    overwrite.hidden = !isTaken;
  };
  /** @param {Event} event @returns {Promise<void>} */
  const write = async (event, replace = false) => {
    event.preventDefault();
    const target = path.value.trim();
    try {
      await call("write", { ...contents(), format: formats[select.selectedIndex].format, path: target, replace });
    } catch (error) {
      if (!(error instanceof ServerError)) throw error;
      return ask(
        error.isConflict ? `${target} exists already. Replace it, or give another name.` : error.message,
        error.isConflict,
      );
    }
    close();
    await then?.(target);
    notify(`Wrote ${target}`, "done");
  };
  select.addEventListener("change", () => (path.value = stem(path.value) + formats[select.selectedIndex].ending));
  const form = html(
    "form",
    { submit: write, input: () => ask() },
    formats.length > 1 && html("label", {}, "Format", select),
    html("label", {}, "File name", path),
    message,
    html(
      "footer",
      {},
      overwrite,
      html("button", { type: "button", class: "plain", click: () => close() }, "Cancel"),
      html("button", { class: "primary" }, "Write file"),
    ),
  );
  ask();
  const close = showDialog(title, "form", [form]);
}

/** @param {App} app */
export function mountBanners(app) {
  const { files, doc } = app;
  let shown = "";
  /** @param {string} label @param {() => void} click */
  const button = (label, click) => html("button", { class: "plain", click }, label);
  /** @param {string} tone @param {string} text @param {(Element | false)[]} buttons */
  const banner = (tone, text, ...buttons) =>
    html("div", { class: `banner ${tone}` }, html("span", {}, ...prose(text)), ...buttons);

  files.onChange.listen(() => {
    const { clash, trouble, isKept, base } = files;
    const isGone = base.version === null && base.text !== "";
    const state = [doc.path, clash?.version, trouble, isKept, isGone, base.isConverted, base.losses];
    if (shown === (shown = JSON.stringify(state))) return;
    const losses = () =>
      showDialog(
        "Problems in the original",
        "form",
        base.losses.map((loss) => html("p", {}, ...prose(loss))),
      );
    fill(part("banners"), [
      trouble && banner("error", trouble),
      !isKept && banner("warning", "The browser cannot keep your unsaved work, so save it before you leave."),
      isGone &&
        !clash &&
        banner(
          "warning",
          `${doc.path} has been moved or deleted. Its text stays here, and you can save it.`,
          button("Open another", () => pickFile(app)),
        ),
      clash &&
        banner(
          "warning",
          `${doc.path} has changed on disk, and you have unsaved changes. Undo brings back the version that you leave.`,
          button("Compare", () => compare(clash.text, doc.text)),
          button("Keep mine", () => files.settle("mine")),
          button("Take the disk's", () => files.settle("theirs")),
        ),
      base.isConverted &&
        banner(
          "note",
          files.isLoose
            ? "This is the tree as it ran, without its comments. Saving makes a new file of it."
            : `${doc.path} is shown as \`.bt\` text. Save it as that, or export it.`,
          base.losses.length > 0 && button(`${counted(base.losses.length, "problem")} in the original`, losses),
        ),
    ]);
  });
}

/** Side by side, with the lines marked that the other lacks. @param {string} disk @param {string} mine */
function compare(disk, mine) {
  /** @param {string} title @param {string} text @param {string} other */
  const column = (title, text, other) => {
    const others = split(other);
    const lines = trace(text, other).map(({ text, from = 0 }) =>
      html("div", { class: others[from - 1]?.text === text ? undefined : "differs" }, text || " "),
    );
    return html("section", { "aria-label": title }, html("h3", {}, title), html("pre", {}, ...lines));
  };
  showDialog("Two versions", "compare", [html("div", {}, column("On disk", disk, mine), column("Mine", mine, disk))]);
  document.querySelector(".differs")?.scrollIntoView({ block: "center" });
}
