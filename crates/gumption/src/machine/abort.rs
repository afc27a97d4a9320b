//! Displacing a running branch: first it forgets its run, then its aborts are delivered.

use super::{
    Flow, Game, Machine, Reply, Stop,
    frames::Answer,
    state::{Leaf, Pause},
};
use crate::{
    check::End,
    program::{ABANDON, Code, NONE, Op, PARKED_LANE, Pc, ROOT_LANE, Stage},
    store::FIRST_FRAMED_CELL,
    trace::{EventKind, Trace},
};

impl<G: Game, R: Trace> Machine<'_, G, R> {
    /// Makes the current op its lane's leaf, aborting any other. Says whether it starts now.
    #[inline(always)]
    pub(super) fn commit(&mut self, op: &Op) -> Flow<bool> {
        if self.must_ask {
            self.answer(Answer::WantsToCommit)?;
        }
        let leaf = self.leaf(op.lane);
        let starts = leaf != Leaf(self.pc);
        if starts && !leaf.is_empty() {
            self.displace(op)?;
        }
        self.spend()?;
        if starts && !matches!(op.code, Code::Action { .. }) {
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
            if let Some(register) = self.register(self.program.registers.boundary) {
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

    pub(super) fn abort_parked(&mut self) -> Flow {
        self.forget(PARKED_LANE, self.fence);
        self.settle(PARKED_LANE)?;
        self.close_watch();
        Ok(())
    }

    /// Empties `origin` and all lanes under its leaf, in document order.
    ///
    /// Progress is kept in the lanes themselves, so this can be called again after running out of steps.
    fn unwind(&mut self, origin: u32) -> Flow {
        let register = self.program.registers.unwinding;
        // No lane under a leaf is the root's, so its number can stand for the origin.
        let mut at = self.register(register).map_or(ROOT_LANE, |at| *at as u32);
        loop {
            let lane = if at == ROOT_LANE { origin } else { at };
            let leaf = self.leaf(lane);
            if leaf.is_empty() && lane == origin {
                return Ok(());
            }
            let op = self.program.op(leaf.pc());
            match op.code {
                _ if leaf.is_empty() => {
                    self.spend()?;
                    at = self.leave_lane(lane, origin);
                }
                _ if leaf.has(Leaf::RESTART) => self.release(lane),
                Code::Fork { first_lane, .. } => {
                    self.spend()?;
                    at = first_lane;
                }
                Code::Open { slot } => {
                    self.spend()?;
                    self.release(lane);
                    return self.clean_up_after_abort(op, slot);
                }
                Code::Call { .. } => {
                    let frame = *self.since(lane) as u32;
                    self.free_if_emptied(frame).or_else(|_| self.abandon(frame))?;
                    self.release(lane);
                }
                Code::Cooldown { slot, .. } => {
                    self.spend()?;
                    *self.word(slot) = self.now + 1;
                    self.release(lane);
                }
                code => {
                    if matches!(code, Code::Action { .. }) {
                        self.spend()?;
                    }
                    self.release(lane);
                    let by = self.displacer();
                    self.abort_leaf(op, Some(by));
                }
            }
            if let Some(saved) = self.register(register) {
                *saved = at.into();
            }
        }
    }

    fn clean_up_after_abort(&mut self, open: &Op, slot: u32) -> Flow {
        (*self.word(slot), *self.word(self.program.registers.resume)) = (Stage::ABORTED, self.pc.into());
        self.close_watch();
        self.pc = open.next;
        Err(Stop::Jumped)
    }

    /// The end of a clean-up. After an abort, control goes back to the op that was delivering it.
    pub(super) fn cleaned(&mut self, op: &Op, slot: u32) {
        match core::mem::take(self.word(slot)) {
            Stage::ABORTED => {
                self.pc = core::mem::take(self.word(self.program.registers.resume)) as Pc;
                self.recover_watch(false);
            }
            stage => self.leave(op, End::ALL[(stage - Stage::FINISHED) as usize]),
        }
    }

    /// Sends a frame to deliver its aborts.
    fn abandon(&mut self, frame: u32) -> Flow {
        self.spend()?;
        let (displacer, holds_time) =
            (self.displacer(), self.holds_time || super::holds_time(self.program.op(self.pc)));
        let record = self.frames().get_mut(frame);
        (record.core.pause, record.displacer, record.holds_time) = (Pause(ABANDON), displacer, holds_time);
        Err(Stop::Switch(frame))
    }

    /// Moves on from an emptied lane: to its sibling, or out of its parallel.
    fn leave_lane(&mut self, lane: u32, origin: u32) -> u32 {
        self.set_leaf(lane, Leaf::NONE);
        let this = self.program.lane(lane);
        if !this.is_last {
            return lane + 1;
        }
        // The origin may be the parked lane, which is not the one that the fork was compiled in.
        let outer = if self.leaf(origin).pc() == this.fork { origin } else { self.program.op(this.fork).lane };
        self.release(outer);
        if outer == origin { ROOT_LANE } else { outer }
    }

    /// Replaces the lane's leaf with the next node out that must hear of the abort, if any.
    fn release(&mut self, lane: u32) {
        let boundary = self.register(self.program.registers.boundary).map_or(u64::MAX, |boundary| *boundary);
        let listener = self.scope_of_leaf(lane).listener;
        let is_displaced = listener != 0 && u64::from(listener) >= boundary;
        self.set_leaf(lane, if is_displaced { Leaf(listener | Leaf::STALE) } else { Leaf::NONE });
    }

    /// The site that is doing the displacing: a late node that has finished, or the current op's.
    fn displacer(&mut self) -> u32 {
        if self.pc == ABANDON {
            let frame = self.frame;
            return self.frames().get(frame).displacer;
        }
        let late = self.program.watches.get(self.watch as usize).filter(|watch| self.pc >= watch.end);
        self.program.op(late.map_or(self.pc, |watch| watch.replace)).site
    }

    /// Tells the game and the trace that a leaf, which its lane no longer holds, is aborted.
    pub(super) fn abort_leaf(&mut self, op: &Op, by: Option<u32>) {
        match op.code {
            Code::Action { call, cell, .. } => {
                self.abort_action(op, call, cell);
                self.clear_cell(cell);
            }
            Code::Wait { .. } | Code::Idle => {}
            _ => return,
        }
        self.emit(op.site, EventKind::Aborted { by: by.map(|site| self.place(site)) });
    }

    fn abort_action(&mut self, op: &Op, call: u32, cell: u32) {
        self.with_memory(op.site, cell, |game, memory| game.abort(call, memory));
        self.note_reply(op.site, Reply::Aborted, false);
    }

    /// Aborts an interrupted action, which then starts again. As after a reload, the abort takes no step.
    #[cold]
    pub(super) fn restart(&mut self, op: &Op, call: u32, cell: u32) -> Flow {
        self.spend()?;
        self.set_leaf(op.lane, Leaf::NONE);
        self.abort_action(op, call, cell);
        // What a coroutine has remembered is all that is left of its state.
        if !self.program.is_coroutine(cell) {
            self.clear_cell(cell);
        }
        self.emit(op.site, EventKind::Aborted { by: Some(self.place(op.site)) });
        self.set_leaf(op.lane, Leaf(self.pc));
        Ok(())
    }

    /// Aborts an action whose result came from elsewhere in place of a tick. The trace has that result.
    #[cold]
    pub(super) fn cut_short(&mut self, op: &Op, call: u32, cell: u32) {
        self.set_leaf(op.lane, Leaf::NONE);
        self.with_memory(op.site, cell, |game, memory| game.abort(call, memory));
    }

    /// Drops an action's state, so that the next run starts with a fresh one.
    #[inline(always)]
    pub(super) fn clear_cell(&mut self, cell: u32) {
        match self.frame as usize {
            _ if cell == NONE => {}
            0 => self.columns[cell as usize].clear_row(self.row),
            frame => self.frame_cells()[cell as usize - FIRST_FRAMED_CELL].clear_row(frame - 1),
        }
    }
}
