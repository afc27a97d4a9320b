//! The time of frames that a crowd's agent has sat out.
//!
//! It belongs to what was running. A branch that replaces that gets the present frame's time only, so that a new
//! `wait` is never over before it began.
//!
//! Nothing runs after a yield or the end of the root. If time was left over then, the agent was idle, and the frames
//! are dropped. If not, it was at work on an action that finishes in every tick, so the next action gets them.

use super::interpreter::Interpreter;
use crate::{
    program::{NONE, Op},
    state::Leaf,
};

impl Interpreter<'_> {
    /// The cursor, past those frames.
    #[inline(always)]
    fn after_sat_out(&self, op: &Op) -> u64 {
        let cursor = self.core.cursor;
        if self.sat_out > cursor { cursor.max(self.sat_out.min(self.horizon(op))) } else { cursor }
    }

    #[inline(always)]
    pub(super) fn skip_sat_out(&mut self, op: &Op) {
        self.core.cursor = self.after_sat_out(op);
    }

    /// The op's lane starts with nothing running.
    #[inline(always)]
    pub(super) fn start_afresh(&mut self, op: &Op) {
        let was_at_work = self.sat_out > self.core.cursor && *self.since(op.lane) == 0;
        self.set_leaf(op.lane, if was_at_work { Leaf(Leaf::OFFERS_TIME) } else { Leaf::NONE });
        if !was_at_work {
            self.skip_sat_out(op);
        }
    }

    /// The tick was suspended at this op when the frames began. A running branch may yet claim them.
    pub(super) fn sit_out_in_mid_tick(&mut self, op: &Op) {
        match self.leaf(op.lane) {
            Leaf::NONE => self.set_leaf(op.lane, Leaf(Leaf::OFFERS_TIME)),
            leaf if leaf.has(Leaf::STALE) => self.skip_sat_out(op),
            _ => {}
        }
    }

    /// Something other than an action is first to need time.
    #[inline(always)]
    pub(super) fn decline_sat_out(&mut self, op: &Op) {
        if self.leaf(op.lane).has(Leaf::OFFERS_TIME) {
            self.skip_sat_out(op);
        }
    }

    /// The time from which a node that starts now counts. In a branch that is being tried, that is where a commit
    /// will put the cursor.
    #[inline(always)]
    pub(super) fn start_time(&mut self, op: &Op) -> u64 {
        let frame = self.frame;
        let is_tried = self.watch != NONE || (self.must_ask && self.frames().get(frame).comes_back.is_some());
        if is_tried { self.after_sat_out(op) } else { self.core.cursor }
    }
}
