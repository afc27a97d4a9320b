//! Completion, hover, outlines, quick fixes and highlighting.

mod completion;
mod fixes;
mod reading;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use gumption::Manifest;
use gumption_language::Project;

const MANIFEST: &str = r#"{ "gumption_tasks": 1, "tasks": [
  { "name": "can_see", "kind": "condition", "doc": "Is the player in sight?",
    "settings": [{ "name": "range", "type": "float", "default": 4, "doc": "In metres." }] },
  { "name": "shout", "kind": "instant", "settings": [{ "name": "words", "type": "text", "required": true }] },
  { "name": "chase", "kind": "action", "settings": [
    { "name": "gait", "type": "choice", "choices": ["walk", "sprint"] }, { "name": "quietly", "type": "bool" }] },
  { "name": "Move To", "kind": "action" },
  { "name": "danger", "kind": "scorer" },
  { "name": "foes", "kind": "targets", "settings": [{ "name": "radius", "type": "float" }] }
] }"#;

const MOVES: &str = "## Goes *there*.\ntree travel place speed=2\n  chase\n\ntree main\n  chase\n";

fn main_file() -> &'static Path {
    Path::new("/game/main.bt")
}

/// A project with this text in its main file, a library beside it, and the manifest.
fn project(text: &str) -> Project {
    let mut project = Project::new(BTreeMap::from([(PathBuf::from("/game/lib/moves.bt"), MOVES.to_owned())]));
    project.set_manifest(Some(Manifest::from_json(MANIFEST).unwrap()));
    project.set_text(main_file(), text);
    project
}

/// The same, with the place of the `|` that is taken out of the text.
fn project_with_caret(text: &str) -> (Project, usize) {
    (project(&text.replace('|', "")), text.find('|').unwrap())
}
