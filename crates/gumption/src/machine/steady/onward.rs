//! What follows a plain tick with no interpreter: tasks that need nothing but the agent's core, up to the next leaf.

use core::ops::ControlFlow::{self, Break, Continue};

use gumption_nodes::Status;

use super::{
    plain::{Unsteady, rarely},
    plan::{Start, Steady},
};
use crate::{
    machine::handover::{Handed, Handover},
    program::{NONE, Pc, START},
    state::{Control, Leaf, Now, Row},
    task::{ANY_TASK, Context, Memory, Onward, Request, TaskAt, Tasks, TickData},
};

/// The tick's result, or where the interpreter is to go on.
type Outcome = Result<Status, Handover>;

struct Between<'a, T: Tasks> {
    steady: &'a Steady<T>,
    row: Row<'a>,
    /// Where it starts.
    pc: Pc,
    steps: u32,
}

impl<T: Tasks> Steady<T> {
    /// Returns the tick's result and what is left of its budget.
    #[inline(always)]
    pub(crate) fn go_on(
        &self,
        row: Row<'_>,
        (now, unsteady): (Now, Unsteady),
        context: &mut Context<'_, '_, '_, T>,
        budget: u32,
    ) -> Result<(Status, u32), Handed> {
        let pc = row.core.leaf.pc();
        let leaf = &self.shortcuts[pc as usize];
        let handed = |at, steps| Handed { at, steps, is_counted: false };
        let acted = |status, request| Err(handed(Handover::Acted { pc, status, request }, budget - leaf.cost as u32));
        let (pc, steps) = match unsteady {
            Unsteady::Finished(result) if leaf.start == Start::Action => {
                (leaf.exits[usize::from(result)], budget - leaf.cost as u32)
            }
            Unsteady::Declined if row.core.is_at_rest() && now.is_plain_after(row.core.cursor) => (START, budget),
            Unsteady::Declined | Unsteady::General(_) => return Err(handed(Handover::Start, budget)),
            Unsteady::Due => return Err(handed(Handover::At(pc), budget - leaf.cost as u32 + 1)),
            Unsteady::Finished(result) => return acted(result.into(), Request::None),
            Unsteady::AskedForReset(status) => return acted(status, Request::Reset),
            Unsteady::AskedForAbort => return acted(Status::Failure, Request::Abort),
        };
        (row.core.clock, row.core.leaf, row.core.control) = (now.clock, Leaf::NONE, Control(Control::BUSY));
        let agent = &mut Between { steady: self, row, pc, steps };
        let outcome = T::follow(if self.first_op == 0 { 0 } else { self.first_op + pc }, agent, context);
        outcome.map(|status| (status, agent.steps)).map_err(|at| handed(at, agent.steps))
    }
}

impl<T: Tasks> Between<'_, T> {
    /// Runs one op, and says which is next.
    #[inline(always)]
    fn step(&mut self, pc: Pc, context: &mut Context<'_, '_, '_, T>) -> ControlFlow<Outcome, Pc> {
        let op = &self.steady.shortcuts[pc as usize];
        let result = if op.start == Start::Test {
            self.spend(pc)?;
            self.test::<ANY_TASK>((pc, op.site, None), context)
        } else if op.start == Start::Action {
            self.spend(pc)?;
            self.start::<ANY_TASK>((pc, op.site, None), context)?
        } else {
            return Break(if op.start == Start::Other {
                self.hand_over(pc)
            } else {
                self.end(op.start == Start::Success)
            });
        };
        // A branch, and not an index, lets the processor guess on without waiting for the answer.
        Continue(if result { rarely(op.exits[1]) } else { op.exits[0] })
    }
}

/// Without optimisation they are not inlined, as with [`Quick`](crate::task::Quick).
impl<T: Tasks> Onward<T::Family, T::Call> for Between<'_, T> {
    type Outcome = Outcome;

    #[inline(always)]
    fn interpret(&mut self, context: &mut Context<'_, '_, '_, T>) -> Outcome {
        let mut pc = self.pc;
        loop {
            match self.step(pc, context) {
                Continue(next) => pc = next,
                Break(outcome) => return outcome,
            }
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn spend(&mut self, pc: u32) -> ControlFlow<Outcome> {
        let Some(left) = self.steps.checked_sub(1) else { return Break(self.hand_over(pc)) };
        self.steps = left;
        Continue(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn test<const TASK: u64>(&mut self, task: TaskAt<T::Call>, context: &mut Context<'_, '_, '_, T>) -> bool {
        self.steady.test::<TASK>(&mut self.row, task, context)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn start<const TASK: u64>(
        &mut self,
        (pc, site, call): TaskAt<T::Call>,
        context: &mut Context<'_, '_, '_, T>,
    ) -> ControlFlow<Outcome, bool> {
        let (core, index) = (&mut *self.row.core, self.row.index);
        let mut tick = TickData::new(core.clock - core.cursor, core.clock - core.cursor, true);
        (core.leaf, core.since, core.cursor) = (Leaf(pc), core.cursor, core.clock);
        let memory = &mut Memory::new(self.row.columns(), index, 0, site, NONE);
        let status = match &call {
            Some(call) => T::act::<TASK>(call, context, &mut tick, memory),
            None => self.steady.shortcuts[pc as usize].callee.act::<TASK>(context, &mut tick, memory),
        };
        if tick.request == Request::Reset {
            return rarely(Break(Err(Handover::Acted { pc, status, request: Request::Reset })));
        }
        if status == Status::Running {
            self.row.core.control = Control(0);
            return Break(Ok(status));
        }
        self.row.core.leaf = Leaf::NONE;
        rarely(Continue(status == Status::Success))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn end(&mut self, result: bool) -> Outcome {
        let core = &mut *self.row.core;
        (core.since, core.cursor, core.control) = (core.clock - core.cursor, core.clock, Control(0));
        Ok(result.into())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn hand_over(&mut self, pc: u32) -> Outcome {
        rarely(Err(Handover::At(pc)))
    }
}
