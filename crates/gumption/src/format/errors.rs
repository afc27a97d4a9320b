//! What all the readers and writers refuse, in the same words.

use alloc::format;

use gumption_nodes::Kind;
use gumption_script::diagnostic::{Diagnostic, Excerpt};

#[cfg(any(feature = "text", feature = "json"))]
use crate::tree::TreeData;
use crate::tree::{Node, Subtree};

/// Refuses the next node if the file has too many already.
#[cfg(any(feature = "text", feature = "json"))]
pub(super) fn room_for_node(data: &TreeData) -> Result<(), Diagnostic> {
    if data.nodes.len() < crate::limits::NODES as usize { Ok(()) } else { Err(too_many_nodes()) }
}

#[cfg(any(feature = "text", feature = "json"))]
pub(super) fn too_many_nodes() -> Diagnostic {
    Diagnostic::error(format!("the file has more nodes than the node limit of {}", crate::limits::NODES))
}

pub(super) fn refuse(node: Node<'_>, why: &str) -> Diagnostic {
    if node.kind() == Kind::Invalid && !node.name().is_empty() {
        return Diagnostic::error(format!("cannot write this node: {}", node.name())).at(node.position());
    }
    Diagnostic::error(format!("cannot write `{}`: {why}", Excerpt(&format!("{node}")))).at(node.position())
}

pub(super) fn refuse_tree(subtree: Subtree<'_>, why: &str) -> Diagnostic {
    Diagnostic::error(format!("cannot write tree `{}`: {why}", Excerpt(subtree.name()))).at(subtree.position())
}
