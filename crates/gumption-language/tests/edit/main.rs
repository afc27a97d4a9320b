//! The visual editor's edits, from text to text.

mod fields;
mod properties;
mod structure;

use gumption::{Manifest, Tree};
use gumption_language::edit::{Edit, File, Result};

const TASKS: &str = r#"{ "gumption_tasks": 1, "tasks": [
    { "name": "can_see", "kind": "condition", "doc": "", "settings": [] },
    { "name": "danger", "kind": "scorer", "doc": "", "settings": [] },
    { "name": "patrol", "kind": "action", "doc": "", "settings": [] },
    { "name": "go", "kind": "action", "doc": "Walks.", "settings": [
        { "name": "speed", "type": "float", "required": false, "doc": "" },
        { "name": "to", "type": "vector", "required": false, "doc": "" },
        { "name": "with", "type": "entity", "required": false, "doc": "" },
        { "name": "cry", "type": "text", "required": false, "doc": "" },
        { "name": "found", "type": "output", "required": false, "doc": "" }
    ] }
] }"#;

fn with_file<T>(text: &str, work: impl FnOnce(&File<'_>) -> T) -> T {
    let (tree, manifest) = (Tree::read("a.bt", text.as_bytes()), Manifest::from_json(TASKS).unwrap());
    work(&File::new("a.bt", text, &tree, Some(&manifest)))
}

fn edit(text: &str, edit: Edit) -> Result<String> {
    with_file(text, |file| file.edit(&edit)).map(|edited| edited.text())
}
