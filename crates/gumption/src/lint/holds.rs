//! `endless-hold`, and `lost-signal` for an `on` that is held off.

use alloc::{format, vec::Vec};

use gumption_nodes::{
    Kind,
    api::Ends,
    chain::Chain,
    if_else::If,
    states::{Line, OneState},
};
use gumption_script::diagnostic::Lint;

use super::{
    findings::{Finding, Findings},
    flow::Flow,
    model::Model,
};

pub(super) fn check(model: &Model<'_>, usual: &Flow, findings: &mut Findings<'_>) {
    if model.sites().any(|site| is_holder(model, site)) {
        check_ends(model, usual, findings);
        check_signals(model, usual, findings);
    }
}

fn is_holder(model: &Model<'_>, site: u32) -> bool {
    matches!(model.kind(site), Kind::Uninterrupted | Kind::Leave)
}

fn check_ends(model: &Model<'_>, usual: &Flow, findings: &mut Findings<'_>) {
    // By site: whether it, or a node above it, can break a hold under it.
    let mut can_break: Vec<bool> = Vec::with_capacity(model.sites().len());
    for site in model.sites() {
        let is_breakable = model.parent(site).is_some_and(|parent| can_break[parent as usize]);
        let may_be_urgent =
            |line| model.kind(line) == Kind::To && model.get(line).is_none_or(|line: &Line| line.is_urgent);
        let breaks = matches!(model.kind(site), Kind::Timeout | Kind::Parallel | Kind::Race);
        can_break.push(is_breakable || breaks || model.children(site).any(may_be_urgent));
        if is_holder(model, site) && !is_breakable && usual.reaches(site) && !usual.ends(site).may(Ends::FINISHED) {
            let (name, child) = (model.name(site), model.name(site + 1));
            let reason = format!("{child} never ends, so {name} holds off the guards above it for good");
            let cure = "put only the part that must not be cut short under it, or give it a `timeout`";
            findings.add(site, Finding::new(Lint::EndlessHold, reason, cure));
        }
    }
}

fn check_signals(model: &Model<'_>, usual: &Flow, findings: &mut Findings<'_>) {
    // By site: an `uninterrupted` in its branch that may run for more than a tick.
    let mut holds = alloc::vec![None; model.sites().len()];
    let may_last = |site: u32| usual.reaches(site) && usual.ends(site + 1).may(Ends::RUNNING);
    for site in model.sites().rev() {
        let own = (model.kind(site) == Kind::Uninterrupted && may_last(site)).then_some(site);
        holds[site as usize] = own.or_else(|| model.children(site).find_map(|child| holds[child as usize]));
    }
    let in_state = |state: u32| {
        let leave = model.children(state).find(|&child| model.kind(child) == Kind::Leave && may_last(child));
        holds[state as usize].or(leave)
    };

    // By site: what may keep it from being asked.
    let mut held_by = alloc::vec![None; holds.len()];
    for site in model.sites() {
        let (outer, children): (_, Vec<_>) = (held_by[site as usize], model.children(site).collect());
        let is_open = |&child: &u32| model.get(child).is_some_and(|state: &OneState| !state.is_sealed);
        let over_lines = match model.kind(site) {
            Kind::State => in_state(site),
            Kind::States => children.iter().copied().filter(is_open).find_map(in_state),
            _ => None,
        };
        let retries = matches!(model.get(site), Some(Chain { is_reactive: true, .. }));
        let tests = matches!(model.get(site), Some(If { is_reactive: true, .. }));
        // What is under these is asked only once they have replaced what held.
        let commits =
            matches!(model.kind(site), Kind::States | Kind::State | Kind::Pause | Kind::Parallel | Kind::Race);
        let mut later = None;
        for &child in children.iter().rev() {
            held_by[child as usize] = match model.get::<Line>(child) {
                Some(line) => over_lines.filter(|_| !line.is_urgent),
                None => later.filter(|_| retries || (tests && child == site + 1)).or(outer.filter(|_| !commits)),
            };
            later = holds[child as usize].or(later);
        }
        if let (Kind::On, Some(holder)) = (model.kind(site), outer) {
            let reason = format!(
                "{} is not asked while {} runs, so a signal that comes then is lost",
                model.name(site),
                model.name(holder)
            );
            let cure = "write `receive` in place of `on`, so that the signal waits; or break in with an `urgent` line";
            findings.add(site, Finding::new(Lint::LostSignal, reason, cure));
        }
    }
}
