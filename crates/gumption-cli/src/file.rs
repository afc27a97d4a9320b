//! Writes files so that a crash leaves the old contents or the new.

use std::{fs, path::Path};

use gumption::{__private::replace_file, Tree};

use crate::error::{Error, Result};

/// [`write`] for what was made from `source`, which it must not replace.
pub(crate) fn write_result(path: &Path, source: &Path, bytes: &[u8]) -> Result<()> {
    keep_apart_from_tree(path, source)?;
    write(path, bytes)
}

/// Fails if the result is the tree's file, or one that the tree uses.
pub(crate) fn keep_apart_from_tree(result: &Path, tree: &Path) -> Result<()> {
    let mut files = Vec::new();
    if result.is_file() {
        Tree::read_file_with(tree, |file| {
            files.push(file.to_owned());
            // A pipe can be read only once.
            if file.is_file() { fs::read(file) } else { Ok(Vec::new()) }
        });
    }
    files.iter().try_for_each(|file| keep_apart(result, file, "tree"))
}

/// Fails if the two are one file. `what` is what the error calls the source.
pub(crate) fn keep_apart(result: &Path, source: &Path, what: &str) -> Result<()> {
    if matches!((result.canonicalize(), source.canonicalize()), (Ok(a), Ok(b)) if a == b) {
        return Err(Error::new(format!("the result would overwrite the {what}, {}", result.display())));
    }
    Ok(())
}

pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    replace_file(path, bytes).map_err(|cause| Error::unwritable(path, cause))
}
