use core::fmt;

use gumption_script::{diagnostic::Position, value::Value};

use super::{Node, SubtreeData, Tree};

/// One `tree NAME` of a [`Tree`].
#[derive(Clone, Copy)]
pub struct Subtree<'a> {
    pub(super) tree: &'a Tree,
    pub(super) index: usize,
}

impl<'a> Subtree<'a> {
    pub(crate) fn data(self) -> &'a SubtreeData {
        &self.tree.0.subtrees[self.index]
    }

    pub(crate) fn index(self) -> usize {
        self.index
    }

    pub(crate) fn is_main(self) -> bool {
        self.index == self.tree.0.main
    }

    /// Where it starts in its file.
    pub fn position(self) -> Option<Position> {
        self.tree.position(self.data().span)
    }

    /// The name that `run` calls it by. For a Behavior3 tree that is its `id`.
    pub fn name(self) -> &'a str {
        &self.data().name
    }

    /// Its title.
    pub fn title(self) -> Option<&'a str> {
        self.data().notes.title.as_deref()
    }

    /// Its description.
    pub fn description(self) -> Option<&'a str> {
        self.data().notes.description.as_deref()
    }

    /// Its free properties, which the engine keeps but does not read.
    pub fn properties(self) -> impl Iterator<Item = (&'a str, &'a Value)> {
        self.data().notes.properties()
    }

    /// Its parameters, each with its default.
    pub fn parameters(self) -> impl Iterator<Item = (&'a str, Option<&'a Value>)> {
        self.data().parameters.iter().map(|(name, default)| (name.as_str(), default.as_ref()))
    }

    /// Its `key` declarations.
    pub fn keys(self) -> impl Iterator<Item = Node<'a>> {
        self.data().keys.iter().map(|&id| self.tree.node(id))
    }

    /// Its top node.
    pub fn root(self) -> Node<'a> {
        self.tree.node(self.data().root)
    }
}

impl fmt::Debug for Subtree<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Subtree").field("name", &self.name()).field("root", &self.root()).finish()
    }
}
