//! The steady tick that takes any way through a route, weighs options, and goes into lanes.

use core::hint::cold_path;

use gumption_nodes::{
    Status,
    api::{FaultCause, KeyTable, *},
};
use gumption_script::script::Script;

use super::{
    at_rest::AtRest,
    check::{Check, Fact, kind},
    plan::{Fork, Lanes, LeafKind, Shortcut, Steady, Turn},
    route::{Guard, Route, Target},
};
use crate::{
    blackboard::Blackboard,
    limits,
    machine::handover::{Handed, Handover},
    program::{NONE, Pc, Program, ROOT_LANE, Registers},
    state::{self, Control, Core, Leaf, Row, Walk, holds},
    store::{Column, KeyRows},
    task::{ANY_TASK, Context, Memory, Request, Tasks, TickData},
};

/// `Ok` if the leaf runs on.
type Outcome = Result<(), Handover>;

/// One agent, whose clock has been moved on.
struct General<'x, 'a, 'b, 'c, T: Tasks> {
    program: &'x Program,
    steady: &'x Steady<T>,
    context: &'x mut Context<'a, 'b, 'c, T>,
    core: &'x mut Core,
    words: &'x mut [u64],
    scratch: &'x mut [u64],
    columns: &'x mut [Column],
    row: usize,
    steps: u32,
}

impl<T: Tasks> Steady<T> {
    /// A tick of an agent whose leaf has a route. The guard at the place `failed` on the likely way, counted from 1, has
    /// been asked already, with all before it. Returns the steps that are left.
    #[inline(always)]
    pub(crate) fn general_tick(
        &self,
        program: &Program,
        agent: Row<'_>,
        (clock, failed): (u64, u8),
        context: &mut Context<'_, '_, '_, T>,
        steps: u32,
    ) -> Result<u32, Handed> {
        let (row, ((core, words, columns), scratch)) = (agent.index, agent.split_with_scratch(program));
        scratch.get_mut(Registers::TICK as usize).into_iter().for_each(|tick| *tick += 1);
        // A task may panic.
        (core.clock, core.control.0) = (clock, core.control.0 | Control::BUSY);
        let (pc, since) = (core.leaf.pc(), core.since);
        let mut agent = General { program, steady: self, context, core, words, scratch, columns, row, steps };
        let outcome = agent.lane(ROOT_LANE, pc, since, failed);
        agent.core.control.0 &= !Control::BUSY;
        outcome.map(|()| agent.steps).map_err(|at| {
            agent.complete_passes();
            Handed { at, steps: agent.steps, is_counted: true }
        })
    }

    /// Whether an agent that shares a blackboard can have that tick. What others have written is taken in first.
    pub(crate) fn is_ready(&self, program: &Program, agent: &mut Row<'_>, clock: u64) -> bool {
        let has_route = self.shortcuts.get(agent.core.leaf.0 as usize).is_some_and(|leaf| leaf.route.is_some());
        has_route && clock <= limits::TIME && agent.catch_up_quietly(program, clock)
    }
}

impl<'x, T: Tasks> General<'x, '_, '_, '_, T> {
    /// Gives a lane its turn, with its leaf and that leaf's time.
    #[inline(always)]
    fn lane(&mut self, lane: u32, pc: Pc, since: u64, failed: u8) -> Outcome {
        let shortcut = &self.steady.shortcuts[pc as usize];
        let route = match &shortcut.leaf {
            LeafKind::Fork(fork) if fork.held.is_some() && self.holds(lane, shortcut.site) => &fork.held,
            _ => &shortcut.route,
        };
        match (route, failed.checked_sub(1)) {
            (Some(route), Some(failed)) => self.detour(route, &route.guards[usize::from(failed)])?,
            (Some(route), None) if route.most < self.steps => self.pass(route)?,
            _ => return Err(Handover::Lane(lane)),
        }
        let runs_on = match &shortcut.leaf {
            LeafKind::Action => return self.act(pc, shortcut, since),
            &LeafKind::Sleeper(sleep) => return self.act_unless_asleep(pc, shortcut, since, sleep),
            LeafKind::Fork(fork) => return self.fork(pc, fork),
            LeafKind::Wait => since > self.core.clock,
            LeafKind::Running(check) => check.as_ref().is_none_or(|check| self.check_aside(check)),
            LeafKind::Other => false,
        };
        runs_on.then(|| self.run_on()).ok_or(Handover::At(pc))
    }

    #[inline(never)]
    fn inner_lane(&mut self, lane: u32, pc: Pc, since: u64) -> Outcome {
        self.lane(lane, pc, since, 0)
    }

    /// A leaf takes its step, and all the time.
    #[inline(always)]
    fn run_on(&mut self) {
        (self.core.cursor, self.steps) = (self.core.clock, self.steps - 1);
    }

    #[inline(never)]
    fn holds(&self, lane: u32, site: u32) -> bool {
        holds(self.program, |_| (&*self.core, &*self.words), Walk::from(0, lane), site)
    }

    #[inline(always)]
    fn pass(&mut self, route: &Route) -> Outcome {
        for guard in route.likely() {
            if !self.check(&guard.check) {
                cold_path();
                return self.detour(route, guard);
            }
        }
        self.steps -= route.cost;
        Ok(())
    }

    /// Goes on from a guard on the likely way that has failed.
    #[inline(never)]
    fn detour(&mut self, route: &Route, failed: &Guard) -> Outcome {
        let may_run_out = route.most >= self.steps;
        self.steps -= failed.spent;
        if may_run_out {
            let (&Check::Task { pc, expected, .. }, Handover::Surprised { watch, .. }) = (&failed.check, failed.again)
            else {
                return Err(failed.again);
            };
            self.steps -= 1;
            return Err(Handover::Surprised { pc: self.program.op(pc).exits[usize::from(!expected)], watch });
        }
        let mut edge = failed.edges[0];
        loop {
            self.steps -= edge.steps;
            let guard = match edge.to {
                Target::Guard(index) => &route.guards[index as usize],
                Target::Leaf => return Ok(()),
                Target::Interpreter(handover) => return Err(handover),
            };
            edge = guard.edges[usize::from(self.check_aside(&guard.check))];
        }
    }

    #[inline(never)]
    fn check_aside(&mut self, check: &Check) -> bool {
        self.check(check)
    }

    #[inline(always)]
    fn check(&mut self, check: &Check) -> bool {
        match *check {
            Check::Fact(ref fact) => fact.holds::<{ kind::ANY }>(self.words, self.columns, self.row, self.core.clock),
            Check::Task { call, site, expected, .. } => self.test_task(site, call) == expected,
            Check::Op { pc, to, is_held } => self.leads(pc, to, is_held),
            Check::Pass { pc, memo } => self.weigh(pc, memo),
        }
    }

    #[inline(always)]
    fn are_so(&self, facts: &[Fact]) -> bool {
        facts.is_empty() || facts.iter().all(|fact| self.is_so(fact))
    }

    #[inline(never)]
    fn is_so(&self, fact: &Fact) -> bool {
        fact.holds::<{ kind::ANY }>(self.words, self.columns, self.row, self.core.clock)
    }

    #[inline(never)]
    fn test_task(&mut self, site: u32, call: u32) -> bool {
        let callee = &self.steady.calls[call as usize];
        match callee.as_own() {
            Some(call) => {
                T::test::<ANY_TASK>(call, self.context, &mut Memory::new(self.columns, self.row, 0, site, NONE))
            }
            None => {
                self.call(site, NONE, |context, memory| callee.bound().is_some_and(|task| task.test(context, memory)))
            }
        }
    }

    #[inline(never)]
    fn weigh(&mut self, pc: Pc, slot: u32) -> bool {
        if KeyRows::of_mut(self.columns).is_some_and(|keys| keys.take_change(self.row)) {
            self.words[self.program.memos.clone()].fill(0);
        }
        let mut memo = self.words.get(slot as usize).copied().unwrap_or(0);
        let passes = self.program.op(pc).code.pass(self, &mut memo);
        self.words.get_mut(slot as usize).into_iter().for_each(|word| *word = memo);
        passes
    }

    #[inline(never)]
    fn complete_passes(&mut self) {
        let (program, steady) = (self.program, self.steady);
        steady.with_memos.iter().for_each(|&pc| program.op(pc).code.complete_pass(self));
    }

    #[inline(never)]
    fn leads(&self, pc: Pc, to: Pc, is_held: bool) -> bool {
        let op = self.program.op(pc);
        let steady = AtRest { lane: op.lane, is_held, ..self.at_rest() }.steady(op);
        steady.is_some_and(|steady| self.program.target(op, steady.go).unwrap_or(pc) == to)
    }

    fn at_rest(&self) -> AtRest<'_> {
        let (program, level, columns) = (self.program, (&*self.core, &*self.words), &*self.columns);
        AtRest {
            program,
            level,
            columns,
            row: self.row,
            clock: self.core.clock,
            frame: 0,
            lane: ROOT_LANE,
            is_held: false,
            site: 0,
        }
    }

    /// For a task that is not the context's own, and so may ask what else is running.
    #[inline(never)]
    fn call<V>(
        &mut self,
        site: u32,
        cell: u32,
        task: impl FnOnce(&mut Context<'_, '_, '_, T>, &mut Memory<'_>) -> V,
    ) -> V {
        let (program, own) = (self.program, (&*self.core, &*self.words));
        let lanes = state::Lanes { program, frame: 0, own, agent: None };
        task(self.context, &mut Memory { lanes: Some(&lanes), ..Memory::new(self.columns, self.row, 0, site, cell) })
    }

    #[inline(always)]
    fn act(&mut self, pc: Pc, leaf: &Shortcut<T>, since: u64) -> Outcome {
        let mut tick = TickData::new(self.core.clock - self.core.cursor, self.core.clock - since, false);
        self.run_on();
        acted(pc, self.call_action(leaf, &mut tick), tick.request)
    }

    #[inline(never)]
    fn act_unless_asleep(&mut self, pc: Pc, leaf: &Shortcut<T>, since: u64, slot: Slot<Sleep>) -> Outcome {
        let (sleep, cursor, now) = (slot.get(self.words), self.core.cursor, self.core.clock);
        self.run_on();
        if sleep.lasts(now) {
            return Ok(());
        }
        let mut tick = TickData::new(now - sleep.wake_at.map_or(cursor, |_| sleep.last_ticked), now - since, false);
        let status = self.call_action(leaf, &mut tick);
        slot.set(self.words, Sleep::after(now, tick.sleep));
        acted(pc, status, tick.request)
    }

    #[inline(never)]
    fn call_action(&mut self, &Shortcut { ref callee, site, cell, .. }: &Shortcut<T>, tick: &mut TickData) -> Status {
        match callee.as_own() {
            Some(call) => {
                T::act::<ANY_TASK>(call, self.context, tick, &mut Memory::new(self.columns, self.row, 0, site, cell))
            }
            None => self.call(site, cell, |context, memory| {
                callee.bound().map_or(Status::Failure, |task| task.act(context, tick, memory))
            }),
        }
    }

    #[inline(always)]
    fn fork(&mut self, pc: Pc, fork: &Fork) -> Outcome {
        let mut turns = Turns { start: self.core.cursor, latest: self.core.cursor };
        let outcome = match fork.lanes {
            _ if !self.are_so(&fork.presumes) => return Err(Handover::At(pc)),
            Lanes::Together { turns: ref lanes, gather, ref undecided } => {
                self.take_turns(lanes, &mut turns, (gather, undecided))
            }
            Lanes::Pause { slot, turns, stand_in, ref interruption } => {
                self.go_on_unpaused(pc, slot, turns, (stand_in, interruption))
            }
        };
        outcome.inspect_err(|_| fork.turns.set(self.scratch, turns))
    }

    #[inline(always)]
    fn take_turns(&mut self, lanes: &[Turn], turns: &mut Turns, (gather, undecided): (Pc, &[Fact])) -> Outcome {
        self.steps -= 1;
        let mut has_finished = false;
        for &turn in lanes {
            let [leaf, since] = self.lane_words(turn);
            if self.steps < 2 {
                return Err(Handover::At(turn.pc));
            }
            if leaf == u64::from(Leaf::DONE) {
                (self.steps, has_finished) = (self.steps - 1, true);
                continue;
            }
            let shortcut = self.running(leaf).ok_or(Handover::At(turn.pc))?;
            (self.steps, self.core.cursor) = (self.steps - 1, turns.start);
            match shortcut.leaf {
                LeafKind::Wait if shortcut.is_bare && since > self.core.clock => self.run_on(),
                LeafKind::Action if shortcut.is_bare => self.act(leaf as Pc, shortcut, since)?,
                _ => self.inner_lane(turn.lane, leaf as Pc, since)?,
            }
            turns.latest = self.core.clock;
        }
        if self.steps == 0 || (has_finished && !self.are_so(undecided)) {
            return Err(Handover::At(gather));
        }
        self.steps -= 1;
        Ok(())
    }

    #[inline(never)]
    fn go_on_unpaused(
        &mut self,
        pc: Pc,
        slot: Slot<Pausing>,
        [first, body]: [Turn; 2],
        (stand_in, route): (Pc, &Route),
    ) -> Outcome {
        let [leaf, since] = self.lane_words(body);
        let is_calm =
            !slot.get(self.words).is_still && self.words[first.slot as usize] == 0 && self.running(leaf).is_some();
        if !is_calm || self.steps < route.most + 2 {
            return Err(Handover::At(pc));
        }
        self.steps -= 1;
        slot.set(self.words, Pausing { is_still: false, since: Moment(self.core.cursor) });
        self.pass(route).inspect_err(|_| self.words[first.slot as usize] = stand_in.into())?;
        self.steps -= 1;
        self.inner_lane(body.lane, leaf as Pc, since)?;
        self.steps = self.steps.checked_sub(1).ok_or(Handover::At(self.program.lane(body.lane).next))?;
        Ok(())
    }

    #[inline(always)]
    fn lane_words(&self, turn: Turn) -> [u64; 2] {
        self.words.get(turn.slot as usize..).and_then(|words| words.first_chunk().copied()).unwrap_or_default()
    }

    /// If a lane's word is a leaf with no flag.
    #[inline(always)]
    fn running(&self, leaf: u64) -> Option<&'x Shortcut<T>> {
        self.steady.shortcuts.get(leaf as usize).filter(|_| leaf != 0)
    }
}

#[inline(always)]
fn acted(pc: Pc, status: Status, request: Request) -> Outcome {
    if (status, request) == (Status::Running, Request::None) {
        Ok(())
    } else {
        Err(Handover::Acted { pc, status, request })
    }
}

impl<T: Tasks> Readings for General<'_, '_, '_, '_, T> {
    #[inline(always)]
    fn now(&self) -> u64 {
        self.core.clock
    }

    #[inline(always)]
    fn get<S: State>(&self, slot: Slot<S>) -> S {
        slot.get(if S::SPEC.is_scratch { self.scratch } else { self.words })
    }

    #[inline(always)]
    fn scripts(&mut self) -> (&[Script], &KeyTable, impl Slots) {
        (&self.program.scripts, &self.program.keys, Blackboard::of(self.columns, self.row, 0))
    }
}

impl<T: Tasks> Weigher for General<'_, '_, '_, '_, T> {
    #[inline(always)]
    fn set<S: State>(&mut self, slot: Slot<S>, state: S) {
        slot.set(if S::SPEC.is_scratch { self.scratch } else { self.words }, state);
    }

    #[inline(always)]
    fn scratch_list(&mut self, list: ScratchList) -> &mut [u64] {
        &mut self.scratch[list.range()]
    }

    #[inline(always)]
    fn keys_and_list(&mut self, list: ScratchList) -> (&[Option<Value>], &mut [u64]) {
        (KeyRows::row_in(self.columns, self.row), &mut self.scratch[list.range()])
    }

    #[inline(always)]
    fn tick_number(&mut self, _: Ticks) -> TickNumber {
        TickNumber(self.scratch[Registers::TICK as usize])
    }

    fn report(&mut self, _: Report<'_>) {}

    fn fault_at(&mut self, site: u32, cause: FaultCause) {
        self.call(site, NONE, |_, memory| memory.fault(cause));
    }

    #[inline(always)]
    fn call_scorer(&mut self, site: u32, call: u32) -> Option<f64> {
        let callee = &self.steady.calls[call as usize];
        match callee.as_own() {
            Some(call) => Some(T::score(call, self.context)),
            None => self.call(site, 0, |context, memory| callee.bound()?.score(context, memory)),
        }
    }
}
