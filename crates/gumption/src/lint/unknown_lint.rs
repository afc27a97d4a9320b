//! The lint `unknown-lint`.

use alloc::format;

use gumption_script::{
    diagnostic::{Excerpt, Fix, Lint, nearest},
    value::Value,
};

use super::{
    allow::listed,
    findings::{Finding, Findings},
};
use crate::tree::Tree;

pub(super) fn check(tree: &Tree, findings: &mut Findings<'_>) {
    for subtree in tree.subtrees() {
        if let Some(finding) = first_unknown(subtree.properties()) {
            findings.on_tree(subtree, finding);
        }
    }
    for node in tree.nodes() {
        if let Some(finding) = first_unknown(node.properties()) {
            findings.on_node(node, finding);
        }
    }
}

fn first_unknown<'a>(properties: impl Iterator<Item = (&'a str, &'a Value)>) -> Option<Finding> {
    let unknown = listed(properties).find(|name| name.ok().and_then(Lint::named).is_none())?;
    let name = unknown.map_or_else(|value| format!("{value}"), Into::into);
    let reason = format!("there is no lint `{}` to allow", Excerpt(&name));
    let near = nearest(&name, Lint::ALL.iter().map(|lint| lint.name()));
    let fix = near.map(|near| Fix::Respell { written: name.clone(), meant: near.into() });
    Some(Finding::new(Lint::UnknownLint, reason, Lint::help_for_unknown(&name)).with_fixes(fix))
}
