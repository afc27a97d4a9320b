//! The trace that finds the first breakpoint which a tick hits.

use alloc::vec::Vec;

use gumption_link::message::Trigger;
use gumption_nodes::Status;

use super::marks::Breakpoint;
use crate::{
    note::{Detail, Note, Reply},
    place::Place,
    trace::{Event, EventKind, Trace},
};

pub(super) struct Breakpoints<'a> {
    armed: Vec<Armed<'a>>,
    pub hit: Option<(u32, Trigger)>,
}

struct Armed<'a> {
    breakpoint: &'a Breakpoint,
    is_running: bool,
    /// Whether its condition holds now, and whether it did before the last task was called.
    holds: bool,
    held_at_call: bool,
}

impl<'a> Breakpoints<'a> {
    /// For one tick or reset of an agent that is the selected one, or is not.
    pub(super) fn new(all: &'a [Breakpoint], is_selected: bool) -> Self {
        let own = all.iter().filter(|breakpoint| breakpoint.any_agent || is_selected);
        let arm = |breakpoint| Armed { breakpoint, is_running: false, holds: true, held_at_call: true };
        Self { armed: own.map(arm).collect(), hit: None }
    }
}

fn is_within(place: Place<'_>, site: u32) -> bool {
    (site..place.program.site(site).end).contains(&place.site)
}

impl Trace for &mut Breakpoints<'_> {
    const TAKES_NOTES: bool = true;

    fn event(&mut self, Event { place, kind }: Event<'_>) {
        use EventKind::{Aborted, Began, Did, Finished, Left, Tested, Ticked};

        for armed in self.armed.iter_mut().filter(|armed| is_within(place, armed.breakpoint.site)) {
            let Breakpoint { site, trigger, .. } = *armed.breakpoint;
            let is_own = place.site == site;
            let starts = match kind {
                Ticked { first: true, .. } | Began | Did { .. } => !core::mem::replace(&mut armed.is_running, true),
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
            armed.is_running &= status == Status::Running && !is_aborted;
            let is_hit = match trigger {
                Trigger::Start => starts && armed.held_at_call,
                Trigger::Success => status == Status::Success && armed.holds,
                Trigger::Failure => status == Status::Failure && armed.holds,
                Trigger::Abort => is_aborted && armed.holds,
            };
            if is_hit {
                self.hit.get_or_insert((site, trigger));
            }
        }
    }

    fn note(&mut self, note: Note<'_>) {
        let (place, keys, is_after_call) = match note.0 {
            Detail::Before { agent, .. } => {
                for armed in &mut self.armed {
                    armed.is_running = agent.active().any(|leaf| is_within(leaf, armed.breakpoint.site));
                }
                return;
            }
            Detail::Calling { place, keys } | Detail::Reached { place, keys } => (place, keys, false),
            Detail::Replied { place, keys, reply: Reply::Result { .. }, .. } => (place, keys, true),
            _ => return,
        };
        for armed in self.armed.iter_mut().filter(|armed| is_within(place, armed.breakpoint.site)) {
            if let Some((_, condition)) = &armed.breakpoint.condition {
                armed.holds = condition.holds(keys);
                if !is_after_call {
                    armed.held_at_call = armed.holds;
                }
            }
        }
    }
}
