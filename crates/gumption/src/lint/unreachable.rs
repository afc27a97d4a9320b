//! `unreachable`

use alloc::{format, string::String};

use gumption_nodes::{Kind, api::Ends};
use gumption_script::diagnostic::{Fix, Lint};

use super::{
    findings::{Finding, Findings},
    flow::Flow,
    model::Model,
};

pub(super) fn check(model: &Model<'_>, flow: &Flow, findings: &mut Findings<'_>) {
    for parent in model.sites().filter(|&site| flow.reaches(site)) {
        let (mut children, mut before) = (model.children(parent), parent);
        while let Some(child) = children.next() {
            if flow.reaches(child) {
                before = child;
            } else if !is_made_by_import(model, parent, child) {
                // In these, one cause cuts off all that follows.
                let is_in_turn =
                    matches!(model.node(parent).kind(), Kind::Sequence | Kind::Selector | Kind::Parallel | Kind::Race);
                let what = match if is_in_turn { children.by_ref().count() } else { 0 } {
                    0 => format!("{} is", model.name(child)),
                    1 => format!("{} and the branch after it are", model.name(child)),
                    more => format!("{} and the {more} branches after it are", model.name(child)),
                };
                let (cause, cure) = explain(model, flow, parent, before);
                findings.add(
                    child,
                    Finding::new(Lint::Unreachable, format!("{what} never reached: {cause}"), cure)
                        .with_fixes(is_in_turn.then_some(Fix::RemoveBranch)),
                );
            }
        }
    }
}

/// One element of a file may become several nodes, all at its position, of which its author knows nothing.
fn is_made_by_import(model: &Model<'_>, parent: u32, child: u32) -> bool {
    let [parent, child] = [parent, child].map(|site| model.node(site).data().span);
    child.is_some() && child == parent
}

/// The cause and the cure. `before` is the last child that is reached.
fn explain(model: &Model<'_>, flow: &Flow, parent: u32, before: u32) -> (String, &'static str) {
    let never = |site| {
        let verb = match flow.ends(site) {
            ends if !ends.may(Ends::FINISHED) => "never ends",
            ends if !ends.may(Ends::RESULT) => "is always skipped",
            ends if ends.may(Ends::SUCCESS) => "never fails",
            _ => "never succeeds",
        };
        format!("{} before it {verb}", model.name(site))
    };
    match model.node(parent).kind() {
        Kind::Sequence | Kind::Selector => {
            (never(before), "move it up, let the branch before it pass control on, or remove it")
        }
        Kind::If => (never(parent + 1), "mend the test, or remove the branch that it never picks"),
        Kind::Finally => (never(parent + 1), "clean up after an ending that the body can have"),
        Kind::Pause => (never(parent + 1), "let the interruption fail while there is none, as a condition does"),
        Kind::Parallel | Kind::Race => (
            format!("{} before it always decides {} at once", model.name(before), model.name(parent)),
            "to wait for a condition, put it under `repeat until=success`",
        ),
        Kind::Random => ("its weight is 0".into(), "give it a weight, or remove it"),
        _ => (format!("{} above it has a count of 0", model.name(parent)), "raise the count, or remove both"),
    }
}
