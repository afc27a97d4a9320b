//! Breakpoints and forced answers, from the page's names for nodes to the game's.

use std::{collections::BTreeMap, path::PathBuf};

use gumption::{Node, Tree};
use gumption_link::message::{Breakpoint, Mark, NodeName, Trigger};
use serde::Deserialize;

use crate::{document::Reading, places::Places};

/// A file as the page has it, and what the page has put on it.
pub(super) struct Marked {
    pub path: PathBuf,
    pub reading: Reading,
    pub marks: BTreeMap<String, Marks>,
}

/// Those of one node.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Marks {
    breaks: Vec<Trigger>,
    is_for_all: bool,
    condition: String,
    result: Option<bool>,
    score: Option<f64>,
}

impl Marked {
    /// The marks that fit a tree of the game, each with its node's name on the page and in the game.
    pub(super) fn in_game(&self, tree: &Tree) -> Vec<(&str, NodeName, &Marks)> {
        let places = Places::of_twins(tree, &self.reading);
        let marked = |(name, node)| {
            let (id, marks) = self.marks.get_key_value(places.of_node(node))?;
            Some((&**id, name, marks))
        };
        named_nodes(tree).filter_map(marked).collect()
    }
}

impl Marks {
    pub(super) fn breakpoints(&self, node: &NodeName) -> impl Iterator<Item = Breakpoint> {
        self.breaks.iter().map(|&trigger| Breakpoint {
            node: node.clone(),
            trigger,
            any_agent: self.is_for_all,
            condition: self.condition.clone(),
        })
    }

    pub(super) fn answers(&self) -> impl Iterator<Item = Mark> {
        self.result.map(Mark::Result).into_iter().chain(self.score.map(Mark::Score))
    }
}

/// Each node with the game's name for it.
pub(super) fn named_nodes(tree: &Tree) -> impl Iterator<Item = (NodeName, Node<'_>)> {
    tree.subtrees().flat_map(|subtree| {
        let nodes = subtree.root().descendants().enumerate();
        nodes.map(move |(index, node)| (NodeName { tree: subtree.name().into(), index }, node))
    })
}

pub(super) fn node_named<'a>(tree: &'a Tree, name: &NodeName) -> Option<Node<'a>> {
    tree.subtrees().find(|subtree| subtree.name() == name.tree)?.root().descendants().nth(name.index)
}
