//! Reads the files that `use` lines name.

use alloc::{collections::BTreeSet, format, vec::Vec};
use core::{
    future::ready,
    pin::pin,
    task::{Context, Poll, Waker},
};
use std::path::{Component, Path, PathBuf};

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
    let (tree, path) = match path {
        #[cfg(feature = "xml")]
        // The folder is read as if it were a file in itself that includes all the others.
        folder if folder.is_dir() => (read_with(|data| super::xml::read_folder(folder, data)), folder.join("*")),
        file => (read_first(file, open_file(file)), file.into()),
    };
    let on_disk = |path: &Path| path.canonicalize().unwrap_or_else(|_| without_dots(path));
    match pin!(follow(tree, path, on_disk, |path| ready(open_file(path)))).poll(&mut Context::from_waker(Waker::noop()))
    {
        Poll::Ready(tree) => tree,
        Poll::Pending => unreachable!("every file is ready at once"),
    }
}

/// As [`read`], for files that take a while and need not be on any disk.
pub(super) async fn read_async<F: Future<Output = Result<Vec<u8>, Diagnostic>>>(
    path: &Path,
    mut open_file: impl FnMut(PathBuf) -> F,
) -> Tree {
    let bytes = open_file(without_dots(path)).await;
    follow(read_first(path, bytes), path.into(), without_dots, |path| open_file(without_dots(path))).await
}

fn read_first(path: &Path, bytes: Result<Vec<u8>, Diagnostic>) -> Tree {
    read_with(|data| read_bytes(&path.to_string_lossy(), &bytes?, data))
}

/// Adds what the file at `path` uses to its tree. Two paths are one file if `identify` makes them equal.
async fn follow<F: Future<Output = Result<Vec<u8>, Diagnostic>>>(
    mut tree: Tree,
    path: PathBuf,
    identify: fn(&Path) -> PathBuf,
    mut open_file: impl FnMut(&Path) -> F,
) -> Tree {
    let opened = |tree: &mut Tree, path: PathBuf| Open {
        identity: identify(&path),
        path,
        lines: core::mem::take(&mut tree.data_mut().uses).into_iter(),
    };
    tree.data_mut().path = Some(identify(&path).to_string_lossy().into());
    let mut open = alloc::vec![opened(&mut tree, path)];
    let mut included = BTreeSet::new();
    while let Some(file) = open.last_mut() {
        let Some(line) = file.lines.next() else {
            open.pop();
            continue;
        };
        let path = file.path.with_file_name("").join(line.path.replace('\\', "/"));
        let identity = identify(&path);
        let bytes = if let Some(start) = open.iter().position(|file| file.identity == identity) {
            let names: Vec<_> = open[start..]
                .iter()
                .map(|file| &file.path)
                .chain([&path])
                .map(|path| format!("{}", path.display()))
                .collect();
            Err(Diagnostic::error(format!("these files use each other in a cycle: {}", names.join(" uses "))))
        } else if included.insert(identity) {
            open_file(&path).await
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

/// The path with each `.` and `..` worked out, without asking the disk.
fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            _ => plain.push(part),
        }
    }
    plain
}
