//! The steady tick that is inlined into the game's loop.
//!
//! It costs the guards plus the leaf, whatever the depth. The code of a compiled tree is made of the same pieces.

use core::{
    hint::cold_path,
    ops::ControlFlow::{self, Break, Continue},
};

use gumption_nodes::Status;

use super::{
    check::Check,
    plan::{Shortcut, Steady},
};
use crate::{
    limits,
    program::Program,
    state::{Core, Row},
    task::{ANY_TASK, Context, Guard, Guarded, Memory, Quick, Request, TaskAt, Tasks, TickData},
};

/// Why the plain tick did not see a tick through. It fits in a register.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Unsteady {
    /// It has not touched the agent.
    Declined,
    /// The general tick is to go on, after the guard at this place has failed, counted from 1. Zero is from the start.
    General(u8),
    /// The wait is over.
    Due,
    Finished(bool),
    AskedForReset(Status),
    AskedForAbort,
}

/// The steps of a tick that is over, and running.
type Outcome = Result<u64, Unsteady>;

struct Plain<'a, T: Tasks> {
    steady: &'a Steady<T>,
    program: &'a Program,
    leaf: &'a Shortcut<T>,
    row: Row<'a>,
    clock: u64,
    limit: u64,
}

impl<T: Tasks> Steady<T> {
    #[inline(always)]
    pub(crate) fn leaf(&self, core: &Core) -> Option<&Shortcut<T>> {
        // Any flag puts the index out of range. With `get` it would be tested twice.
        let index = u64::from(core.leaf.0) | u64::from(core.control.0) << 32;
        if index < self.shortcuts.len() as u64 { Some(&self.shortcuts[index as usize]) } else { rarely(None) }
    }

    /// What it leaves out would cost every tree a register in the game's loop.
    #[inline(always)]
    pub(crate) fn tick(
        &self,
        program: &Program,
        row: Row<'_>,
        clock: u64,
        context: &mut Context<'_, '_, '_, T>,
        limit: u64,
    ) -> Outcome {
        let Some(leaf) = self.leaf(row.core) else { return rarely(Err(Unsteady::Declined)) };
        T::steady_tick(leaf.arm, Plain { steady: self, program, leaf, row, clock, limit }, context)
    }

    /// Calls a condition or an instant.
    #[inline(always)]
    pub(super) fn test<const TASK: u64>(
        &self,
        row: &mut Row<'_>,
        (pc, site, call): TaskAt<T::Call>,
        context: &mut Context<'_, '_, '_, T>,
    ) -> bool {
        let index = row.index;
        let memory = &mut Memory::new(row.columns(), index, 0, site, 0);
        match &call {
            Some(call) => T::test::<TASK>(call, context, memory),
            None => self.shortcuts[pc as usize].callee.test::<TASK>(context, memory),
        }
    }
}

/// Compiled code uses some of these many times, and without optimisation each copy would have its own room on the stack.
impl<T: Tasks> Quick<T::Family, T::Call> for Plain<'_, T> {
    type Outcome = Outcome;

    #[inline(always)]
    fn interpret(&mut self, context: &mut Context<'_, '_, '_, T>) -> Outcome {
        if let Break(outcome) = self.begin() {
            return outcome;
        }
        let guards = &*self.leaf.chain;
        if !guards.is_empty() {
            let agent = &mut Guarded { store: self.row.store.as_deref_mut(), row: self.row.index, clock: self.clock };
            if let left @ 1.. = Guard::ask(guards, context, agent) {
                return self.surprised((guards.len() - left) as u8 + 1);
            }
        }
        if self.leaf.callee.is_empty() { rarely(self.wait()) } else { self.act::<ANY_TASK>(context) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn begin(&mut self) -> ControlFlow<Outcome> {
        if self.leaf.cost >= self.limit || self.clock > limits::TIME {
            cold_path();
            let is_general = self.leaf.route.is_some() && self.clock <= limits::TIME;
            return Break(Err(if is_general { Unsteady::General(0) } else { Unsteady::Declined }));
        }
        self.row.core.clock = self.clock;
        Continue(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn aside(&mut self) -> impl Quick<T::Family, T::Call> {
        Plain { row: self.row.reborrow(), ..*self }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn holds<const KIND: u8>(&self, place: u8) -> bool {
        let guard = self.leaf.route.as_ref().and_then(|route| route.guards.get(usize::from(place) - 1));
        let (Some(Check::Fact(fact)), Some(store)) = (guard.map(|guard| &guard.check), &self.row.store) else {
            return false;
        };
        let row = self.row.index;
        fact.holds::<KIND>(store.words_from(row * self.program.shape.words), &store.columns, row, self.clock)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn test<const TASK: u64>(&mut self, task: TaskAt<T::Call>, context: &mut Context<'_, '_, '_, T>) -> bool {
        self.steady.test::<TASK>(&mut self.row, task, context)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn surprised(&mut self, place: u8) -> Outcome {
        rarely(Err(Unsteady::General(place)))
    }

    #[inline(always)]
    fn wait(&mut self) -> Outcome {
        if self.row.core.since <= self.clock {
            return rarely(Err(Unsteady::Due));
        }
        self.row.core.cursor = self.clock;
        Ok(self.leaf.cost)
    }

    #[inline(always)]
    fn act<const TASK: u64>(&mut self, context: &mut Context<'_, '_, '_, T>) -> Outcome {
        let (core, leaf, index) = (&mut *self.row.core, self.leaf, self.row.index);
        let (cost, mut tick) = (leaf.cost, TickData::new(self.clock - core.cursor, self.clock - core.since, false));
        core.cursor = self.clock;
        match leaf.callee.act::<TASK>(
            context,
            &mut tick,
            &mut Memory::new(self.row.columns(), index, 0, leaf.site, leaf.cell),
        ) {
            status if tick.request == Request::Reset => rarely(Err(Unsteady::AskedForReset(status))),
            Status::Running => Ok(cost),
            _ if tick.request == Request::Abort => rarely(Err(Unsteady::AskedForAbort)),
            status => rarely(Err(Unsteady::Finished(status == Status::Success))),
        }
    }
}

#[inline(always)]
pub(super) fn rarely<V>(value: V) -> V {
    cold_path();
    value
}
