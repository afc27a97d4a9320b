//! `unreached-state` and `untaken-line`

use alloc::{collections::BTreeSet, format, vec::Vec};

use gumption_nodes::{
    Kind,
    api::{Amount, Ends},
    states::{After, Line, OneState, States},
};
use gumption_script::diagnostic::Lint;

use super::{
    findings::{Finding, Findings},
    flow::Flow,
    model::Model,
};

/// The unguarded lines that each later one is compared with, so that a huge node is still checked quickly.
const MOST_RIVALS: usize = 32;

pub(super) fn check(model: &Model<'_>, flow: &Flow, findings: &mut Findings<'_>) {
    for site in model.sites().filter(|&site| flow.reaches(site)) {
        let Some(&States { first, .. }) = model.get(site) else { continue };
        let children: Vec<_> = model.children(site).collect();
        let is_known = |site| model.get::<Line>(site).is_some() || model.get::<OneState>(site).is_some();
        let mut parts = children.iter().flat_map(|&child| model.children(child).chain([child]));
        if parts.all(|part| is_known(part) || !matches!(model.kind(part), Kind::To | Kind::State)) {
            check_states(model, &children, first, findings);
            check_lines(model, flow, &children, findings);
        }
    }
}

fn lines<'a>(model: &'a Model<'_>, sites: impl Iterator<Item = u32> + 'a) -> impl Iterator<Item = (u32, Line)> + 'a {
    sites.filter_map(|site| Some((site, *model.get(site)?)))
}

fn check_states(model: &Model<'_>, children: &[u32], first: u32, findings: &mut Findings<'_>) {
    let (mut reached, mut pending) = (BTreeSet::from([first]), alloc::vec![first]);
    let mut common = Some(lines(model, children.iter().copied()));
    while let Some(state) = pending.pop().map(|index| children[index as usize]) {
        let common = common.take_if(|_| model.get(state).is_some_and(|state: &OneState| !state.is_sealed));
        let targets =
            lines(model, model.children(state)).chain(common.into_iter().flatten()).map(|(_, line)| line.target);
        pending.extend(targets.filter(|&target| reached.insert(target)));
    }
    for (_, &state) in
        (0..).zip(children).filter(|&(index, &site)| model.kind(site) == Kind::State && !reached.contains(&index))
    {
        let reason = format!("no line leads to {} from {}", model.name(state), model.name(children[first as usize]));
        findings.add(state, Finding::new(Lint::UnreachedState, reason, "add a `to` line that does, or remove it"));
    }
}

fn check_lines(model: &Model<'_>, flow: &Flow, children: &[u32], findings: &mut Findings<'_>) {
    // The lines directly under `states`, so far, whose guard cannot fail.
    let mut common = Vec::new();
    for (index, &child) in (0..).zip(children) {
        if let Some(&line) = model.get::<Line>(child) {
            // One with an `after=` is passed over in its own state.
            let is_asked = |rival: &Line| {
                rival.after == After::Nothing || (rival.target == line.target && line.after != After::Nothing)
            };
            weigh(model, flow, (child, line), &mut common, is_asked, findings);
        } else if let Some(state) = model.get::<OneState>(child) {
            let is_asked =
                |(_, rival): &(u32, Line)| !state.is_sealed && (rival.after == After::Nothing || rival.target != index);
            let mut rivals = common.iter().copied().filter(is_asked).collect();
            for (site, line) in lines(model, model.children(child)) {
                match line.after {
                    After::Result(result) if !flow.ends(child).may(Ends::of(result)) => {
                        let verb = if result { "succeeds" } else { "fails" };
                        let reason = format!("{} is never taken: {} never {verb}", model.name(site), model.name(child));
                        findings.add(
                            site,
                            Finding::new(Lint::UntakenLine, reason, "wait for a time or a guard, or remove it"),
                        );
                    }
                    _ => weigh(model, flow, (site, line), &mut rivals, |_| true, findings),
                }
            }
        }
    }
}

/// Reports a line that a rival beats, or else adds it to the rivals if its guard cannot fail.
fn weigh(
    model: &Model<'_>,
    flow: &Flow,
    (site, line): (u32, Line),
    rivals: &mut Vec<(u32, Line)>,
    is_asked: impl Fn(&Line) -> bool,
    findings: &mut Findings<'_>,
) {
    if let Some(&(rival, _)) = rivals.iter().find(|(_, rival)| is_asked(rival) && beats(rival, &line)) {
        let reason = format!(
            "{} is never taken: {} comes first, and applies whenever it does",
            model.name(site),
            model.name(rival)
        );
        findings.add(site, Finding::new(Lint::UntakenLine, reason, "move it up, or give the earlier line a guard"));
    } else if flow.ends(site) == Ends::SUCCESS && rivals.len() < MOST_RIVALS {
        rivals.push((site, line));
    }
}

fn beats(earlier: &Line, later: &Line) -> bool {
    let is_always_asked = earlier.is_urgent || !later.is_urgent;
    match (earlier.after, later.after) {
        (After::Result(earlier), After::Result(later)) => earlier == later,
        (After::Result(_), _) | (_, After::Result(_)) => false,
        (After::Nothing, _) => is_always_asked,
        (After::Time(Amount::Fixed(shortest), spread), After::Time(Amount::Fixed(later), _)) => {
            is_always_asked && shortest + spread <= later
        }
        (After::Time(shortest, spread), _) => is_always_asked && (shortest, spread) == (Amount::Fixed(0), 0),
    }
}
