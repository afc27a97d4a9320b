// The parts of the page that the views and the commands share.

import { Catalog } from "./model/catalog.js";
import { Debugger } from "./model/debugger.js";
import { TreeDocument } from "./model/document.js";
import { Editing } from "./model/editing.js";
import { Files } from "./model/files.js";
import { Overlay } from "./model/overlay.js";
import { NodeMarks } from "./model/marks.js";
import { Playback } from "./model/playback.js";
import { Refactoring } from "./model/refactoring.js";
import { Survey } from "./model/survey.js";
import { Trial } from "./model/trial.js";
import { Canvas } from "./view/canvas.js";
import { notify } from "./view/dom.js";
import { pending } from "./view/pending.js";

export class App {
  doc = new TreeDocument();
  catalog = new Catalog();
  files = new Files(this.doc, this.catalog, () => pending.commit());
  survey = new Survey(this.doc, this.files);
  refactoring = new Refactoring(this.doc, this.files, notify);
  editing = new Editing(this.doc, notify);
  overlay = new Overlay();
  playback = new Playback(this.overlay);
  trial = new Trial(this.doc, this.playback);
  nodeMarks = new NodeMarks(this.doc, this.files);
  debug = new Debugger(this.doc, this.files, this.nodeMarks, this.overlay);
  canvas = new Canvas(this.doc, this.overlay, this.nodeMarks);
}
