//! Branches that must not be interrupted. The watches above one are passed over, and get their turn in a truce.

use gumption_nodes::api::{Flow, Role};

use super::interpreter::Interpreter;
use crate::{
    program::{Op, ROOT_LANE, Truce, Watch},
    state::{Walk, holds},
};

impl Interpreter<'_> {
    fn holds(&self, lane: u32, top: u32) -> bool {
        let (program, leaf) = (self.program, self.leaf(lane));
        match program.ops.get(leaf.0 as usize) {
            _ if program.holders.is_empty() => false,
            // Most leaves have nothing under them to walk through.
            Some(op @ Op { role: Role::Action { .. } | Role::Wait, .. }) if program.lane(lane).standstill.is_none() => {
                program.holder(op.site).is_some_and(|holder| holder >= top)
            }
            _ => holds(program, |frame| self.level(frame), Walk::from(self.frame, lane), top),
        }
    }

    fn is_held(&self, watch: &Watch) -> bool {
        self.holds(watch.lane, watch.site)
    }

    pub(super) fn is_open_watch_held(&self) -> bool {
        self.program.watches.get(self.watch as usize).is_some_and(|watch| self.is_held(watch))
    }

    /// The first watch, from `next` in to `innermost`, that no hold keeps off.
    #[inline(never)]
    pub(super) fn past_holds(&self, innermost: u32, mut next: Option<u32>) -> Option<u32> {
        while let Some(watch) = next.map(|watch| self.program.watch(watch))
            && !watch.is_beside
            && self.is_held(watch)
        {
            next = self.program.next_watch(innermost, watch.child);
        }
        next
    }

    pub(super) fn is_inside_hold(&mut self, op: &Op) -> bool {
        let frame = self.frame;
        self.program.holder(op.site).is_some() || (frame != 0 && self.frames().get(frame).is_inside_hold)
    }

    pub(super) fn has_truce(&mut self) -> bool {
        *self.word(self.program.registers.truce) & Truce::IS_ON != 0
    }

    pub(super) fn call_truce(&mut self) {
        let truce = self.word(self.program.registers.truce);
        if *truce & Truce::IS_WAIVED == 0 {
            *truce |= Truce::IS_ON;
        }
    }

    /// At the start of a tick.
    #[cold]
    pub(super) fn review_truce(&mut self) {
        let kept = if self.holds(ROOT_LANE, 0) { Truce::IS_ON } else { 0 };
        *self.word(self.program.registers.truce) &= kept;
    }

    /// Aborts what runs under the child that the open watch is for, but for that child itself.
    pub(super) fn abort_watched(&mut self, op: &Op, by: u32, is_urgent: bool) -> Flow {
        if self.leaf(op.lane).is_live() {
            self.forget(op.lane, self.fence + 1);
            self.close_watch();
            self.skip_sat_out(op);
        }
        let truce = self.program.registers.truce;
        self.register(truce).filter(|_| is_urgent).into_iter().for_each(|truce| *truce |= Truce::IS_WAIVED);
        // A damaged save may name any site.
        self.aborter = Some(by).filter(|&by| by > op.site && (by as usize) < self.program.sites.len());
        let settled = self.settle(op.lane);
        self.aborter = None;
        settled?;
        self.register(truce).into_iter().for_each(|truce| *truce &= !Truce::IS_WAIVED);
        Ok(())
    }
}
