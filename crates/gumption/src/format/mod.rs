//! Reads files into a [`Tree`], telling the formats apart by content.

#[cfg(feature = "json")]
mod behavior3;
pub(crate) mod encoding;
#[cfg(feature = "json")]
pub(crate) mod json;
#[cfg(feature = "text")]
mod text;
#[cfg(feature = "std")]
mod uses;

use alloc::{format, string::String, sync::Arc};

use crate::{
    diagnostic::{Diagnostic, Error, Source, Span},
    limits,
    tree::{Kind, NodeData, SubtreeData, Tree, TreeData},
};

impl Tree {
    /// Reads a `.bt` or Behavior3 file, and the files that it uses.
    ///
    /// If the file cannot be read whole, the error also lists what else is wrong in it.
    #[cfg(feature = "std")]
    pub fn load(path: impl AsRef<std::path::Path>) -> Result<Self, Error> {
        Self::read_file(path).whole()
    }

    /// Reads `.bt` or Behavior3 text, as [`load`](Self::load) reads a file.
    pub fn parse(text: &str) -> Result<Self, Error> {
        Self::read("<text>", text.as_bytes()).whole()
    }

    /// Reads as much of a file's bytes as it can. `name` is what errors call the file.
    ///
    /// What was wrong stays with the tree: [`check`](Self::check) lists it with all other errors,
    /// and no behavior can be built past it.
    pub fn read(name: &str, bytes: &[u8]) -> Self {
        read_source(encoding::decode(name, bytes))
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

fn read_source(source: Result<Arc<Source>, Diagnostic>) -> Tree {
    let mut data = TreeData::default();
    let read = source.and_then(|source| {
        data.sources.push((0, Arc::clone(&source)));
        read_format(&source, &mut data)
    });
    if let Err(fatal) = read {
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

fn read_format(source: &Arc<Source>, data: &mut TreeData) -> Result<(), Diagnostic> {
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
        _ => text::read(source, data),
        #[cfg(not(feature = "text"))]
        _ => refuse("reading `.bt` text needs gumption's `text` feature".into()),
    }
}

/// Refuses the next node if the file has too many already.
fn room_for_node(data: &TreeData) -> Result<(), Diagnostic> {
    if data.nodes.len() < limits::NODES as usize {
        return Ok(());
    }
    Err(Diagnostic::error(format!("the file has more nodes than the node limit of {}", limits::NODES)))
}
