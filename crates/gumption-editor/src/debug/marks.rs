//! Breakpoints and forced answers, from the page's names for nodes to the game's.

use std::{
    collections::{BTreeMap, HashSet},
    path::PathBuf,
};

use gumption::{Node, Tree};
use gumption_link::message::{Mark, NodeName, Trigger};
use serde::Deserialize;

use crate::{document::Reading, places::Places};

/// What the page has open, and has put on it.
pub(super) struct Marked {
    pub path: PathBuf,
    pub reading: Reading,
    pub marks: BTreeMap<String, Marks>,
}

/// Those of one node.
#[derive(Deserialize)]
pub(super) struct Marks {
    breaks: Vec<Trigger>,
    result: Option<bool>,
    score: Option<f64>,
}

impl Marked {
    /// The marks that fit the game's tree, and the nodes that it lacks.
    pub(super) fn in_game(&self, tree: &Tree) -> (Vec<(NodeName, Mark)>, Vec<String>) {
        let (places, mut found, mut placed) = (Places::of_twins(tree, &self.reading), Vec::new(), HashSet::new());
        for subtree in tree.subtrees() {
            for (index, node) in subtree.root().descendants().enumerate() {
                let Some((id, Marks { breaks, result, score })) = self.marks.get_key_value(places.of_node(node)) else {
                    continue;
                };
                let marks = breaks.iter().copied().map(Mark::Break).chain(result.map(Mark::Result));
                let name = NodeName { tree: subtree.name().into(), index };
                found.extend(marks.chain(score.map(Mark::Score)).map(|mark| (name.clone(), mark)));
                placed.insert(id);
            }
        }
        (found, self.marks.keys().filter(|id| !placed.contains(id)).cloned().collect())
    }
}

pub(super) fn node_named<'a>(tree: &'a Tree, name: &NodeName) -> Option<Node<'a>> {
    tree.subtrees().find(|subtree| subtree.name() == name.tree)?.root().descendants().nth(name.index)
}
