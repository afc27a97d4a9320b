//! The checker's state.

use alloc::{
    boxed::Box,
    collections::{BTreeMap, BTreeSet},
    string::String,
    sync::Arc,
    vec::Vec,
};

use gumption_nodes::TaskKind;
use gumption_script::{
    diagnostic::{Diagnostic, Lint, NodeId, Position, Report},
    script::Signatures,
    value::{Value, ValueType},
};

use super::{plan::Plan, words::Words};
use crate::{
    gather::Gather,
    task::{Manifest, TaskSpec},
    tree::{Node, Subtree, Tree},
};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Inspect,
    /// Only what the entry reaches counts, and it must be complete.
    Build {
        allow_unbound: bool,
    },
    /// To build the tree in a save. A task that no longer fits it counts as unbound.
    Restore,
}

/// Whether a node allows a lint.
pub(super) type Allows<'a> = &'a dyn Fn(NodeId, Lint) -> bool;

pub(super) struct Checker<'a> {
    pub tree: &'a Tree,
    pub purpose: Purpose,
    /// Only a linter has it.
    pub allows: Option<Allows<'a>>,
    pub tasks: Option<TaskIndex<'a>>,
    pub subtrees: BTreeMap<&'a str, Subtree<'a>>,
    /// Unknown tasks and custom nodes, each of which is reported once.
    pub unknown: BTreeSet<(&'a str, Option<TaskKind>)>,
    /// The `run` nodes that name no tree, each of which is reported once.
    pub lost_calls: BTreeSet<NodeId>,
    /// What the children of each site have claimed for themselves, as each case does its value.
    pub siblings: BTreeSet<(u32, String)>,
    /// By subtree and label.
    pub labels: BTreeMap<(usize, &'a str), NodeId>,
    /// Whether the subtree being checked has a wrong indent.
    pub misindented: bool,
    /// By subtree.
    pub calls: Vec<Calls>,
    /// The subtrees that are called from inside themselves, by routine.
    pub called_back: Vec<Subtree<'a>>,
    /// The copies of trees that planners call recursively, by planner, subtree and bindings.
    pub copies: BTreeMap<(u32, usize, Vec<Binding>), TreeCopy>,
    /// The call that holds the outermost of them that is being expanded.
    pub first_copy: Option<u32>,
    /// The subtrees that the entry does not reach are being checked.
    pub is_past_entry: bool,
    pub instances: Vec<Instance<'a>>,
    /// The instance and the site of the node being checked.
    pub instance: usize,
    pub site: u32,
    pub traffic: BTreeMap<u32, Traffic>,
    pub words: Words,
    pub signatures: Signatures,
    pub plan: Plan,
    pub report: Report,
}

impl<'a> Checker<'a> {
    pub(super) fn error(&mut self, node: Node<'_>, message: impl Into<String>) {
        self.report.add(error(node, message));
    }

    /// Runs a check whose findings a linter tells by this name. `None` if the node allows them.
    pub(super) fn linted<T>(&mut self, node: Node<'_>, lint: Lint, check: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.allows.is_some_and(|allows| allows(node.id(), lint)) {
            return None;
        }
        self.report.topic = self.allows.map(|_| (lint, node.id()));
        let checked = check(self);
        self.report.topic = None;
        Some(checked)
    }

    /// Reports a problem with what is under what, unless it may only follow from a wrong indent.
    pub(super) fn shape_error(&mut self, problem: Diagnostic) {
        if !self.misindented {
            self.report.add(problem);
        }
    }
}

/// One call of a subtree, or the entry tree.
pub(super) struct Instance<'a> {
    pub subtree: Subtree<'a>,
    pub names: BTreeMap<Arc<str>, Meaning>,
    /// The site that its keys belong to.
    pub owner: Option<u32>,
    /// Under `compat.autoremap`, the instance in which it finds the keys that it was not given.
    pub caller: Option<usize>,
    /// It finds those that start with `_` there too.
    pub remaps_all: bool,
}

pub(super) enum Meaning {
    Key(u32),
    Constant(Value),
    /// A parameter whose argument is wrong, or has yet to be given.
    Unknown,
}

/// How tasks use a key that has no declared type.
#[derive(Default)]
pub(super) struct Traffic {
    pub written: Vec<ValueType>,
    pub read: Vec<(ValueType, Option<Position>)>,
}

/// How far each subtree has got.
#[derive(Clone, Copy, Default)]
pub(super) struct Calls {
    /// The site of its root, while it is being expanded.
    pub open: Option<u32>,
    /// The planner for which a copy of it is being expanded.
    pub copied_for: Option<u32>,
    pub expansions: u32,
    pub routine: Option<u32>,
}

pub(super) struct TaskIndex<'a> {
    pub specs: &'a [TaskSpec],
    pub by_name: BTreeMap<(&'a str, TaskKind), usize>,
}

impl<'a> TaskIndex<'a> {
    pub(super) fn new(manifest: &'a Manifest) -> Self {
        let specs = manifest.tasks();
        // Reversed so that the first of two wins: a `#[tasks]` block comes before the registry.
        Self {
            specs,
            by_name: specs.iter().enumerate().rev().map(|(index, spec)| ((spec.name(), spec.kind), index)).gather(),
        }
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.find(name, TaskKind::Action).is_some()
    }

    pub(super) fn has_composite(&self, name: &str) -> bool {
        self.by_name.contains_key(&(name, TaskKind::Composite))
    }

    /// The task of this name and kind; failing that, of this name.
    pub(super) fn find(&self, name: &str, kind: TaskKind) -> Option<usize> {
        core::iter::once(kind).chain(TaskKind::ALL).find_map(|kind| self.by_name.get(&(name, kind)).copied())
    }
}

pub(super) fn error(node: Node<'_>, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(message).at(node.position()).on(node.id())
}

/// What a parameter is in the copy of a tree that a planner calls recursively.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Binding {
    /// A key of the copy, which each call fills.
    Own,
    /// This key, which is outside the recursion.
    Key(u32),
    /// The same as an earlier one.
    Like(usize),
}

/// The site of the call that holds a copy, and the slot of each parameter.
pub(super) type TreeCopy = (u32, Box<[u32]>);
