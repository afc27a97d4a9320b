//! The names by which the page knows nodes.
//!
//! A node of the file being edited goes by its line, and one of a used file by `u` and a number. Under a `run`
//! it has the name of that `run` and a `/` in front: `12/30`.

use std::collections::HashMap;

use gumption::{__private::pair_nodes, Node, NodeId, Place, Position, Tree};

use crate::document::Reading;

#[derive(Default)]
pub(crate) struct Places(HashMap<NodeId, String>);

impl Places {
    pub(crate) fn new(reading: &Reading) -> Self {
        let nodes = reading.tree.subtrees().flat_map(|subtree| subtree.keys().chain(subtree.root().descendants()));
        let mut used = 0;
        let name = |node: Node<'_>| match reading.line(node.position().as_ref()) {
            Some(line) => (node.id(), line.to_string()),
            None => {
                used += 1;
                (node.id(), format!("u{used}"))
            }
        };
        Self(nodes.map(name).collect())
    }

    /// Names the nodes of a game's tree as their twins in the file are named.
    pub(crate) fn of_twins(tree: &Tree, reading: &Reading) -> Self {
        let mut own = Self::new(reading).0;
        let pairs = pair_nodes(tree, &reading.tree).into_iter();
        Self(pairs.filter_map(|(node, twin)| Some((node, own.remove(&twin)?))).collect())
    }

    pub(crate) fn count(&self) -> usize {
        self.0.len()
    }

    /// Empty for a node that has no name.
    pub(crate) fn of_id(&self, id: NodeId) -> &str {
        self.0.get(&id).map_or("", String::as_str)
    }

    pub(crate) fn of_node(&self, node: Node<'_>) -> &str {
        self.of_id(node.id())
    }

    pub(crate) fn of(&self, place: Place<'_>) -> String {
        let calls =
            place.path().into_iter().filter(|&above| above != place && above.node().kind() == gumption::Kind::Run);
        calls.chain([place]).map(|step| self.of_node(step.node())).collect::<Vec<_>>().join("/")
    }
}

impl Reading {
    /// The line, if the position is in the file being edited.
    pub(crate) fn line(&self, position: Option<&Position>) -> Option<usize> {
        position.filter(|position| position.file() == self.file).map(Position::line)
    }
}
