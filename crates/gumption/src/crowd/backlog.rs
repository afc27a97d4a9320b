//! What a block keeps for the few agents that have something to make up at their next turn.

use alloc::vec::Vec;
use core::ops::Range;

use super::handle::BLOCK;
use crate::{
    machine::Engine,
    program::Program,
    state::{Activity, Control, Row},
    task::{Context, Tasks},
    trace::Trace,
    version::Leftover,
};

pub(super) struct Backlog<T: Tasks> {
    /// What earlier versions have yet to abort. They are in falling order of slot, so that in a frame each is taken from the end.
    pub leftovers: Vec<(usize, Leftover<T>)>,
    /// By slot, once a tick has been suspended after frames that its agent sat out: the end of those frames.
    sat_out: Vec<u64>,
    /// Whether any may have sent a signal that is yet to be delivered.
    pub has_mail: bool,
}

impl<T: Tasks> Backlog<T> {
    pub(super) fn new() -> Self {
        Self { leftovers: Vec::new(), sat_out: Vec::new(), has_mail: false }
    }

    pub(super) fn copy_from(&mut self, Self { leftovers, sat_out, has_mail }: &Self) {
        self.has_mail = *has_mail;
        self.leftovers.clone_from(leftovers);
        self.sat_out.clone_from(sat_out);
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.sat_out[..])
    }

    #[inline]
    pub(super) fn sat_out(&self, slot: usize) -> u64 {
        self.sat_out.get(slot).copied().unwrap_or(0)
    }

    /// Zero is none.
    pub(super) fn set_sat_out(&mut self, slot: usize, end: u64) {
        if end != self.sat_out(slot) {
            self.sat_out.resize(BLOCK, 0);
            self.sat_out[slot] = end;
        }
    }

    /// After an agent's tick or reset.
    #[inline(always)]
    pub(super) fn note_mail(&mut self, agent: Activity<'_>) {
        self.has_mail |= agent.mailbox().is_some_and(|mailbox| !mailbox.sent.is_empty());
    }

    /// Makes an agent's entries on its blackboard those that it holds, and that earlier versions of it still do.
    pub(super) fn enter_claims(&mut self, program: &Program, mut row: Row<'_>) {
        row.enter_claims(program);
        let own = self.leftovers_of(row.index);
        let Some(board) = row.activity(program).shared_board().filter(|_| !own.is_empty()).cloned() else { return };
        let lease = row.claims(program).and_then(|claims| claims.lease.clone()).unwrap_or_default();
        for (_, Leftover { version, core, store }) in &mut self.leftovers[own] {
            let mut leftover = Row { core, store: store.as_deref_mut(), index: 0 };
            leftover.enter_leftover_claims(&version.engine.program, &board, &lease);
        }
    }

    pub(super) fn leftovers_of(&self, slot: usize) -> Range<usize> {
        self.leftovers.partition_point(|&(other, _)| other > slot)
            ..self.leftovers.partition_point(|&(other, _)| other >= slot)
    }

    #[cold]
    pub(super) fn abort_leftovers(
        &mut self,
        engine: &Engine<T>,
        mut row: Row<'_>,
        context: &mut Context<'_, '_, '_, T>,
        trace: &mut impl Trace,
    ) {
        let own = self.leftovers_of(row.index);
        for _ in own.clone() {
            self.leftovers.remove(own.start).1.abort(engine, &mut row, context, trace);
        }
        row.core.control.0 &= !Control::LEFTOVER;
        row.deliver_own_signals(&engine.program);
    }
}
