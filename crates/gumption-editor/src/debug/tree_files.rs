//! Which of the folder's files a game's tree is in.

use std::path::Path;

use gumption::{__private::pair_nodes, Tree};
use serde::Serialize;

use crate::{
    document,
    folder::{Content, Folder},
};

/// The files that are read in search of a tree.
const MOST_FILES: usize = 500;

#[derive(Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct TreeFiles {
    /// The entry's first. It is empty if the folder does not have the tree.
    pub files: Vec<String>,
    /// What the page calls the tree's own text, which is in no file.
    stand_in: String,
}

impl TreeFiles {
    /// `sources` are the files that the game read, with the entry's first.
    pub(super) fn find(tree: &Tree, sources: &[String], folder: &Folder) -> Self {
        let shown = |source: &String| {
            let real = folder
                .resolve(source.as_ref())
                .ok()
                .filter(|real| real.is_file() && Path::new(source).is_absolute())?;
            Some(spelt(folder.shown(&real)))
        };
        let files = match sources.first().and_then(shown) {
            Some(_) => sources.iter().filter_map(shown).collect(),
            None => namesake(tree, folder).into_iter().chain(sources.iter().filter_map(shown)).collect(),
        };
        let name =
            tree.main().name().chars().take(60).map(|letter| if letter.is_alphanumeric() { letter } else { '_' });
        Self { files, stand_in: format!("{} (as run).bt", name.collect::<String>()) }
    }

    pub(super) fn has(&self, path: &Path) -> bool {
        self.files.iter().chain([&self.stand_in]).any(|file| Path::new(file) == path)
    }
}

/// The file with a tree of the entry's name that has most of its nodes. Many trees are called `main`, so it takes half.
fn namesake(tree: &Tree, folder: &Folder) -> Option<String> {
    let likeness = |path: &String| {
        let bytes = folder.read(path.as_ref(), Content::Tree).ok()??;
        let reading = document::read(folder, path.as_ref(), &bytes).ok()?;
        let entry = reading.tree.subtrees().find(|subtree| subtree.name() == tree.main().name())?;
        let is_own = entry.position().is_none_or(|position| position.file() == reading.file);
        let shared = pair_nodes(tree, &reading.tree).len();
        (is_own && 2 * shared >= tree.nodes().count()).then_some((shared, path.ends_with(".bt")))
    };
    let files = folder.list(Content::Tree).into_iter().take(MOST_FILES).rev();
    files.filter_map(|path| Some((likeness(&path)?, path))).max_by_key(|&(likeness, _)| likeness).map(|(_, path)| path)
}

/// As a listing has it.
fn spelt(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}
