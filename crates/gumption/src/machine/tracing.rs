//! Turns ops back into events about the tree's nodes. With the trace off, all of this vanishes.

use core::time::Duration;

use super::{Game, Machine};
use crate::{
    Event, EventKind, Fault, Place, Status, Trace, check::End, script::Mishap, store::Remarks, task::Moment,
    tree::TaskKind,
};

impl<'a, G: Game, R: Trace> Machine<'a, G, R> {
    pub(super) fn place(&self, site: u32) -> Place<'a> {
        Place { program: self.program, site }
    }

    #[inline(always)]
    pub(super) fn emit(&mut self, site: u32, kind: EventKind<'_>) {
        if R::ON {
            self.trace.event(Event { place: self.place(site), kind });
        }
    }

    #[inline(always)]
    pub(super) fn trace_test(&mut self, site: u32, result: bool, explained: bool) {
        if R::ON {
            let (status, is_instant) = (result.into(), self.program.site(site).task == Some(TaskKind::Instant));
            self.emit_with_reason(site, explained, |reason| {
                if is_instant { EventKind::Did { status, reason } } else { EventKind::Tested { status, reason } }
            });
        }
    }

    #[inline(always)]
    pub(super) fn trace_action(&mut self, site: u32, moment: &Moment, status: Status, explained: bool) {
        if R::ON {
            let (first, dt) = (moment.first, Duration::from_nanos(moment.dt));
            self.emit_with_reason(site, explained, |reason| EventKind::Ticked { first, dt, status, reason });
        }
    }

    fn emit_with_reason(&mut self, site: u32, explained: bool, kind: impl FnOnce(Option<&str>) -> EventKind<'_>) {
        let remarks = self.columns.first().filter(|_| explained).and_then(|column| column.get::<Remarks>(self.row));
        let reason = remarks.and_then(|remarks| remarks.failure.as_ref()).map(|(_, reason)| &**reason);
        self.trace.event(Event { place: Place { program: self.program, site }, kind: kind(reason) });
    }

    /// Reports a node's result, and those of the ancestors that have no op to do it.
    #[inline(always)]
    pub(super) fn trace_exit(&mut self, site: u32, end: End) {
        let mut finished = R::ON.then_some((site, end));
        while let Some((index, end)) = finished {
            let site = self.program.site(index);
            match end {
                End::Skipped => self.emit(index, EventKind::Skipped),
                _ if site.task.is_some() => {}
                _ => self.emit(index, EventKind::Finished((end == End::Success).into())),
            }
            finished = site.decides[end as usize].map(|end| (site.parent, end));
        }
    }

    #[inline(always)]
    pub(super) fn trace_fault(&mut self, site: u32, mishap: Mishap) {
        if R::ON {
            self.emit(site, EventKind::Fault(&Fault::new(self.place(site), mishap)));
        }
    }
}
