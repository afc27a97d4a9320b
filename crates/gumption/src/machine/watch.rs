//! The way down to a running leaf, past the reactive nodes that try their other children first.

use gumption_nodes::api::Flow;

use super::interpreter::Interpreter;
use crate::{
    program::{NONE, Pc, Scope},
    state::Leaf,
};

impl Interpreter<'_> {
    /// Heads for the lane's running leaf; if it has none, for `start`.
    #[inline(always)]
    pub(super) fn enter_lane(&mut self, lane: u32, start: Pc) {
        if self.leaf(lane).is_live() { self.descend(lane, 0) } else { self.pc = start }
    }

    /// Goes to the next watch below `passed` on the way to the lane's leaf, or to the leaf itself.
    #[inline(always)]
    fn descend(&mut self, lane: u32, passed: Pc) {
        let leaf = self.leaf(lane);
        let innermost =
            if leaf.has(Leaf::RESTART) { self.scope_of_leaf(lane).watch } else { self.program.op(leaf.pc()).watch };
        let mut next = self.program.next_watch(innermost, passed);
        if !self.program.holders.is_empty() {
            next = self.past_holds(innermost, next);
        }
        if let Some(watch) = next {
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
        if leaf.has(Leaf::RESTART) {
            return self.program.site(*self.since(lane) as u32).scope;
        }
        let op = self.program.op(leaf.pc());
        let scope = self.program.site(op.site).scope;
        Scope { watch: op.watch, listener: op.own_listener().unwrap_or(scope.listener), ..scope }
    }

    #[inline(always)]
    pub(super) fn open_watch(&mut self, index: u32) {
        let watch = self.program.watch(index);
        (self.watch, self.fence) = (index, watch.child);
        if watch.replace != 0 {
            self.set_aside(index);
        }
    }

    #[inline(always)]
    pub(super) fn close_watch(&mut self) {
        (self.watch, self.fence) = (NONE, NONE);
    }

    /// Finds the watch that a suspended tick was in, which is not stored so that agents stay small.
    pub(super) fn recover_watch(&mut self, probing: bool) {
        self.watch = if self.has_set_aside() {
            *self.word(self.program.registers.aside_watch) as u32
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
        let sets_aside = watch.replace != 0;
        if self.pc == watch.child {
            if sets_aside {
                self.take_back(watch.lane);
            }
            self.descend(watch.lane, watch.child);
        } else if self.pc >= watch.end {
            if sets_aside {
                self.abort_aside()?;
            } else {
                self.leave_behind(watch.lane);
            }
        }
        Ok(())
    }
}
