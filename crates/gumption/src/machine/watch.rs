//! The way down to a running leaf, past the reactive nodes that try their other children first.

use super::{Flow, Game, Machine, state::Leaf};
use crate::{
    program::{NONE, PARKED_LANE, Pc, Scope},
    trace::Trace,
};

impl<G: Game, R: Trace> Machine<'_, G, R> {
    /// Heads for the lane's running leaf; if it has none, for `start`.
    #[inline(always)]
    pub(super) fn enter_lane(&mut self, lane: u32, start: Pc) {
        if self.leaf(lane).is_live() { self.descend(lane, 0) } else { self.pc = start }
    }

    /// Goes to the next watch below `passed` on the way to the lane's leaf, or to the leaf itself.
    #[inline(always)]
    fn descend(&mut self, lane: u32, passed: Pc) {
        let leaf = self.leaf(lane);
        if let Some(watch) = self.program.next_watch(self.scope_of_leaf(lane).watch, passed) {
            self.open_watch(watch);
            self.pc = self.program.watch(watch).retry;
            return;
        }
        self.close_watch();
        self.pc = leaf.pc();
        if leaf.has(Leaf::RESTART) {
            self.set_leaf(lane, Leaf::NONE);
            self.skip_sat_out(self.program.op(self.pc));
        }
    }

    #[inline(always)]
    pub(super) fn scope_of_leaf(&mut self, lane: u32) -> Scope {
        let leaf = self.leaf(lane);
        let site = if leaf.has(Leaf::RESTART) { *self.since(lane) as u32 } else { self.program.op(leaf.pc()).site };
        self.program.site(site).scope
    }

    #[inline(always)]
    pub(super) fn open_watch(&mut self, index: u32) {
        let watch = self.program.watch(index);
        (self.watch, self.fence) = (index, watch.child);
        if watch.replace != 0 {
            self.move_leaf(watch.lane, PARKED_LANE);
            *self.words(self.program.registers.parked) = [index.into(), self.core.cursor];
            self.skip_sat_out(self.program.op(watch.retry));
        }
    }

    #[inline(always)]
    pub(super) fn close_watch(&mut self) {
        (self.watch, self.fence) = (NONE, NONE);
    }

    /// Finds the watch that a suspended tick was in, which is not stored so that agents stay small.
    pub(super) fn recover_watch(&mut self, probing: bool) {
        self.watch = if !self.leaf(PARKED_LANE).is_empty() {
            *self.word(self.program.registers.parked) as u32
        } else if probing {
            let innermost = self.scope_of_leaf(self.program.op(self.pc).lane).watch;
            self.program.watch_around(innermost, self.pc)
        } else {
            return;
        };
        self.fence = self.program.watch(self.watch).child;
    }

    /// Control has reached the watch's running child, or gone past its start.
    #[inline(always)]
    pub(super) fn cross_fence(&mut self) -> Flow {
        let watch = self.program.watch(self.watch);
        let is_late = watch.replace != 0;
        if self.pc == watch.child {
            if is_late {
                self.move_leaf(PARKED_LANE, watch.lane);
                // Actions that were tried meanwhile must not starve the running one of time.
                self.core.cursor = *self.word(self.program.registers.parked + 1);
            }
            self.descend(watch.lane, watch.child);
        } else if self.pc >= watch.end {
            if is_late {
                self.abort_parked()?;
            } else {
                self.leave_behind(watch.lane);
            }
        }
        Ok(())
    }

    fn move_leaf(&mut self, from: u32, to: u32) {
        *self.since(to) = *self.since(from);
        self.set_leaf(to, self.leaf(from));
        self.set_leaf(from, Leaf::NONE);
    }
}
