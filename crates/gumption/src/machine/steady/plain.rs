//! The steady tick that is inlined into the game's loop, and what follows it with no interpreter.
//!
//! It costs the guards plus the leaf, whatever the depth. The code of a compiled tree is made of the same pieces.

use core::{
    hint::cold_path,
    ops::ControlFlow::{self, Break, Continue},
};

use gumption_nodes::Status;

use super::{
    check::Check,
    plan::{Shortcut, Start, Steady},
};
use crate::{
    limits,
    machine::handover::{Handed, Handover},
    program::{NONE, Pc, Program, START},
    state::{Control, Core, Leaf, Now, Row},
    task::{ANY_TASK, Context, Memory, Quick, Request, TaskAt, Tasks, TickData},
};

/// The result of a tick that needed no interpreter, and the steps that it took.
pub(crate) type Ticked = Result<(Status, u64), Handed>;

enum Outcome {
    Done(Status, u64),
    /// The general tick goes on, after the guard at this place has failed; with zero, from the start.
    General(u8),
    Handed(Handed),
}

struct Plain<'a, T: Tasks> {
    steady: &'a Steady<T>,
    program: &'a Program,
    leaf: &'a Shortcut<T>,
    row: Row<'a>,
    now: Now,
    spent: u64,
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
        mut row: Row<'_>,
        now: Now,
        context: &mut Context<'_, '_, '_, T>,
        limit: u64,
    ) -> Ticked {
        let Some(leaf) = self.leaf(row.core) else { return rarely(Err(Handed::UNTOUCHED)) };
        let agent = Plain { steady: self, program, leaf, row: row.reborrow(), now, spent: 0, limit };
        match T::steady_tick(leaf.arm, agent, context) {
            Outcome::Done(status, steps) => Ok((status, steps)),
            Outcome::General(failed) => {
                cold_path();
                self.general_tick(program, row, (now.clock, limit), failed, context)
                    .map(|steps| (Status::Running, steps.into()))
            }
            Outcome::Handed(handed) => rarely(Err(handed)),
        }
    }

    /// Takes a tick on as far as it can go with no interpreter. `budget` is that of the whole tick.
    #[inline(always)]
    pub(crate) fn go_on(
        &self,
        program: &Program,
        row: Row<'_>,
        (now, handed): (Now, Handed),
        context: &mut Context<'_, '_, '_, T>,
        budget: u32,
    ) -> Ticked {
        let (core, limit) = (*row.core, budget.into());
        let leaf = &self.shortcuts[core.leaf.pc() as usize];
        let mut pc = match handed.at {
            Handover::Acted { pc, status, request: Request::None }
                if core.leaf == Leaf(pc) && leaf.start == Start::Action && core.control == Control(0) =>
            {
                leaf.exits[usize::from(status == Status::Success)]
            }
            Handover::Start if core.is_at_rest() && now.is_plain_after(core.cursor) => START,
            Handover::Start if core.control == Control(Control::SHARING) => {
                return self.go_on_sharing(program, row, now.clock, context, limit);
            }
            _ => return Err(handed),
        };
        row.core.clock = now.clock;
        let mut agent = Plain { steady: self, program, leaf, row, now, spent: handed.spent.into(), limit };
        agent.leave_leaf();
        let outcome = loop {
            match agent.follow(pc, context) {
                Continue(next) => pc = next,
                Break(outcome) => break outcome,
            }
        };
        match outcome {
            Outcome::Done(status, steps) => Ok((status, steps)),
            Outcome::Handed(onward) => Err(Handed { is_counted: handed.is_counted, ..onward }),
            Outcome::General(_) => unreachable!("only a running leaf has guards"),
        }
    }

    /// What others have written is taken in before the tick, and then changes nothing about it.
    #[inline(never)]
    fn go_on_sharing(
        &self,
        program: &Program,
        mut row: Row<'_>,
        clock: u64,
        context: &mut Context<'_, '_, '_, T>,
        limit: u64,
    ) -> Ticked {
        let has_route = self.shortcuts.get(row.core.leaf.0 as usize).is_some_and(|leaf| leaf.route.is_some());
        if !(has_route && clock <= limits::TIME && row.catch_up_quietly(program, clock)) {
            return Err(Handed::UNTOUCHED);
        }
        self.general_tick(program, row, (clock, limit), 0, context).map(|steps| (Status::Running, steps.into()))
    }
}

impl<T: Tasks> Plain<'_, T> {
    #[inline(always)]
    fn handed(&self, at: Handover) -> Outcome {
        cold_path();
        Outcome::Handed(Handed { at, spent: self.spent as u32, is_counted: false })
    }

    #[inline(always)]
    fn leave_leaf(&mut self) {
        (self.row.core.leaf, self.row.core.control) = (Leaf::NONE, Control(Control::BUSY));
    }

    /// Runs one op with no leaf running, if it is a task that needs nothing but the core, and says which is next.
    #[inline(always)]
    fn follow(&mut self, pc: Pc, context: &mut Context<'_, '_, '_, T>) -> ControlFlow<Outcome, Pc> {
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

    /// `stored` finds the task if its settings are not in the code.
    #[inline(always)]
    fn call_action<'s, const TASK: u64>(
        &mut self,
        (site, cell, call): (u32, u32, Option<T::Call>),
        stored: impl FnOnce() -> &'s Shortcut<T>,
        mut tick: TickData,
        context: &mut Context<'_, '_, '_, T>,
    ) -> (Status, Request)
    where
        T: 's,
    {
        self.row.core.cursor = self.now.clock;
        let row = self.row.index;
        let memory = &mut Memory::new(self.row.columns(), row, 0, site, cell);
        let status = match &call {
            Some(call) => T::act::<TASK>(call, context, &mut tick, memory),
            None => stored().callee.act::<TASK>(context, &mut tick, memory),
        };
        (status, tick.request)
    }
}

impl<T: Tasks> Quick<T::Family, T::Call> for Plain<'_, T> {
    type Outcome = Outcome;

    #[inline(always)]
    fn interpret(&mut self, context: &mut Context<'_, '_, '_, T>) -> Outcome {
        let leaf = self.leaf;
        if let Break(outcome) = self.begin(leaf.cost) {
            return outcome;
        }
        if let Some(chain) = &leaf.chain
            && let place @ 1.. = chain.ask(context, self.row.store.as_deref_mut(), self.row.index, self.now.clock)
        {
            return self.surprised(place);
        }
        if leaf.callee.is_empty() {
            return rarely(self.wait());
        }
        match self.act::<ANY_TASK>((0, leaf.site, None), context) {
            Break(outcome) => outcome,
            Continue(result) => self.finished(result),
        }
    }

    #[inline(always)]
    fn begin(&mut self, cost: u64) -> ControlFlow<Outcome> {
        if cost >= self.limit || self.now.clock > limits::TIME {
            cold_path();
            let is_general = self.leaf.route.is_some() && self.now.clock <= limits::TIME;
            return Break(if is_general { Outcome::General(0) } else { Outcome::Handed(Handed::UNTOUCHED) });
        }
        (self.row.core.clock, self.spent) = (self.now.clock, cost);
        Continue(())
    }

    #[inline(always)]
    fn holds<const KIND: u8>(&self, place: u8) -> bool {
        let guard = self.leaf.route.as_ref().and_then(|route| route.guards.get(usize::from(place) - 1));
        let (Some(Check::Fact(fact)), Some(store)) = (guard.map(|guard| &guard.check), &self.row.store) else {
            return false;
        };
        let row = self.row.index;
        fact.holds::<KIND>(store.words_from(row * self.program.shape.words), &store.columns, row, self.now.clock)
    }

    #[inline(always)]
    fn test<const TASK: u64>(
        &mut self,
        (pc, site, call): TaskAt<T::Call>,
        context: &mut Context<'_, '_, '_, T>,
    ) -> bool {
        let row = self.row.index;
        let memory = &mut Memory::new(self.row.columns(), row, 0, site, NONE);
        match &call {
            Some(call) => T::test::<TASK>(call, context, memory),
            None => self.steady.shortcuts[pc as usize].callee.test::<TASK>(context, memory),
        }
    }

    #[inline(always)]
    fn surprised(&mut self, place: u8) -> Outcome {
        rarely(Outcome::General(place))
    }

    #[inline(always)]
    fn wait(&mut self) -> Outcome {
        if self.row.core.since <= self.now.clock {
            self.spent -= 1;
            return self.handed(Handover::At(self.row.core.leaf.0));
        }
        self.row.core.cursor = self.now.clock;
        Outcome::Done(Status::Running, self.spent)
    }

    #[inline(always)]
    fn act<const TASK: u64>(
        &mut self,
        (_, site, call): TaskAt<T::Call>,
        context: &mut Context<'_, '_, '_, T>,
    ) -> ControlFlow<Outcome, bool> {
        let (core, leaf) = (&*self.row.core, self.leaf);
        let tick = TickData::new(self.now.clock - core.cursor, self.now.clock - core.since, false);
        match self.call_action::<TASK>((site, leaf.cell, call), || leaf, tick, context) {
            (Status::Running, Request::None) => Break(Outcome::Done(Status::Running, self.spent)),
            (status, Request::None) => rarely(Continue(status == Status::Success)),
            (status, request) => Break(self.handed(Handover::Acted { pc: self.row.core.leaf.0, status, request })),
        }
    }

    #[inline(always)]
    fn finished(&mut self, result: bool) -> Outcome {
        self.handed(Handover::Acted { pc: self.row.core.leaf.0, status: result.into(), request: Request::None })
    }

    #[inline(always)]
    fn begin_afresh(&mut self) -> ControlFlow<Outcome> {
        if !self.now.is_plain_after(self.row.core.cursor) {
            return rarely(Break(Outcome::Handed(Handed::UNTOUCHED)));
        }
        self.row.core.clock = self.now.clock;
        Continue(())
    }

    #[inline(always)]
    fn onward(&mut self) -> impl Quick<T::Family, T::Call, Outcome = Outcome> {
        self.leave_leaf();
        Plain { row: self.row.reborrow(), limit: self.limit.min(self.steady.budget.into()), ..*self }
    }

    #[inline(always)]
    fn spend(&mut self, pc: u32) -> ControlFlow<Outcome> {
        if self.spent >= self.limit {
            return Break(self.hand_over(pc));
        }
        self.spent += 1;
        Continue(())
    }

    #[inline(always)]
    fn start<const TASK: u64>(
        &mut self,
        (pc, site, call): TaskAt<T::Call>,
        context: &mut Context<'_, '_, '_, T>,
    ) -> ControlFlow<Outcome, bool> {
        let (core, steady) = (&mut *self.row.core, self.steady);
        let tick = TickData::new(self.now.clock - core.cursor, self.now.clock - core.cursor, true);
        (core.leaf, core.since) = (Leaf(pc), core.cursor);
        match self.call_action::<TASK>((site, NONE, call), || &steady.shortcuts[pc as usize], tick, context) {
            (status, request @ Request::Reset) => Break(self.handed(Handover::Acted { pc, status, request })),
            (Status::Running, _) => {
                self.row.core.control = Control(0);
                Break(Outcome::Done(Status::Running, self.spent))
            }
            (status, _) => {
                self.row.core.leaf = Leaf::NONE;
                rarely(Continue(status == Status::Success))
            }
        }
    }

    #[inline(always)]
    fn end(&mut self, result: bool) -> Outcome {
        let (core, clock) = (&mut *self.row.core, self.now.clock);
        (core.since, core.cursor, core.control) = (clock - core.cursor, clock, Control(0));
        Outcome::Done(result.into(), self.spent)
    }

    #[inline(always)]
    fn hand_over(&mut self, pc: u32) -> Outcome {
        self.handed(Handover::At(pc))
    }
}

#[inline(always)]
fn rarely<V>(value: V) -> V {
    cold_path();
    value
}
