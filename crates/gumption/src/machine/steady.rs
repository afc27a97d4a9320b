//! The fast path: a tick in which every guard answers as before and the running leaf runs on.
//!
//! It costs the guards plus the leaf, whatever the depth. A second, out of line, follows plain tasks
//! from one to the next. At the first surprise either hands over to the [`Machine`], having spent
//! exactly the steps that the machine would have.

use alloc::{sync::Arc, vec::Vec};

use super::{
    Engine, Flow, Game, Machine, Row,
    state::{Leaf, Pause},
};
use crate::{
    Status, Trace, limits,
    program::{Code, NONE, Pc, ROOT_LANE, START},
    task::{Callee, Context, Memory, Moment, Tasks},
};

/// The most guards above a leaf that has a fast path. Each watch has its own copy of them.
const MOST_GUARDS: usize = 32;

/// The most guards copied in all, so that memory stays linear in the size of the tree.
const ALL_GUARDS: usize = 1 << 16;

pub(super) struct Steady<T: Tasks> {
    /// The number of guards, or `u32::MAX` if the op has no fast path.
    cost: u32,
    site: u32,
    cell: u32,

    guards: Arc<[Guard<T>]>,
    /// `None` for a wait.
    action: Option<Callee<T>>,
}

struct Guard<T: Tasks> {
    callee: Callee<T>,
    /// The answer that leads on towards the running leaf.
    expected: bool,
    site: u32,
    /// The guards up to and including this one.
    asked: u32,
    /// Where the other answer leads, and the watch it is in.
    otherwise: Pc,
    watch: u32,
}

/// How far the fast path got.
#[derive(Clone, Copy)]
pub(crate) enum Handover {
    /// Nowhere: it has not touched the agent.
    Declined,
    /// A guard has answered otherwise, which leads to `pc`.
    Surprised {
        pc: Pc,
        watch: u32,
    },
    /// No watch is open, and no leaf is left behind.
    At(Pc),
    Acted {
        status: Status,
        reset: bool,
    },
}

impl<T: Tasks> Engine<T> {
    /// Moves the agent's clock on to `clock` and ticks it, as far as nothing changes.
    ///
    /// Returns the steps left, and unless the tick is over and running, what [`finish`](Self::finish) needs.
    #[inline(always)]
    pub(crate) fn start<R: Trace>(
        &self,
        mut row: Row<'_>,
        clock: u64,
        context: &mut Context<'_, '_, '_, T>,
        budget: u32,
    ) -> (u32, Option<Handover>) {
        // Any flag, of the leaf's or the pause's, puts the index out of range.
        let state = u64::from(row.core.leaf.0) | u64::from(row.core.pause.0) << 32;
        if R::ON || clock > limits::TIME || state >= self.steady.len() as u64 {
            return (budget, Some(Handover::Declined));
        }
        let steady = &self.steady[state as usize];
        if steady.cost >= budget {
            return (budget, Some(Handover::Declined));
        }
        let index = row.index;
        row.core.clock = clock;
        for guard in &*steady.guards {
            if guard.callee.test(context, &mut Memory::new(row.columns(), index, 0, guard.site, NONE)) != guard.expected
            {
                return (budget - guard.asked, Some(Handover::Surprised { pc: guard.otherwise, watch: guard.watch }));
            }
        }
        let left = budget - steady.cost - 1;
        let Some(action) = &steady.action else {
            if row.core.since <= clock {
                return (left + 1, Some(Handover::At(row.core.leaf.pc())));
            }
            row.core.cursor = clock;
            return (left, None);
        };
        let mut moment = Moment::new(clock - row.core.cursor, clock - row.core.since, false);
        row.core.cursor = clock;
        let status =
            action.act(context, &mut moment, &mut Memory::new(row.columns(), index, 0, steady.site, steady.cell));
        (left, (status != Status::Running || moment.reset).then_some(Handover::Acted { status, reset: moment.reset }))
    }

    /// The rest of a tick. Returns its result and the steps left.
    #[inline(always)]
    pub(crate) fn finish<R: Trace>(
        &self,
        row: Row<'_>,
        clock: u64,
        handover: Handover,
        context: &mut Context<'_, '_, '_, T>,
        steps: u32,
        trace: &mut R,
    ) -> (Status, u32) {
        if R::TAKES_NOTES {
            return self.run_with_notes(row, clock, &[], context, steps, trace);
        }
        let leaf = self.program.op(row.core.leaf.pc());
        let pc = match (handover, leaf.code) {
            (Handover::Acted { status, reset: false }, Code::Action { cell: NONE, .. }) => {
                leaf.exits[usize::from(status == Status::Success)]
            }
            (Handover::Declined, _) if self.steady.is_empty() => {
                return self.run(row, clock, handover, context, steps, trace);
            }
            (Handover::Declined, _)
                if !R::ON && row.core.leaf == Leaf::NONE && row.core.pause == Pause(0) && clock <= limits::TIME =>
            {
                START
            }
            _ => return self.run(row, clock, handover, context, steps, trace),
        };
        row.core.clock = clock;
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
        let (clock, index) = (row.core.clock, row.index);
        (row.core.leaf, row.core.pause) = (Leaf::NONE, Pause(Pause::BUSY));
        let handover = loop {
            let op = self.program.op(pc);
            let (result, status) = match op.code {
                Code::Test { call } if steps > 0 => {
                    steps -= 1;
                    (
                        self.calls[call as usize]
                            .test(context, &mut Memory::new(row.columns(), index, 0, op.site, NONE)),
                        None,
                    )
                }
                Code::Action { call, cell: NONE, nap: NONE } if steps > 0 => {
                    steps -= 1;
                    let mut moment = Moment::new(clock - row.core.cursor, clock - row.core.cursor, true);
                    (row.core.leaf, row.core.since, row.core.cursor) = (Leaf(pc), row.core.cursor, clock);
                    let memory = &mut Memory::new(row.columns(), index, 0, op.site, NONE);
                    match self.calls[call as usize].act(context, &mut moment, memory) {
                        status if moment.reset => break Handover::Acted { status, reset: true },
                        Status::Running => (false, Some(Status::Running)),
                        status => {
                            row.core.leaf = Leaf::NONE;
                            (status == Status::Success, None)
                        }
                    }
                }
                Code::Finish(result) => (result, Some(result.into())),
                _ => break Handover::At(pc),
            };
            if let Some(status) = status {
                (row.core.cursor, row.core.pause) = (clock, Pause(0));
                return (status, steps);
            }
            pc = op.exits[usize::from(result)];
        };
        self.run(row, clock, handover, context, steps, trace)
    }

    pub(super) fn plan(&self) -> Vec<Steady<T>> {
        let program = &self.program;
        let no_guards: Arc<[Guard<T>]> = Arc::new([]);
        let mut copied = 0;
        // An outer watch always comes before those inside it.
        let mut runs: Vec<Option<Arc<[Guard<T>]>>> = Vec::with_capacity(program.watches.len());
        for (index, watch) in (0..).zip(&program.watches) {
            let outer = runs.get(watch.outer as usize).map_or(Some(&no_guards), Option::as_ref);
            let run = outer
                .filter(|_| watch.lane == ROOT_LANE && copied < ALL_GUARDS)
                .and_then(|outer| self.guards(outer, index));
            copied += run.as_ref().map_or(0, |run| run.len());
            runs.push(run);
        }

        let steady = program.ops.iter().map(|op| {
            let (action, cell) = match op.code {
                Code::Action { call, cell, nap: NONE } => (Some(&self.calls[call as usize]), cell),
                Code::Wait { .. } => (None, NONE),
                _ => return None,
            };
            let guards = runs.get(program.site(op.site).scope.watch as usize).map_or(Some(&no_guards), Option::as_ref);
            let guards = guards.filter(|_| op.lane == ROOT_LANE && op.timeout == NONE)?;
            Some(Steady {
                cost: guards.len() as u32,
                site: op.site,
                cell,

                guards: Arc::clone(guards),
                action: action.cloned(),
            })
        });
        let slow = || Steady { cost: u32::MAX, site: NONE, cell: NONE, guards: Arc::clone(&no_guards), action: None };
        steady.map(|steady| steady.unwrap_or_else(slow)).collect()
    }

    /// The outer guards, then this watch's, if a short run of tests leads to its running child.
    fn guards(&self, outer: &[Guard<T>], index: u32) -> Option<Arc<[Guard<T>]>> {
        let watch = self.program.watch(index);
        let mut path = Vec::new();
        let mut pc = watch.retry;
        while pc != watch.child {
            let op = self.program.op(pc);
            let callee = match op.code {
                Code::Test { call } => self.calls[call as usize].clone(),
                Code::Check { script } => Callee::check(&self.program.scripts[script as usize]),
                _ => return None,
            };
            // The answer that gets nearest to the running child is the one that let it run.
            let nearness = |answer: &bool| Some(op.exits[usize::from(*answer)]).filter(|&exit| exit <= watch.child);
            let expected = [false, true].into_iter().max_by_key(nearness)?;
            pc = nearness(&expected).filter(|_| outer.len() + path.len() < MOST_GUARDS)?;
            path.push((callee, expected, op));
        }
        let own = (outer.len() as u32 + 1..).zip(path).map(|(asked, (callee, expected, op))| Guard {
            callee,
            expected,
            site: op.site,
            asked,
            otherwise: op.exits[usize::from(!expected)],
            watch: index,
        });
        Some(outer.iter().map(|guard| Guard { callee: guard.callee.clone(), ..*guard }).chain(own).collect())
    }
}

impl<G: Game, R: Trace> Machine<'_, G, R> {
    #[inline(always)]
    pub(super) fn take_over(&mut self, handover: Handover, clock: u64) -> Flow {
        match handover {
            Handover::Declined => return self.begin(clock),
            Handover::Surprised { pc, watch } => {
                self.count_tick();
                self.open_watch(watch);
                self.pc = pc;
            }
            Handover::At(pc) => {
                self.count_tick();
                self.pc = pc;
            }
            Handover::Acted { status, reset } => {
                self.count_tick();
                self.pc = self.core.leaf.pc();
                let op = self.program.op(self.pc);
                if let Code::Action { cell, .. } = op.code {
                    return self.after_action(op, cell, status, reset);
                }
            }
        }
        Ok(())
    }
}
