//! The ops of a `states` node.
//!
//! Each state is a watched child, and the watch starts where the lines are asked. The lines directly under `states`
//! come first, and between them control goes into the present state for its own.

use alloc::{sync::Arc, vec::Vec};

use super::{
    chart::{Chart, ChartStep, Mode, Phase, Rule, StateInfo, Visit},
    parts::{After, Line, OneState, States},
};
use crate::{api::*, fixed::Fixed, repeat::yield_to};

/// Where control can go in one state, in the order of [`Entry`](super::chart::Entry).
#[derive(Clone, Copy)]
struct Entries {
    open: Label,
    lines: Label,
    body: Label,
    leave: Label,
    close: Label,
}

struct Listing {
    chart: Arc<Chart>,
    menu: u32,
    retry: Retry,
    /// No line is taken; and one is.
    stay: Label,
    change: Label,
    /// A state has been exited.
    left: Label,
}

pub(super) fn list(node: &States, layout: &mut impl Layout) {
    let (slot, children) = (layout.state::<Mode>(), 0..layout.children());
    let visit = layout.further_state(Visit::SPEC.name);
    let states: Vec<Option<OneState>> = children.clone().map(|index| layout.child_rule(index)).collect();
    let entries = children.clone().map(|_| layout.labels());
    let entries: Vec<_> =
        entries.map(|[open, lines, body, leave, close]| Entries { open, lines, body, leave, close }).collect();
    let menu: Vec<_> = entries.iter().flat_map(|to| [to.open, to.lines, to.body, to.leave, to.close]).collect();

    let info = |(index, state): (usize, &Option<OneState>)| {
        let Some(state) = state else { return StateInfo::default() };
        layout.as_child(index, |layout| StateInfo {
            is_sealed: state.is_sealed,
            has_leave: state.leave.is_some(),
            branch: state.branch.map(|branch| layout.as_child(branch as usize, |layout| layout.site())),
            timed: timed_lines(layout, false),
        })
    };
    let (infos, timed) = (states.iter().enumerate().map(info).collect::<Vec<_>>(), timed_lines(layout, true));
    let has_range = |rule: &Rule| matches!(rule.line.after, After::Time(_, 1..));
    let has_ranges = infos.iter().flat_map(|state| &state.timed).chain(&timed).any(has_range);
    let chart = Arc::new(Chart {
        slot,
        visit,
        started: visit.list(children.len()),
        ticks: layout.ticks(),
        draws: has_ranges.then(|| layout.draws()),
        most_changes: layout.loop_passes(),
        first: node.first as usize,
        resumes: node.resumes,
        states: infos,
        timed,
    });

    let ([stay, change, end], left, menu, start) =
        (layout.labels(), layout.labels(), layout.menu(&menu), layout.here());
    // A tick may leave the state that it finds, and then the one that it enters.
    layout.step("start", ChartStep(Arc::clone(&chart), Phase::Start)).menu(menu).repeats(start, end, 2);
    let retry = Retry { is_beside: true, ..layout.retry(true) };
    let listing = Listing { chart, menu, retry, stay, change, left: left[1] };

    // By child: where control goes after a state's own lines.
    let mut onward = Vec::new();
    while let Some(state) = states.get(onward.len()) {
        let (first, next) = (onward.len(), layout.label());
        if state.is_some() {
            onward.extend(states[first..].iter().map_while(|state| state.as_ref().map(|_| next)));
            listing.step(layout, "lines", Phase::OwnLines(first as u32..onward.len() as u32)).role(Role::Guard);
        } else {
            listing.line(layout, first, true, next);
            onward.push(next);
        }
        layout.place(next);
    }
    layout.place(stay);
    listing.step(layout, "stay", Phase::Stay).role(Role::Guard);
    layout.place(change);
    listing.step(layout, "change", Phase::Change);

    for (index, state) in states.iter().enumerate().filter_map(|(index, state)| Some((index, state.as_ref()?))) {
        layout.place(entries[index].open);
        layout.child_in_place(index, by_result(left), (retry, entries[index].open), |layout| {
            listing.state(layout, index, state, entries[index], onward[index]);
        });
    }
    for (label, result) in left.into_iter().zip([false, true]) {
        layout.place(label);
        listing.step(layout, AFTER[usize::from(result)], Phase::Left(result));
    }
    layout.place(retry.end);
    layout.place(end);
}

fn rule(layout: &mut impl Layout, index: usize, is_common: bool) -> Option<Rule> {
    let line: Line = layout.child_rule(index)?;
    Some(Rule { line, is_common, index: index as u32, site: layout.as_child(index, |layout| layout.site()) })
}

fn timed_lines(layout: &mut impl Layout, are_common: bool) -> Vec<Rule> {
    let rules = (0..layout.children()).filter_map(|index| rule(layout, index, are_common));
    rules.filter(|rule| matches!(rule.line.after, After::Time(..))).collect()
}

impl Listing {
    fn step<'l>(&self, layout: &'l mut impl Layout, name: &'static str, phase: Phase) -> &'l mut Draft {
        layout.step(name, ChartStep(Arc::clone(&self.chart), phase)).menu(self.menu)
    }

    /// Does nothing unless the child is a line.
    fn line(&self, layout: &mut impl Layout, index: usize, is_common: bool, next: Label) {
        let Some(rule) = rule(layout, index, is_common).map(Arc::new) else { return };
        let take = layout.label();
        self.step(layout, "ask", Phase::Ask(Arc::clone(&rule))).or(next).role(Role::Guard);
        layout.child(index, by_result([next, take]));
        layout.place(take);
        let role = if is_common { Role::Guard } else { Role::Work };
        self.step(layout, "take", Phase::Take(rule)).to(self.change).or(self.stay).role(role);
    }

    fn state(&self, layout: &mut impl Layout, index: usize, state: &OneState, to: Entries, onward: Label) {
        let (clean_up, [entered, yields, exit, exited], ended) = (layout.state(), layout.labels(), layout.labels());
        let part = |layout: &mut _, child: Option<u32>, edges| {
            child.inspect(|&child| Layout::child(layout, child as usize, edges).listener = Some(to.open));
        };
        layout.visit_on_reset(to.open, to.close);
        self.step(layout, "start", Phase::Open(index, clean_up)).or(exit).role(Role::CleanUp(clean_up)).costs(3);
        part(layout, state.enter, [Edge::To(entered); 3]);
        layout.place(entered);
        self.step(layout, "entered", Phase::Entered(clean_up)).to(to.body).or(self.retry.start);

        let lines: Vec<_> =
            (0..layout.children()).filter(|&child| layout.child_rule::<Line>(child).is_some()).collect();
        let mut start = to.lines;
        for (position, &child) in lines.iter().enumerate() {
            layout.place(start);
            start = if position + 1 == lines.len() { onward } else { layout.label() };
            self.line(layout, child, false, start);
        }
        if lines.is_empty() {
            layout.place(to.lines);
            self.step(layout, "no_lines", Phase::Pass).to(onward).role(Role::Guard);
        }

        layout.place(to.body);
        self.step(layout, "begin", Phase::Begin(index)).or(yields);
        if state.branch.is_some() {
            part(layout, state.branch, by_result(ended));
            for (label, result) in ended.into_iter().zip([false, true]) {
                layout.place(label);
                self.step(layout, AFTER[usize::from(result)], Phase::Ended(result)).to(self.retry.start);
            }
        } else {
            layout.step("running", Fixed(None)).or(to.open).role(Role::Running);
        }
        layout.place(yields);
        yield_to(layout, to.body).or(to.open);
        layout.place(to.leave);
        part(layout, state.leave, [Edge::To(to.close); 3]);

        layout.place(to.close);
        self.step(layout, "close", Phase::Close(clean_up));
        layout.place(exit);
        state.exit.inspect(|&child| layout.child(child as usize, [Edge::To(exited); 3]).cleans_up = Some(clean_up));
        layout.place(exited);
        self.step(layout, "exited", Phase::Exited(clean_up)).or(self.left);
    }
}
