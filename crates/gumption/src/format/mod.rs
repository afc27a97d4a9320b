//! Reads files into a [`Tree`], telling the formats apart by content, and writes them.

#[cfg(feature = "json")]
mod behavior3;
#[cfg(feature = "text")]
mod bt;
pub(crate) mod encoding;
mod foreign;
#[cfg(feature = "json")]
pub(crate) mod json;
#[cfg(feature = "xml")]
mod neighbours;
mod postfix;
#[cfg(feature = "text")]
mod text;
#[cfg(feature = "std")]
mod uses;
#[cfg(feature = "std")]
mod watch;
mod write;
#[cfg(feature = "xml")]
pub(crate) mod xml;

use alloc::sync::Arc;

use gumption_script::diagnostic::{Diagnostic, Error, Span};

#[cfg(feature = "save")]
pub(crate) use self::postfix::bytecode::is_same_tree;
#[cfg(feature = "std")]
pub use self::watch::TreeFile;
pub use self::write::Format;
use crate::tree::{Kind, NodeData, SubtreeData, Tree, TreeData};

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
        uses::read(path.as_ref(), encoding::read_bytes)
    }

    /// As [`read_file`](Self::read_file), but `open` gives the bytes of the file and of each that it uses.
    ///
    /// It suits an archive, a sandbox, or an editor's unsaved text.
    #[cfg(feature = "std")]
    pub fn read_file_with(
        path: impl AsRef<std::path::Path>,
        mut open: impl FnMut(&std::path::Path) -> std::io::Result<alloc::vec::Vec<u8>>,
    ) -> Self {
        uses::read(path.as_ref(), |path| open(path).map_err(|cause| encoding::unreadable(path, &cause)))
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
        uses::read_async(path.as_ref(), open).await.whole()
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

    fn has_tree(&self) -> Result<(), Diagnostic> {
        if self.data().project.has_no_tree { Err(self.lack_of_trees()) } else { Ok(()) }
    }
}

fn read_with(read: impl FnOnce(&mut TreeData) -> Result<(), Diagnostic>) -> Tree {
    let mut data = TreeData::default();
    if let Err(fatal) = read(&mut data) {
        data.report.add(fatal);
        // Checking half a tree would only report what follows from the fatal error.
        data.subtrees.clear();
        (data.main, data.project) = Default::default();
    }
    if data.subtrees.is_empty() {
        let root = data.push(None, NodeData::new(Kind::Invalid, ""));
        data.subtrees.push(SubtreeData::new("main", root));
    }
    Tree::from_data(data)
}

fn read_bytes(name: &str, bytes: &[u8], data: &mut TreeData) -> Result<(), Diagnostic> {
    if postfix::bytecode::is_bytecode(name, bytes) {
        encoding::check_size(name, bytes)?;
        return postfix::bytecode::read(name, bytes, data);
    }
    let source = &encoding::decode(name, bytes)?;
    data.sources.push((0, Arc::clone(source)));
    let refusal = match Syntax::of(&source.text) {
        #[cfg(feature = "xml")]
        Syntax::Xml => return xml::read(source, data),
        #[cfg(not(feature = "xml"))]
        Syntax::Xml => "reading XML needs gumption's `xml` feature",
        #[cfg(feature = "json")]
        Syntax::Json => return behavior3::read(source, data),
        #[cfg(not(feature = "json"))]
        Syntax::Json => "reading JSON needs gumption's `json` feature",
        #[cfg(feature = "text")]
        Syntax::Postfix => return postfix::text::read(source, data),
        #[cfg(feature = "text")]
        Syntax::Bt => return text::read(source, data),
        #[cfg(not(feature = "text"))]
        Syntax::Bt => "reading `.bt` or postfix text needs gumption's `text` feature",
        Syntax::Mistaken(why) => why,
    };
    let start = source.span_of(source.text.trim_start()).start;
    Err(Diagnostic::error(refusal).at(source.position(Span { start, end: start })))
}

/// What a text file is written in, by how it starts.
#[derive(PartialEq)]
pub(crate) enum Syntax {
    Xml,
    Json,
    #[cfg(feature = "text")]
    Postfix,
    Bt,
    Mistaken(&'static str),
}

impl Syntax {
    pub(crate) fn of(text: &str) -> Self {
        let content = text.trim_start();
        match content.chars().next() {
            _ if let Some(why) = foreign::refusal(content) => Self::Mistaken(why),
            Some('<') => Self::Xml,
            Some('{' | '[') => Self::Json,
            Some('/') => Self::Mistaken("JSON has no comments, and in `.bt` a comment starts with `#`"),
            _ if content.starts_with("```") => Self::Mistaken("this is Markdown: keep only what is between the fences"),
            #[cfg(feature = "text")]
            _ if postfix::text::is_postfix(content) => Self::Postfix,
            _ => Self::Bt,
        }
    }
}

/// Refuses the next node if the file has too many already.
#[cfg(any(feature = "text", feature = "json"))]
fn room_for_node(data: &TreeData) -> Result<(), Diagnostic> {
    if data.nodes.len() < crate::limits::NODES as usize { Ok(()) } else { Err(too_many_nodes()) }
}

#[cfg(any(feature = "text", feature = "json"))]
fn too_many_nodes() -> Diagnostic {
    Diagnostic::error(alloc::format!("the file has more nodes than the node limit of {}", crate::limits::NODES))
}
