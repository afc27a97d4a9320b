//! Finds the scenario files in folders.

use std::{
    collections::BTreeSet,
    fs, io,
    path::{Path, PathBuf},
};

use super::json::Json;
use crate::{
    error::{Error, Result},
    source::Source,
};

/// Fields that mark a Behavior3 tree, a project, a saved project and a task manifest.
const FOREIGN_FIELDS: [&str; 4] = ["nodes", "trees", "data", "gumption_tasks"];

/// Each file among `paths` and each scenario under a folder among them, or why a folder cannot be listed.
pub(crate) fn find(paths: &[PathBuf]) -> Vec<(PathBuf, Result<()>)> {
    let (mut found, mut visited) = (Vec::new(), BTreeSet::new());
    let mut pending: Vec<_> = paths.iter().rev().cloned().collect();
    while let Some(path) = pending.pop() {
        if !path.is_dir() {
            found.push((path, Ok(())));
            continue;
        }
        match list(&path, &mut visited) {
            Ok(entries) => pending.extend(entries.into_iter().rev()),
            Err(error) => found.push((path.clone(), Err(Error::unreadable(&path, error)))),
        }
    }
    found
}

/// The folders and scenarios in a folder, in order. One that links lead to again has none.
fn list(folder: &Path, visited: &mut BTreeSet<PathBuf>) -> io::Result<BTreeSet<PathBuf>> {
    let mut entries = BTreeSet::new();
    if visited.insert(folder.canonicalize()?) {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let (path, is_hidden) = (entry.path(), entry.file_name().as_encoded_bytes().starts_with(b"."));
            if !is_hidden && (path.is_dir() || may_be_scenario(&path)) {
                entries.insert(path);
            }
        }
    }
    Ok(entries)
}

/// A file that cannot be read may be a broken scenario, and passing over it would hide that.
fn may_be_scenario(path: &Path) -> bool {
    let is_json = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    let is_pipe_or_device = path.exists() && !path.is_file();
    is_json && !is_pipe_or_device && !is_foreign(path).unwrap_or(false)
}

fn is_foreign(path: &Path) -> Result<bool> {
    let source = Source::read(path)?;
    let fields = Json::parse(&source)?.fields()?;
    let has_any = |names: &[&str]| fields.iter().any(|field| names.contains(&&*field.name));
    Ok(has_any(&FOREIGN_FIELDS) && !has_any(&["tree", "expect"]))
}
