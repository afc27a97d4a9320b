//! Turns ops back into events about the tree's nodes.

use core::time::Duration;

use gumption_nodes::{
    Status, TaskKind,
    api::{End, FaultCause, Report},
};

use super::interpreter::Interpreter;
use crate::{
    fault::Fault,
    note::{Detail, Reply},
    place::Place,
    state::Keys,
    store::{Column, Remarks},
    task::{Request, TickData},
    trace::{Event, EventKind},
};

impl<'a> Interpreter<'a> {
    pub(super) fn place(&self, site: u32) -> Place<'a> {
        Place { program: self.program, site }
    }

    #[inline(always)]
    pub(super) fn emit(&mut self, site: u32, kind: EventKind<'_>) {
        if self.host.is_traced {
            self.trace_event(site, kind);
        }
    }

    #[cold]
    fn trace_event(&mut self, site: u32, kind: EventKind<'_>) {
        let place = self.place(site);
        if cfg!(feature = "debug") && self.host.takes_notes {
            self.host.trace.note(Detail::Reached { place, keys: Keys::of(self.columns, self.row, self.frame) }.into());
        }
        self.host.trace.event(Event { place, kind });
    }

    #[cold]
    pub(super) fn report(&mut self, site: u32, report: Report<'_>) {
        let detail = match report {
            Report::Began => return self.emit(site, EventKind::Began),
            Report::Yielded => return self.emit(site, EventKind::Yielded),
            Report::Scored(score) => return self.emit(site, EventKind::Scored(score)),
            Report::Offered(target) => return self.emit(site, EventKind::Offered(target)),
            Report::Picked(child) => return self.emit(site, EventKind::Picked(child)),
            Report::Chosen { site, score } => return self.emit(site, EventKind::Chosen(score)),
            Report::Received(value) => return self.emit(site, EventKind::Received(value)),
            Report::Entered => return self.emit(site, EventKind::Entered),
            Report::Left => return self.emit(site, EventKind::Left),
            Report::Moved { line, branch, waited } => {
                self.note(Detail::Moved { line, branch, waited });
                return self.emit(line, EventKind::Followed);
            }
            Report::Planned(findings) => return self.trace_findings(site, findings),
            Report::Passed { site: ended, result, is_unreported, next } => {
                if is_unreported {
                    self.emit(ended, EventKind::Finished(result.into()));
                }
                return self.trace_passage(site, (ended, result), next);
            }
            _ if !self.host.takes_notes => return,
            Report::Reading(script) => {
                let script = script.map(|script| &self.program.scripts[script as usize]);
                Detail::Reading { site, script, keys: Keys::of(self.columns, self.row, self.frame) }
            }
            Report::Assigned(script) => {
                let slots = self.program.scripts[script as usize].writes();
                return slots.for_each(|slot| self.report(site, Report::Stored(slot)));
            }
            Report::Stored(slot) => Detail::Stored { site, slot, keys: Keys::of(self.columns, self.row, self.frame) },
            Report::TimeLeft(left) => Detail::TimeLeft { site, left },
            Report::Weighed { scores, is_repeat, weighing } => {
                let scores = &self.scratch[scores.range()];
                Detail::Weighed { site, scores, is_repeat, weighing }
            }
        };
        self.host.trace.note(detail.into());
    }

    #[cold]
    pub(super) fn trace_test(&mut self, site: u32, result: bool, explained: bool) {
        self.note_reply(site, Reply::Result { status: result.into(), sleep: 0, reset: false }, explained);
        let (status, is_instant) = (result.into(), self.program.site(site).task == Some(TaskKind::Instant));
        self.emit_with_reason(site, explained, |reason| {
            if is_instant { EventKind::Did { status, reason } } else { EventKind::Tested { status, reason } }
        });
    }

    #[cold]
    pub(super) fn trace_action(&mut self, site: u32, tick: &TickData, status: Status, explained: bool) {
        self.note_reply(
            site,
            Reply::Result { status, sleep: tick.sleep, reset: tick.request == Request::Reset },
            explained,
        );
        let (first, dt) = (tick.first, Duration::from_nanos(tick.dt));
        self.emit_with_reason(site, explained, |reason| EventKind::Ticked { first, dt, status, reason });
    }

    fn emit_with_reason(&mut self, site: u32, explained: bool, kind: impl FnOnce(Option<&str>) -> EventKind<'_>) {
        let reason = last_reason(self.columns, self.row).filter(|_| explained);
        self.host.trace.event(Event { place: Place { program: self.program, site }, kind: kind(reason) });
    }

    /// Reports a node's result, and those of the ancestors that have no op to do it.
    #[cold]
    pub(super) fn trace_exit(&mut self, site: u32, end: End) {
        let mut finished = Some((site, end));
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

    #[cold]
    pub(super) fn trace_fault(&mut self, site: u32, cause: FaultCause) {
        if self.host.is_traced {
            let remarks = Remarks::of_mut(self.columns).filter(|_| cause == FaultCause::Task);
            let said = remarks.and_then(|remarks| remarks.untraced.take());
            self.emit(site, EventKind::Fault(&Fault::new(self.place(site), cause).saying(said)));
        }
    }

    pub(super) fn note(&mut self, detail: Detail<'_>) {
        if self.host.takes_notes {
            self.host.trace.note(detail.into());
        }
    }

    #[cold]
    pub(super) fn note_call(&mut self, site: u32) {
        let (place, keys) = (self.place(site), Keys::of(self.columns, self.row, self.frame));
        self.host.trace.note(Detail::Calling { place, keys }.into());
    }

    #[inline(always)]
    pub(super) fn note_reply(&mut self, site: u32, reply: Reply<'_>, explained: bool) {
        if self.host.takes_notes {
            core::hint::cold_path();
            let reason = last_reason(self.columns, self.row).filter(|_| explained);
            let (place, keys) = (self.place(site), Keys::of(self.columns, self.row, self.frame));
            self.host.trace.note(Detail::Replied { place, reply, reason, keys }.into());
        }
    }
}

fn last_reason(columns: &[Column], row: usize) -> Option<&str> {
    Remarks::of(columns)?.failure(row).map(|(_, reason)| &**reason)
}
