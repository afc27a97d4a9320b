//! Hands a file's bytes to the reader for their format.

use alloc::sync::Arc;

use gumption_nodes::Kind;
use gumption_script::diagnostic::{Diagnostic, Span};

#[cfg(feature = "json")]
use super::behavior3;
#[cfg(feature = "text")]
use super::text;
#[cfg(feature = "xml")]
use super::xml;
use super::{encoding, postfix, syntax::Syntax};
use crate::tree::{NodeData, SubtreeData, Tree, TreeData};

pub(super) fn read_with(read: impl FnOnce(&mut TreeData) -> Result<(), Diagnostic>) -> Tree {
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
    let mut tree = Tree::from_data(data);
    tree.find_keywords();
    tree
}

pub(super) fn read_bytes(name: &str, bytes: &[u8], data: &mut TreeData) -> Result<(), Diagnostic> {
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
