//! Reads trees through Godot, which also finds them in an exported game.
//!
//! The engine knows a file by its path on the disk, so that the debugger can open it. People see `res://`.

use std::{io, path::Path};

use godot::{
    classes::{Engine, FileAccess},
    prelude::*,
};
use gumption::Tree;

/// The endings of trees' files. Other JSON and XML stay with their own loaders.
pub(crate) const ENDINGS: [&str; 8] = ["bt", "btp", "btb", "b3", "btproj", "bt.json", "b3.json", "bt.xml"];

pub(crate) fn project_settings() -> Gd<Object> {
    Engine::singleton().get_singleton("ProjectSettings").expect("Godot has its settings before any extension")
}

pub(crate) fn on_disk(path: &str) -> String {
    project_settings().call("globalize_path", vslice![path]).to_string()
}

pub(crate) fn in_project(path: &str) -> String {
    project_settings().call("localize_path", vslice![path]).to_string()
}

/// Rewrites the paths in a message.
pub(crate) fn localized(message: &str) -> String {
    let root = on_disk("res://");
    if root.len() > 1 { message.replace(&root, "res://") } else { message.into() }
}

/// The tree, and the other files that it uses.
pub(crate) fn read(path: &str) -> (Tree, Vec<String>) {
    let mut opened = Vec::new();
    let tree = Tree::read_file_with(on_disk(path), |file: &Path| {
        let file = in_project(&file.to_string_lossy());
        opened.push(file.clone());
        if !FileAccess::file_exists(&file) {
            return Err(io::ErrorKind::NotFound.into());
        }
        let bytes = FileAccess::get_file_as_bytes(&file);
        match FileAccess::get_open_error() {
            godot::global::Error::OK => Ok(bytes.to_vec()),
            cause => Err(io::Error::other(godot::global::error_string(cause.ord().into()).to_string())),
        }
    });
    (tree, opened.into_iter().skip(1).collect())
}
