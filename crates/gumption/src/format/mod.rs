//! Reads files into a [`Tree`], telling the formats apart by content, and writes them.

#[cfg(feature = "json")]
mod behavior3;
#[cfg(feature = "text")]
mod bt;
pub(crate) mod encoding;
#[cfg(feature = "json")]
pub(crate) mod json;
mod postfix;
#[cfg(feature = "text")]
mod text;
#[cfg(feature = "std")]
mod uses;
mod write;

use alloc::{string::String, sync::Arc};

pub use self::write::Format;
use crate::{
    diagnostic::{Diagnostic, Error, Span},
    tree::{Kind, NodeData, SubtreeData, Tree, TreeData},
};

impl Tree {
    /// Reads a tree file of any format, and the files that it uses.
    ///
    /// If the file cannot be read whole, the error also lists what else is wrong in it.
    #[cfg(feature = "std")]
    pub fn load(path: impl AsRef<std::path::Path>) -> Result<Self, Error> {
        Self::read_file(path).whole()
    }

    /// Reads `.bt`, postfix or Behavior3 text, as [`load`](Self::load) reads a file.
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
        uses::read(path.as_ref())
    }

    fn whole(self) -> Result<Self, Error> {
        if self.data().report.has_errors() {
            self.check(None)?;
        }
        Ok(self)
    }
}

fn read_with(read: impl FnOnce(&mut TreeData) -> Result<(), Diagnostic>) -> Tree {
    let mut data = TreeData::default();
    if let Err(fatal) = read(&mut data) {
        data.report.add(fatal);
        // Checking half a tree would only report what follows from the fatal error.
        data.subtrees.clear();
        data.main = 0;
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
    let content = source.text.trim_start();
    let refuse = |message: String| {
        let start = source.span_of(content).start;
        Err(Diagnostic::error(message).at(source.position(Span { start, end: start })))
    };
    match content.chars().next() {
        Some('<') => refuse("this is XML, not a `.bt` or Behavior3 file".into()),
        Some('/') => refuse("JSON has no comments, and in `.bt` a comment starts with `#`".into()),
        _ if content.starts_with("```") => refuse("this is Markdown: keep only what is between the fences".into()),
        #[cfg(feature = "json")]
        Some('{' | '[') => behavior3::read(source, data),
        #[cfg(not(feature = "json"))]
        Some('{' | '[') => refuse("reading JSON needs gumption's `json` feature".into()),
        #[cfg(feature = "text")]
        _ if postfix::text::is_postfix(content) => postfix::text::read(source, data),
        #[cfg(feature = "text")]
        _ => text::read(source, data),
        #[cfg(not(feature = "text"))]
        _ => refuse("reading `.bt` or postfix text needs gumption's `text` feature".into()),
    }
}

/// Refuses the next node if the file has too many already.
#[cfg(any(feature = "text", feature = "json"))]
fn room_for_node(data: &TreeData) -> Result<(), Diagnostic> {
    use crate::limits;

    if data.nodes.len() < limits::NODES as usize {
        return Ok(());
    }
    Err(Diagnostic::error(alloc::format!("the file has more nodes than the node limit of {}", limits::NODES)))
}
