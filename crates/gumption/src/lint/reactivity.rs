//! `restarted-action`, `unguarded-action` and `stale-condition`: too much tried again on each tick, or too little.

use alloc::format;

use gumption_script::diagnostic::Lint;

use super::{
    ends::Ends,
    findings::{Finding, Findings},
    flow::{Flow, Outlook},
    model::Model,
};
use crate::{
    check::{Rule, Style},
    task_kind::TaskKind,
    tree::Kind,
};

pub(super) fn check(model: &Model<'_>, usual: &Flow, findings: &mut Findings<'_>) {
    // What is not known to take time is given the benefit of the doubt.
    let is_unknown = |site| matches!(model.rule(site), Rule::Task { .. }) && model.task_kind(site).is_none();
    let known = Flow::supposing(model, Outlook::Usual, |site| is_unknown(site).then_some(Ends::RESULT));
    check_retries(model, &known, Style::Reactive, findings);
    check_retries(model, &known, Style::Late, findings);
    check_memories(model, usual, findings);
}

/// Finds the children of reactive nodes that cannot hand control on without starting something.
fn check_retries(model: &Model<'_>, usual: &Flow, style: Style, findings: &mut Findings<'_>) {
    let starts_something = |site| match model.rule(site) {
        Rule::Wait { .. } => true,
        // It commits, whatever is under it. Under a late node that does no harm.
        Rule::Parallel { .. } => style == Style::Reactive,
        _ => model.task_kind(site) == Some(TaskKind::Action),
    };
    let idle = Flow::supposing(model, Outlook::Usual, |site| starts_something(site).then_some(Ends::RUNNING));
    for parent in model.sites().filter(|&site| usual.reaches(site)) {
        let (passes, retried) = match *model.rule(parent) {
            Rule::Chain { goes_on, style: own, shuffle: false, .. } if own == style => {
                (Ends::from(goes_on) | Ends::SKIPPED, usize::MAX)
            }
            Rule::If { style: own, .. } if own == style => (Ends::RESULT, 1),
            _ => continue,
        };
        let may_run = |&child: &u32| usual.reaches(child) && usual.ends(child).may(Ends::RUNNING);
        let Some(victim) = model.children(parent).filter(may_run).last() else { continue };
        for child in model.children(parent).take(retried).take_while(|&child| child < victim) {
            if !idle.ends(child).may(passes) {
                findings.add(child, retried_action(model, parent, child, style));
            }
        }
    }
}

fn retried_action(model: &Model<'_>, parent: u32, child: u32, style: Style) -> Finding {
    let name = model.name(child);
    let when = if style == Style::Late { " whenever it takes more than a tick" } else { "" };
    let effect = format!("starts again on every tick while a later branch runs, and aborts that branch{when}");
    match model.node(parent).kind() {
        Kind::Selector => Finding::new(
            Lint::UnguardedAction,
            format!("{name} has no guard, so it {effect}"),
            "put a condition before it, or write `selector memory`; for a name that is bound to a subtree, allow this",
        ),
        _ => Finding::new(
            Lint::RestartedAction,
            format!("{name} {effect}"),
            "keep only conditions and instants here, and put the steps together in a memory `sequence` after them",
        ),
    }
}

/// What a branch is made of.
#[derive(Clone, Copy, Default)]
struct Makeup {
    /// It only asks about things that last. A signal does not.
    is_test: bool,
    /// Its first action that no condition in it keeps watch over.
    unwatched: Option<u32>,
}

fn check_memories(model: &Model<'_>, usual: &Flow, findings: &mut Findings<'_>) {
    let mut makeups = alloc::vec![Makeup::default(); model.sites().len()];
    for site in model.sites().rev() {
        makeups[site as usize] = makeup(model, site, &makeups);
    }
    for site in model.sites() {
        let Rule::Chain { goes_on: true, style: Style::Memory, shuffle: false, .. } = model.rule(site) else {
            continue;
        };
        // A test further on is a step of the plan, and no guard of it.
        let test = site + 1;
        if let Makeup { unwatched: Some(action), .. } = makeups[site as usize]
            && makeups[test as usize].is_test
            && usual.reaches(action)
        {
            let reason = format!("{} is not asked again while {} runs", model.name(test), model.name(action));
            let cure = "if the action must stop when this no longer holds, put the two under a `sequence reactive`";
            findings.add(test, Finding::new(Lint::StaleCondition, reason, cure));
        }
    }
}

fn makeup(model: &Model<'_>, site: u32, makeups: &[Makeup]) -> Makeup {
    let children = || model.children(site).map(|child| makeups[child as usize]);
    let is_test = match model.rule(site) {
        Rule::Check { .. } => model.node(site).kind() == Kind::Check,
        Rule::Chain { .. } | Rule::Map([true, false]) | Rule::Every { .. } | Rule::Run { .. } => {
            children().all(|child| child.is_test)
        }
        _ => model.task_kind(site) == Some(TaskKind::Condition),
    };
    let unwatched = match *model.rule(site) {
        Rule::Chain { goes_on: true, style, .. } | Rule::If { style, .. }
            if style != Style::Memory && makeups[site as usize + 1].is_test =>
        {
            None
        }
        _ if model.task_kind(site) == Some(TaskKind::Action) => Some(site),
        _ => children().find_map(|child| child.unwatched),
    };
    Makeup { is_test, unwatched }
}
