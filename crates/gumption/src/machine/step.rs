//! Runs one op, and is the [`Machine`] that its step sees.

use alloc::sync::Arc;
use core::{any::Any, time::Duration};

use gumption_nodes::{
    Code, Status,
    api::{FaultCause, KeyTable, *},
};
use gumption_script::script::Script;

use super::interpreter::Interpreter;
use crate::{
    blackboard::Blackboard,
    note::Reply,
    program::{NONE, Op, ROOT_LANE, Registers},
    state::{Answer, Keys, Leaf, since},
    store::{KeyRows, cell_of},
};

/// The interpreter at an op.
struct At<'m, 'a> {
    machine: &'m mut Interpreter<'a>,
    op: &'a Op,
}

impl<'a> Interpreter<'a> {
    #[inline(always)]
    pub(super) fn step(&mut self) -> Flow {
        if self.pc >= self.fence {
            self.cross_fence()?;
        }
        let op = self.program.op(self.pc);
        op.code.run(&mut At { machine: self, op })
    }

    pub(super) fn tell_of_abort(&mut self, listener: &'a Op) {
        listener.code.aborted(&mut At { machine: self, op: listener });
    }

    /// A tree that calls itself has an op before its root's first.
    #[inline(never)]
    fn refresh(&mut self, site: u32) {
        let program = self.program;
        for op in program.site(site).ops.clone().take(2).map(|pc| program.op(pc)).filter(|op| op.site == site) {
            op.code.refresh(&mut At { machine: self, op });
        }
    }

    #[inline(always)]
    pub(super) fn follow(&mut self, op: &Op, outcome: Outcome) -> Flow {
        match outcome {
            Ok(Go::End(end)) => self.exit(op, end),
            Ok(Go::Running) => return self.running(op),
            Ok(go) => self.pc = self.program.target(op, go).unwrap_or(self.pc),
            Err(Halt::Stop(stop)) => return Err(stop),
            Err(Halt::Fault(cause)) => self.fail(op, cause),
        }
        Ok(())
    }

    #[cold]
    fn fail(&mut self, op: &Op, cause: FaultCause) {
        self.fault(op.site, cause);
        self.exit(op, End::Failure);
    }

    /// The op's node is running. That ends its lane's turn, unless a timeout or a watch has a say.
    #[inline(always)]
    fn running(&mut self, op: &Op) -> Flow {
        // Committing closed any other watch, so this one has set its leaf aside.
        let watch = self.program.watches.get(self.watch as usize).filter(|watch| watch.lane == op.lane);
        self.pc = match (
            if op.timeout == NONE { None } else { self.expiry(op, watch.map_or(0, |watch| watch.retry)) },
            watch,
        ) {
            (Some(expire), _) => expire,
            (None, Some(watch)) => watch.replace,
            (None, None) if op.lane == ROOT_LANE => return Err(Stop::Decided(Status::Running)),
            (None, None) => self.program.lane(op.lane).next,
        };
        Ok(())
    }

    /// Where the innermost timeout expires that starts at or after `from` and has no time left.
    fn expiry(&self, op: &Op, from: u32) -> Option<u32> {
        let mut timeouts = self.program.timeouts_around(op).take_while(|timeout| timeout.start >= from);
        let expired =
            timeouts.find(|timeout| self.get(timeout.slot).deadline <= self.horizon(self.program.op(timeout.start)));
        expired.map(|timeout| timeout.expire)
    }

    #[inline(always)]
    pub(super) fn blackboard(&mut self) -> Blackboard<'_> {
        Blackboard::of(self.columns, self.row, self.frame)
    }
}

impl Readings for At<'_, '_> {
    #[inline(always)]
    fn now(&self) -> u64 {
        self.machine.now
    }

    #[inline(always)]
    fn get<S: State>(&self, slot: Slot<S>) -> S {
        self.machine.get(slot)
    }

    #[inline(always)]
    fn scripts(&mut self) -> (&[Script], &KeyTable, impl Slots) {
        (&self.machine.program.scripts, &self.machine.program.keys, self.machine.blackboard())
    }
}

impl View for At<'_, '_> {
    #[inline(always)]
    fn horizon(&self) -> u64 {
        self.machine.horizon(self.op)
    }

    fn is_held(&self) -> bool {
        self.machine.is_open_watch_held()
    }

    fn cell_and_keys<S: Any>(&self) -> Option<(&S, impl Slots)> {
        let Interpreter { program, columns, row, frame, .. } = &*self.machine;
        Some((cell_of(columns, *row, *frame, program.site(self.op.site).cell)?, Keys::of(columns, *row, *frame)))
    }

    fn has_signal(&self, signal: u32) -> bool {
        self.machine.has_signal(signal)
    }

    #[inline(always)]
    fn leaf_time(&self) -> u64 {
        since(self.machine.program, (self.machine.core, self.machine.words), self.op.lane)
    }

    #[inline(always)]
    fn lane(&self, lane: u32) -> LaneIs {
        self.machine.leaf(lane).into()
    }
}

impl<'a> Runner<'a, Code> for At<'_, 'a> {
    #[inline(always)]
    fn follow(&mut self, outcome: Outcome) -> Flow {
        self.machine.follow(self.op, outcome)
    }

    #[inline(always)]
    fn next_op(&mut self) -> Option<&'a Code> {
        self.op = self.machine.program.op(self.machine.pc);
        (self.machine.pc < self.machine.fence).then_some(&self.op.code)
    }
}

/// Methods that only hand on to the interpreter, each with its body.
macro_rules! methods {
    (|$machine:ident, $op:ident| $(fn $name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)? = $body:expr;)*) => {$(
        #[inline(always)]
        fn $name(&mut self, $($argument: $type),*) $(-> $result)? {
            #[allow(unused_variables)]
            let ($machine, $op) = (&mut *self.machine, self.op);
            $body
        }
    )*};
}

impl Weigher for At<'_, '_> {
    methods! { |machine, op|
        fn scratch_list(list: ScratchList) -> &mut [u64] = &mut machine.scratch[list.range()];
        fn keys_and_list(list: ScratchList) -> (&[Option<Value>], &mut [u64]) =
            (KeyRows::row_in(machine.columns, machine.row), &mut machine.scratch[list.range()]);
        fn tick_number(_ticks: Ticks) -> TickNumber = TickNumber(machine.scratch[Registers::TICK as usize]);
        fn report(report: Report<'_>) = if machine.host.is_traced { machine.report(op.site, report) };
        fn fault_at(site: u32, cause: FaultCause) = machine.fault(site, cause);
    }

    #[inline(always)]
    fn set<S: State>(&mut self, slot: Slot<S>, state: S) {
        slot.set(if S::SPEC.is_scratch { self.machine.scratch } else { self.machine.words }, state);
    }

    #[inline(always)]
    fn call_scorer(&mut self, site: u32, call: u32) -> Option<f64> {
        let input = self.machine.with_memory(site, 0, |game, memory| game.score(call, memory)).0;
        self.machine.note_reply(site, Reply::Score(input), false);
        input
    }
}

impl Machine for At<'_, '_> {
    methods! { |machine, op|
        fn spend() -> Flow = machine.spend();
        fn list(list: List) -> &mut [u64] = &mut machine.words[list.range()];
        fn random(_draws: Draws) -> &mut u64 = machine.word(machine.program.registers.random);
        fn fault(cause: FaultCause) = machine.fault(op.site, cause);

        fn cursor() -> &mut u64 = &mut machine.core.cursor;
        fn ceiling() -> u64 = machine.ceiling(op);
        fn start_time() -> u64 = machine.start_time(op);
        fn skip_sat_out() = machine.skip_sat_out(op);
        fn decline_sat_out() = machine.decline_sat_out(op);

        fn commit() -> Flow<bool> = machine.commit(op);
        fn set_leaf_time(time: u64) = *machine.since(op.lane) = time;
        fn is_leaf() -> bool = machine.leaf(op.lane) == Leaf(machine.pc);
        fn end_leaf() = machine.set_leaf(op.lane, Leaf::NONE);
        fn end_yield() = machine.start_afresh(op);
        fn settle() -> Flow = machine.settle(op.lane);
        fn has_leaf_inside() -> bool = machine.program.site(op.site).ops.contains(&machine.leaf(op.lane).pc());
        fn abort_children() -> Flow = machine.abort_children(op);
        fn before_instant() -> Flow = machine.before_instant(op);
        fn resume_abort() -> Go = machine.resume_abort();
        fn abort_set_aside() -> Flow = machine.abort_aside_of(op);
        fn abort_watched(by: u32, is_urgent: bool) -> Flow = machine.abort_watched(op, by, is_urgent);

        fn is_inside_hold() -> bool = machine.is_inside_hold(op);
        fn has_truce() -> bool = machine.has_truce();
        fn call_truce() = machine.call_truce();
        fn stand_in_for_next(lane: u32) = machine.set_leaf(lane, Leaf(op.other));
        fn stand_still(lane: u32, time: u64) = machine.stand_still(lane, time);

        fn take_signal(signal: u32, within: Option<u64>) -> Option<Option<Value>> = machine.take_signal(signal, within);
        fn send(name: &Arc<str>, value: Option<Value>, to: Recipient) = machine.send(op, name, value, to);
        fn take_place(places: &Places) -> bool = machine.take_place(op, places);
        fn leave_place(places: &Places) = machine.leave_place(places);
        fn refresh(site: u32) = machine.refresh(site);

        fn give_reason(obstacle: &Obstacle) = machine.give_reason(op, obstacle);
        fn test_supposing(site: u32, call: u32, slot: &dyn Fn(usize) -> u32, values: &mut [Option<Value>]) -> bool =
            machine.test_supposing(site, call, slot, values);

        fn call_test(call: u32) -> bool = machine.test(op, call);
        fn call_action() -> Flow<Go> = machine.act(op);
        fn call_tree(call: u32) -> Outcome = machine.call(op, &machine.program.calls[call as usize]);
    }

    #[inline(always)]
    fn spend_at_once(&mut self, steps: u32) -> bool {
        let may = !self.machine.host.is_traced && steps <= self.machine.steps;
        self.machine.steps -= if may { steps } else { 0 };
        may
    }

    fn scratch_lists(&mut self, lists: [ScratchList; 2]) -> [&mut [u64]; 2] {
        self.machine.scratch.get_disjoint_mut(lists.map(ScratchList::range)).expect("each list has its own words")
    }

    fn cell<S: Any>(&mut self) -> &mut S {
        self.machine.cell(self.op)
    }

    fn is_traced(&self) -> bool {
        self.machine.host.is_traced
    }

    fn leaf_site(&self) -> u32 {
        self.machine.program.op(self.machine.leaf(self.op.lane).pc()).site
    }

    fn go_to(&mut self, site: u32, is_last: bool) -> Go {
        let ops = &self.machine.program.site(site).ops;
        self.machine.pc = if is_last { ops.end - 1 } else { ops.start };
        Go::Moved
    }

    fn lets_through(&mut self, site: u32) -> bool {
        let program = self.machine.program;
        let gate = program.site(site).ops.clone().map(|pc| program.op(pc)).find(|op| matches!(op.role, Role::Guard));
        let steady = gate.and_then(|op| op.code.steady(&mut At { machine: self.machine, op }));
        steady.is_some_and(|steady| steady.go == Go::Next)
    }

    fn forget_run(&mut self, entry: usize) {
        if self.machine.program.target(self.op, Go::pick(entry)) == Some(self.machine.fence) {
            self.machine.leave_behind(self.op.lane);
        }
    }

    #[inline(always)]
    fn enter_lane(&mut self, lane: u32) -> Go {
        self.machine.enter_lane(lane, self.op.next);
        Go::Moved
    }

    #[inline(always)]
    fn end_lane(&mut self, result: Option<bool>) {
        self.machine.set_leaf(self.op.lane, result.map_or(Leaf::NONE, |_| Leaf(Leaf::DONE)));
        result.inspect(|&result| *self.machine.since(self.op.lane) = result.into());
    }

    fn call_targets(&mut self, call: u32, index: usize) -> Option<Value> {
        let target = self.machine.with_memory(self.op.site, 0, |game, memory| game.offer(call, index, memory)).0;
        self.machine.note_reply(self.op.site, Reply::Target(target.as_ref()), false);
        target
    }

    fn call_composite(&mut self, call: u32, cue: Cue, children: usize) -> Next {
        let (site, question) = (self.op.site, Question::new(cue, children, Duration::from_nanos(self.now())));
        let cell = self.machine.program.site(site).cell;
        let next = self.machine.with_memory(site, cell, |game, memory| game.ask(call, &question, memory)).0;
        self.machine.note_reply(site, Reply::Next(next), false);
        next
    }

    #[inline(always)]
    fn end_tree(&mut self, result: bool) -> Outcome {
        // What a frame owes is its caller's to deliver.
        if self.machine.frame == 0 {
            self.machine.settle(ROOT_LANE)?;
        }
        Err(Stop::Decided(result.into()).into())
    }

    fn abandon_frame(&mut self) -> Outcome {
        self.machine.forget(ROOT_LANE, 0);
        self.machine.settle(ROOT_LANE)?;
        Err(self.machine.answer(Answer::Emptied).into())
    }
}
