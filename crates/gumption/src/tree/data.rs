//! What a tree holds.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    string::String,
    sync::Arc,
    vec::Vec,
};

use gumption_nodes::TaskKind;
use gumption_script::{
    diagnostic::{NodeId, Position, Report, Source, Span},
    value::Value,
};

use super::node::{NodeData, Notes};

/// The contents of a tree file: one or more named [`Subtree`](crate::Subtree)s, of which one is the entry.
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
    pub project: Project,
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
    pub(crate) fn lack_file(&mut self, error: gumption_script::diagnostic::Diagnostic) {
        self.lacks_file = true;
        self.report.add(error);
    }
}

impl Tree {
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
    pub(super) fn source_of(&self, span: Span) -> Option<(&Arc<Source>, Span)> {
        let sources = &self.0.sources;
        let (base, source) = sources[..sources.partition_point(|&(base, _)| base <= span.start)].last()?;
        Some((source, Span { start: span.start - base, end: span.end - base }))
    }
}

#[derive(Clone, Default)]
pub(crate) struct Project {
    /// The kinds of the game's tasks.
    pub tasks: BTreeMap<String, TaskKind>,
    /// By tree: the arguments of a `run compat.ports` that gives none for them.
    pub defaults: BTreeMap<String, Vec<(String, Value)>>,
    /// By tree: the host's enums that its scripts name. They are the entry's keys, which each call of it passes on.
    pub enums: BTreeMap<String, BTreeSet<String>>,
    pub indirect_writes: Vec<IndirectWrite>,
    /// The first file is a project's, so a tree called `main` is like any other.
    pub is_open: bool,
    /// Except if it is only called that for want of a name.
    pub has_unnamed_main: bool,
    /// Nobody has chosen the entry.
    pub picks_entry: bool,
    /// The entry that the first file names, until it is found.
    pub missing_entry: Option<(String, Span)>,
    /// The only subtree is there because a [`Tree`] must have one.
    pub has_no_tree: bool,
}

/// A `use` line whose file has not been included.
#[derive(Clone)]
pub(crate) struct UseLine {
    pub path: String,
    pub span: Option<Span>,
    /// The path starts at some folder above the file, and is also the name of the tree that it leads to.
    pub is_from_workspace: bool,
}

impl UseLine {
    pub(crate) fn new(path: impl Into<String>, span: Option<Span>) -> Self {
        Self { path: path.into(), span, is_from_workspace: false }
    }

    /// What the tree `main` of the file is called once it is included.
    pub(crate) fn name_for_main(&self, file: &TreeData) -> &str {
        let name = self.path.rsplit(['/', '\\']).next().unwrap_or(&self.path);
        match name.split_once('.') {
            _ if self.is_from_workspace => &self.path,
            _ if file.project.is_open && !file.project.has_unnamed_main => "main",
            parts => parts.map_or(name, |(stem, _)| stem),
        }
    }
}

#[derive(Clone)]
pub(crate) struct IndirectWrite {
    /// Its `default` is the last child.
    pub switch: NodeId,
    /// The assignment, cut at each place where the key goes.
    pub pieces: Vec<String>,
}
