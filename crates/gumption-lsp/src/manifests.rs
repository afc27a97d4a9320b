//! Says which manifest is for which folder, and keeps each as it is on the disk.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use gumption::{Diagnostic, Manifest};

use crate::{
    scan::{self, Stamp, USUAL_MANIFEST},
    uri::without_dots,
};

/// A manifest's path, by the folder that it is for. The empty path is above every folder.
pub(crate) type Choice = BTreeMap<PathBuf, PathBuf>;

/// For one that the user has named. A relative path is tried in each root, and else is the server's own.
pub(crate) fn named(path: &Path, roots: &[PathBuf]) -> Choice {
    let places = roots.iter().map(|root| (root.clone(), without_dots(&root.join(path))));
    let mut choice: Choice = places.filter(|(_, path)| path.exists()).collect();
    let own = std::path::absolute(path).ok().filter(|own| own.exists() || roots.is_empty());
    let general = choice.values().next().cloned().or(own).or_else(|| Some(roots.first()?.join(path)));
    choice.extend(general.map(|path| (PathBuf::new(), without_dots(&path))));
    choice
}

/// Each is for its own folder. The only one in a Cargo package, or else in a root, is for all of that.
pub(crate) fn nearest<'a>(found: impl Iterator<Item = &'a Path>, roots: &[PathBuf]) -> Choice {
    let mut found: Vec<_> = found.filter_map(|path| Some((path.parent()?, path))).collect();
    // Of two in one folder the last counts.
    found.sort_by_key(|(_, path)| path.ends_with(USUAL_MANIFEST));
    let mut choice: Choice = found.into_iter().map(|(folder, path)| (folder.into(), path.into())).collect();
    for (folder, path) in choice.clone() {
        let is_top = |above: &&Path| roots.iter().any(|root| root == above) || above.join("Cargo.toml").exists();
        let is_alone = |top: &&Path| choice.iter().all(|(folder, own)| *own == path || !folder.starts_with(top));
        if let Some(top) = folder.ancestors().find(is_top).filter(is_alone) {
            choice.insert(top.into(), path);
        }
    }
    choice
}

#[derive(Default)]
pub(crate) struct Manifests {
    choice: Choice,
    files: BTreeMap<PathBuf, Loaded>,
}

struct Loaded {
    stamp: Stamp,
    /// The last that could be read, so that the trees' diagnostics stay while the file is broken.
    manifest: Option<Manifest>,
    errors: Vec<Diagnostic>,
}

impl Manifests {
    /// Reads what has changed, and says whether anything has.
    pub(crate) fn update(&mut self, choice: Choice) -> bool {
        let mut has_changed = choice != self.choice;
        self.files.retain(|path, _| choice.values().any(|own| own == path));
        for path in choice.values() {
            let (stamp, old) = (scan::stamp(path), self.files.get(path));
            if old.is_some_and(|old| old.stamp == stamp) {
                continue;
            }
            let (manifest, errors) = match load(path) {
                Ok(manifest) => (Some(manifest), Vec::new()),
                Err(errors) => (old.and_then(|old| old.manifest.clone()), errors),
            };
            self.files.insert(path.clone(), Loaded { stamp, manifest, errors });
            has_changed = true;
        }
        self.choice = choice;
        has_changed
    }

    pub(crate) fn by_folder(&self) -> impl Iterator<Item = (PathBuf, Manifest)> {
        self.choice.iter().filter_map(|(folder, path)| Some((folder.clone(), self.files[path].manifest.clone()?)))
    }

    /// The manifest that is for a tree file.
    pub(crate) fn path_for(&self, file: &Path) -> Option<&Path> {
        self.choice.iter().rfind(|(folder, _)| file.starts_with(folder)).map(|(_, path)| &**path)
    }

    /// What is wrong with a file, if it is a manifest.
    pub(crate) fn errors_of(&self, path: &Path) -> Option<&[Diagnostic]> {
        Some(&self.files.get(path)?.errors)
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.keys().map(PathBuf::as_path)
    }
}

fn load(path: &Path) -> Result<Manifest, Vec<Diagnostic>> {
    if path.exists() && !path.is_file() {
        return Err(vec![Diagnostic::error(format!("the manifest {} is not a file", path.display()))]);
    }
    Manifest::load(path).map_err(|error| error.diagnostics().into())
}
