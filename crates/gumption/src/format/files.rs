//! Reads a file or a folder, with all that it leads to.

use std::path::{Path, PathBuf};

use super::{
    read::read_with,
    uses::{Bytes, Parsed, Reading, on_disk, parse, without_dots},
};
use crate::tree::Tree;

/// Reads a file with all that it uses, each once. `open` gives the bytes of each.
pub(super) fn read(path: &Path, mut open: impl FnMut(&Path) -> Bytes) -> Tree {
    #[cfg(feature = "xml")]
    if path.is_dir() {
        // The folder is read as if it were a file in itself that includes all the others.
        let mut reading = Reading::new(read_with(|data| super::xml::read_folder(path, data)), path.join("*"), on_disk);
        reading.follow_now(0, &mut open);
        super::neighbours::separate_namesakes(&mut reading, |file| file > 0);
        return reading.finish();
    }
    let mut reading = Reading::new(or_failed(parse(path, open(path))), path.into(), on_disk);
    reading.follow_now(0, &mut open);
    #[cfg(feature = "xml")]
    super::neighbours::find_missing_trees(&mut reading, &mut open);
    reading.finish()
}

/// As [`read`], for files that take a while and need not be on any disk.
pub(super) async fn read_async<F: Future<Output = Bytes>>(path: &Path, mut open: impl FnMut(PathBuf) -> F) -> Tree {
    let bytes = open(without_dots(path)).await;
    let mut reading = Reading::new(or_failed(parse(path, bytes)), path.into(), without_dots);
    let open = |path: &Path| {
        let (bytes, path) = (open(without_dots(path)), path.to_path_buf());
        async move { parse(&path, bytes.await) }
    };
    reading.follow(0, open).await;
    reading.finish()
}

/// As [`read`], for a `.bt` file and files that have been parsed before.
pub(super) fn join(path: &Path, mut open: impl FnMut(&Path) -> Parsed) -> Tree {
    let mut reading = Reading::new(or_failed(open(path)), path.into(), on_disk);
    reading.follow_parsed(0, open);
    reading.finish()
}

fn or_failed(first: Parsed) -> Tree {
    first.unwrap_or_else(|error| read_with(|_| Err(error)))
}
