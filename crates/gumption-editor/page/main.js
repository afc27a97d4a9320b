// Puts the page together, and opens the first file.

import { App } from "./app.js";
import { makeCommands } from "./commands.js";
import { addFileCommands } from "./file-commands.js";
import { listenToKeys } from "./keyboard.js";
import { ServerError } from "./model/server.js";
import { mountPictureTools } from "./picture-tools.js";
import { refactorCommands } from "./refactor-commands.js";
import { mountToolbars } from "./toolbars.js";
import { mountBanners } from "./view/banners.js";
import { mountDebugger } from "./view/debug-views.js";
import { notify } from "./view/dom.js";
import { pickFile } from "./view/file-dialogs.js";
import { Inspector } from "./view/inspector.js";
import { mountPalette } from "./view/palette.js";
import { pending } from "./view/pending.js";
import { Pointer } from "./view/pointer.js";
import { applyPreferences } from "./view/preferences.js";
import { Problems } from "./view/problems.js";
import { Source } from "./view/source.js";
import { mountTrialPanel } from "./view/trial-panel.js";

applyPreferences();
// Whatever the server refuses, and nobody has a better place for, is told in passing.
addEventListener("unhandledrejection", (event) => {
  notify(event.reason.message);
  if (event.reason instanceof ServerError) event.preventDefault();
});

const app = new App();
const { doc, files, survey, canvas, trial, debug } = app;
const inspector = new Inspector(app, new Problems(app));
const commands = makeCommands(app, inspector);
addFileCommands(app, commands);
commands.Refactor = refactorCommands(app);
mountPictureTools(app, commands);
new Source(app);
mountPalette(app, new Pointer(app, () => inspector.focus()));
mountBanners(app);
mountTrialPanel(app);
mountDebugger(app, inspector.nodeDebug);
mountToolbars(app, commands);

// The address names the file and what is being debugged, so that a reload comes back to them.
const address = new URLSearchParams(location.search);
const writeAddress = () => {
  const parts = new URLSearchParams({ file: files.isLoose ? "" : doc.path, ...debug.address });
  const search = `?${parts}`;
  if (doc.path && (location.search !== search || location.hash)) history.replaceState(null, "", search);
};
files.onChange.listen(writeAddress);
debug.onChange.listen(writeAddress);
// The browser keeps unsaved work, but only a server on this same port can get it back.
addEventListener("beforeunload", (event) => {
  if (files.unsaved.length + pending.labels.length + doc.waiting > 0) event.preventDefault();
});
files.reconnection.onRestart.listen(() => trial.isOn && trial.start());

const listing = await files.start();
const named = address.has("file") ? null : listing.firstFile;
const isRecording = /\.rec$/i.test(named ?? "");
const asked = isRecording ? null : (named ?? address.get("file"));
// There is always a document. Failing all else, it is a new file.
const fallbacks = [files.paths.find((file) => file.endsWith(".bt")) ?? files.paths[0], "main.bt", "untitled.bt"];
for (const path of [asked, ...fallbacks]) {
  if (path && !doc.path) await files.open(path).catch((error) => notify(error.message));
}
listenToKeys(app, commands);
canvas.element.focus();
files.watch();
survey.watch();
const isDebugging = await debug.start(address, isRecording ? named : null, listing.firstGame);
if (!isDebugging && !asked && files.paths.length > 1) await pickFile(app);
