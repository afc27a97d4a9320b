//! Signals on their way to an agent, and from it.

use gumption_nodes::{Recipient, api::FaultCause};
use gumption_script::{script::Slots, value::Value};

use super::{activity::Activity, core::Control, row::Row};
use crate::{
    blackboard::Blackboard,
    mailbox::{Mailbox, Signal, Waiting},
    program::Program,
};

impl<'a> Activity<'a> {
    #[inline(always)]
    pub(crate) fn mailbox(self) -> Option<&'a Mailbox> {
        self.store?.columns.get(self.program.mailbox_column as usize)?.mailbox(self.index)
    }

    /// The signals that wait for a `receive` or an `await`, oldest first, each with its value.
    pub fn waiting_signals(self) -> impl Iterator<Item = (&'a str, Option<&'a Value>)> {
        let waiting = self.mailbox().into_iter().flat_map(|mailbox| &mailbox.waiting);
        waiting.map(move |waiting| (self.program.keys.signal_name(waiting.signal), waiting.value.as_ref()))
    }
}

impl Row<'_> {
    pub(crate) fn mailbox(&mut self, program: &Program) -> Option<&mut Mailbox> {
        let index = self.index;
        self.columns().get_mut(program.mailbox_column as usize)?.mailbox_mut(index)
    }

    /// `at` is the time by the agent's clock. Says whether the tree listens for it.
    pub(crate) fn signal(&mut self, program: &Program, name: &str, value: Option<Value>, at: u64) -> bool {
        let Some(signal) = self.raise(program, name) else { return false };
        self.enqueue(program, Waiting { signal, value, at });
        true
    }

    /// Wakes the agent, and has its next whole tick hear a signal. Returns that signal's slot.
    pub(crate) fn raise(&mut self, program: &Program, name: &str) -> Option<u32> {
        self.wake(program);
        let slot = *program.keys.signals.get(name)?;
        self.core.control.0 |= Control::SIGNALLED;
        self.blackboard().store(slot + 1, Some(true.into())).ok().map(|()| slot)
    }

    /// Does nothing unless the tree takes such signals.
    pub(crate) fn enqueue(&mut self, program: &Program, waiting: Waiting) {
        let limit = program.limits.signals;
        if let Some((&site, mailbox)) = program.keys.queued.get(&waiting.signal).zip(self.mailbox(program))
            && !mailbox.put(waiting, limit)
        {
            self.note_fault(site, FaultCause::QueueFull(limit));
        }
    }

    /// After a tick or a reset.
    pub(crate) fn deliver_own_signals(&mut self, program: &Program) {
        while self.core.control.pc() == 0
            && !self.core.control.has(Control::LEFTOVER)
            && let Some(Signal { name, value, .. }) = self.mailbox(program).and_then(|mailbox| mailbox.take_sent(true))
        {
            self.signal(program, &name, value, self.core.clock);
        }
    }

    pub(crate) fn take_sent(&mut self, program: &Program) -> Option<Signal> {
        self.mailbox(program)?.take_sent(false)
    }

    pub(crate) fn report_undelivered(&mut self, program: &Program, signal: &Signal) {
        if let Recipient::Entity(entity) = signal.to {
            // The signal may be from another version.
            let site = Some(signal.site).filter(|&site| (site as usize) < program.sites.len());
            self.note_fault(site.unwrap_or(0), FaultCause::NoRecipient(entity));
        }
    }

    /// At the start of a tick: the signals that were sent are heard.
    pub(crate) fn hear_signals(&mut self, program: &Program) {
        self.each_signal(program, |heard, sent| *heard = sent.replace(false.into()));
    }

    /// At the end of a tick. Those that were sent while it was suspended wait for the next.
    pub(crate) fn forget_signals(&mut self, program: &Program) {
        let mut is_waiting = false;
        self.each_signal(program, |heard, sent| {
            *heard = Some(false.into());
            is_waiting |= *sent == Some(true.into());
        });
        if !is_waiting {
            self.core.control.0 &= !Control::SIGNALLED;
        }
    }

    fn each_signal(&mut self, program: &Program, mut change: impl FnMut(&mut Option<Value>, &mut Option<Value>)) {
        let (index, is_signalled) = (self.index, self.core.control.has(Control::SIGNALLED));
        let Some(rows) = Blackboard::of(self.columns(), index, 0).rows.filter(|_| is_signalled) else { return };
        for &slot in program.keys.signals.values() {
            if let [heard, sent, ..] = &mut rows.row_mut(index)[slot as usize..] {
                change(heard, sent);
            }
        }
    }
}
