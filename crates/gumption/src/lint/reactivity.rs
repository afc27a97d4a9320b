//! `restarted-action`, `unguarded-action` and `stale-condition`: too much tried again on each tick, or too little.

use alloc::format;

use gumption_nodes::{
    Kind, Rule, TaskKind,
    api::{Assuming, Ends},
    chain::Chain,
    if_else::If,
    parallel::Parallel,
    task::Task,
    wait::Wait,
};
use gumption_script::diagnostic::{Fix, Lint};

use super::{
    findings::{Finding, Findings},
    flow::Flow,
    model::Model,
};

pub(super) fn check(model: &Model<'_>, usual: &Flow, findings: &mut Findings<'_>) {
    // What is not known to take time is given the benefit of the doubt.
    let is_unknown = |site| model.get::<Task>(site).is_some() && model.task_kind(site).is_none();
    let known = Flow::supposing(model, Assuming::Usual, |site| is_unknown(site).then_some(Ends::RESULT));
    check_retries(model, &known, false, findings);
    check_retries(model, &known, true, findings);
    check_memories(model, usual, findings);
}

/// Finds the children of reactive nodes that cannot hand control on without starting something.
fn check_retries(model: &Model<'_>, usual: &Flow, is_late: bool, findings: &mut Findings<'_>) {
    let starts_something = |site| {
        // A parallel commits, whatever is under it. Under a late node that does no harm.
        let commits = model.get::<Wait>(site).is_some() || (model.get::<Parallel>(site).is_some() && !is_late);
        let is_lasting = matches!(model.kind(site), Kind::States | Kind::Pause | Kind::Await);
        commits || is_lasting || model.task_kind(site) == Some(TaskKind::Action)
    };
    let idle = Flow::supposing(model, Assuming::Usual, |site| starts_something(site).then_some(Ends::RUNNING));
    for parent in
        model.sites().filter(|&site| usual.reaches(site) && !model.is_planned(site) && model.is_late(site) == is_late)
    {
        let (passes, retried) = match (model.get(parent), model.get(parent)) {
            (Some(&Chain { goes_on, is_reactive: true, shuffles: false, .. }), _) => {
                (Ends::of(goes_on) | Ends::SKIPPED, usize::MAX)
            }
            (_, Some(If { is_reactive: true, .. })) => (Ends::RESULT, 1),
            _ => continue,
        };
        let may_run = |&child: &u32| usual.reaches(child) && usual.ends(child).may(Ends::RUNNING);
        let Some(victim) = model.children(parent).filter(may_run).last() else { continue };
        for child in model.children(parent).take(retried).take_while(|&child| child < victim) {
            if !idle.ends(child).may(passes) {
                findings.add(child, retried_action(model, parent, child, is_late));
            }
        }
    }
}

fn retried_action(model: &Model<'_>, parent: u32, child: u32, is_late: bool) -> Finding {
    let name = model.name(child);
    let when = if is_late { " whenever it takes more than a tick" } else { "" };
    let effect = format!("starts again on every tick while a later branch runs, and aborts that branch{when}");
    match model.node(parent).kind() {
        Kind::Selector => Finding::new(
            Lint::UnguardedAction,
            format!("{name} has no guard, so it {effect}"),
            "put a condition before it, or write `selector memory`; for a name that is bound to a subtree, allow this",
        )
        .with_fixes([Fix::SetParentMode("memory")]),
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
    for site in model.sites().filter(|&site| !model.is_planned(site)) {
        let Some(Chain { goes_on: true, is_reactive: false, shuffles: false, .. }) = model.get(site) else {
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
            // With more steps than one, a reactive sequence would start the earlier ones again.
            let fix = (model.children(site).count() == 2).then_some(Fix::SetParentMode("reactive"));
            findings.add(test, Finding::new(Lint::StaleCondition, reason, cure).with_fixes(fix));
        }
    }
}

fn makeup(model: &Model<'_>, site: u32, makeups: &[Makeup]) -> Makeup {
    let children = || model.children(site).map(|child| makeups[child as usize]);
    let is_test = match model.node(site).kind() {
        _ if matches!(model.rule(site), Rule::Unknown(_)) => false,
        Kind::Check => true,
        Kind::Run if !model.runs_in_place(site) => false,
        Kind::Sequence | Kind::Selector | Kind::Invert | Kind::Every | Kind::Run => {
            children().all(|child| child.is_test)
        }
        _ => model.task_kind(site) == Some(TaskKind::Condition),
    };
    let unwatched = match (model.get(site), model.get(site)) {
        (Some(Chain { goes_on: true, is_reactive: true, .. }), _) | (_, Some(If { is_reactive: true, .. }))
            if makeups[site as usize + 1].is_test =>
        {
            None
        }
        _ if model.task_kind(site) == Some(TaskKind::Action) => Some(site),
        // The first is meant to go on, and the others have guards of their own.
        _ if matches!(model.kind(site), Kind::Uninterrupted | Kind::States | Kind::Plan | Kind::Achieve) => None,
        _ => children().find_map(|child| child.unwatched),
    };
    Makeup { is_test, unwatched }
}
