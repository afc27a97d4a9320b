//! The fast path: a tick in which every guard answers as before and the running leaf runs on.
//!
//! It costs the guards plus the leaf, whatever the depth. A second, out of line, follows plain tasks
//! from one to the next. At the first surprise either hands over to the [`Machine`], having spent
//! exactly the steps that the machine would have.

use core::hint::cold_path;

use super::{
    Engine, Flow, Game, Machine, Row,
    shortcut::{Role, Shortcut},
    state::{Core, Leaf, Now, Pause},
};
use crate::{
    limits,
    program::{Code, NONE, Pc, START},
    status::Status,
    task::{Context, Memory, Request, Tasks, TickData},
    trace::Trace,
};

/// Why the fast path did not see a tick through. It fits in a register.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Snag {
    /// It has not touched the agent.
    Declined,
    /// The guard that is this far from the end has answered otherwise.
    Surprised(u8),
    /// The wait is over.
    Due,
    Finished(bool),
    AskedForReset(Status),
    AskedForAbort,
}

/// Where the machine takes over.
#[derive(Clone, Copy)]
pub(super) enum Handover {
    Start,
    /// A guard's answer leads to `pc`.
    Surprised {
        pc: Pc,
        watch: u32,
    },
    /// No watch is open, and no leaf is left behind.
    At(Pc),
    Acted {
        status: Status,
        request: Request,
    },
}

impl<T: Tasks> Engine<T> {
    /// Moves the agent's clock on to `clock` and ticks it, as far as nothing changes. It has no more steps than
    /// `limit`, or than the behavior's budget.
    ///
    /// If the tick is over and running, returns the steps that it took. Otherwise [`finish`](Self::finish) must follow.
    #[inline(always)]
    pub(crate) fn start<R: Trace>(
        &self,
        mut row: Row<'_>,
        clock: u64,
        context: &mut Context<'_, '_, '_, T>,
        limit: u64,
    ) -> Result<u64, Snag> {
        let Some(leaf) = self.leaf(row.core) else { return snag(Snag::Declined) };
        if R::ON || leaf.cost >= limit || clock > limits::TIME {
            return snag(Snag::Declined);
        }
        let index = row.index;
        row.core.clock = clock;
        if let Some(first) = leaf.guards.first()
            && let left @ 1.. = first.test.guard(&leaf.guards, context, row.store.as_deref_mut(), index)
        {
            return snag(Snag::Surprised(left as u8));
        }
        if leaf.callee.is_empty() {
            cold_path();
            if row.core.since <= clock {
                return snag(Snag::Due);
            }
            row.core.cursor = clock;
            return Ok(leaf.cost);
        }
        let mut tick_data = TickData::new(clock - row.core.cursor, clock - row.core.since, false);
        row.core.cursor = clock;
        match leaf.callee.act(context, &mut tick_data, &mut Memory::new(row.columns(), index, 0, leaf.site, leaf.cell))
        {
            status if tick_data.request == Request::Reset => snag(Snag::AskedForReset(status)),
            Status::Running => Ok(leaf.cost),
            _ if tick_data.request == Request::Abort => snag(Snag::AskedForAbort),
            status => snag(Snag::Finished(status == Status::Success)),
        }
    }

    #[inline(always)]
    fn leaf(&self, core: &Core) -> Option<&Shortcut<T>> {
        // Any flag, of the leaf's or the pause's, puts the index out of range. With `get` it would be tested twice.
        let index = u64::from(core.leaf.0) | u64::from(core.pause.0) << 32;
        if index < self.shortcuts.len() as u64 { Some(&self.shortcuts[index as usize]) } else { rarely(None) }
    }

    /// Whether it is plain at a glance that the agent needs every tick: it runs an action that never sleeps.
    #[inline]
    pub(crate) fn is_busy(&self, core: &Core) -> bool {
        self.leaf(core).is_some_and(|leaf| !leaf.callee.is_empty())
    }

    /// The rest of a tick. Returns its result and what is left of its whole budget.
    #[inline(always)]
    pub(crate) fn finish<R: Trace>(
        &self,
        row: Row<'_>,
        now: Now,
        snag: Snag,
        context: &mut Context<'_, '_, '_, T>,
        budget: u32,
        trace: &mut R,
    ) -> (Status, u32) {
        if R::TAKES_NOTES {
            return self.run_with_notes(row, now, &[], context, budget, trace);
        }
        let pc = row.core.leaf.pc();
        let leaf = || &self.shortcuts[pc as usize];
        let after_leaf = || budget - leaf().cost as u32;
        let (pc, steps) = 'follow: {
            let (handover, steps) = match snag {
                Snag::Finished(result) if leaf().role == Role::Action => {
                    break 'follow (leaf().exits[usize::from(result)], after_leaf());
                }
                Snag::Declined if !R::ON && !self.shortcuts.is_empty() && row.core.is_at_rest() && now.is_plain() => {
                    row.core.clock = now.clock;
                    break 'follow (START, budget);
                }
                Snag::Declined => (Handover::Start, budget),
                Snag::Surprised(left) => {
                    let guard = &leaf().guards[leaf().guards.len() - usize::from(left)];
                    (Handover::Surprised { pc: guard.otherwise, watch: guard.watch }, after_leaf() + u32::from(left))
                }
                Snag::Due => (Handover::At(pc), after_leaf() + 1),
                Snag::Finished(result) => {
                    (Handover::Acted { status: result.into(), request: Request::None }, after_leaf())
                }
                Snag::AskedForReset(status) => (Handover::Acted { status, request: Request::Reset }, after_leaf()),
                Snag::AskedForAbort => {
                    (Handover::Acted { status: Status::Failure, request: Request::Abort }, after_leaf())
                }
            };
            return self.run(row, now, handover, context, steps, trace);
        };
        self.follow(row, pc, context, steps, trace)
    }

    /// Goes on from `pc`, with no leaf running, for as long as the ops are tasks that need nothing but the core.
    #[inline(always)]
    fn follow<R: Trace>(
        &self,
        mut row: Row<'_>,
        mut pc: Pc,
        context: &mut Context<'_, '_, '_, T>,
        mut steps: u32,
        trace: &mut R,
    ) -> (Status, u32) {
        let (clock, index, shortcuts) = (row.core.clock, row.index, &self.shortcuts[..]);
        (row.core.leaf, row.core.pause) = (Leaf::NONE, Pause(Pause::BUSY));
        let handover = loop {
            let op = &shortcuts[pc as usize];
            let status = if op.role == Role::Test && steps > 0 {
                steps -= 1;
                let memory = &mut Memory::new(row.columns(), index, 0, op.site, NONE);
                // A branch, and not an index, lets the processor guess on without waiting for the answer.
                pc = if op.callee.test(context, memory) { rarely(op.exits[1]) } else { op.exits[0] };
                continue;
            } else if op.role == Role::Action && steps > 0 {
                steps -= 1;
                let mut tick_data = TickData::new(clock - row.core.cursor, clock - row.core.cursor, true);
                (row.core.leaf, row.core.since, row.core.cursor) = (Leaf(pc), row.core.cursor, clock);
                match op.callee.act(context, &mut tick_data, &mut Memory::new(row.columns(), index, 0, op.site, NONE)) {
                    status if tick_data.request == Request::Reset => {
                        break Handover::Acted { status, request: Request::Reset };
                    }
                    Status::Running => Status::Running,
                    status => {
                        (row.core.leaf, pc) = (Leaf::NONE, op.exits[usize::from(status == Status::Success)]);
                        continue;
                    }
                }
            } else if matches!(op.role, Role::Success | Role::Failure) {
                row.core.since = clock - row.core.cursor;
                (op.role == Role::Success).into()
            } else {
                break Handover::At(pc);
            };
            (row.core.cursor, row.core.pause) = (clock, Pause(0));
            return (status, steps);
        };
        // The action that has finished took any frames that the agent sat out.
        self.run(row, Now::at(clock), handover, context, steps, trace)
    }
}

#[inline(always)]
fn rarely<V>(value: V) -> V {
    cold_path();
    value
}

#[inline(always)]
fn snag(snag: Snag) -> Result<u64, Snag> {
    rarely(Err(snag))
}

impl<G: Game, R: Trace> Machine<'_, G, R> {
    #[inline(always)]
    pub(super) fn take_over(&mut self, handover: Handover, clock: u64) -> Flow {
        match handover {
            Handover::Start => return self.begin(clock),
            Handover::Surprised { pc, watch } => {
                self.count_tick();
                self.open_watch(watch);
                self.pc = pc;
            }
            Handover::At(pc) => {
                self.count_tick();
                self.pc = pc;
            }
            Handover::Acted { status, request } => {
                self.count_tick();
                self.pc = self.core.leaf.pc();
                let op = self.program.op(self.pc);
                if let Code::Action { call, cell, .. } = op.code {
                    return self.after_action(op, [call, cell], status, request);
                }
            }
        }
        Ok(())
    }
}
