//! A program with its tasks: the way into the machine.

use alloc::vec::Vec;

use gumption_nodes::Status;
use gumption_script::diagnostic::NodeId;

use super::{
    driver::{self, Driver, Handover},
    game::{Forced, Forcing, Host, Lending},
    steady::{Shortcut, Steady, Unsteady, plan},
};
use crate::{
    program::Program,
    state::{Core, Now, Row},
    task::{Callee, Context, Needs, Tasks},
    trace::Trace,
};

pub(crate) struct Engine<T: Tasks> {
    pub program: Program,
    calls: Vec<Callee<T>>,
    /// By op.
    shortcuts: Vec<Shortcut<T>>,
}

impl<T: Tasks> Engine<T> {
    pub(crate) fn new(program: Program, calls: Vec<Callee<T>>, needs: &[Needs], budget: u32) -> Self {
        let shortcuts = plan(&program, &calls, needs, budget);
        Self { program, calls, shortcuts }
    }

    #[inline(always)]
    fn steady(&self) -> Steady<'_, T> {
        Steady { program: &self.program, shortcuts: &self.shortcuts }
    }

    /// Moves the agent's clock on to `clock` and ticks it, as far as nothing changes. It has no more steps than
    /// `limit`, or than the behavior's budget.
    ///
    /// If the tick is over and running, returns the steps that it took. Otherwise [`finish`](Self::finish) must follow.
    #[inline(always)]
    pub(crate) fn start<R: Trace>(
        &self,
        row: Row<'_>,
        clock: u64,
        context: &mut Context<'_, '_, '_, T>,
        limit: u64,
    ) -> Result<u64, Unsteady> {
        if R::ON { Err(Unsteady::Declined) } else { self.steady().tick::<false>(row, clock, context, limit) }
    }

    /// Whether it is plain at a glance that the agent needs every tick: it runs an action that never sleeps.
    #[inline]
    pub(crate) fn is_busy(&self, core: &Core) -> bool {
        self.steady().leaf(core).is_some_and(|leaf| !leaf.callee.is_empty())
    }

    /// The rest of a tick. Returns its result and what is left of its whole budget.
    #[inline(always)]
    pub(crate) fn finish<R: Trace>(
        &self,
        mut row: Row<'_>,
        mut now: Now,
        unsteady: Unsteady,
        context: &mut Context<'_, '_, '_, T>,
        budget: u32,
        trace: &mut R,
    ) -> (Status, u32) {
        if R::TAKES_NOTES {
            return self.run_with_notes(row, now, &[], context, budget, trace);
        }
        let mut steps = budget;
        let handover = match R::ON {
            true => Handover::Start,
            false => match self.steady().go_on(row.reborrow(), &mut now, unsteady, context, &mut steps) {
                Ok(status) => return (status, steps),
                Err(handover) => handover,
            },
        };
        let game = &mut Lending { calls: &self.calls, context };
        driver::tick(&self.program, row, now, handover, Host::new(game, trace), steps)
    }

    /// A whole tick, between the notes that show the agent before and after it. `answers` are given in place of tasks'.
    pub(crate) fn run_with_notes(
        &self,
        row: Row<'_>,
        now: Now,
        answers: &[(u32, Forced)],
        context: &mut Context<'_, '_, '_, T>,
        budget: u32,
        trace: &mut impl Trace,
    ) -> (Status, u32) {
        let game = &mut Forcing { game: &mut Lending { calls: &self.calls, context }, answers };
        driver::tick_with_notes(&self.program, row, now, Host::new(game, trace), budget)
    }

    pub(crate) fn pause(&self, row: Row<'_>, context: &mut Context<'_, '_, '_, T>) {
        let game = &mut Lending { calls: &self.calls, context };
        Driver { program: &self.program, row, host: Host::new(game, &mut ()), steps: u32::MAX, sat_out: 0 }.pause();
    }

    /// Resets the agent, or each place of one of its nodes.
    pub(crate) fn reset(
        &self,
        row: Row<'_>,
        node: Option<NodeId>,
        context: &mut Context<'_, '_, '_, T>,
        trace: &mut impl Trace,
    ) {
        let game = &mut Lending { calls: &self.calls, context };
        Driver { program: &self.program, row, host: Host::new(game, trace), steps: 0, sat_out: 0 }
            .reset_with_notes(node);
    }
}
