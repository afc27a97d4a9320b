//! Reads the files that `use` lines name.

use alloc::{collections::BTreeMap, format, vec::Vec};
use core::{
    future::ready,
    pin::pin,
    task::{Context, Poll, Waker},
};
use std::path::{Component, Path, PathBuf};

use gumption_script::diagnostic::{Diagnostic, NodeId};

use crate::tree::{Tree, UseLine};

pub(super) type Bytes = Result<Vec<u8>, Diagnostic>;

/// One file by itself.
pub(super) type Parsed = Result<Tree, Diagnostic>;

pub(super) fn parse(path: &Path, bytes: Bytes) -> Parsed {
    Ok(Tree::read(&path.to_string_lossy(), &bytes?))
}

/// A tree, and the files that it has been read from so far.
pub(super) struct Reading {
    pub tree: Tree,
    /// In the order of their nodes.
    pub files: Vec<File>,
    /// The index of each file by its identity; `None` if it could not be read.
    known: BTreeMap<PathBuf, Option<usize>>,
    /// Two paths are one file if this makes them equal.
    identify: fn(&Path) -> PathBuf,
}

#[cfg_attr(not(feature = "xml"), expect(dead_code, reason = "only a folder of XML needs to know which file has what"))]
pub(super) struct File {
    pub path: PathBuf,
    pub first_node: NodeId,
    /// The files that it names.
    pub uses: Vec<usize>,
}

impl Reading {
    pub(super) fn new(mut tree: Tree, path: PathBuf, identify: fn(&Path) -> PathBuf) -> Self {
        let identity = identify(&path);
        tree.data_mut().path = Some(identity.to_string_lossy().into());
        let first = File { path, first_node: NodeId(0), uses: Vec::new() };
        Self { tree, files: alloc::vec![first], known: [(identity, Some(0))].into(), identify }
    }

    pub(super) fn finish(mut self) -> Tree {
        self.tree.data_mut().link();
        self.tree
    }

    #[cfg(feature = "xml")]
    pub(super) fn has_tried(&self, path: &Path) -> bool {
        self.known.contains_key(&(self.identify)(path))
    }

    /// Includes a file, and returns its index. Its own `use` lines are left with the tree.
    pub(super) fn add(&mut self, line: &UseLine, path: PathBuf, other: Tree) -> usize {
        self.known.insert((self.identify)(&path), Some(self.files.len()));
        self.files.push(File { path, first_node: self.tree.data().next_id(), uses: Vec::new() });
        self.tree.data_mut().include(line, other.into_data());
        self.files.len() - 1
    }

    pub(super) fn follow_now(&mut self, start: usize, open: &mut impl FnMut(&Path) -> Bytes) {
        self.follow_parsed(start, |path| parse(path, open(path)));
    }

    pub(super) fn follow_parsed(&mut self, start: usize, mut open: impl FnMut(&Path) -> Parsed) {
        match pin!(self.follow(start, |path| ready(open(path)))).poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(()) => {}
            Poll::Pending => unreachable!("every file is ready at once"),
        }
    }

    /// Follows the tree's `use` lines, which are those of the file `start`.
    pub(super) async fn follow<F: Future<Output = Parsed>>(&mut self, start: usize, mut open: impl FnMut(&Path) -> F) {
        let lines = |tree: &mut Tree| core::mem::take(&mut tree.data_mut().uses).into_iter();
        let mut chain = alloc::vec![(start, lines(&mut self.tree))];
        while let Some((user, rest)) = chain.last_mut() {
            let (user, Some(line)) = (*user, rest.next()) else {
                chain.pop();
                continue;
            };
            let mut failure = None;
            for path in self.places(user, &line) {
                let identity = (self.identify)(&path);
                let outcome = match self.known.get(&identity) {
                    Some(None) if line.is_from_workspace => Err(not_found(&line)),
                    Some(None) => break,
                    Some(&Some(used)) => {
                        let cycle = chain.iter().map(|&(file, _)| file).skip_while(|&file| file != used);
                        failure = self.refuse_cycle(cycle, &path);
                        self.files[user].uses.push(used);
                        break;
                    }
                    None => open(&path).await,
                };
                match outcome {
                    Ok(other) => {
                        let used = self.add(&line, path, other);
                        self.files[user].uses.push(used);
                        chain.push((used, lines(&mut self.tree)));
                        failure = None;
                        break;
                    }
                    Err(error) => {
                        self.known.insert(identity, None);
                        failure = Some(if line.is_from_workspace { not_found(&line) } else { error });
                    }
                }
            }
            if let Some(error) = failure {
                let error = error.at(self.tree.position(line.span));
                self.tree.data_mut().lack_file(error);
            }
        }
    }

    /// Where the file that a line names may be, the nearest place first.
    fn places(&self, user: usize, line: &UseLine) -> Vec<PathBuf> {
        let (user, path) = (&self.files[user].path, line.path.replace('\\', "/"));
        let folders = if line.is_from_workspace { (self.identify)(user).components().count().max(1) } else { 1 };
        (0..folders).map(|up| user.with_file_name("").join("../".repeat(up) + &path)).collect()
    }

    /// An error if there are such files, each of which uses the next, and the last of them `again`.
    fn refuse_cycle(&self, files: impl Iterator<Item = usize>, again: &Path) -> Option<Diagnostic> {
        let paths = files.map(|file| &*self.files[file].path).chain([again]);
        let names: Vec<_> = paths.map(|path| format!("{}", path.display())).collect();
        let cycle = (names.len() > 1).then(|| names.join(" uses "))?;
        Some(Diagnostic::error(format!("these files use each other in a cycle: {cycle}")))
    }
}

fn not_found(line: &UseLine) -> Diagnostic {
    Diagnostic::error(format!("cannot read {} from this file's folder, or from any above it", line.path))
}

pub(super) fn on_disk(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| without_dots(path))
}

/// The path with each `.` and `..` worked out, without asking the disk.
pub fn without_dots(path: &Path) -> PathBuf {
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
