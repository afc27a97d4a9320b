//! A program with its tasks: the way into the machine.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use gumption_script::{diagnostic::NodeId, value::Value};

use super::{
    Call, Detail, Game, Machine, Row, Stop,
    driver::Driver,
    forced::{Forced, Forcing},
    shortcut::Shortcut,
    state::{Now, Pause},
    steady::Handover,
};
use crate::{
    limits,
    program::Program,
    status::Status,
    task::{Callee, Context, Memory, Needs, Next, Question, Tasks, TickData},
    trace::Trace,
};

pub(crate) struct Engine<T: Tasks> {
    pub program: Program,
    pub(super) calls: Vec<Callee<T>>,
    /// By op. A tree with a dynamic task has only the second, and any other only the first.
    pub(super) shortcuts: Vec<Shortcut<T>>,
    pub(super) dynamic_shortcuts: Vec<Shortcut<T>>,
}

impl<T: Tasks> Engine<T> {
    pub(crate) fn new(program: Program, calls: Vec<Callee<T>>, needs: &[Needs], budget: u32) -> Self {
        let mut engine = Self { program, calls, shortcuts: Vec::new(), dynamic_shortcuts: Vec::new() };
        if needs.iter().any(|needs| needs.is_dynamic) {
            engine.dynamic_shortcuts = engine.plan(budget);
        } else {
            engine.shortcuts = engine.plan(budget);
        }
        engine
    }

    /// The tick, or what the fast path has left of it. Returns the result and the steps left.
    #[inline(never)]
    pub(super) fn run<R: Trace>(
        &self,
        mut row: Row<'_>,
        now: Now,
        mut handover: Handover,
        context: &mut Context<'_, '_, '_, T>,
        mut steps: u32,
        trace: &mut R,
    ) -> (Status, u32) {
        if !R::ON && !self.dynamic_shortcuts.is_empty() {
            match self.start_dynamic(row.reborrow(), now.clock, context, &mut steps) {
                ControlFlow::Break(()) => return (Status::Running, steps),
                ControlFlow::Continue(rest) => handover = rest,
            }
        }
        self.run_on(row, now, handover, &mut Lending { calls: &self.calls, context }, steps, trace)
    }

    #[inline(always)]
    fn run_on(
        &self,
        mut row: Row<'_>,
        now: Now,
        handover: Handover,
        game: &mut impl Game,
        mut steps: u32,
        trace: &mut impl Trace,
    ) -> (Status, u32) {
        let (program, mut stop) = (&self.program, None);
        if !matches!(handover, Handover::Start) || !(row.core.pause.has(Pause::UNUSUAL) || now.clock > limits::TIME) {
            let index = row.index;
            let mut machine = Machine::new(program, row.reborrow().split(program), index, game, trace, steps);
            machine.sat_out = now.sat_out;
            let start = machine.take_over(handover, now.clock);
            match machine.run(start) {
                Stop::Decided(status) => return (status, machine.steps),
                other => (stop, steps) = (Some(other), machine.steps),
            }
        }
        drive(Driver { program, row, game, trace, steps, sat_out: now.sat_out }, now.clock, stop)
    }

    /// A whole tick, between the notes that show the agent before and after it. `answers` are given in place of tasks'.
    pub(crate) fn run_with_notes(
        &self,
        mut row: Row<'_>,
        now: Now,
        answers: &[(u32, Forced)],
        context: &mut Context<'_, '_, '_, T>,
        budget: u32,
        trace: &mut impl Trace,
    ) -> (Status, u32) {
        // The tick will see the shared keys as they are now.
        row.blackboard();
        trace.note(Detail::Before { agent: row.activity(&self.program), call: Call::Tick { now, budget } }.into());
        let game = &mut Forcing { game: Lending { calls: &self.calls, context }, answers };
        let (status, steps) = self.run_on(row.reborrow(), now, Handover::Start, game, budget, trace);
        trace.note(Detail::After { agent: row.activity(&self.program), status: Some(status) }.into());
        (status, steps)
    }

    /// Resets the agent, or each place of one of its nodes.
    pub(crate) fn reset(
        &self,
        mut row: Row<'_>,
        node: Option<NodeId>,
        context: &mut Context<'_, '_, '_, T>,
        trace: &mut impl Trace,
    ) {
        // Clean-ups may read shared keys.
        row.blackboard();
        let (program, game) = (&self.program, &mut Lending { calls: &self.calls, context });
        trace.note(Detail::Before { agent: row.activity(program), call: Call::Reset(node) }.into());
        Driver { program, row: row.reborrow(), game, trace, steps: 0, sat_out: 0 }.reset(node);
        trace.note(Detail::After { agent: row.activity(program), status: None }.into());
    }
}

/// Kept apart so that the usual tick has a small frame.
#[inline(never)]
fn drive<G: Game, R: Trace>(mut driver: Driver<'_, G, R>, clock: u64, stop: Option<Stop>) -> (Status, u32) {
    let status = match stop {
        Some(stop) => driver.follow(stop),
        None => driver.tick(clock),
    };
    (status, driver.steps)
}

struct Lending<'x, 'a, 'b, 'c, T: Tasks> {
    calls: &'x [Callee<T>],
    context: &'x mut Context<'a, 'b, 'c, T>,
}

impl<T: Tasks> Game for Lending<'_, '_, '_, '_, T> {
    #[inline(always)]
    fn test(&mut self, call: u32, memory: &mut Memory<'_>) -> bool {
        self.calls[call as usize].test(self.context, memory)
    }

    fn score(&mut self, call: u32, memory: &mut Memory<'_>) -> Option<f64> {
        self.calls[call as usize].score(self.context, memory)
    }

    fn offer(&mut self, call: u32, index: usize, memory: &mut Memory<'_>) -> Option<Value> {
        self.calls[call as usize].offer(self.context, index, memory)
    }

    fn ask(&mut self, call: u32, question: &Question, memory: &mut Memory<'_>) -> Next {
        self.calls[call as usize].ask(self.context, question, memory)
    }

    #[inline(always)]
    fn act(&mut self, call: u32, tick_data: &mut TickData, memory: &mut Memory<'_>) -> Status {
        self.calls[call as usize].act(self.context, tick_data, memory)
    }

    fn abort(&mut self, call: u32, memory: &mut Memory<'_>) {
        self.calls[call as usize].abort(self.context, memory);
    }
}
