//! What ran when, in a few words a tick.

use std::{collections::VecDeque, ops::Range, sync::Arc};

use gumption::{__private::is_same_tree, Event, EventKind, Kind, Node, Place, Status, Tree, record::Replay};
use serde::Serialize;

use super::spans::Spans;
use crate::frame;

/// The most pieces that a lane is told in.
const RESOLUTION: u64 = 600;
/// The running leaves that are named.
const MOST_LEAVES: usize = 4;

pub(super) struct Timeline {
    first_tick: u64,
    entries: VecDeque<TickEntry>,
}

struct TickEntry {
    tree: Tree,
    /// The branch and the leaves.
    lanes: [Arc<str>; 2],
    notch: Option<Marker>,
    /// Its events' alone. Among abilities, another tree is only the next ability.
    notch_in_worker: Option<Marker>,
    is_scored: bool,
}

/// What is worth a mark on a tick, the least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
enum Marker {
    Failure,
    Aborted,
    Fault,
    Reload,
}

/// What a tick's events tell.
#[derive(Default)]
pub(super) struct TickSummary {
    /// The lanes of the last leaf that ended, for a tick that leaves none running.
    ended: Option<[String; 2]>,
    notch: Option<Marker>,
    is_scored: bool,
}

#[derive(Serialize)]
pub(super) struct Chart<'a> {
    /// The first tick of each span, the one after its last, and its name.
    lanes: [Vec<(u64, u64, &'a str)>; 2],
    notches: Vec<(u64, Marker)>,
}

impl TickSummary {
    pub(super) fn add(&mut self, Event { place, kind, .. }: Event<'_>) {
        match kind {
            EventKind::Did { status, .. } | EventKind::Ticked { status, .. } if status != Status::Running => {
                self.ended = Some(lanes(place));
                self.notch = self.notch.max((status == Status::Failure).then_some(Marker::Failure));
            }
            EventKind::Finished(_) if matches!(place.node().kind(), Kind::Wait | Kind::Await) => {
                self.ended = Some(lanes(place))
            }
            EventKind::Aborted { .. } => self.notch = self.notch.max(Some(Marker::Aborted)),
            EventKind::Fault(_) => self.notch = self.notch.max(Some(Marker::Fault)),
            EventKind::Scored(_) | EventKind::Chosen(_) => self.is_scored = true,
            _ => {}
        }
    }
}

/// What the user has called it, if anything.
pub(super) fn own_name(node: Node<'_>) -> Option<&str> {
    let state = node.subject().filter(|_| node.kind() == Kind::State);
    state.or(node.title()).or(node.label()).or(matches!(node.kind(), Kind::Option | Kind::Run).then(|| node.name()))
}

/// A branch goes by the highest node that has a name of its own, and failing that by the root's child.
fn lanes(leaf: Place<'_>) -> [String; 2] {
    let path = leaf.path();
    let numbered = |top: Node<'_>| {
        let index = top.parent()?.children().position(|sibling| sibling.id() == top.id())?;
        Some(if top.children().len() == 0 { frame::name(top) } else { format!("{} {}", top.name(), index + 1) })
    };
    let named = path.iter().skip(1).find_map(|place| own_name(place.node())).map(String::from);
    [named.or_else(|| numbered(path.get(1)?.node())).unwrap_or_default(), frame::name(leaf.node())]
}

impl Timeline {
    pub(super) fn new(first_tick: u64) -> Self {
        Self { first_tick, entries: VecDeque::new() }
    }

    /// Adds the tick that a replay has just made.
    pub(super) fn push(&mut self, summary: TickSummary, status: Status, replay: &Replay) {
        let join = |[branch, leaves]: [String; 2], [_, leaf]: [String; 2]| [branch, format!("{leaves}, {leaf}")];
        let names = replay.activity().active().take(MOST_LEAVES).map(lanes).reduce(join).or(summary.ended);
        let (names, last) = (names.unwrap_or_default(), self.entries.back());
        let shared = |lane: usize| last.map(|last| &last.lanes[lane]).filter(|name| ***name == names[lane]).cloned();
        let notches = [
            summary.notch,
            (status == Status::Failure).then_some(Marker::Failure),
            last.is_some_and(|last| !is_same_tree(&last.tree, replay.tree())).then_some(Marker::Reload),
        ];
        self.entries.push_back(TickEntry {
            tree: replay.tree().clone(),
            lanes: [0, 1].map(|lane| shared(lane).unwrap_or_else(|| names[lane].as_str().into())),
            notch: notches.into_iter().flatten().max(),
            notch_in_worker: summary.notch,
            is_scored: summary.is_scored,
        });
    }

    pub(super) fn forget_before(&mut self, tick: u64) {
        self.entries.drain(..(tick - self.first_tick) as usize);
        self.first_tick = tick;
    }

    fn at(&self, tick: u64) -> Option<&TickEntry> {
        self.entries.get(usize::try_from(tick.checked_sub(self.first_tick)?).ok()?)
    }

    pub(super) fn tree(&self, tick: u64) -> Option<&Tree> {
        Some(&self.at(tick)?.tree)
    }

    /// The tick whose scores stand in this one: a utility node with memory does not score in each.
    pub(super) fn last_scored(&self, tick: u64) -> Option<u64> {
        let tree = self.tree(tick)?;
        let earlier = (self.first_tick..=tick).rev().map_while(|tick| Some((tick, self.at(tick)?)));
        // Those of another tree came from other settings.
        let mut of_tree = earlier.take_while(|(_, entry)| is_same_tree(&entry.tree, tree));
        of_tree.find(|(_, entry)| entry.is_scored).map(|(tick, _)| tick)
    }

    /// Of many ticks it takes every so-manyth, though it leaves out no kind of notch for a lesser.
    ///
    /// Where a worker runs an ability, the action is the ability's.
    pub(super) fn chart<'a>(&'a self, ticks: Range<u64>, abilities: Option<&'a Self>, spans: &Spans) -> Chart<'a> {
        let inner = |tick| abilities?.at(spans.within(tick).last()?.1);
        let notch = |tick| self.at(tick)?.notch.max(inner(tick).and_then(|entry| entry.notch_in_worker));
        let stride = (ticks.end.saturating_sub(ticks.start) / RESOLUTION + 1).next_power_of_two();
        let mut chart = Chart { lanes: Default::default(), notches: Vec::new() };
        // The same ticks from one chart to the next, so that it does not flicker.
        for column in (ticks.start / stride * stride..ticks.end).step_by(stride as usize) {
            let (start, end) = (column.max(ticks.start), (column + stride).min(ticks.end));
            let Some(entry) = self.at(start) else { continue };
            let action =
                inner(start).map(|inner| &inner.lanes[1]).filter(|name| !name.is_empty()).unwrap_or(&entry.lanes[1]);
            for (spans, name) in chart.lanes.iter_mut().zip([&entry.lanes[0], action]) {
                match spans.last_mut() {
                    Some((_, last_end, last)) if *last == &**name => *last_end = end,
                    _ => spans.push((start, end, name)),
                }
            }
            let notches = (start..end).filter_map(|tick| Some((tick, notch(tick)?)));
            chart.notches.extend(notches.max_by_key(|&(_, notch)| notch));
        }
        chart
    }
}
