// Asks where to write a file and in which format, and replaces one only when told to.

import { plainPath, stem } from "../model/paths.js";
import { call, ServerError } from "../model/server.js";
import { showDialog } from "./dialogs.js";
import { fill, html, notify, prose } from "./dom.js";

/** @typedef {{ format: string, name: string, ending: string, refusal?: string | null }} Format */

/**
 * @param {string} title
 * @param {string} name Without an ending.
 * @param {Format[]} formats
 * @param {() => object} contents
 * @param {(path: string) => unknown} [then] Text that it returns is told as a failure.
 * @param {{ first?: Format, note?: string }} [options]
 */
export function askToWrite(title, name, formats, contents, then, { first = formats[0], note } = {}) {
  const path = html("input", {
    "aria-label": "File name",
    value: name + first.ending,
    spellcheck: "false",
    autofocus: true,
  });
  const options = formats.map((format) => html("option", { selected: format === first }, format.name));
  const select = html("select", { "aria-label": "Format" }, ...options);
  const message = html("p", { class: "refusal", role: "alert" });
  // A button of its own, which neither a second Enter nor a double click reaches.
  const overwrite = html(
    "button",
    { type: "button", class: "plain danger", click: (event) => write(event, true) },
    "Replace it",
  );

  const ask = (refusal = formats[select.selectedIndex].refusal, isTaken = false) => {
    fill(message, refusal ? prose(refusal) : []);
    overwrite.hidden = !isTaken;
  };
  /** @param {Event} event @returns {Promise<void>} */
  const write = async (event, replace = false) => {
    event.preventDefault();
    const target = plainPath(path.value);
    try {
      await call("write", { ...contents(), format: formats[select.selectedIndex].format, path: target, replace });
    } catch (error) {
      if (!(error instanceof ServerError)) throw error;
      const isTaken = error.isConflict;
      return ask(isTaken ? `${target} exists already. Replace it, or give another name.` : error.message, isTaken);
    }
    close();
    const failure = await then?.(target);
    if (typeof failure === "string") notify(failure);
    else notify(`Wrote ${target}`, "done");
  };
  select.addEventListener("change", () => (path.value = stem(path.value) + formats[select.selectedIndex].ending));
  path.addEventListener("input", () => {
    const named = formats.findIndex(({ ending }) => path.value.trim().toLowerCase().endsWith(ending));
    if (named >= 0) select.selectedIndex = named;
  });
  const form = html(
    "form",
    { submit: write, input: () => ask() },
    note && html("p", {}, ...prose(note)),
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
