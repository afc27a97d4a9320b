//! Between a program's sites and the names that messages have for nodes.

use alloc::{collections::BTreeMap, format, string::String, vec::Vec};

use gumption_link::message::NodeName;
use gumption_script::diagnostic::NodeId;

use crate::program::Program;

pub(super) fn name_of(program: &Program, site: u32) -> NodeName {
    let id = program.site(site).node;
    let name = program.tree.subtrees().find_map(|subtree| {
        let index = subtree.root().descendants().position(|node| node.id() == id)?;
        Some(NodeName { tree: subtree.name().into(), index })
    });
    name.expect("a site's node is in a subtree")
}

pub(super) fn names(program: &Program) -> BTreeMap<NodeId, NodeName> {
    let subtrees = program.tree.subtrees().flat_map(|subtree| {
        let nodes = subtree.root().descendants().enumerate();
        nodes.map(move |(index, node)| (node.id(), NodeName { tree: subtree.name().into(), index }))
    });
    subtrees.collect()
}

/// None, if the entry does not lead to the node.
pub(super) fn sites_of(program: &Program, NodeName { tree, index }: &NodeName) -> Result<Vec<u32>, String> {
    let subtree = program.tree.subtrees().find(|subtree| subtree.name() == tree);
    let node = subtree.and_then(|subtree| subtree.root().descendants().nth(*index));
    let id = node.ok_or_else(|| format!("the game's tree `{tree}` has no node {index}"))?.id();
    Ok((0..).zip(&program.sites).filter(|(_, site)| site.node == id).map(|(index, _)| index).collect())
}
