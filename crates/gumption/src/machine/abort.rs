//! Displacing a running branch: first it forgets its run, then its aborts are delivered.

use gumption_nodes::api::{CleanUp, Flow, Go, Role, Stage, Stop};

use super::interpreter::Interpreter;
use crate::{
    program::{ABANDON, Op, Pc, ROOT_LANE, Registers},
    state::{Answer, Control, Leaf},
};

impl Interpreter<'_> {
    /// Makes the current op its lane's leaf, aborting any other. Says whether it starts now.
    #[inline(always)]
    pub(super) fn commit(&mut self, op: &Op) -> Flow<bool> {
        if self.must_ask {
            return Err(self.answer(Answer::WantsToCommit));
        }
        let leaf = self.leaf(op.lane);
        let starts = leaf != Leaf(self.pc);
        if starts && !leaf.is_empty() {
            self.displace(op)?;
        }
        self.spend()?;
        if starts && !matches!(op.role, Role::Action { .. }) {
            self.decline_sat_out(op);
        }
        self.set_leaf(op.lane, Leaf(self.pc));
        Ok(starts)
    }

    /// Aborts the branch that runs in the op's lane, or was left behind there.
    #[inline(always)]
    pub(super) fn displace(&mut self, op: &Op) -> Flow {
        if self.leaf(op.lane).is_live() {
            self.leave_behind(op.lane);
        }
        self.unwind(op.lane)
    }

    /// Control will not come back to the child that the open watch is for.
    #[inline(always)]
    pub(super) fn leave_behind(&mut self, lane: u32) {
        self.forget(lane, self.fence);
        self.close_watch();
        self.skip_sat_out(self.program.op(self.pc));
    }

    /// Ends the run of the lane's branch that starts at `boundary`. Its aborts are then owed.
    #[inline(always)]
    pub(super) fn forget(&mut self, lane: u32, boundary: Pc) {
        let leaf = self.leaf(lane);
        if leaf.is_live() {
            self.set_leaf(lane, Leaf(leaf.0 | Leaf::STALE));
            if let Some(register) = self.scratch_register(self.program.registers.boundary) {
                *register = boundary.into();
            }
        }
    }

    /// Delivers the aborts that a lane owes.
    #[inline(always)]
    pub(super) fn settle(&mut self, lane: u32) -> Flow {
        if self.leaf(lane).is_empty() { Ok(()) } else { self.unwind(lane) }
    }

    /// Aborts what runs under the current op's node.
    pub(super) fn abort_children(&mut self, op: &Op) -> Flow {
        self.forget(op.lane, self.program.site(op.site).ops.start);
        self.settle(op.lane)
    }

    /// Empties `origin` and all lanes under its leaf, in document order.
    ///
    /// Progress is kept in the lanes themselves, so this can be called again after running out of steps.
    fn unwind(&mut self, origin: u32) -> Flow {
        // No lane under a leaf is the root's, so its number can stand for the origin.
        let mut at = self.scratch_register(Registers::UNWINDING).map_or(ROOT_LANE, |at| *at as u32);
        loop {
            let lane = if at == ROOT_LANE { origin } else { at };
            let leaf = self.leaf(lane);
            if leaf.is_empty() && lane == origin {
                return Ok(());
            }
            let op = self.program.op(leaf.pc());
            match op.role {
                _ if leaf.is_empty() => {
                    self.spend()?;
                    at = self.leave_lane(lane, origin);
                }
                _ if leaf.has(Leaf::RESTART) => self.release(lane),
                Role::Fork { first_lane, .. } => {
                    self.spend()?;
                    at = first_lane;
                }
                Role::CleanUp(slot) => {
                    self.spend()?;
                    self.release(lane);
                    slot.set(self.words, CleanUp { stage: Stage::Aborted });
                    self.scratch[Registers::RESUME as usize] = self.pc.into();
                    self.close_watch();
                    self.pc = op.other;
                    return Err(Stop::Jumped);
                }
                Role::Call(_) => {
                    let frame = *self.since(lane) as u32;
                    self.free_if_emptied(frame).or_else(|_| self.abandon(frame))?;
                    self.release(lane);
                }
                Role::StandIn(still) => {
                    self.tell_of_pause(still)?;
                    self.release(lane);
                }
                Role::Action { .. } | Role::Wait | Role::Running | Role::Yield => {
                    if let Role::Action { .. } = op.role {
                        self.spend()?;
                    }
                    self.release(lane);
                    let by = self.displacer();
                    self.abort_leaf(op, Some(by));
                }
                Role::Work
                | Role::Turn
                | Role::Guard
                | Role::Check(_)
                | Role::Test { .. }
                | Role::Instant
                | Role::End(_) => {
                    self.spend()?;
                    self.release(lane);
                    self.tell_of_abort(op);
                }
            }
            if let Some(saved) = self.scratch_register(Registers::UNWINDING) {
                *saved = at.into();
            }
        }
    }

    /// After a clean-up, goes back to the op that was delivering the abort.
    pub(super) fn resume_abort(&mut self) -> Go {
        self.pc = core::mem::take(&mut self.scratch[Registers::RESUME as usize]) as Pc;
        self.recover_watch(false);
        Go::Moved
    }

    /// Sends a frame to deliver its aborts.
    fn abandon(&mut self, frame: u32) -> Flow {
        self.spend()?;
        let (displacer, holds_time) = (self.displacer(), self.holds_time_at(self.pc));
        let record = self.frames().get_mut(frame);
        (record.core.control, record.displacer, record.holds_time) = (Control(ABANDON), displacer, holds_time);
        Err(self.switch_to(frame))
    }

    /// Moves on from an emptied lane: to its sibling, or out of its parallel.
    fn leave_lane(&mut self, lane: u32, origin: u32) -> u32 {
        self.set_leaf(lane, Leaf::NONE);
        let this = self.program.lane(lane);
        if self.program.lanes.get(lane as usize + 1).is_some_and(|following| following.fork == this.fork) {
            return lane + 1;
        }
        // The origin may be the side lane, which is not the one that the fork was compiled in.
        let outer = if self.leaf(origin).pc() == this.fork { origin } else { self.program.op(this.fork).lane };
        self.release(outer);
        if outer == origin { ROOT_LANE } else { outer }
    }

    /// Replaces the lane's leaf with the next node out that must hear of the abort, if any.
    fn release(&mut self, lane: u32) {
        let boundary = self.scratch_register(self.program.registers.boundary).map_or(u64::MAX, |boundary| *boundary);
        let listener = self.scope_of_leaf(lane).listener;
        let is_displaced = listener != 0 && u64::from(listener) >= boundary;
        self.set_leaf(lane, if is_displaced { Leaf(listener | Leaf::STALE) } else { Leaf::NONE });
    }

    /// The site that is doing the displacing: one that has finished with a leaf set aside, or the current op's.
    fn displacer(&mut self) -> u32 {
        if self.pc == ABANDON {
            let frame = self.frame;
            return self.frames().get(frame).displacer;
        }
        let watch = self.program.watches.get(self.watch as usize).filter(|watch| self.pc >= watch.end);
        self.aborter.unwrap_or(self.program.op(watch.map_or(self.pc, |watch| watch.replace)).site)
    }
}
