//! Turns what the lints find into diagnostics, unless it is allowed.

use alloc::{collections::BTreeSet, string::String, vec::Vec};

use gumption_script::diagnostic::{Diagnostic, Fix, Lint, NodeId, Position, Report};

use super::{
    allow::{Allowances, LintSet},
    model::Model,
};
use crate::tree::{Node, Subtree};

pub(super) struct Finding {
    pub lint: Lint,
    reason: String,
    cure: String,
    fixes: Vec<Fix>,
    /// Where it is, if that is narrower than its node.
    position: Option<Position>,
}

impl Finding {
    pub(super) fn new(lint: Lint, reason: String, cure: impl Into<String>) -> Self {
        Self { lint, reason, cure: cure.into(), fixes: Vec::new(), position: None }
    }

    pub(super) fn with_fixes(mut self, fixes: impl IntoIterator<Item = Fix>) -> Self {
        self.fixes.extend(fixes);
        self
    }

    pub(super) fn at(self, position: Option<Position>) -> Self {
        Self { position, ..self }
    }
}

pub(super) struct Findings<'a> {
    model: &'a Model<'a>,
    allowances: &'a Allowances,
    /// By site, since what a `run` allows holds in the tree that it calls.
    allowed: Vec<LintSet>,
    /// A called tree is looked at once for each call, and told of once.
    told: BTreeSet<(NodeId, String)>,
    report: Report,
}

impl<'a> Findings<'a> {
    pub(super) fn new(model: &'a Model<'a>, allowances: &'a Allowances, report: Report) -> Self {
        let mut allowed: Vec<LintSet> = Vec::with_capacity(model.plan.nodes.len());
        for planned in &model.plan.nodes {
            let above = planned.parent.map_or_else(LintSet::default, |parent| allowed[parent as usize]);
            allowed.push(above | allowances.at(planned.node));
        }
        Self { model, allowances, allowed, told: BTreeSet::new(), report }
    }

    pub(super) fn wants(&self, site: u32, lint: Lint) -> bool {
        // A routine repeats a tree that has been seen in place, where its caller's allowances are known.
        !self.allowed[site as usize].has(lint) && !self.model.is_in_routine(site)
    }

    pub(super) fn add(&mut self, site: u32, finding: Finding) {
        if self.wants(site, finding.lint) {
            self.on_node(self.model.node(site), finding);
        }
    }

    pub(super) fn on_node(&mut self, node: Node<'_>, finding: Finding) {
        if !self.allowances.at(node.id()).has(finding.lint) && self.told.insert((node.id(), finding.reason.clone())) {
            self.report.add(diagnostic(finding, node.position()).on(node.id()));
        }
    }

    pub(super) fn on_tree(&mut self, subtree: Subtree<'_>, finding: Finding) {
        if !self.allowances.of_tree(subtree).has(finding.lint) {
            self.report.add(diagnostic(finding, subtree.position()).on(subtree.root().id()));
        }
    }

    pub(super) fn into_report(self) -> Report {
        self.report
    }
}

fn diagnostic(Finding { lint, reason, cure, fixes, position }: Finding, whole: Option<Position>) -> Diagnostic {
    Diagnostic::new(lint.severity(), reason).named(lint).at(position.or(whole)).with_help(cure).with_fixes(fixes)
}
