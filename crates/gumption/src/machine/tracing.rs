//! Turns ops back into events about the tree's nodes. With the trace off, all of this vanishes.

use alloc::boxed::Box;
use core::time::Duration;

use super::{Detail, Game, Keys, Machine, Reply};
use crate::{
    check::End,
    fault::Fault,
    fault_cause::FaultCause,
    place::Place,
    program::{Code, Op},
    status::Status,
    store::{Column, Remarks},
    task::{Request, TickData},
    task_kind::TaskKind,
    trace::{Event, EventKind, Trace},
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
            self.note_reply(site, Reply::Result { status: result.into(), sleep: 0, reset: false }, explained);
            let (status, is_instant) = (result.into(), self.program.site(site).task == Some(TaskKind::Instant));
            self.emit_with_reason(site, explained, |reason| {
                if is_instant { EventKind::Did { status, reason } } else { EventKind::Tested { status, reason } }
            });
        }
    }

    #[inline(always)]
    pub(super) fn trace_action(&mut self, site: u32, tick_data: &TickData, status: Status, explained: bool) {
        if R::ON {
            self.note_reply(
                site,
                Reply::Result { status, sleep: tick_data.sleep, reset: tick_data.request == Request::Reset },
                explained,
            );
            let (first, dt) = (tick_data.first, Duration::from_nanos(tick_data.dt));
            self.emit_with_reason(site, explained, |reason| EventKind::Ticked { first, dt, status, reason });
        }
    }

    fn emit_with_reason(&mut self, site: u32, explained: bool, kind: impl FnOnce(Option<&str>) -> EventKind<'_>) {
        let reason = last_reason(self.columns, self.row).filter(|_| explained);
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
    pub(super) fn trace_fault(&mut self, site: u32, cause: FaultCause) {
        if R::ON {
            self.emit(site, EventKind::Fault(&Fault::new(self.place(site), cause)));
        }
    }

    #[inline(always)]
    pub(super) fn note(&mut self, detail: Detail<'_>) {
        if R::TAKES_NOTES {
            self.trace.note(detail.into());
        }
    }

    #[inline(always)]
    pub(super) fn note_call(&mut self, site: u32) {
        if R::TAKES_NOTES {
            let (place, keys) = (self.place(site), Keys::of(self.columns, self.row, self.frame));
            self.trace.note(Detail::Calling { place, keys }.into());
        }
    }

    #[inline(always)]
    pub(super) fn note_reply(&mut self, site: u32, reply: Reply<'_>, explained: bool) {
        if R::TAKES_NOTES {
            let reason = last_reason(self.columns, self.row).filter(|_| explained);
            let keys = Keys::of(self.columns, self.row, self.frame);
            self.trace.note(Detail::Replied { place: self.place(site), reply, reason, keys }.into());
        }
    }

    /// Notes what an op is about to decide by.
    #[inline(always)]
    pub(super) fn note_op(&mut self, op: &Op) {
        match op.code {
            _ if !R::TAKES_NOTES => {}
            Code::Check { script } | Code::Switch { script, .. } => {
                let keys = Keys::of(self.columns, self.row, self.frame);
                let script = &self.program.scripts[script as usize];
                self.trace.note(Detail::Reading { site: op.site, script, keys }.into());
            }
            Code::Cooldown { slot, length, .. } => {
                if let (Some(stamp), Ok(length)) = (self.word(slot).checked_sub(1), self.amount(length)) {
                    let left = length.saturating_sub(self.now - stamp);
                    self.note(Detail::Cooling { site: op.site, left });
                }
            }
            _ => {}
        }
    }
}

fn last_reason(columns: &[Box<dyn Column>], row: usize) -> Option<&str> {
    columns.first()?.get::<Remarks>(row)?.failure.as_ref().map(|(_, reason)| &**reason)
}
