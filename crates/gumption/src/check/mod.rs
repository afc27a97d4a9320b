//! Finds everything that is wrong with a tree, and says in typed form what each node means.

mod calls;
mod rule;
mod settings;
mod tasks;

use alloc::{
    collections::{BTreeMap, BTreeSet},
    format,
    string::String,
    vec::Vec,
};

pub(crate) use rule::{Passes, Rule, Style};
pub(crate) use tasks::Use;

use self::tasks::TaskIndex;
use crate::{
    diagnostic::{Diagnostic, Error, Report},
    task::Manifest,
    tree::{
        Kind, Node, Subtree, TaskKind, Tree,
        catalog::{self, Builtin, Children},
    },
};

impl Tree {
    /// Checks every subtree, and returns the warnings.
    ///
    /// With the game's manifest, tasks are checked too. Without one, what only the game can supply
    /// is no error: tasks, custom nodes, trees in other files. Unresolved variables never are.
    pub fn check(&self, manifest: Option<&Manifest>) -> Result<Vec<Diagnostic>, Error> {
        check(self, manifest, Purpose::Inspect).report.into_result()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Inspect,
    /// Only what the entry reaches counts, and it must be complete.
    Build {
        allow_unbound: bool,
    },
}

/// The meaning of a tree. It is whole only if the purpose was to build and there are no errors.
pub(crate) struct Checked {
    /// By node.
    pub rules: Vec<Rule>,
    pub uses: Vec<Use>,
    pub report: Report,
}

pub(crate) fn check(tree: &Tree, manifest: Option<&Manifest>, purpose: Purpose) -> Checked {
    let mut checker = Checker {
        tree,
        purpose,
        tasks: manifest.map(TaskIndex::new),
        subtrees: BTreeMap::new(),
        unknown: BTreeSet::new(),
        misindented: false,
        rules: alloc::vec![Rule::Unusable; tree.data().nodes.len()],
        uses: Vec::new(),
        report: tree.data().report.clone(),
    };
    checker.index_subtrees();
    checker.check_task_names();
    for subtree in checker.follow_calls() {
        checker.check_subtree(subtree);
    }
    Checked { rules: checker.rules, uses: checker.uses, report: checker.report }
}

struct Checker<'a> {
    tree: &'a Tree,
    purpose: Purpose,
    tasks: Option<TaskIndex<'a>>,
    subtrees: BTreeMap<&'a str, Subtree<'a>>,
    /// Unknown tasks and custom nodes, each of which is reported once.
    unknown: BTreeSet<(&'a str, Option<TaskKind>)>,
    /// Whether the subtree being checked has a wrong indent.
    misindented: bool,
    rules: Vec<Rule>,
    uses: Vec<Use>,
    report: Report,
}

impl<'a> Checker<'a> {
    fn error(&mut self, node: Node<'_>, message: impl Into<String>) {
        self.report.add(error(node, message));
    }

    /// Reports a problem with what is under what, unless it may only follow from a wrong indent.
    fn shape_error(&mut self, problem: Diagnostic) {
        if !self.misindented {
            self.report.add(problem);
        }
    }

    fn index_subtrees(&mut self) {
        for subtree in self.tree.subtrees() {
            if self.subtrees.insert(subtree.name(), subtree).is_some() && !subtree.name().is_empty() {
                let error = Diagnostic::error(format!("there is already a tree `{}`", subtree.name()));
                self.report.add(error.at(self.tree.position(subtree.data().span)));
            }
        }
    }

    fn check_subtree(&mut self, subtree: Subtree<'a>) {
        self.misindented = subtree.data().misindented;
        let mut labels = BTreeSet::new();
        for node in subtree.root().descendants() {
            if let Some(label) = node.label().filter(|&label| !labels.insert(label)) {
                self.error(node, format!("the label `@{label}` is used twice in this tree"));
            }
            self.check_place(node);
            self.rules[node.id().index()] = self.check_node(node).unwrap_or(Rule::Unusable);
        }
    }

    fn check_node(&mut self, node: Node<'a>) -> Option<Rule> {
        if node.kind().task().is_some() {
            if node.children().len() > 0 {
                self.shape_error(task_with_children(node));
            }
            return self.check_task(node);
        }
        if let Some(builtin) = catalog::by_kind(node.kind()) {
            let has_children = self.check_children(node, builtin);
            return self.check_builtin(node, builtin).filter(|_| has_children);
        }
        match (node.kind(), node.name()) {
            (Kind::Custom, _) => self.check_custom(node),
            (_, "") if self.tree.data().report.has_errors() => {}
            (_, "") => self.error(node, "this node is invalid"),
            (_, why) => self.error(node, why),
        }
        None
    }

    fn check_children(&mut self, node: Node<'_>, builtin: &Builtin) -> bool {
        let count = node.children().len();
        let (wanted, help) = match (builtin.children, count) {
            (Children::None, 0) | (Children::One, 1) | (Children::TwoOrThree, 2 | 3) | (Children::Some, 1..) => {
                return true;
            }
            (Children::None, _) => ("no children", OUTDENT),
            (Children::One, 0) => ("one child", builtin.help),
            (Children::One, _) => ("one child", "put them under a `sequence`"),
            (Children::TwoOrThree, _) => ("two or three children", builtin.help),
            (Children::Some, _) => ("at least one child", builtin.help),
        };
        self.shape_error(error(node, format!("`{}` takes {wanted}, but has {count}", builtin.keyword)).with_help(help));
        false
    }

    /// Utility nodes, options and considerations only make sense under each other.
    fn check_place(&mut self, node: Node<'_>) {
        let message = match (node.parent().map(Node::kind), node.kind()) {
            (Some(Kind::Invalid | Kind::Custom), _) | (_, Kind::Invalid) => return,
            (Some(Kind::Utility), Kind::Option) | (Some(Kind::Option), Kind::Consider) => return,
            (Some(Kind::Utility), _) => "every child of a `utility` is an `option`",
            (_, Kind::Option) => "an `option` belongs directly under a `utility`",
            (_, Kind::Consider) => "`consider` belongs directly under an `option`",
            _ => return,
        };
        self.shape_error(error(node, message));
    }

    fn check_custom(&mut self, node: Node<'a>) {
        let name = node.name();
        let is_imported = node.setting(catalog::LOOSE.name()).is_some();
        if !is_imported && self.tasks.as_ref().is_some_and(|tasks| tasks.has(name)) {
            return self.shape_error(task_with_children(node));
        }
        if !self.unknown.insert((name, None)) {
            return;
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
        self.shape_error(
            problem.with_help("a custom node must be replaced with a built-in one before the tree is built"),
        );
    }
}

const OUTDENT: &str = "to run them one after another, line them up under a `sequence`";

fn task_with_children(node: Node<'_>) -> Diagnostic {
    error(node, format!("the task `{}` cannot have children", node.name())).with_help(OUTDENT)
}

fn error(node: Node<'_>, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(message).at(node.position())
}
