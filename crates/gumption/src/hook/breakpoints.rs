//! The trace that finds the first breakpoint which a tick hits.

use alloc::vec::Vec;

use gumption_link::message::{Mark, NodeName, Trigger};
use gumption_nodes::Status;

use crate::{
    place::Place,
    program::Program,
    state::Activity,
    trace::{Event, EventKind, Trace},
};

pub(crate) struct Breakpoints<'a> {
    marks: &'a [(u32, Mark)],
    /// By mark: whether its node is running.
    is_running: Vec<bool>,
    hit: Option<(u32, Trigger)>,
}

impl<'a> Breakpoints<'a> {
    pub(crate) fn new(marks: &'a [(u32, Mark)], agent: Activity<'_>) -> Self {
        let is_running = marks.iter().map(|&(site, _)| agent.active().any(|leaf| is_within(leaf, site))).collect();
        Self { marks, is_running, hit: None }
    }

    pub(crate) fn hit(&self, program: &Program) -> Option<(NodeName, Trigger)> {
        let (site, trigger) = self.hit?;
        let id = program.site(site).node;
        program.tree.subtrees().find_map(|subtree| {
            let index = subtree.root().descendants().position(|node| node.id() == id)?;
            Some((NodeName { tree: subtree.name().into(), index }, trigger))
        })
    }
}

fn is_within(place: Place<'_>, site: u32) -> bool {
    (site..place.program.site(site).end).contains(&place.site)
}

impl Trace for &mut Breakpoints<'_> {
    fn event(&mut self, Event { place, kind }: Event<'_>) {
        use EventKind::{Aborted, Began, Did, Finished, Left, Tested, Ticked};

        let marks = self.marks.iter().zip(&mut self.is_running).filter(|((site, _), _)| is_within(place, *site));
        for (&(site, mark), is_running) in marks {
            let is_own = place.site == site;
            let starts = match kind {
                Ticked { first: true, .. } | Began | Did { .. } => !core::mem::replace(is_running, true),
                Tested { .. } => is_own,
                _ => false,
            };
            let status = match kind {
                Tested { status, .. } | Did { status, .. } | Ticked { status, .. } | Finished(status) if is_own => {
                    status
                }
                _ => Status::Running,
            };
            let is_aborted = matches!(kind, Aborted { by } if is_own || !by.is_some_and(|by| is_within(by, site)))
                || (is_own && matches!(kind, Left));
            *is_running &= status == Status::Running && !is_aborted;
            let hit = match mark {
                Mark::Break(trigger @ Trigger::Start) if starts => trigger,
                Mark::Break(trigger @ Trigger::Success) if status == Status::Success => trigger,
                Mark::Break(trigger @ Trigger::Failure) if status == Status::Failure => trigger,
                Mark::Break(trigger @ Trigger::Abort) if is_aborted => trigger,
                _ => continue,
            };
            self.hit.get_or_insert((site, hit));
        }
    }
}
