//! Reads the files that `use` lines name.

use alloc::{collections::BTreeSet, format, vec::Vec};
use std::path::{Path, PathBuf};

use super::{read_bytes, read_with};
use crate::{
    diagnostic::Diagnostic,
    tree::{Tree, UseLine},
};

/// A file whose `use` lines are being followed.
struct Open {
    path: PathBuf,
    identity: PathBuf,
    lines: alloc::vec::IntoIter<UseLine>,
}

/// Reads a file with all that it uses, each once. `open_file` gives the bytes of each.
pub(super) fn read(path: &Path, mut open_file: impl FnMut(&Path) -> Result<Vec<u8>, Diagnostic>) -> Tree {
    let (mut tree, path) = match path {
        #[cfg(feature = "xml")]
        // The folder is read as if it were a file in itself that includes all the others.
        folder if folder.is_dir() => (read_with(|data| super::xml::read_folder(folder, data)), folder.join("*")),
        file => (read_with(|data| read_bytes(&file.to_string_lossy(), &open_file(file)?, data)), file.into()),
    };
    let mut open = alloc::vec![opened(&mut tree, path)];
    let mut included = BTreeSet::new();
    while let Some(file) = open.last_mut() {
        let Some(line) = file.lines.next() else {
            open.pop();
            continue;
        };
        let path = file.path.with_file_name("").join(line.path.replace('\\', "/"));
        let identity = identity(&path);
        let bytes = if let Some(start) = open.iter().position(|file| file.identity == identity) {
            let names: Vec<_> = open[start..]
                .iter()
                .map(|file| &file.path)
                .chain([&path])
                .map(|path| format!("{}", path.display()))
                .collect();
            Err(Diagnostic::error(format!("these files use each other in a cycle: {}", names.join(" uses "))))
        } else if included.insert(identity) {
            open_file(&path)
        } else {
            continue;
        };
        match bytes {
            Ok(bytes) => {
                tree.data_mut().include(&line.path, Tree::read(&path.to_string_lossy(), &bytes).into_data());
                open.push(opened(&mut tree, path));
            }
            Err(error) => {
                let error = error.at(tree.position(line.span));
                tree.data_mut().lack_file(error);
            }
        }
    }
    tree.data_mut().link();
    tree
}

fn opened(tree: &mut Tree, path: PathBuf) -> Open {
    Open { identity: identity(&path), path, lines: core::mem::take(&mut tree.data_mut().uses).into_iter() }
}

fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}
