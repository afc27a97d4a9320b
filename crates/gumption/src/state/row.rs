//! What the game can do to an agent between ticks, wherever the agent is kept.

use gumption_nodes::api::{FaultCause, Role, Sleep};

use super::{
    activity::Activity,
    core::{Control, Core, Leaf},
    frames::Frames,
};
use crate::{
    blackboard::Blackboard,
    fault::Fault,
    place::Place,
    program::Program,
    shared_blackboard::Link,
    store::{Column, Remarks, Store},
};

/// One agent's state.
pub(crate) struct Row<'a> {
    pub core: &'a mut Core,
    pub store: Option<&'a mut Store>,
    pub index: usize,
}

/// An agent's core, its words, and its store's columns.
pub(crate) type Parts<'a> = (&'a mut Core, &'a mut [u64], &'a mut [Column]);

impl<'a> Row<'a> {
    #[inline(always)]
    pub(crate) fn reborrow(&mut self) -> Row<'_> {
        Row { core: self.core, store: self.store.as_deref_mut(), index: self.index }
    }

    pub(crate) fn split(self, program: &Program) -> Parts<'a> {
        self.split_with_scratch(program).0
    }

    #[inline(always)]
    pub(crate) fn split_with_scratch(self, program: &Program) -> (Parts<'a>, &'a mut [u64]) {
        let (words, scratch, columns) =
            self.store.map(|store| store.split(&program.shape, self.index)).unwrap_or_default();
        ((self.core, words, columns), scratch)
    }

    /// For a tick that is suspended.
    pub(crate) fn keep_scratch(&mut self, program: &Program) {
        self.store.iter_mut().for_each(|store| store.unshare_scratch(&program.shape));
    }

    #[inline(always)]
    pub(crate) fn columns(&mut self) -> &mut [Column] {
        self.store.as_mut().map_or(&mut [], |store| &mut store.columns)
    }

    pub(crate) fn activity<'b>(&'b self, program: &'b Program) -> Activity<'b> {
        Activity { program, core: self.core, store: self.store.as_deref(), index: self.index }
    }

    pub(crate) fn seed(&mut self, program: &Program, seed: u64) {
        if let Some(stream) = self.reborrow().split(program).1.get_mut(program.registers.random as usize) {
            *stream = seed;
        }
        self.claims(program).into_iter().for_each(|claims| claims.number = seed);
    }

    /// For a fault that comes between ticks.
    pub(super) fn note_fault(&mut self, site: u32, cause: FaultCause) {
        let index = self.index;
        Remarks::of_mut(self.columns()).into_iter().for_each(|remarks| remarks.note_fault(index, site, cause));
    }

    pub(crate) fn take_fault(&mut self, program: &Program) -> Option<Fault> {
        let index = self.index;
        if let Some((site, cause, said)) = Remarks::of_mut(self.columns()).and_then(|remarks| remarks.take_fault(index))
        {
            return Some(Fault::new(Place { program, site }, cause).saying(said));
        }
        let overflowed = self.core.control.has(Control::OVERFLOWED);
        self.core.control.0 &= !Control::OVERFLOWED;
        overflowed.then(|| Fault::new(Place { program, site: 0 }, FaultCause::TimeOverflow))
    }

    pub(crate) fn blackboard(&mut self) -> Blackboard<'_> {
        self.reborrow().into_board()
    }

    /// The blackboard, with its shared keys brought up to date.
    pub(crate) fn into_board(self) -> Blackboard<'a> {
        let mut board = Blackboard::of(self.store.map_or(&mut [], |store| &mut store.columns), self.index, 0);
        if let Some(rows) = &mut board.rows {
            rows.receive(self.index);
        }
        board
    }

    /// Does nothing for a lone agent that has no store.
    pub(crate) fn link(&mut self, program: &Program, link: Link) {
        let (index, Some(store)) = (self.index, &mut self.store) else { return };
        if program.keys.shared.is_empty() {
            store.set_unused_link(index, link);
            return;
        }
        self.core.control.0 |= Control::SHARING;
        if let (Link::To(board), Some(rows)) = (link, Blackboard::of(&mut store.columns, index, 0).rows) {
            if rows.shared_board(index).is_some_and(|old| *old != board) {
                program.keys.clock_offset().map(|slot| rows.write(index, slot as usize, None));
            }
            rows.share(index, &board);
        }
    }

    pub(crate) fn leave_shared_board(&mut self) {
        let index = self.index;
        if let Some(rows) = self.blackboard().rows {
            rows.unshare(index);
        }
    }

    /// Makes sleeping actions due at the next tick.
    pub(crate) fn wake(&mut self, program: &Program) {
        self.each_frame(program, |_, words| {
            for slot in &program.sleeps {
                let sleep = slot.get(words);
                slot.set(words, Sleep { wake_at: sleep.wake_at.and(Some(0)), ..sleep });
            }
        });
    }

    /// In a copy, which has none of their futures.
    pub(crate) fn interrupt_coroutines(&mut self, program: &Program) {
        let interrupt = |leaf: Leaf| match program.op(leaf.pc()).role {
            Role::Action { cell, .. } if program.is_coroutine(cell) && !leaf.has(Leaf::RESTART) => {
                Leaf(leaf.0 | Leaf::INTERRUPTED)
            }
            _ => leaf,
        };
        self.each_frame(program, |core, words| {
            core.leaf = interrupt(core.leaf);
            for lane in &program.lanes {
                words
                    .get_mut(lane.slot as usize)
                    .into_iter()
                    .for_each(|word| *word = interrupt(Leaf(*word as u32)).0.into());
            }
        });
    }

    /// The agent's own state, then that of each recursive call.
    fn each_frame(&mut self, program: &Program, change: impl Fn(&mut Core, &mut [u64])) {
        let index = self.index;
        let (core, words, columns) = self.reborrow().split(program);
        change(core, words);
        if !program.routines.is_empty() {
            let records = Frames::of(columns, index).records.iter_mut().filter(|record| !record.words.is_empty());
            records.for_each(|record| change(&mut record.core, &mut record.words));
        }
    }
}
