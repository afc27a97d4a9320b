//! The fast path: a tick in which every guard answers as before and the running leaf runs on.
//!
//! It costs the guards plus the leaf, whatever the depth. At the first surprise it hands over to
//! the [`Machine`], having spent exactly the steps that the machine would have.

use alloc::{sync::Arc, vec::Vec};

use super::{Engine, Flow, Game, Machine, Row, state::Pause};
use crate::{
    Status, Trace, limits,
    program::{Code, NONE, Pc, ROOT_LANE},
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
pub(super) enum Handover {
    Surprised { pc: Pc, watch: u32 },
    WaitIsOver,
    Acted { status: Status, reset: bool },
}

impl<T: Tasks> Engine<T> {
    /// Moves the agent's clock on to `clock` and ticks it. Returns the result and the steps left.
    #[inline(always)]
    pub(crate) fn tick<R: Trace>(
        &self,
        mut row: Row<'_>,
        clock: u64,
        context: &mut Context<'_, '_, '_, T>,
        budget: u32,
        trace: &mut R,
    ) -> (Status, u32) {
        let is_usual = !R::ON && row.core.pause == Pause(0) && clock <= limits::TIME;
        let steady = match self.steady.get(row.core.leaf.0 as usize) {
            Some(steady) if is_usual && steady.cost < budget => steady,
            _ => return self.run(row.reborrow(), clock, None, context, budget, trace),
        };
        let index = row.index;
        row.core.clock = clock;
        for guard in &*steady.guards {
            if guard.callee.test(context, &mut Memory::new(row.columns(), index, 0, guard.site, NONE)) != guard.expected
            {
                let handover = Handover::Surprised { pc: guard.otherwise, watch: guard.watch };
                return self.run(row.reborrow(), clock, Some(handover), context, budget - guard.asked, trace);
            }
        }
        let left = budget - steady.cost - 1;
        let Some(action) = &steady.action else {
            if row.core.since <= clock {
                return self.run(row.reborrow(), clock, Some(Handover::WaitIsOver), context, left + 1, trace);
            }
            row.core.cursor = clock;
            return (Status::Running, left);
        };
        let mut moment = Moment::new(clock - row.core.cursor, clock - row.core.since, false);
        row.core.cursor = clock;
        let status =
            action.act(context, &mut moment, &mut Memory::new(row.columns(), index, 0, steady.site, steady.cell));
        if status == Status::Running && !moment.reset {
            return (Status::Running, left);
        }
        self.run(row.reborrow(), clock, Some(Handover::Acted { status, reset: moment.reset }), context, left, trace)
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
    pub(super) fn take_over(&mut self, handover: Handover) -> Flow {
        self.count_tick();
        self.pc = self.core.leaf.pc();
        match handover {
            Handover::Surprised { pc, watch } => {
                self.open_watch(watch);
                self.pc = pc;
            }
            Handover::WaitIsOver => {}
            Handover::Acted { status, reset } => {
                let op = self.program.op(self.pc);
                if let Code::Action { cell, .. } = op.code {
                    return self.after_action(op, cell, status, reset);
                }
            }
        }
        Ok(())
    }
}
