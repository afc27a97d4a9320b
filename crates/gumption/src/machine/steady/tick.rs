//! The steady tick: every guard answers as before, and the running leaf runs on.
//!
//! It costs the guards plus the leaf, whatever the depth. At the first surprise it hands over to the interpreter,
//! having spent exactly the steps that the interpreter would have.

use alloc::vec::Vec;
use core::{cell::Cell, hint::cold_path};

use gumption_nodes::Status;

use super::{
    conditions::AtRest,
    plan::{Shortcut, Start},
};
use crate::{
    limits,
    machine::driver::Handover,
    program::{NONE, Pc, Program, ROOT_LANE, START},
    state::{Control, Core, Lanes, Leaf, Now, Row},
    task::{Context, Memory, Request, Tasks, TickData},
};

/// Why the steady tick did not see a tick through. It fits in a register.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Unsteady {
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

pub(crate) struct Steady<'a, T: Tasks> {
    pub program: &'a Program,
    pub shortcuts: &'a Vec<Shortcut<T>>,
}

impl<'a, T: Tasks> Steady<'a, T> {
    #[inline(always)]
    pub(crate) fn leaf(&self, core: &Core) -> Option<&'a Shortcut<T>> {
        // Any flag puts the index out of range. With `get` it would be tested twice.
        let index = u64::from(core.leaf.0) | u64::from(core.control.0) << 32;
        if index < self.shortcuts.len() as u64 { Some(&self.shortcuts[index as usize]) } else { rarely(None) }
    }

    /// Returns the steps that it took.
    ///
    /// The plain form is inlined into the game's loop. What it leaves out would cost every tree a register there.
    #[inline(always)]
    pub(crate) fn tick<const IS_GENERAL: bool>(
        &self,
        mut row: Row<'_>,
        clock: u64,
        context: &mut Context<'_, '_, '_, T>,
        limit: u64,
    ) -> Result<u64, Unsteady> {
        let Some(leaf) = self.leaf(row.core) else { return rarely(Err(Unsteady::Declined)) };
        let cost = if IS_GENERAL { leaf.guards.len() as u64 + 1 } else { leaf.cost };
        let is_late = IS_GENERAL && self.at_rest(&row).first_deadline(self.program.op(row.core.leaf.pc())) <= clock;
        if cost >= limit || clock > limits::TIME || is_late {
            return rarely(Err(Unsteady::Declined));
        }
        row.core.clock = clock;
        // Only the root lane has a leaf, and that does not change here.
        let (index, core) = (row.index, *row.core);
        let lanes = Lanes { program: self.program, frame: 0, own: (&core, &[]), agent: None, stream: &Cell::new(0) };
        let lanes = IS_GENERAL.then_some(&lanes);

        let left = match leaf.guards.first() {
            None => 0,
            // Each of these jumps to the next.
            Some(first) if !IS_GENERAL => first.test.guard(&leaf.guards, context, row.store.as_deref_mut(), index),
            Some(_) => {
                let holding = leaf.guards.iter().take_while(|guard| match guard.is_step {
                    true => self
                        .at_rest(&row)
                        .follow(self.program.op(guard.otherwise))
                        .is_some_and(|(to, _)| to == guard.site),
                    false => {
                        let memory = &mut Memory { lanes, ..Memory::new(row.columns(), index, 0, guard.site, NONE) };
                        guard.test.test(context, memory) == guard.expected
                    }
                });
                leaf.guards.len() - holding.count()
            }
        };
        if left > 0 {
            return rarely(Err(Unsteady::Surprised(left as u8)));
        }
        if leaf.callee.is_empty() {
            cold_path();
            if row.core.since <= clock {
                return Err(Unsteady::Due);
            }
            row.core.cursor = clock;
            return Ok(cost);
        }
        let mut tick = TickData::new(clock - row.core.cursor, clock - row.core.since, false);
        row.core.cursor = clock;
        let memory = &mut Memory { lanes, ..Memory::new(row.columns(), index, 0, leaf.site, leaf.cell) };
        match leaf.callee.act(context, &mut tick, memory) {
            status if tick.request == Request::Reset => rarely(Err(Unsteady::AskedForReset(status))),
            Status::Running => Ok(cost),
            _ if tick.request == Request::Abort => rarely(Err(Unsteady::AskedForAbort)),
            status => rarely(Err(Unsteady::Finished(status == Status::Success))),
        }
    }

    fn at_rest<'r>(&'r self, row: &'r Row<'_>) -> AtRest<'r> {
        AtRest { agent: row.activity(self.program), frame: 0, lane: ROOT_LANE, is_held: false }
    }

    #[inline(never)]
    fn general_tick(
        &self,
        row: Row<'_>,
        clock: u64,
        context: &mut Context<'_, '_, '_, T>,
        budget: u32,
    ) -> Result<u64, Unsteady> {
        self.tick::<true>(row, clock, context, u64::from(budget) + 1)
    }

    /// Takes a tick as far as it can go with no interpreter, and takes the steps that it has cost so far.
    #[inline(always)]
    pub(crate) fn go_on(
        &self,
        mut row: Row<'_>,
        now: &mut Now,
        mut unsteady: Unsteady,
        context: &mut Context<'_, '_, '_, T>,
        steps: &mut u32,
    ) -> Result<Status, Handover> {
        let pc = row.core.leaf.pc();
        let leaf = &self.shortcuts[pc as usize];
        if unsteady == Unsteady::Declined && leaf.is_general {
            match self.general_tick(row.reborrow(), now.clock, context, *steps) {
                Ok(cost) => {
                    *steps -= cost as u32;
                    return Ok(Status::Running);
                }
                Err(why) => unsteady = why,
            }
        }
        let all = leaf.guards.len() as u32 + 1;
        let acted = |status, request| (Err(Handover::Acted { status, request }), all);
        let (next, spent) = match unsteady {
            Unsteady::Finished(result) if leaf.start == Start::Action => (Ok(leaf.exits[usize::from(result)]), all),
            Unsteady::Declined if row.core.is_at_rest() && now.is_plain() => {
                row.core.clock = now.clock;
                (Ok(START), 0)
            }
            Unsteady::Declined => (Err(Handover::Start), 0),
            Unsteady::Surprised(left) => {
                let guard = &leaf.guards[leaf.guards.len() - usize::from(left)];
                let handover = Handover::Surprised { pc: guard.otherwise, watch: guard.watch };
                (Err(handover), all - u32::from(left) - u32::from(guard.is_step))
            }
            Unsteady::Due => (Err(Handover::At(pc)), all - 1),
            Unsteady::Finished(result) => acted(result.into(), Request::None),
            Unsteady::AskedForReset(status) => acted(status, Request::Reset),
            Unsteady::AskedForAbort => acted(Status::Failure, Request::Abort),
        };
        *steps -= spent;
        let pc = next?;
        // The action that has finished took any frames that the agent sat out.
        now.sat_out = 0;
        self.follow(row, pc, context, steps)
    }

    /// Goes on from `pc`, with no leaf running, for as long as the ops are tasks that need nothing but the core.
    #[inline(always)]
    fn follow(
        &self,
        mut row: Row<'_>,
        mut pc: Pc,
        context: &mut Context<'_, '_, '_, T>,
        steps: &mut u32,
    ) -> Result<Status, Handover> {
        let (clock, index, shortcuts) = (row.core.clock, row.index, &self.shortcuts[..]);
        (row.core.leaf, row.core.control) = (Leaf::NONE, Control(Control::BUSY));
        loop {
            let op = &shortcuts[pc as usize];
            let status = if op.start == Start::Test && *steps > 0 {
                *steps -= 1;
                let memory = &mut Memory::new(row.columns(), index, 0, op.site, NONE);
                // A branch, and not an index, lets the processor guess on without waiting for the answer.
                pc = if op.callee.test(context, memory) { rarely(op.exits[1]) } else { op.exits[0] };
                continue;
            } else if op.start == Start::Action && *steps > 0 {
                *steps -= 1;
                let mut tick = TickData::new(clock - row.core.cursor, clock - row.core.cursor, true);
                (row.core.leaf, row.core.since, row.core.cursor) = (Leaf(pc), row.core.cursor, clock);
                match op.callee.act(context, &mut tick, &mut Memory::new(row.columns(), index, 0, op.site, NONE)) {
                    status if tick.request == Request::Reset => {
                        return Err(Handover::Acted { status, request: Request::Reset });
                    }
                    Status::Running => Status::Running,
                    status => {
                        (row.core.leaf, pc) = (Leaf::NONE, op.exits[usize::from(status == Status::Success)]);
                        continue;
                    }
                }
            } else if matches!(op.start, Start::Success | Start::Failure) {
                row.core.since = clock - row.core.cursor;
                (op.start == Start::Success).into()
            } else {
                return Err(Handover::At(pc));
            };
            (row.core.cursor, row.core.control) = (clock, Control(0));
            return Ok(status);
        }
    }
}

#[inline(always)]
fn rarely<V>(value: V) -> V {
    cold_path();
    value
}
