//! The names by which the page knows nodes.
//!
//! A node of the file being edited goes by its line, one of a used file by `u` and a number, and one that only a game's
//! tree has by `x` and a number. Under a `run` it has the name of that `run` and a `/` in front: `12/30`.

use std::collections::HashMap;

use gumption::{__private::pair_nodes, Node, NodeId, Place, Position, Subtree, Tree};

use crate::document::Reading;

#[derive(Clone, Default)]
pub(crate) struct Places {
    nodes: HashMap<NodeId, String>,
    /// For each subtree, unless it is in a used file.
    headings: Vec<Option<String>>,
}

impl Places {
    pub(crate) fn new(reading: &Reading) -> Self {
        let mut used = 0;
        let name = |node: Node<'_>| match reading.line(node.position().as_ref()) {
            Some(line) => (node.id(), line.to_string()),
            None => {
                used += 1;
                (node.id(), format!("u{used}"))
            }
        };
        let headings = reading.tree.subtrees().map(|subtree| heading(subtree, reading)).collect();
        Self { nodes: all_nodes(&reading.tree).map(name).collect(), headings }
    }

    /// Names the nodes of a game's tree as their twins in the file are named.
    pub(crate) fn of_twins(tree: &Tree, reading: &Reading) -> Self {
        Self::of_pairs(tree, pair_nodes(tree, &reading.tree), reading)
    }

    /// The same, for twins that are known.
    pub(crate) fn of_pairs(tree: &Tree, pairs: impl IntoIterator<Item = (NodeId, NodeId)>, reading: &Reading) -> Self {
        let mut own = Self::new(reading).nodes;
        let mut nodes: HashMap<_, _> =
            pairs.into_iter().filter_map(|(node, twin)| Some((node, own.remove(&twin)?))).collect();
        let twins = nodes.len();
        for node in all_nodes(tree) {
            let number = nodes.len() - twins + 1;
            nodes.entry(node.id()).or_insert_with(|| format!("x{number}"));
        }
        let namesakes: HashMap<_, _> = reading.tree.subtrees().map(|subtree| (subtree.name(), subtree)).collect();
        let headings = tree.subtrees().enumerate().map(|(index, subtree)| match namesakes.get(subtree.name()) {
            Some(&namesake) => heading(namesake, reading),
            None => Some(format!("x{}", nodes.len() + index + 1)),
        });
        Self { headings: headings.collect(), nodes }
    }

    /// Empty for a node that has no name.
    pub(crate) fn of_id(&self, id: NodeId) -> &str {
        self.nodes.get(&id).map_or("", String::as_str)
    }

    pub(crate) fn of_node(&self, node: Node<'_>) -> &str {
        self.of_id(node.id())
    }

    /// The heading of the subtree with this index, if the picture has one.
    pub(crate) fn of_tree(&self, index: usize) -> Option<&str> {
        self.headings.get(index)?.as_deref()
    }

    pub(crate) fn of(&self, place: Place<'_>) -> String {
        self.beside(place, place.node())
    }

    /// A node that is in the same call as a place.
    pub(crate) fn beside(&self, place: Place<'_>, node: Node<'_>) -> String {
        let calls = place.path().into_iter().filter(|&above| above != place).map(Place::node);
        let calls = calls.filter(|above| above.kind() == gumption::Kind::Run);
        calls.chain([node]).map(|step| self.of_node(step)).collect::<Vec<_>>().join("/")
    }
}

fn all_nodes(tree: &Tree) -> impl Iterator<Item = Node<'_>> {
    tree.subtrees().flat_map(|subtree| subtree.keys().chain(subtree.root().descendants()))
}

fn heading(subtree: Subtree<'_>, reading: &Reading) -> Option<String> {
    reading.line(subtree.position().as_ref()).map(|line| line.to_string())
}

impl Reading {
    /// The line, if the position is in the file being edited.
    pub(crate) fn line(&self, position: Option<&Position>) -> Option<usize> {
        position.filter(|position| position.file() == self.file).map(Position::line)
    }
}
