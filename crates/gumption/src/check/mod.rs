//! Finds everything that is wrong with a tree, and says in typed form what each node means.

mod calls;
mod checker;
mod expand;
mod hidden_keys;
mod keys;
mod plan;
mod planners;
mod reader;
mod room;
mod settings;
mod shape;
mod tasks;
mod words;

use alloc::{
    collections::{BTreeMap, BTreeSet},
    vec::Vec,
};

use gumption_script::{
    diagnostic::{Diagnostic, Error, Report},
    script::Signatures,
};

pub(crate) use self::{
    checker::Purpose,
    plan::{Mention, Plan, Standing, Use},
};
use self::{
    checker::{Allows, Calls, Checker, TaskIndex},
    words::Words,
};
use crate::{task::Manifest, tree::Tree};

impl Tree {
    /// Checks every subtree, and returns the warnings. A [`Linter`](crate::lint::Linter) also finds faults of meaning.
    ///
    /// With the game's manifest, tasks are checked too. Without one, what only the game can supply
    /// is no error: tasks, custom nodes, trees in other files. Unresolved variables never are.
    pub fn check(&self, manifest: Option<&Manifest>) -> Result<Vec<Diagnostic>, Error> {
        check(&self.for_game(manifest), manifest, Purpose::Inspect).1.into_result()
    }
}

pub(crate) fn check(tree: &Tree, manifest: Option<&Manifest>, purpose: Purpose) -> (Plan, Report) {
    run(tree, manifest, purpose, None)
}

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
        siblings: BTreeSet::new(),
        labels: BTreeMap::new(),
        misindented: false,
        calls: alloc::vec![Calls::default(); tree.subtrees().len()],
        called_back: Vec::new(),
        copies: BTreeMap::new(),
        first_copy: None,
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
    checker.plan.nodes.reserve(tree.data().nodes.len());
    checker.plan.rules.reserve(tree.data().nodes.len());
    checker.index_subtrees();
    checker.check_entry();
    checker.check_task_names();
    let reached = checker.follow_calls();
    checker.expand_all(&reached);
    if purpose != Purpose::Restore {
        checker.check_traffic();
    }
    if !checker.report.has_errors() {
        checker.plan.link_planners();
    }
    (checker.plan, checker.report)
}
