//! What the palette offers, and the colours that it shows them in.

use gumption::{Kind, Manifest};
use gumption_language::edit::{self, Entry};
use gumption_picture::Look;
use serde_json::{Value, json};

/// The built-in nodes, and the game's tasks.
pub(crate) fn describe(manifest: Option<&Manifest>) -> Value {
    entries(&edit::catalog(manifest))
}

pub(crate) fn entries(entries: &[Entry]) -> Value {
    let entry = |Entry { label, node, kind, help, group, wraps }: &Entry| {
        let family = kind.map_or("tree", family);
        json!({ "label": label, "node": node, "family": family, "help": help, "group": group, "wraps": wraps })
    };
    entries.iter().map(entry).collect()
}

pub(crate) fn family(kind: Kind) -> &'static str {
    if kind == Kind::Key { "key" } else { Look::of(kind).name }
}
