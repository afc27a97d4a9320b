// Puts the page together, and opens the first file.

import { App } from "./app.js";
import { makeCommands } from "./commands.js";
import { listenToKeys } from "./keyboard.js";
import { ServerError } from "./model/server.js";
import { mountToolbars } from "./toolbars.js";
import { mountDebugNotes } from "./view/debug-notes.js";
import { mountDebugPanel } from "./view/debug-panel.js";
import { notify } from "./view/dom.js";
import { mountBanners, pickFile } from "./view/file-dialogs.js";
import { Inspector } from "./view/inspector.js";
import { mountPalette } from "./view/palette.js";
import { Pointer } from "./view/pointer.js";
import { applyPreferences } from "./view/preferences.js";
import { mountNodeDebug } from "./view/node-debug.js";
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
const { doc, files, catalog, canvas, trial, debug } = app;
const inspector = new Inspector(app);
const commands = makeCommands(app, inspector);
new Source(app);
mountPalette(app, new Pointer(app, () => inspector.focus()));
mountProblems(app);
mountBanners(app);
mountTrialPanel(app);
mountDebugPanel(app);
mountDebugNotes(app);
mountNodeDebug(app, inspector.nodeDebug);
mountToolbars(app, commands);
debug.onChange.listen(() => debug.isOn && trial.isOn && trial.stop());

// The address names the file and what is being debugged, so that a reload comes back to them.
const address = new URLSearchParams(location.search);
const writeAddress = () => {
  const { subject, sight } = debug;
  const parts = new URLSearchParams({ file: files.isLoose ? "" : doc.path });
  if (subject) parts.set(subject.kind, subject.name);
  if (sight?.process) parts.set("process", `${sight.process}`);
  const search = `?${parts}`;
  if (location.search !== search) history.replaceState(null, "", search);
};
files.onChange.listen(writeAddress);
debug.onChange.listen(writeAddress);
addEventListener("beforeunload", (event) => files.isDirty && !files.isKept && event.preventDefault());

const [listing] = await Promise.all([files.list(), catalog.load()]);
const named = address.has("file") ? null : listing.firstFile;
const isRecording = /\.rec$/i.test(named ?? "");
const [game, recording] = [address.get("game"), isRecording ? named : address.get("recording")];
const asked = isRecording ? null : (named ?? address.get("file"));
// There is always a document. Failing all else, it is a new file.
for (const path of [asked, listing.files.find((file) => file.endsWith(".bt")) ?? listing.files[0], "main.bt"]) {
  if (path && !doc.path) await files.open(path).catch((error) => notify(error.message));
}
listenToKeys(app, commands);
canvas.element.focus();
files.watch();
debug.findGames();
if (recording) await debug.replay(recording);
else if (game !== null) await debug.attach({ name: game, process: Number(address.get("process")) || undefined });
else if (listing.firstGame !== null && !address.has("file")) await debug.open(listing.firstGame);
else if (!asked && listing.files.length > 1) await pickFile(app);
