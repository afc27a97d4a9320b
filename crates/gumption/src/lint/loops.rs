//! `endless-loop` and `busy-loop`

use alloc::format;

use gumption_nodes::{
    api::{Ends, Passes},
    repeat::Repeat,
};
use gumption_script::diagnostic::Lint;

use super::{
    findings::{Finding, Findings},
    flow::Flow,
    model::Model,
};

pub(super) fn check(model: &Model<'_>, flow: &Flow, findings: &mut Findings<'_>) {
    for site in model.sites().filter(|&site| flow.reaches(site) && !flow.ends(site).may(Ends::FINISHED)) {
        let Some(&Repeat { until, .. }) = model.get(site) else { continue };
        let (child, ends) = (model.name(site + 1), flow.ends(site + 1));
        let finding = match (model.rule(site).passes(), until) {
            // No pass ends, so the loop is not to blame.
            _ if !ends.may(Ends::RESULT) => continue,
            (Passes::Eager, _) if !ends.may(Ends::RUNNING) => Finding::new(
                Lint::BusyLoop,
                format!("this loop neither ends nor yields, since {child} always finishes at once"),
                "it takes the whole budget of every tick: put an action or a wait in it, or give it a count",
            ),
            // This is how BehaviorTree.CPP says "for ever".
            (Passes::OneEachTick | Passes::Hurried, Some(false)) => continue,
            (_, Some(awaited)) => {
                let (result, verb) = if awaited { ("success", "succeeds") } else { ("failure", "fails") };
                Finding::new(
                    Lint::EndlessLoop,
                    format!("this loop waits for {result}, but {child} never {verb}"),
                    "give it a child that can, or a count; if it is meant to go on for ever, leave out `until`",
                )
            }
            (_, None) => continue,
        };
        findings.add(site, finding);
    }
}
