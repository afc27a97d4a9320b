//! What the machine does with other agents: signals, and places on a shared blackboard.

use alloc::{sync::Arc, vec::Vec};

use gumption_nodes::{
    Recipient,
    api::{FaultCause, Places, Value},
};

use super::interpreter::Interpreter;
use crate::{
    claims::{Claim, Claims, Holders},
    mailbox::{Mailbox, Signal},
    note::Detail,
    program::Op,
    store::KeyRows,
    trace::EventKind,
};

impl Interpreter<'_> {
    #[inline]
    pub(super) fn mailbox(&mut self) -> Option<&mut Mailbox> {
        self.columns.get_mut(self.program.mailbox_column as usize)?.mailbox_mut(self.row)
    }

    #[inline]
    pub(super) fn has_signal(&self, signal: u32) -> bool {
        self.columns[self.program.mailbox_column as usize].mailbox(self.row).is_some_and(|own| own.has(signal))
    }

    pub(super) fn take_signal(&mut self, signal: u32, within: Option<u64>) -> Option<Option<Value>> {
        let (oldest, mailbox) = (within.map_or(0, |within| self.now.saturating_sub(within)), self.mailbox()?);
        core::iter::from_fn(|| mailbox.take(signal)).find(|waiting| waiting.at >= oldest).map(|waiting| waiting.value)
    }

    #[inline(never)]
    pub(super) fn send(&mut self, op: &Op, name: &Arc<str>, value: Option<Value>, to: Recipient) {
        let signal = Signal { name: Arc::clone(name), value, to, site: op.site };
        self.emit(op.site, EventKind::Sent(&signal));
        let limit = self.program.limits.signals.saturating_mul(Mailbox::SENT_FOR_EACH);
        let Some(Mailbox { sent, .. }) = self.mailbox() else { return };
        sent.push_back(signal);
        if sent.len() > limit as usize {
            sent.pop_front();
            self.fault(op.site, FaultCause::OutboxFull(limit));
        }
    }

    #[inline(never)]
    pub(super) fn take_place(&mut self, op: &Op, places: &Places) -> bool {
        let is_traced = self.host.is_traced;
        let asked = self.with_holders(places, |holders, claim, number| {
            if !holders.has_room(claim) {
                return Some(if is_traced { holders.numbers(claim) } else { Vec::new() });
            }
            holders.enter(claim, number);
            None
        });
        let refusal = asked.unwrap_or_else(|| self.recorded_refusal(places));
        self.note(Detail::Claimed { site: op.site, name: &places.name, holders: refusal.as_deref() });
        self.emit(op.site, refusal.as_deref().map_or(EventKind::Claimed, EventKind::Refused));
        refusal.is_none()
    }

    #[inline(never)]
    pub(super) fn leave_place(&mut self, places: &Places) {
        self.with_holders(places, |holders, claim, _| holders.remove(claim));
    }

    fn recorded_refusal(&mut self, places: &Places) -> Option<Vec<u64>> {
        let Claims { recorded, repeats, .. } = self.columns[self.program.claims_column as usize].get_mut(self.row)?;
        let answer = recorded.remove(recorded.iter().position(|(name, _)| *name == places.name)?)?;
        recorded.extend(repeats.then(|| answer.clone()));
        answer.1
    }

    /// `None` if the agent shares no blackboard, and so competes with nobody.
    fn with_holders<V>(&mut self, places: &Places, work: impl FnOnce(&mut Holders, &Claim<'_>, u64) -> V) -> Option<V> {
        let (keys, claims) = self.columns.split_at_mut_checked(self.program.claims_column as usize)?;
        let (rows, Claims { lease, number, .. }) = (KeyRows::of(keys)?, claims[0].get_mut(self.row)?);
        let (board, of) =
            (rows.shared_board(self.row)?, places.of.and_then(|key| rows.load(self.row, self.frame, key)));
        let claim = Claim { places, of, lease: lease.get_or_insert_default(), frame: self.frame };
        Some(work(&mut board.0.holders.lock(), &claim, *number))
    }
}
