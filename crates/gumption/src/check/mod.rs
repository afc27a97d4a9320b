//! Finds everything that is wrong with a tree, and says in typed form what each node means.

mod calls;
mod expand;
mod keys;
mod plan;
mod rule;
mod settings;
mod tasks;
mod utility;
mod words;

use alloc::{
    collections::{BTreeMap, BTreeSet},
    format,
    string::String,
    vec::Vec,
};

pub(crate) use plan::{
    Amount, Consideration, Each, End, Mention, Passes, Plan, Planned, Quorum, Routine, Rule, Source, Spent, Style, Use,
};
pub(crate) use settings::is_for_task;

use gumption_script::{
    diagnostic::{Diagnostic, Error, Lint, NodeId, Report},
    script::Signatures,
};

use self::{
    expand::Calls,
    keys::{Instance, Traffic},
    tasks::TaskIndex,
    words::Words,
};
use crate::{
    task::Manifest,
    task_kind::TaskKind,
    tree::{
        Kind, Node, Subtree, Tree,
        catalog::{self, Builtin, Children},
        nav2,
    },
};

impl Tree {
    /// Checks every subtree, and returns the warnings. A [`Linter`](crate::lint::Linter) also finds faults of meaning.
    ///
    /// With the game's manifest, tasks are checked too. Without one, what only the game can supply
    /// is no error: tasks, custom nodes, trees in other files. Unresolved variables never are.
    pub fn check(&self, manifest: Option<&Manifest>) -> Result<Vec<Diagnostic>, Error> {
        check(self, manifest, Purpose::Inspect).1.into_result()
    }
}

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

pub(crate) fn check(tree: &Tree, manifest: Option<&Manifest>, purpose: Purpose) -> (Plan, Report) {
    run(tree, manifest, purpose, None)
}

/// Whether a node allows a lint.
type Allows<'a> = &'a dyn Fn(NodeId, Lint) -> bool;

/// Also names what is wrong with tasks, takes on trust those that allow it, and notes where keys are named.
pub(crate) fn check_for_lints(tree: &Tree, manifest: Option<&Manifest>, allows: Allows<'_>) -> (Plan, Report) {
    run(tree, manifest, Purpose::Inspect, Some(allows))
}

fn run(tree: &Tree, manifest: Option<&Manifest>, purpose: Purpose, allows: Option<Allows<'_>>) -> (Plan, Report) {
    let mut checker = Checker {
        tree,
        purpose,
        allows,
        tasks: manifest.map(TaskIndex::new),
        subtrees: BTreeMap::new(),
        unknown: BTreeSet::new(),
        lost_calls: BTreeSet::new(),
        cases: BTreeSet::new(),
        misindented: false,
        calls: alloc::vec![Calls::default(); tree.subtrees().len()],
        called_back: Vec::new(),
        is_past_entry: false,
        instances: Vec::new(),
        instance: 0,
        site: 0,
        traffic: BTreeMap::new(),
        words: Words::of(tree),
        signatures: Signatures::default(),
        plan: Plan::default(),
        report: tree.data().report.clone(),
    };
    if tree.data().project.has_no_tree {
        checker.report_no_tree();
        return (checker.plan, checker.report);
    }
    checker.index_subtrees();
    checker.check_entry();
    checker.check_task_names();
    let reached = checker.follow_calls();
    checker.expand_all(&reached);
    if purpose != Purpose::Restore {
        checker.check_traffic();
    }
    (checker.plan, checker.report)
}

struct Checker<'a> {
    tree: &'a Tree,
    purpose: Purpose,
    /// Only a linter has it.
    allows: Option<Allows<'a>>,
    tasks: Option<TaskIndex<'a>>,
    subtrees: BTreeMap<&'a str, Subtree<'a>>,
    /// Unknown tasks and custom nodes, each of which is reported once.
    unknown: BTreeSet<(&'a str, Option<TaskKind>)>,
    /// The `run` nodes that name no tree, each of which is reported once.
    lost_calls: BTreeSet<NodeId>,
    /// The site of each `switch`, with each value that it has a case for.
    cases: BTreeSet<(u32, String)>,
    /// Whether the subtree being checked has a wrong indent.
    misindented: bool,
    /// By subtree.
    calls: Vec<Calls>,
    /// The subtrees that are called from inside themselves, by routine.
    called_back: Vec<Subtree<'a>>,
    /// The subtrees that the entry does not reach are being checked.
    is_past_entry: bool,
    instances: Vec<Instance<'a>>,
    /// The instance and the site of the node being checked.
    instance: usize,
    site: u32,
    traffic: BTreeMap<u32, Traffic>,
    words: Words,
    signatures: Signatures,
    plan: Plan,
    report: Report,
}

impl<'a> Checker<'a> {
    fn error(&mut self, node: Node<'_>, message: impl Into<String>) {
        self.report.add(error(node, message));
    }

    /// Runs a check whose findings a linter tells by this name. `None` if the node allows them.
    fn linted<T>(&mut self, node: Node<'_>, lint: Lint, check: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.allows.is_some_and(|allows| allows(node.id(), lint)) {
            return None;
        }
        self.report.topic = self.allows.map(|_| (lint, node.id()));
        let checked = check(self);
        self.report.topic = None;
        Some(checked)
    }

    /// Reports a problem with what is under what, unless it may only follow from a wrong indent.
    fn shape_error(&mut self, problem: Diagnostic) {
        if !self.misindented {
            self.report.add(problem);
        }
    }

    fn report_no_tree(&mut self) {
        let problem = match self.tree.uses().next() {
            _ if self.report.has_errors() => return,
            Some(path) => Diagnostic::error("this file has no tree of its own").with_help(calls::unread(path)),
            None => self.tree.lack_of_trees(),
        };
        let is_manifest = !self.tree.data().project.tasks.is_empty() || self.tree.uses().next().is_some();
        self.report.add(problem.error_if(self.purpose != Purpose::Inspect || !is_manifest));
    }

    fn index_subtrees(&mut self) {
        for subtree in self.tree.subtrees() {
            if self.subtrees.insert(subtree.name(), subtree).is_some() && !subtree.name().is_empty() {
                let error = Diagnostic::error(format!("there is already a tree `{}`", subtree.name()));
                self.report.add(error.at(self.tree.position(subtree.data().span)));
            }
        }
    }

    /// The node's meaning, unless it has an error or is a `run`, which [`expand`] follows.
    fn check_node(&mut self, node: Node<'a>) -> Option<Rule> {
        if let Some(builtin) = catalog::by_kind(node.kind()) {
            let has_children = self.check_children(node, builtin);
            return self.check_builtin(node, builtin).filter(|_| has_children);
        }
        if node.kind() == Kind::Custom {
            return self.check_custom(node);
        }
        if node.task().is_some() {
            if node.children().len() > 0 {
                self.shape_error(task_with_children(node));
            }
            return self.check_task(node).map(|(kind, call)| Rule::Task { kind, call });
        }
        match node.name() {
            "" if self.tree.data().report.has_errors() => {}
            "" => self.error(node, "this node is invalid"),
            why => self.error(node, why),
        }
        None
    }

    fn check_children(&mut self, node: Node<'_>, builtin: &Builtin) -> bool {
        let count = node.children().len();
        let (wanted, help) = match (builtin.children, count) {
            (Children::None, 0)
            | (Children::One, 1)
            | (Children::OneOrTwo, 1 | 2)
            | (Children::Two, 2)
            | (Children::TwoOrThree, 2 | 3)
            | (Children::Some, 1..) => {
                return true;
            }
            (Children::None, _) => ("no children", OUTDENT),
            (Children::One, 0) => ("one child", builtin.help),
            (Children::One, _) => ("one child", "put them under a `sequence`"),
            (Children::OneOrTwo, _) => ("one or two children", builtin.help),
            (Children::Two, _) => ("two children", builtin.help),
            (Children::TwoOrThree, _) => ("two or three children", builtin.help),
            (Children::Some, _) => ("at least one child", builtin.help),
        };
        self.shape_error(error(node, format!("`{}` takes {wanted}, but has {count}", builtin.keyword)).with_help(help));
        false
    }

    /// Some nodes only make sense under certain others.
    fn check_place(&mut self, node: Node<'_>) {
        let message = match (node.parent().map(Node::kind), node.kind()) {
            (Some(Kind::Invalid), _) | (_, Kind::Invalid) => return,
            // It may be a misspelt keyword, which is reported.
            (Some(Kind::Custom), _) if self.report.has_errors() || self.tasks.is_none() => return,
            (Some(Kind::Utility), Kind::Option) | (Some(Kind::Option), Kind::Consider) => return,
            (Some(Kind::Switch), Kind::Case | Kind::Default) => return,
            (Some(Kind::Switch), _) => "every child of a `switch` is a `case` or a `default`",
            (_, Kind::Case | Kind::Default) => "a `case` or a `default` belongs directly under a `switch`",
            (_, Kind::Key) => "a `key` declaration belongs to a tree, not under a node",
            (Some(Kind::Utility), _) => "every child of a `utility` is an `option`",
            (_, Kind::Option) => "an `option` belongs directly under a `utility`",
            (_, Kind::Consider) => "`consider` belongs directly under an `option`",
            _ => return,
        };
        self.shape_error(error(node, message));
    }

    fn check_custom(&mut self, node: Node<'a>) -> Option<Rule> {
        if self.purpose == Purpose::Restore || self.tasks.as_ref().is_some_and(|tasks| tasks.has_composite(node.name()))
        {
            return self.custom(node);
        }
        self.linted(node, Lint::UnknownTask, |this| this.report_custom(node));
        None
    }

    fn report_custom(&mut self, node: Node<'a>) {
        let name = node.name();
        let is_imported = node.setting(catalog::LOOSE.name()).is_some();
        if !is_imported && self.tasks.as_ref().is_some_and(|tasks| tasks.has(name)) {
            return self.shape_error(task_with_children(node));
        }
        if !self.unknown.insert((name, None)) {
            return;
        }
        if let Some(advice) = nav2::advice(name).filter(|_| is_imported && self.tree.data().project.is_open) {
            let problem = error(node, format!("`{name}` is one of Nav2's nodes, which gumption does not have"));
            return self.shape_error(problem.error_if(self.tasks.is_some()).with_help(advice));
        }
        // Another format's `Cooldown` is the game's own node. In `.bt`, `cooldwon` is a slip.
        let (near, message) = if is_imported {
            (None, format!("`{name}` is a composite or decorator of the game's own"))
        } else {
            let parents = catalog::BUILTINS.iter().filter(|builtin| builtin.children != Children::None);
            let near = self.report.nearest(name, parents.map(|builtin| builtin.keyword));
            (near, format!("`{name}` has children, but is not a built-in composite or decorator"))
        };
        let problem = error(node, message).suggesting(near).error_if(near.is_some() || self.tasks.is_some());
        self.shape_error(problem.with_help("the game must bind it as a composite, or rewrite it into built-in nodes"));
    }
}

const OUTDENT: &str = "to run them one after another, line them up under a `sequence`";

fn task_with_children(node: Node<'_>) -> Diagnostic {
    error(node, format!("the task `{}` cannot have children", node.name())).with_help(OUTDENT)
}

fn error(node: Node<'_>, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(message).at(node.position()).on(node.id())
}
