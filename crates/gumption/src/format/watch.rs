//! Tells when a tree's files have changed.

use alloc::vec::Vec;
use std::{
    path::{Path, PathBuf},
    time::SystemTime,
};

use super::{encoding, files};
use crate::tree::Tree;

/// A tree file that is watched for changes, with the files that it uses.
///
/// It has no thread: the game asks between ticks, and a look costs one `stat` for each file.
///
/// ```no_run
/// # use gumption::{Behavior, Plain, TreeFile};
/// let mut file = TreeFile::new("guard.bt");
/// let mut tree = file.read();
/// tree.resolve(|name| (name == "rest").then_some("2s"));
/// let mut behavior = Behavior::<Plain<()>>::new(&tree)?;
/// loop {
///     // `<rest>` keeps its value. After a broken edit, agents go on with the old tree.
///     if let Some(tree) = file.changed()
///         && let Err(error) = behavior.reload(&tree)
///     {
///         eprintln!("{error}");
///     }
///     // Tick the agents.
/// }
/// # Ok::<(), gumption::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct TreeFile {
    path: PathBuf,
    watched: Vec<Watched>,
}

#[derive(Clone, Debug)]
struct Watched {
    path: PathBuf,
    when_read: Stamp,
    last_seen: Stamp,
}

/// When a file was changed, and its length. `None` if it is not there.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

impl TreeFile {
    /// Reads nothing yet.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), watched: Vec::new() }
    }

    /// The file that it was made with.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Reads the tree, as [`Tree::read_file`] does: what is wrong in it is reported when it is built.
    pub fn read(&mut self) -> Tree {
        let is_folder = self.path.is_dir();
        self.watched.clear();
        let mut watch = |file: &Path| {
            // A file that is added to a project changes its folder.
            let folders = file.ancestors().skip(1).take_while(|folder| is_folder && folder.starts_with(&self.path));
            for path in folders.chain([file]) {
                let now = stamp(path);
                self.watched.push(Watched { path: path.into(), when_read: now, last_seen: now });
            }
        };
        if is_folder {
            watch(&self.path);
        }
        files::read(&self.path, |file| {
            watch(file);
            encoding::read_bytes(file)
        })
    }

    /// Reads the tree, if a file has changed since it was last read.
    ///
    /// It waits until two calls in a row find the files the same, so as not to read one that is half written.
    pub fn changed(&mut self) -> Option<Tree> {
        let (mut differs, mut is_still) = (self.watched.is_empty(), true);
        for file in &mut self.watched {
            let now = stamp(&file.path);
            is_still &= core::mem::replace(&mut file.last_seen, now) == now;
            differs |= now != file.when_read;
        }
        (differs && is_still).then(|| self.read())
    }
}
