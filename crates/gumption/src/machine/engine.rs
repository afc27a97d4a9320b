//! A program with its tasks: the way into the machine.

use alloc::vec::Vec;

use gumption_nodes::Status;
use gumption_script::diagnostic::NodeId;

use super::{
    driver::{self, Driver},
    game::{Forced, Forcing, Host, Lending},
    handover::Handed,
    steady::{CallOutline, Outline, Shortcut, Steady, Unsteady},
};
use crate::{
    program::Program,
    state::{Control, Core, Now, Row},
    task::{Callee, Context, Needs, Tasks},
    trace::Trace,
};

pub(crate) struct Engine<T: Tasks> {
    pub program: Program,
    steady: Steady<T>,
}

impl<T: Tasks> Engine<T> {
    pub(crate) fn new(program: Program, calls: Vec<Callee<T>>, needs: &[Needs], budget: u32) -> Self {
        Self { steady: Steady::new(&program, calls, needs, budget), program }
    }

    pub(crate) fn outline(&self, calls: Vec<CallOutline>) -> Outline {
        self.steady.outline(&self.program, calls)
    }

    pub(crate) fn find_code(&mut self, calls: Vec<CallOutline>) {
        self.steady.find_code(&self.outline(calls));
    }

    pub(crate) fn is_compiled(&self) -> bool {
        self.steady.is_compiled()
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
        if R::ON { Err(Unsteady::Declined) } else { self.steady.tick(&self.program, row, clock, context, limit) }
    }

    /// Whether it is plain at a glance that the agent needs every tick: it runs an action that never sleeps.
    #[inline]
    pub(crate) fn is_busy(&self, core: &Core) -> bool {
        self.steady.leaf(core).is_some_and(Shortcut::is_busy)
    }

    /// The rest of a tick. Returns its result and what is left of its whole budget.
    #[inline(always)]
    pub(crate) fn finish<R: Trace>(
        &self,
        row: Row<'_>,
        now: Now,
        unsteady: Unsteady,
        context: &mut Context<'_, '_, '_, T>,
        budget: u32,
        trace: &mut R,
    ) -> (Status, u32) {
        match unsteady {
            _ if R::TAKES_NOTES => self.run_with_notes(row, now, &[], context, budget, trace),
            _ if R::ON => self.interpret(row, now, Handed::untouched(budget), context, trace),
            Unsteady::General(failed) => self.finish_general(row, now, failed, context, budget),
            _ => self.finish_plain(row, now, unsteady, context, budget),
        }
    }

    #[inline(never)]
    fn finish_plain(
        &self,
        mut row: Row<'_>,
        now: Now,
        unsteady: Unsteady,
        context: &mut Context<'_, '_, '_, T>,
        budget: u32,
    ) -> (Status, u32) {
        match self.steady.go_on(row.reborrow(), (now, unsteady), context, budget) {
            Ok(outcome) => outcome,
            Err(_)
                if row.core.control == Control(Control::SHARING)
                    && self.steady.is_ready(&self.program, &mut row, now.clock) =>
            {
                self.finish_general(row, now, 0, context, budget)
            }
            Err(handed) => self.interpret(row, now, handed, context, &mut ()),
        }
    }

    #[inline(never)]
    fn finish_general(
        &self,
        mut row: Row<'_>,
        now: Now,
        failed: u8,
        context: &mut Context<'_, '_, '_, T>,
        budget: u32,
    ) -> (Status, u32) {
        match self.steady.general_tick(&self.program, row.reborrow(), (now.clock, failed), context, budget) {
            Ok(steps) => (Status::Running, steps),
            Err(handed) => self.interpret(row, now, handed, context, &mut ()),
        }
    }

    #[inline(always)]
    fn interpret(
        &self,
        row: Row<'_>,
        now: Now,
        handed: Handed,
        context: &mut Context<'_, '_, '_, T>,
        trace: &mut impl Trace,
    ) -> (Status, u32) {
        let game = &mut Lending { calls: &self.steady.calls, context };
        driver::tick(&self.program, row, now, handed, Host::new(game, trace))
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
        let game = &mut Forcing { game: &mut Lending { calls: &self.steady.calls, context }, answers };
        driver::tick_with_notes(&self.program, row, now, Host::new(game, trace), budget)
    }

    pub(crate) fn pause(&self, row: Row<'_>, context: &mut Context<'_, '_, '_, T>) {
        let game = &mut Lending { calls: &self.steady.calls, context };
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
        let game = &mut Lending { calls: &self.steady.calls, context };
        Driver { program: &self.program, row, host: Host::new(game, trace), steps: 0, sat_out: 0 }
            .reset_with_notes(node);
    }
}
