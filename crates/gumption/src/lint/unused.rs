//! `unused-tree`

use alloc::{collections::BTreeMap, format, vec::Vec};

use gumption_nodes::{Kind, compat::LOOSE};
use gumption_script::diagnostic::{Excerpt, Fix, Lint};

use super::{
    allow::Allowances,
    findings::{Finding, Findings},
};
use crate::{
    gather::Gather,
    tree::{Subtree, Tree},
};

pub(super) fn check(tree: &Tree, allowances: &Allowances, findings: &mut Findings<'_>) {
    let entry = tree.main();
    let is_allowed = |subtree| allowances.of_tree(subtree).has(Lint::UnusedTree);
    // Another editor's project is a shelf of trees that the game picks from, unless it names its entry.
    let is_shelf = !entry.data().is_nominated && tree.nodes().any(|node| node.has_flag(LOOSE.name()));
    if is_shelf || is_allowed(entry) {
        return;
    }

    // A file that is only used is a library, and nobody needs all of one.
    let home = entry.position();
    let is_at_home = |subtree: Subtree<'_>| match (subtree.position(), &home) {
        (Some(own), Some(home)) => own.file() == home.file(),
        _ => true,
    };
    let (mut used, idle): (Vec<_>, Vec<_>) =
        tree.subtrees().partition(|&subtree| subtree.is_main() || is_allowed(subtree) || !is_at_home(subtree));
    let mut idle: BTreeMap<_, _> = idle.into_iter().map(|subtree| (subtree.name(), subtree)).gather();
    while let Some(subtree) = used.pop() {
        let calls = subtree.root().descendants().filter(|node| node.kind() == Kind::Run);
        used.extend(calls.filter_map(|call| idle.remove(call.name())));
    }
    for (name, subtree) in idle {
        let reason = format!("the entry, `{}`, never runs the tree `{}`", Excerpt(entry.name()), Excerpt(name));
        let cure = "`run` it or remove it; if the game starts it by name, allow this lint on the tree";
        findings.on_tree(subtree, Finding::new(Lint::UnusedTree, reason, cure).with_fixes([Fix::RemoveTree]));
    }
}
