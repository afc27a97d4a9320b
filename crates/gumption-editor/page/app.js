// The parts of the page that the views and the commands share.

import { Catalog } from "./model/catalog.js";
import { TreeDocument } from "./model/document.js";
import { Editing } from "./model/editing.js";
import { Files } from "./model/files.js";
import { Playback } from "./model/playback.js";
import { Trial } from "./model/trial.js";
import { Canvas } from "./view/canvas.js";
import { notify } from "./view/dom.js";

export class App {
  doc = new TreeDocument();
  catalog = new Catalog();
  files = new Files(this.doc, this.catalog);
  editing = new Editing(this.doc, this.catalog, notify);
  playback = new Playback();
  trial = new Trial(this.doc, this.playback);
  canvas = new Canvas(this.doc, this.playback);
}
