//! Finds the tree files in folders.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use gumption::Tree;

use crate::error::{Error, Result};

/// A file itself, or each `.bt` file under a folder. A folder that cannot be listed comes with the cause.
pub(crate) fn bt_files(path: &Path) -> Vec<(PathBuf, Result<()>)> {
    let (mut found, mut pending) = (Vec::new(), vec![path.to_owned()]);
    while let Some(path) = pending.pop() {
        if !path.is_dir() {
            found.push((path, Ok(())));
            continue;
        }
        match list(&path) {
            Ok(entries) => pending.extend(entries.into_iter().rev()),
            Err(error) => found.push((path.clone(), Err(Error::unreadable(&path, error)))),
        }
    }
    found
}

/// Whether the folder, read as an XML project, has any file.
pub(crate) fn is_xml_project(folder: &Path) -> bool {
    let mut has_files = false;
    Tree::read_file_with(folder, |_| {
        has_files = true;
        Ok(Vec::new())
    });
    has_files
}

/// The `.bt` files and the folders in a folder, in order. Links to folders are left out, as they can form a cycle.
fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (path, is_hidden) = (entry.path(), entry.file_name().as_encoded_bytes().starts_with(b"."));
        let is_tree = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bt")) && path.is_file();
        if !is_hidden && (is_tree || entry.file_type()?.is_dir()) {
            paths.push(path);
        }
    }
    paths.sort();
    Ok(paths)
}
