//! An agent as the ops' rules for a steady tick see it.

use gumption_nodes::api::{KeyTable, *};
use gumption_script::script::Script;

use crate::{
    program::{Op, Pc, Program},
    state::{Keys, Level, leaf, since},
    store::{Column, cell_of},
};

/// One lane of an agent or of one of its frames, while nothing in it is changing.
#[derive(Clone, Copy)]
pub(super) struct AtRest<'a> {
    pub program: &'a Program,
    pub level: Level<'a>,
    pub columns: &'a [Column],
    pub row: usize,
    pub clock: u64,
    pub frame: u32,
    pub lane: u32,
    /// Of the watch that is being gone through.
    pub is_held: bool,
    /// Of the op that is being asked.
    pub site: u32,
}

impl AtRest<'_> {
    #[inline(never)]
    pub(super) fn steady(mut self, op: &Op) -> Option<Steady> {
        self.site = op.site;
        op.code.steady(&mut self)
    }

    /// Where an op leads with nothing changed, and until when.
    pub(super) fn follow(self, op: &Op) -> Option<(Pc, u64)> {
        let Steady { go, until } = self.steady(op)?;
        Some((self.program.target(op, go)?, until))
    }
}

impl Readings for AtRest<'_> {
    fn now(&self) -> u64 {
        self.clock
    }

    fn get<S: State>(&self, slot: Slot<S>) -> S {
        slot.get(self.level.1)
    }

    fn scripts(&mut self) -> (&[Script], &KeyTable, impl Slots) {
        (&self.program.scripts, &self.program.keys, Keys::of(self.columns, self.row, self.frame))
    }
}

impl View for AtRest<'_> {
    fn horizon(&self) -> u64 {
        self.clock
    }

    fn is_held(&self) -> bool {
        self.is_held
    }

    fn cell_and_keys<S: core::any::Any>(&self) -> Option<(&S, impl Slots)> {
        let cell = cell_of(self.columns, self.row, self.frame, self.program.site(self.site).cell)?;
        Some((cell, Keys::of(self.columns, self.row, self.frame)))
    }

    fn has_signal(&self, signal: u32) -> bool {
        let mailbox =
            self.columns.get(self.program.mailbox_column as usize).and_then(|column| column.mailbox(self.row));
        mailbox.is_some_and(|mailbox| mailbox.has(signal))
    }

    fn leaf_time(&self) -> u64 {
        since(self.program, self.level, self.lane)
    }

    fn lane(&self, lane: u32) -> LaneIs {
        leaf(self.program, self.level, lane).into()
    }
}
