//! Reads a tree: its subtrees and their nodes.

use alloc::collections::BTreeSet;
use core::fmt;

use gumption_nodes::{Curve, Kind, TaskKind};
use gumption_script::{
    diagnostic::{NodeId, Position, Span},
    value::Value,
};

use super::{
    data::{SubtreeData, Tree},
    node::{NodeData, Setting},
};
use crate::catalog;

static TRUE: Value = Value::Bool(true);

impl Tree {
    /// The subtree that agents start in.
    pub fn main(&self) -> Subtree<'_> {
        Subtree { tree: self, index: self.data().main }
    }

    /// Every subtree, in file order.
    pub fn subtrees(&self) -> impl ExactSizeIterator<Item = Subtree<'_>> {
        (0..self.data().subtrees.len()).map(|index| Subtree { tree: self, index })
    }

    /// Every node of every subtree, in document order.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.subtrees().flat_map(|subtree| subtree.root().descendants())
    }

    /// The node with this id.
    ///
    /// # Panics
    /// May panic if the id is from another tree.
    pub fn node(&self, id: NodeId) -> Node<'_> {
        assert!(id.index() < self.data().nodes.len(), "{id:?} is from another tree");
        Node { tree: self, id }
    }

    /// The first node with this `@label`.
    pub fn find(&self, label: &str) -> Option<Node<'_>> {
        self.nodes().find(|node| node.label() == Some(label))
    }

    /// Every task that the tree names, once each, in document order.
    pub fn tasks(&self) -> impl Iterator<Item = (&str, TaskKind)> {
        let mut seen = BTreeSet::new();
        self.nodes().filter_map(Node::task).filter(move |&task| seen.insert(task))
    }

    /// Every `<variable>` that is still unresolved, once each, in document order.
    pub fn variables(&self) -> impl Iterator<Item = &str> {
        let mut seen = BTreeSet::new();
        let nodes = self.subtrees().flat_map(|subtree| subtree.keys().chain(subtree.root().descendants()));
        let defaults = self.subtrees().flat_map(Subtree::parameters).filter_map(|(_, default)| default);
        let values = nodes.flat_map(Node::settings).map(|(_, value)| value).chain(defaults);
        values.flat_map(Value::variables).filter(move |&name| seen.insert(name))
    }
}

impl fmt::Debug for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.subtrees()).finish()
    }
}

/// One `tree NAME` of a [`Tree`].
#[derive(Clone, Copy)]
pub struct Subtree<'a> {
    tree: &'a Tree,
    index: usize,
}

impl<'a> Subtree<'a> {
    pub(crate) fn data(self) -> &'a SubtreeData {
        &self.tree.data().subtrees[self.index]
    }

    pub(crate) fn index(self) -> usize {
        self.index
    }

    pub(crate) fn is_main(self) -> bool {
        self.index == self.tree.data().main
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

/// A node of a [`Tree`]. It prints as its line in a `.bt` file.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    tree: &'a Tree,
    id: NodeId,
}

impl<'a> Node<'a> {
    pub(crate) fn data(self) -> &'a NodeData {
        &self.tree.data().nodes[self.id.index()]
    }

    /// Its identity.
    pub fn id(self) -> NodeId {
        self.id
    }

    /// What it is.
    pub fn kind(self) -> Kind {
        self.data().kind
    }

    /// The task, tree, option or custom type that it names; failing that, its keyword.
    pub fn name(self) -> &'a str {
        match catalog::by_kind(self.kind()) {
            Some(builtin) if self.data().name.is_empty() => builtin.keyword(),
            _ => &self.data().name,
        }
    }

    /// The name and kind of the game's task that it calls, if it calls one.
    pub fn task(self) -> Option<(&'a str, TaskKind)> {
        let kind = match self.kind() {
            Kind::Condition => TaskKind::Condition,
            Kind::Instant => TaskKind::Instant,
            Kind::Action => TaskKind::Action,
            Kind::Custom => TaskKind::Composite,
            Kind::Consider if !self.data().name.is_empty() => TaskKind::Scorer,
            kind => return Some((self.setting(catalog::by_kind(kind)?.spec.targets?)?.as_text()?, TaskKind::Targets)),
        };
        Some((&self.data().name, kind))
    }

    /// Its `@label`, without the `@`.
    pub fn label(self) -> Option<&'a str> {
        self.written_label().filter(|_| catalog::by_kind(self.kind()).is_none_or(|builtin| !builtin.spec.takes_label))
    }

    /// The `@label` on its line. That of a `refresh` is another node's.
    #[doc(hidden)]
    pub fn written_label(self) -> Option<&'a str> {
        self.data().notes.as_ref()?.label.as_deref()
    }

    /// The state, signal or claim that follows a keyword: `patrol` in `state patrol` and in `to patrol`.
    pub fn subject(self) -> Option<&'a str> {
        self.later_keyword().filter(|builtin| builtin.positional() == Some("name"))?;
        self.setting("name")?.as_text()
    }

    /// Its title.
    pub fn title(self) -> Option<&'a str> {
        self.data().notes.as_ref()?.title.as_deref()
    }

    /// Its description.
    pub fn description(self) -> Option<&'a str> {
        self.data().notes.as_ref()?.description.as_deref()
    }

    /// Its free properties, which the engine keeps but does not read.
    pub fn properties(self) -> impl Iterator<Item = (&'a str, &'a Value)> {
        self.data().notes.iter().flat_map(|notes| notes.properties())
    }

    /// Its settings as written. A task's bare values, as in `walk 3`, have no key.
    pub fn settings(self) -> impl Iterator<Item = (Option<&'a str>, &'a Value)> {
        // A later keyword's line is kept as a task's, in case it is one.
        let builtin = move || catalog::by_kind(self.kind()).filter(|builtin| !builtin.is_reserved);
        self.data().settings.iter().map(move |Setting { key, value, .. }| match key {
            None if let Some(builtin) = builtin() => {
                builtin.flag(value).map_or((builtin.positional(), value), |flag| (Some(flag.name()), &TRUE))
            }
            _ => (key.as_deref(), value),
        })
    }

    /// The setting written with this key.
    pub fn setting(self, key: &str) -> Option<&'a Value> {
        self.settings().find(|&(name, _)| name == Some(key)).map(|(_, value)| value)
    }

    /// The curve of a `consider` node, unless its points are malformed. A `<variable>` counts as its setting's default.
    #[doc(hidden)]
    pub fn curve(self) -> Option<Curve> {
        let text = |name: &str| self.setting(name).and_then(Value::as_text);
        let (_, curve, _) = Curve::from_settings(text, |name| self.setting(name)?.unquoted().as_number())?;
        (self.kind() == Kind::Consider).then_some(curve)
    }

    pub(crate) fn has_flag(self, key: &str) -> bool {
        let is_set = |(name, value): (Option<&str>, &Value)| {
            name.is_some_and(|name| name.eq_ignore_ascii_case(key)) && value.unquoted() == Value::Bool(true)
        };
        self.settings().any(is_set)
    }

    /// The node above it. A subtree's root has none.
    pub fn parent(self) -> Option<Node<'a>> {
        self.data().parent.map(|id| self.tree.node(id))
    }

    /// The nodes directly under it, in order.
    pub fn children(self) -> impl DoubleEndedIterator<Item = Node<'a>> + ExactSizeIterator + Clone {
        self.data().children.iter().map(move |&id| self.tree.node(id))
    }

    /// Itself and everything under it, in document order.
    pub fn descendants(self) -> impl Iterator<Item = Node<'a>> {
        let mut pending = alloc::vec![self];
        core::iter::from_fn(move || {
            let node = pending.pop()?;
            pending.extend(node.children().rev());
            Some(node)
        })
    }

    /// Where it stands in its file.
    pub fn position(self) -> Option<Position> {
        self.tree.position(self.data().span)
    }

    /// One of its settings as it is written in its file.
    pub(crate) fn text_of(self, setting: &Setting) -> Option<&'a str> {
        let (source, Span { start, end }) = self.tree.source_of(setting.span?)?;
        source.text.get(start as usize..end as usize)
    }

    /// Where a part of a setting's expression stands; failing that, where the setting does.
    pub(crate) fn position_in(self, setting: &Setting, expression: &str, part: &str) -> Option<Position> {
        let within = || {
            let offset = self.text_of(setting)?.rfind(expression)?
                + part.as_ptr().addr().checked_sub(expression.as_ptr().addr())?;
            let start = setting.span?.start + offset as u32;
            self.tree.position(Some(Span { start, end: start + part.len() as u32 }))
        };
        within().or_else(|| self.position_of(setting))
    }

    /// Where one of its settings stands; failing that, where the node does.
    pub(crate) fn position_of(self, setting: &Setting) -> Option<Position> {
        self.tree.position(setting.span.or(self.data().span))
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Node({self})")
    }
}
