//! The ops that call the game, commit, or deliver aborts, any of which can stop the machine.

use super::{Flow, Game, Machine, Stop, frames::Answer, state::Leaf};
use crate::{
    check::Amount,
    program::{Code, NONE, Op, ROOT_LANE, Stage},
    random,
    status::Status,
    task::{Request, TickData},
    trace::{EventKind, Trace},
};

impl<G: Game, R: Trace> Machine<'_, G, R> {
    /// Runs one op.
    #[inline(always)]
    pub(super) fn step(&mut self) -> Flow {
        if self.pc >= self.fence {
            self.cross_fence()?;
        }
        let op = self.program.op(self.pc);
        match op.code {
            Code::Test { call, is_instant } => {
                if is_instant {
                    self.before_instant(op)?;
                }
                self.spend()?;
                let (result, explained) = self.with_memory(
                    op.site,
                    NONE,
                    #[inline(always)]
                    |game, memory| game.test(call, memory),
                );
                self.trace_test(op.site, result, explained);
                self.exit(op, result);
                Ok(())
            }
            Code::Action { call, cell, nap } => self.act(op, call, cell, nap),
            Code::Finish(result) => {
                // What a frame owes is its caller's to deliver.
                if self.frame == 0 {
                    self.settle(ROOT_LANE)?;
                }
                Err(Stop::Decided(result.into()))
            }
            Code::Consider { .. } => self.consider_all(),
            _ => self.other_op(op),
        }
    }

    #[inline(always)]
    fn act(&mut self, op: &Op, call: u32, cell: u32, nap: u32) -> Flow {
        let is_restart = self.leaf(op.lane) == Leaf(self.pc | Leaf::INTERRUPTED);
        let first = if is_restart { self.restart(op, call, cell).map(|()| true) } else { self.commit(op) }?;
        let (mut from, to) = (self.core.cursor, self.horizon(op));
        self.core.cursor = to;
        if first {
            *self.since(op.lane) = from;
        } else if nap != NONE
            && let [due @ 1..=u64::MAX, last_ticked] = *self.words(nap)
        {
            if to < due - 1 {
                return self.running(op);
            }
            from = last_ticked;
        }
        let mut tick_data = TickData { is_restart, ..TickData::new(to - from, to - *self.since(op.lane), first) };
        let (status, explained) = self.with_memory(
            op.site,
            cell,
            #[inline(always)]
            |game, memory| game.act(call, &mut tick_data, memory),
        );
        if nap != NONE {
            *self.words(nap) = [if tick_data.sleep == 0 { 0 } else { (to + 1).saturating_add(tick_data.sleep) }, to];
        }
        self.trace_action(op.site, &tick_data, status, explained);
        self.after_action(op, [call, cell], status, tick_data.request)
    }

    #[inline(always)]
    pub(super) fn after_action(&mut self, op: &Op, [call, cell]: [u32; 2], status: Status, request: Request) -> Flow {
        if request == Request::Abort {
            self.cut_short(op, call, cell);
        }
        if status != Status::Running {
            self.set_leaf(op.lane, Leaf::NONE);
            self.clear_cell(cell);
        }
        if request == Request::Reset {
            return Err(Stop::Reset);
        }
        if status == Status::Running {
            return self.running(op);
        }
        self.exit(op, status == Status::Success);
        Ok(())
    }

    /// The op's node is running. That ends its lane's turn, unless a timeout or a late node has a say.
    #[inline(always)]
    pub(super) fn running(&mut self, op: &Op) -> Flow {
        let program = self.program;
        // Committing closed any other watch, so this one is late.
        let late = program.watches.get(self.watch as usize).filter(|watch| watch.lane == op.lane);
        let mut around = op.timeout;
        while let Some(timeout) = program.timeouts.get(around as usize) {
            let start = program.op(timeout.start);
            if start.lane != op.lane || late.is_some_and(|watch| timeout.start < watch.retry) {
                break;
            }
            if *self.word(timeout.slot) <= self.horizon(start) {
                self.pc = timeout.expire;
                return Ok(());
            }
            around = start.timeout;
        }
        self.pc = match late {
            Some(watch) => watch.replace,
            None if op.lane == ROOT_LANE => return Err(Stop::Decided(Status::Running)),
            None => program.lane(op.lane).next,
        };
        Ok(())
    }

    #[inline(always)]
    fn other_op(&mut self, op: &Op) -> Flow {
        match op.code {
            Code::Wait { shortest, spread, tick_end } => return self.wait(op, shortest, spread, tick_end),
            Code::Call { call } => return self.call(op, &self.program.calls[call as usize]),
            Code::Abandon => {
                self.forget(ROOT_LANE, 0);
                self.settle(ROOT_LANE)?;
                return self.answer(Answer::Emptied);
            }
            Code::Idle => {
                if self.commit(op)? {
                    self.emit(op.site, EventKind::Began);
                }
                return self.use_all_time(op);
            }
            Code::Yield => {
                if self.commit(op)? {
                    self.emit(op.site, EventKind::Yielded);
                    *self.since(op.lane) = self.horizon(op) - self.core.cursor;
                    return self.use_all_time(op);
                }
                self.start_afresh(op);
                self.pc = op.next;
                return Ok(());
            }
            Code::Fork { slot, reactive, .. } => {
                let afresh = self.commit(op)? || reactive;
                let cursor = self.core.cursor;
                let [failures, successes, start, latest] = self.words(slot);
                (*start, *latest) = (cursor, cursor);
                if afresh {
                    (*successes, *failures) = (0, 0);
                }
                self.pc = op.next;
                return Ok(());
            }
            Code::Replace => {
                self.abort_parked()?;
                return self.running(op);
            }
            Code::Displace
                if let Some(watch) = self.program.watches.get(self.watch as usize)
                    && self.program.site(op.site).ops.contains(&watch.replace) =>
            {
                self.abort_parked()?
            }
            Code::Set { is_instant: true, .. } => self.before_instant(op)?,
            Code::Join { .. } | Code::PassOver { .. } => self.settle(op.lane)?,
            // A run that was left behind is aborted and cleaned up before the next begins.
            Code::Open { slot } if *self.word(slot) == Stage::BODY => self.settle(op.lane)?,
            // So is a branch that the body has left behind, before the clean-up pulls the ground from under it.
            Code::Clean { .. } if self.program.site(op.site).ops.contains(&self.leaf(op.lane).pc()) => {
                self.settle(op.lane)?
            }
            Code::Expire | Code::Close { .. } => self.abort_children(op)?,
            _ => {}
        }
        self.spend()?;
        self.note_op(op);
        let pc = core::mem::replace(&mut self.pc, op.next);
        match (self.own_work(op, pc), op.code) {
            (Err(cause), _) => self.fail(op, cause),
            (Ok(()), Code::Gather { .. }) if self.pc == pc => self.running(op),
            (Ok(()), _) => Ok(()),
        }
    }

    #[inline(always)]
    fn wait(&mut self, op: &Op, shortest: Amount, spread: u64, tick_end: bool) -> Flow {
        if self.commit(op)? {
            let shortest = match self.amount(shortest) {
                Ok(shortest) => shortest,
                Err(cause) => {
                    self.set_leaf(op.lane, Leaf::NONE);
                    return self.fail(op, cause);
                }
            };
            let extra = if spread == 0 { 0 } else { random::below(self.random(), spread + 1) };
            *self.since(op.lane) = self.deadline(op, shortest + extra, tick_end);
            self.emit(op.site, EventKind::Began);
        }
        let deadline = *self.since(op.lane);
        if deadline > self.horizon(op) {
            return self.use_all_time(op);
        }
        self.core.cursor = self.core.cursor.max(deadline);
        self.set_leaf(op.lane, Leaf::NONE);
        self.exit(op, true);
        Ok(())
    }

    pub(super) fn deadline(&mut self, op: &Op, length: u64, tick_end: bool) -> u64 {
        if tick_end { self.horizon(op) + length + 1 } else { self.start_time(op) + length }
    }

    #[inline(always)]
    fn use_all_time(&mut self, op: &Op) -> Flow {
        self.core.cursor = self.horizon(op);
        self.running(op)
    }
}
