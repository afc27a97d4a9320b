//! Calls into the game.

use core::cell::Cell;

use gumption_nodes::{
    Status,
    api::{FaultCause, Flow, Go, Role, Sleep, Stop},
};

use super::{game::Game, interpreter::Interpreter};
use crate::{
    note::{Detail, Reply},
    program::{NONE, Op},
    state::{Lanes, Leaf},
    store::FIRST_FRAMED_CELL,
    task::{Memory, Reported, Request, TickData},
    trace::EventKind,
};

impl Interpreter<'_> {
    /// Returns the call's result, and whether it gave a reason.
    #[inline(always)]
    pub(super) fn with_memory<V>(
        &mut self,
        site: u32,
        cell: u32,
        call: impl FnOnce(&mut dyn Game, &mut Memory<'_>) -> V,
    ) -> (V, bool) {
        self.with_memory_in(self.frame, site, cell, call)
    }

    /// The frame is the machine's own, or one that it has called.
    #[inline(always)]
    pub(super) fn with_memory_in<V>(
        &mut self,
        frame: u32,
        site: u32,
        cell: u32,
        call: impl FnOnce(&mut dyn Game, &mut Memory<'_>) -> V,
    ) -> (V, bool) {
        if self.host.takes_notes {
            self.note_call(site);
        }
        let (program, before) =
            (self.program, self.register(self.program.registers.random).map_or(0, |stream| *stream));
        let stream = &Cell::new(before);
        let lanes = Lanes { program, frame: self.frame, own: (self.core, self.words), agent: self.agent };
        let mut memory = Memory {
            lanes: Some(&lanes),
            stream: Some(stream),
            ..Memory::new(self.columns, self.row, frame, site, cell)
        };
        let (value, reported) = (call(self.host.game, &mut memory), memory.reported);
        if stream.get() != before {
            self.keep_draws(stream.get());
        }
        if let Reported::Fault(cause) = reported {
            self.trace_fault(site, cause);
        }
        (value, matches!(reported, Reported::Reason | Reported::Fault(FaultCause::Task)))
    }

    #[cold]
    fn keep_draws(&mut self, stream: u64) {
        self.register(self.program.registers.random).into_iter().for_each(|register| *register = stream);
        self.note(Detail::Drew(stream));
    }

    #[cold]
    pub(super) fn fault(&mut self, site: u32, cause: FaultCause) {
        self.with_memory(site, 0, |_, memory| memory.fault(cause));
    }

    #[inline(always)]
    pub(super) fn test(&mut self, op: &Op, call: u32) -> bool {
        let (result, explained) = self.with_memory(op.site, NONE, |game, memory| game.test(call, memory));
        if self.host.is_traced {
            self.trace_test(op.site, result, explained);
        }
        result
    }

    #[inline(always)]
    pub(super) fn act(&mut self, op: &Op) -> Flow<Go> {
        let Role::Action { call, cell, sleep } = op.role else { unreachable!("only an action's op acts") };
        let (leaf, flags) = (self.leaf(op.lane), Leaf::INTERRUPTED | Leaf::PAUSED);
        let (mut is_restart, mut was_paused) = (false, false);
        let first = if leaf.has(flags) && leaf.0 & !flags == self.pc {
            (is_restart, was_paused) = (leaf.has(Leaf::INTERRUPTED), !leaf.has(Leaf::INTERRUPTED));
            self.take_up_again(op, is_restart.then_some((call, cell)))?;
            is_restart
        } else {
            self.commit(op)?
        };
        let (mut from, to) = (self.core.cursor, self.horizon(op));
        self.core.cursor = to;
        if first {
            *self.since(op.lane) = from;
        } else if let Some(asleep) = sleep.map(|slot| self.get(slot)).filter(|sleep| sleep.wake_at.is_some()) {
            // A sleeper may have something to undo that it did for the pause.
            if asleep.lasts(to) && !was_paused {
                return Ok(Go::Running);
            }
            from = asleep.last_ticked;
        }
        let mut tick =
            TickData { is_restart, was_paused, ..TickData::new(to - from, to - *self.since(op.lane), first) };
        let (status, explained) = self.with_memory(op.site, cell, |game, memory| game.act(call, &mut tick, memory));
        sleep.inspect(|slot| slot.set(self.words, Sleep::after(to, tick.sleep)));
        if self.host.is_traced {
            self.trace_action(op.site, &tick, status, explained);
        }
        self.after_action(op, status, tick.request)
    }

    #[inline(always)]
    pub(super) fn after_action(&mut self, op: &Op, status: Status, request: Request) -> Flow<Go> {
        if let (Role::Action { call, cell, .. }, false) = (op.role, status == Status::Running) {
            self.set_leaf(op.lane, Leaf::NONE);
            if request == Request::Abort {
                // Its result came from elsewhere in place of a tick, and the trace has that.
                self.with_memory(op.site, cell, |game, memory| game.abort(call, memory));
            }
            self.clear_cell(cell);
        }
        match status {
            _ if request == Request::Reset => Err(Stop::Reset),
            Status::Running => Ok(Go::Running),
            status => Ok((status == Status::Success).into()),
        }
    }

    /// Tells the game and the trace that a leaf, which its lane no longer holds, is aborted.
    pub(super) fn abort_leaf(&mut self, op: &Op, by: Option<u32>) {
        match op.role {
            Role::Action { call, cell, .. } => {
                self.abort_action(op, call, cell);
                self.clear_cell(cell);
            }
            Role::Wait | Role::Running => {}
            _ => return,
        }
        self.emit(op.site, EventKind::Aborted { by: by.map(|site| self.place(site)) });
    }

    fn abort_action(&mut self, op: &Op, call: u32, cell: u32) {
        self.with_memory(op.site, cell, |game, memory| game.abort(call, memory));
        self.note_reply(op.site, Reply::Told, false);
    }

    /// For an action that was paused, or with its call and its cell, interrupted.
    #[cold]
    fn take_up_again(&mut self, op: &Op, interrupted: Option<(u32, u32)>) -> Flow {
        self.spend()?;
        interrupted.into_iter().for_each(|(call, cell)| self.restart(op, call, cell));
        self.set_leaf(op.lane, Leaf(self.pc));
        Ok(())
    }

    /// Aborts an interrupted action, which then starts again. As after a reload, the abort takes no step.
    fn restart(&mut self, op: &Op, call: u32, cell: u32) {
        self.set_leaf(op.lane, Leaf::NONE);
        self.abort_action(op, call, cell);
        // What a coroutine has remembered is all that is left of its state.
        if !self.program.is_coroutine(cell) {
            self.clear_cell(cell);
        }
        self.emit(op.site, EventKind::Aborted { by: Some(self.place(op.site)) });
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
