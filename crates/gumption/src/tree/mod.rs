//! Trees as plain data: what every format is read into, and what a behavior is built from.

mod branch;
pub(crate) mod catalog;
mod edit;
mod include;
mod indirect;
pub(crate) mod nav2;
mod node;
mod project;
pub(crate) mod spelling;
mod subtree;

use alloc::{
    collections::{BTreeMap, BTreeSet},
    format,
    string::String,
    sync::Arc,
    vec::Vec,
};
use core::fmt;

pub use branch::Branch;
pub use catalog::Builtin;
pub(crate) use include::UseLine;
#[cfg(feature = "xml")]
pub(crate) use indirect::IndirectWrite;
pub use node::{Kind, Node};
pub(crate) use node::{NodeData, Notes, Setting};
pub use subtree::Subtree;

use gumption_script::{
    diagnostic::{Diagnostic, Error, NodeId, Position, Report, Source, Span, nearest},
    value::Value,
};

use crate::task_kind::TaskKind;

/// The contents of a tree file: one or more named [`Subtree`]s, of which one is the entry.
///
/// A tree is only data. It names tasks but holds no code, and is checked when a
/// [`Behavior`](crate::Behavior) is built from it. Clones are cheap, and independent.
/// It prints as `.bt` text.
///
/// ```
/// use gumption::{Branch, Tree};
///
/// let mut tree = Tree::parse("tree guard\n  sequence @rounds\n    patrol")?;
/// let rounds = tree.find("rounds").unwrap().id();
/// tree.add(rounds, Branch::action("rest"));
/// assert!(tree.to_string().ends_with("tree guard\n  sequence @rounds\n    patrol\n    rest\n"));
/// # Ok::<(), gumption::Error>(())
/// ```
#[derive(Clone)]
pub struct Tree(Arc<TreeData>);

#[derive(Clone, Default)]
pub(crate) struct TreeData {
    pub nodes: Vec<NodeData>,
    /// Never empty in a [`Tree`].
    pub subtrees: Vec<SubtreeData>,
    pub main: usize,
    /// Each file, with the offset at which its spans start.
    pub sources: Vec<(u32, Arc<Source>)>,
    /// The file or folder that it was loaded from, in one spelling for all paths to it.
    pub path: Option<String>,
    pub uses: Vec<UseLine>,
    /// A used file was reported as unreadable, so any tree that is missing may be in it.
    pub lacks_file: bool,
    pub project: project::Project,
    /// The variables that the game has resolved, and the entry if it has chosen one.
    pub choices: (BTreeMap<String, Value>, Option<String>),
    /// Code has changed its nodes, so it is more than its files say.
    pub is_edited: bool,
    /// What reading the file found.
    pub report: Report,
}

#[derive(Clone)]
pub(crate) struct SubtreeData {
    pub name: String,
    pub root: NodeId,
    /// Each with its default.
    pub parameters: Vec<(String, Option<Value>)>,
    /// Its `key` declarations.
    pub keys: Vec<NodeId>,
    /// It was bound to a task's name, so it has no keys of its own and uses the entry's.
    pub is_bound: bool,
    /// Its own file names it as the entry, whatever the project does.
    pub is_nominated: bool,
    pub notes: Notes,
    pub span: Option<Span>,
    /// An indent was reported as wrong, so which node is under which is only a guess.
    pub misindented: bool,
}

impl SubtreeData {
    pub(crate) fn new(name: &str, root: NodeId) -> Self {
        Self {
            name: name.into(),
            root,
            parameters: Vec::new(),
            keys: Vec::new(),
            is_bound: false,
            is_nominated: false,
            notes: Notes::default(),
            span: None,
            misindented: false,
        }
    }
}

impl TreeData {
    /// The id that the next node to be pushed will have.
    pub(crate) fn next_id(&self) -> NodeId {
        NodeId(self.nodes.len() as u32)
    }

    pub(crate) fn push(&mut self, parent: Option<NodeId>, node: NodeData) -> NodeId {
        let id = self.next_id();
        self.nodes.push(NodeData { parent, ..node });
        if let Some(parent) = parent {
            self.nodes[parent.index()].children.push(id);
        }
        id
    }

    /// Adds a node over children that have no parent yet.
    #[cfg(feature = "json")]
    pub(crate) fn push_over(&mut self, node: NodeData, children: Vec<NodeId>) -> NodeId {
        let id = self.next_id();
        children.iter().for_each(|child| self.nodes[child.index()].parent = Some(id));
        self.push(None, NodeData { children, ..node })
    }

    /// Reports that a used file cannot be read.
    #[cfg(feature = "std")]
    pub(crate) fn lack_file(&mut self, error: Diagnostic) {
        self.lacks_file = true;
        self.report.add(error);
    }
}

impl Tree {
    /// A tree called `main` with this root.
    pub fn new(root: Branch) -> Self {
        let mut tree = Self::from_data(TreeData::default());
        tree.add_subtree("main", root);
        tree
    }

    pub(crate) fn from_data(data: TreeData) -> Self {
        Self(Arc::new(data))
    }

    #[cfg(feature = "std")]
    pub(crate) fn into_data(self) -> TreeData {
        Arc::unwrap_or_clone(self.0)
    }

    /// Whether the two are one tree, so that a node's id means the same in both.
    pub(crate) fn is_clone_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn data(&self) -> &TreeData {
        &self.0
    }

    pub(crate) fn data_mut(&mut self) -> &mut TreeData {
        Arc::make_mut(&mut self.0)
    }

    pub(crate) fn position(&self, span: Option<Span>) -> Option<Position> {
        self.source_of(span?).map(|(source, span)| source.position(span))
    }

    /// The file that a span is in, and the span within it.
    fn source_of(&self, span: Span) -> Option<(&Arc<Source>, Span)> {
        let sources = &self.0.sources;
        let (base, source) = sources[..sources.partition_point(|&(base, _)| base <= span.start)].last()?;
        Some((source, Span { start: span.start - base, end: span.end - base }))
    }

    /// The subtree that agents start in.
    pub fn main(&self) -> Subtree<'_> {
        Subtree { tree: self, index: self.0.main }
    }

    /// Every subtree, in file order.
    pub fn subtrees(&self) -> impl ExactSizeIterator<Item = Subtree<'_>> {
        (0..self.0.subtrees.len()).map(|index| Subtree { tree: self, index })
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
        assert!(id.index() < self.0.nodes.len(), "{id:?} is from another tree");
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

    /// Replaces each `<variable>` for which `lookup` has a value.
    ///
    /// Text is read as the setting needs it, so `"2s"` serves as a duration and `"3"` as a number.
    ///
    /// ```
    /// # use std::collections::HashMap;
    /// let mut tree = gumption::Tree::parse("tree nap\n  wait <rest>")?;
    /// let tuning = HashMap::from([("rest", "2s")]);
    /// tree.resolve(|name| tuning.get(name).copied());
    /// assert_eq!(tree.variables().count(), 0);
    /// # Ok::<(), gumption::Error>(())
    /// ```
    pub fn resolve<V: Into<Value>>(&mut self, mut lookup: impl FnMut(&str) -> Option<V>) {
        let TreeData { nodes, subtrees, choices: (resolved, _), .. } = self.data_mut();
        let settings = nodes.iter_mut().flat_map(|node| &mut node.settings).map(|setting| &mut setting.value);
        let defaults =
            subtrees.iter_mut().flat_map(|subtree| &mut subtree.parameters).filter_map(|(_, default)| default.as_mut());
        let mut lookup =
            |name: &str| lookup(name).map(Into::into).inspect(|value| _ = resolved.insert(name.into(), value.clone()));
        settings.chain(defaults).for_each(|value| value.resolve(&mut lookup));
    }

    /// Gives a tree that replaces `old` what the game gave only that one: the values of variables, and if it is the same
    /// file read again, the entry.
    pub(crate) fn take_choices_from(&mut self, old: &Self) {
        let (resolved, _) = &old.data().choices;
        // Those that this edit has no use for are kept for the next.
        if resolved.keys().any(|name| !self.data().choices.0.contains_key(name)) {
            self.resolve(|name| resolved.get(name).cloned());
            for (name, value) in resolved {
                self.data_mut().choices.0.entry(name.clone()).or_insert_with(|| value.clone());
            }
        }
        if self.data().path.is_some() && self.data().path == old.data().path {
            self.take_entry_from(old);
        }
    }

    /// Chooses the entry that the game chose for `old`, unless it has chosen one for this tree.
    pub(crate) fn take_entry_from(&mut self, old: &Self) {
        let main = old.data().choices.1.as_ref().filter(|_| self.data().choices.1.is_none());
        if let Some(error) = main.and_then(|main| self.set_main(main).err()) {
            error.diagnostics().iter().for_each(|error| self.data_mut().report.add(error.clone()));
        }
    }

    /// Makes the subtree with this name the entry; failing that, the only one with this title.
    pub fn set_main(&mut self, name: &str) -> Result<(), Error> {
        let mut found: Vec<_> = self.subtrees().filter(|subtree| subtree.name() == name).take(1).collect();
        if found.is_empty() {
            found.extend(self.subtrees().filter(|subtree| subtree.title() == Some(name)));
        }
        let index = match found[..] {
            [only] => only.index,
            [] => {
                let known = self.subtrees().flat_map(|subtree| [Some(subtree.name()), subtree.title()]).flatten();
                return Err(Diagnostic::error(format!("there is no tree `{name}`"))
                    .suggesting(nearest(name, known))
                    .into());
            }
            [first, ..] => {
                let error = Diagnostic::error(format!("{} trees have the title `{name}`", found.len()));
                return Err(error.with_help(format!("use a name, such as `{}`", first.name())).into());
            }
        };
        let data = self.data_mut();
        (data.main, data.project.picks_entry, data.project.missing_entry) = (index, false, None);
        data.choices.1 = Some(name.into());
        Ok(())
    }
}

impl fmt::Debug for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.subtrees()).finish()
    }
}
