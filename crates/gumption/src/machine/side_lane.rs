//! A watch may set its running leaf aside, so that what it tries can run with no commit. Only one watch is open at
//! a time, so one lane serves them all.

use gumption_nodes::api::Flow;

use super::interpreter::Interpreter;
use crate::{
    program::{Op, SIDE_LANE},
    state::Leaf,
};

impl Interpreter<'_> {
    pub(super) fn has_set_aside(&self) -> bool {
        !self.leaf(SIDE_LANE).is_empty()
    }

    #[inline(never)]
    pub(super) fn set_aside(&mut self, index: u32) {
        let (watch, registers) = (self.program.watch(index), &self.program.registers);
        self.move_leaf(watch.lane, SIDE_LANE);
        (*self.word(registers.aside_watch), *self.word(registers.aside_time)) = (index.into(), self.core.cursor);
        self.skip_sat_out(self.program.op(watch.retry));
    }

    #[inline(never)]
    pub(super) fn take_back(&mut self, lane: u32) {
        self.move_leaf(SIDE_LANE, lane);
        // Actions that were tried meanwhile must not starve the running one of time.
        self.core.cursor = *self.word(self.program.registers.aside_time);
    }

    /// Aborts what is set aside, if that is the doing of the op's node.
    pub(super) fn abort_aside_of(&mut self, op: &Op) -> Flow {
        let watch = self.program.watches.get(self.watch as usize);
        let is_own = watch.is_some_and(|watch| self.program.site(op.site).ops.contains(&watch.replace));
        if is_own { self.abort_aside() } else { Ok(()) }
    }

    #[inline(never)]
    pub(super) fn abort_aside(&mut self) -> Flow {
        self.forget(SIDE_LANE, self.fence);
        self.settle(SIDE_LANE)?;
        self.close_watch();
        Ok(())
    }

    fn move_leaf(&mut self, from: u32, to: u32) {
        *self.since(to) = *self.since(from);
        self.set_leaf(to, self.leaf(from));
        self.set_leaf(from, Leaf::NONE);
    }
}
