// Puts the page together, and opens the first file.

import { App } from "./app.js";
import { makeCommands } from "./commands.js";
import { listenToKeys } from "./keyboard.js";
import { ServerError } from "./model/server.js";
import { mountToolbars } from "./toolbars.js";
import { notify } from "./view/dom.js";
import { mountBanners, pickFile } from "./view/file-dialogs.js";
import { Inspector } from "./view/inspector.js";
import { mountPalette } from "./view/palette.js";
import { Pointer } from "./view/pointer.js";
import { applyPreferences } from "./view/preferences.js";
import { mountProblems } from "./view/problems.js";
import { Source } from "./view/source.js";
import { mountTrialPanel } from "./view/trial-panel.js";

applyPreferences();
// Whatever the server refuses, and nobody has a better place for, is told in passing.
addEventListener("unhandledrejection", (event) => {
  notify(event.reason.message);
  if (event.reason instanceof ServerError) event.preventDefault();
});

const app = new App();
const { doc, files, catalog, canvas, editing } = app;
const inspector = new Inspector(app);
const commands = makeCommands(app, inspector);
new Source(app);
mountPalette(app, new Pointer(canvas, doc, editing, () => inspector.focus()));
mountProblems(app);
mountBanners(app);
mountTrialPanel(app);
mountToolbars(app, commands);

// The address names the file, so that a reload comes back to it.
files.onChange.listen(() => {
  const search = `?${new URLSearchParams({ file: doc.path })}`;
  if (location.search !== search) history.replaceState(null, "", search);
});
addEventListener("beforeunload", (event) => files.isDirty && !files.isKept && event.preventDefault());

const [listing] = await Promise.all([files.list(), catalog.load()]);
const asked = new URLSearchParams(location.search).get("file") ?? listing.firstFile;
// There is always a document. Failing all else, it is a new file.
for (const path of [asked, listing.files.find((file) => file.endsWith(".bt")) ?? listing.files[0], "main.bt"]) {
  if (path && !doc.path) await files.open(path).catch((error) => notify(error.message));
}
listenToKeys(app, commands);
canvas.element.focus();
if (!asked && listing.files.length > 1) await pickFile(app);
files.watch();
