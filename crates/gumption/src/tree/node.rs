//! One node, as plain data.

use alloc::{borrow::Cow, boxed::Box, string::String, vec::Vec};
use core::fmt;

use gumption_script::{
    diagnostic::{NodeId, Position, Span},
    value::{SettingSpec, Value},
};

use super::{Tree, catalog};
use crate::task_kind::TaskKind;

/// What a node is. The manual describes each built-in under its keyword.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// `sequence`
    Sequence,
    /// `selector`
    Selector,
    /// `if`
    If,
    /// `parallel`
    Parallel,
    /// `race`
    Race,
    /// `random`
    Random,
    /// `utility`
    Utility,
    /// `option NAME`
    Option,
    /// `consider SCORER`, `consider $key`
    Consider,
    /// `invert`
    Invert,
    /// `force_success`
    ForceSuccess,
    /// `force_failure`
    ForceFailure,
    /// `repeat`
    Repeat,
    /// `timeout`
    Timeout,
    /// `cooldown`
    Cooldown,
    /// `limit`
    Limit,
    /// `wait`
    Wait,
    /// `success`
    Success,
    /// `failure`
    Failure,
    /// `running`
    Running,
    /// `run TREE`
    Run,
    /// `switch EXPRESSION`
    Switch,
    /// `case VALUE`
    Case,
    /// `default`
    Default,
    /// `every`
    Every,
    /// `finally`
    Finally,
    /// `ensure $key`
    Ensure,
    /// `check EXPRESSION`
    Check,
    /// `set ASSIGNMENTS`
    Set,
    /// `on SIGNAL`
    On,
    /// `key $name`, a declaration. It belongs to a subtree, and is under no node.
    Key,
    /// `name?`, a task that is true or false.
    Condition,
    /// `name!`, a task that does something and finishes at once.
    Instant,
    /// `name`, a task that may take many ticks.
    Action,
    /// A node with children that is not built in.
    Custom,
    /// Stands where [`Tree::read`] could not read a node. It is always an error.
    Invalid,
}

#[derive(Clone, Debug)]
pub(crate) struct NodeData {
    pub kind: Kind,
    /// The task, tree, option or custom type; for an invalid node, what is wrong. Else empty.
    pub name: Box<str>,
    pub settings: Vec<Setting>,
    /// Boxed because most nodes have none.
    pub notes: Option<Box<Notes>>,
    pub parent: Option<NodeId>,
    pub children: Vec<NodeId>,
    pub span: Option<Span>,
}

#[derive(Clone, Debug)]
pub(crate) struct Setting {
    /// `None` for a task's bare value, whose name only the task knows.
    pub key: Option<Cow<'static, str>>,
    pub value: Value,
    pub span: Option<Span>,
}

impl Setting {
    /// Whether its key names this spec, in any letter case.
    pub(crate) fn is(&self, spec: &SettingSpec) -> bool {
        self.key.as_ref().is_some_and(|key| key.eq_ignore_ascii_case(&spec.name))
    }
}

/// What people write about a node or a tree. None of it changes what the tree does.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Notes {
    pub label: Option<String>,
    pub title: Option<String>,
    pub description: Option<String>,
    pub properties: Vec<(String, Value)>,
}

impl Notes {
    pub(crate) fn properties(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.properties.iter().map(|(key, value)| (key.as_str(), value))
    }

    pub(crate) fn set_property(&mut self, key: &str, value: Value) {
        self.properties.retain(|(name, _)| name != key);
        self.properties.push((key.into(), value));
    }
}

impl NodeData {
    pub(crate) fn new(kind: Kind, name: &str) -> Self {
        Self {
            kind,
            name: name.into(),
            settings: Vec::new(),
            notes: None,
            parent: None,
            children: Vec::new(),
            span: None,
        }
    }

    pub(crate) fn notes_mut(&mut self) -> &mut Notes {
        self.notes.get_or_insert_default()
    }

    /// Gives a setting, in place of any of that name.
    pub(crate) fn set(&mut self, key: impl Into<Cow<'static, str>>, value: impl Into<Value>) {
        let key = Some(key.into());
        self.settings.retain(|setting| setting.key != key);
        self.settings.push(Setting { key, value: value.into(), span: None });
    }
}

/// A node of a [`Tree`]. It prints as its line in a `.bt` file.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub(super) tree: &'a Tree,
    pub(super) id: NodeId,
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
            Some(builtin) if self.data().name.is_empty() => builtin.keyword,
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
            Kind::Option => return Some((self.setting("each")?.as_text()?, TaskKind::Targets)),
            _ => return None,
        };
        Some((&self.data().name, kind))
    }

    /// Its `@label`, without the `@`.
    pub fn label(self) -> Option<&'a str> {
        self.data().notes.as_ref()?.label.as_deref()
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
        self.data().settings.iter().map(|setting| (setting.key.as_deref(), &setting.value))
    }

    /// The setting written with this key.
    pub fn setting(self, key: &str) -> Option<&'a Value> {
        self.settings().find(|&(name, _)| name == Some(key)).map(|(_, value)| value)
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
