//! The ways in which a game reads a tree.

use gumption_script::diagnostic::{Diagnostic, Error};

#[cfg(feature = "std")]
use super::encoding;
#[cfg(feature = "std")]
use super::files;
use super::read::{read_bytes, read_with};
use crate::tree::Tree;

impl Tree {
    /// Reads a tree file of any format, and the files that it uses.
    ///
    /// With the `xml` feature, a folder is read as one project of all the BehaviorTree.CPP files under it, and one such
    /// file finds the subtrees that it lacks in its folder.
    ///
    /// If the file cannot be read whole, the error also lists what else is wrong in it.
    #[cfg(feature = "std")]
    pub fn load(path: impl AsRef<std::path::Path>) -> Result<Self, Error> {
        Self::read_file(path).whole()
    }

    /// Reads text of any format, as [`load`](Self::load) reads a file.
    pub fn parse(text: &str) -> Result<Self, Error> {
        Self::read("<text>", text.as_bytes()).whole()
    }

    /// Reads as much of a file's bytes as it can. `name` is what errors call the file.
    ///
    /// What was wrong stays with the tree: [`check`](Self::check) lists it with all other errors,
    /// and no behavior can be built past it.
    pub fn read(name: &str, bytes: &[u8]) -> Self {
        read_with(|data| read_bytes(name, bytes, data))
    }

    /// Reads as much of a file as it can, as [`read`](Self::read) does.
    #[cfg(feature = "std")]
    pub fn read_file(path: impl AsRef<std::path::Path>) -> Self {
        files::read(path.as_ref(), encoding::read_bytes)
    }

    /// As [`read_file`](Self::read_file), but `open` gives the bytes of the file and of each that it uses.
    ///
    /// It suits an archive, a sandbox, or an editor's unsaved text.
    #[cfg(feature = "std")]
    pub fn read_file_with(
        path: impl AsRef<std::path::Path>,
        mut open: impl FnMut(&std::path::Path) -> std::io::Result<alloc::vec::Vec<u8>>,
    ) -> Self {
        files::read(path.as_ref(), |path| open(path).map_err(|cause| encoding::unreadable(path, &cause)))
    }

    /// As [`read_file_with`](Self::read_file_with) for a `.bt` file, but `open` has [read](Self::read) each file.
    #[cfg(feature = "std")]
    #[doc(hidden)]
    pub fn join_files(path: &std::path::Path, mut open: impl FnMut(&std::path::Path) -> std::io::Result<Self>) -> Self {
        files::join(path, |path| open(path).map_err(|cause| encoding::unreadable(path, &cause)))
    }

    /// As [`load`](Self::load), but awaits the bytes of each file from `open`, as an engine's asset loader must.
    ///
    /// It never touches the disk itself. `open` is asked for each file once, by a path whose `.` and `..` are worked out.
    #[cfg(feature = "std")]
    pub async fn load_async<F: Future<Output = std::io::Result<alloc::vec::Vec<u8>>>>(
        path: impl AsRef<std::path::Path>,
        mut open: impl FnMut(std::path::PathBuf) -> F,
    ) -> Result<Self, Error> {
        let open = |path: std::path::PathBuf| {
            let bytes = open(path.clone());
            async move { bytes.await.map_err(|cause| encoding::unreadable(&path, &cause)) }
        };
        files::read_async(path.as_ref(), open).await.whole()
    }

    fn whole(self) -> Result<Self, Error> {
        if self.data().report.has_errors() {
            self.check(None)?;
        }
        if self.uses().next().is_none() {
            self.has_tree()?;
        }
        Ok(self)
    }

    pub(super) fn has_tree(&self) -> Result<(), Diagnostic> {
        if self.data().project.has_no_tree { Err(self.lack_of_trees()) } else { Ok(()) }
    }
}
