//! One agent in the middle of a tick.

use gumption_nodes::{
    Status,
    api::{End, Flow, Slot, State, Stop},
};

use super::game::Host;
use crate::{
    program::{NONE, Op, Pc, Program, ROOT_LANE, Registers, START},
    state::{Control, Core, Leaf, Level, Parts},
    store::Column,
    trace::EventKind,
};

/// One agent, or one of its frames, for as long as control stays there.
pub(super) struct Interpreter<'a> {
    pub program: &'a Program,
    pub host: Host<'a>,
    pub core: &'a mut Core,
    pub words: &'a mut [u64],
    pub scratch: &'a mut [u64],
    pub columns: &'a mut [Column],
    pub row: usize,

    pub pc: Pc,
    /// The time at which this tick ends: the clock, less any time that is held for the next.
    pub now: u64,
    /// As in [`Now`](crate::state::Now).
    pub sat_out: u64,
    pub steps: u32,
    /// The watch being tried, if any. Only one can be, since whatever it tries starts afresh.
    pub watch: u32,
    /// That watch's `child`, kept at hand for the test before each op.
    pub fence: Pc,
    /// A reset is running a clean-up.
    pub is_resetting: bool,
    /// The site that the current op is aborting for, if that is not its own.
    pub aborter: Option<u32>,

    /// The recursive call that this is, or zero. The rest is what that has from its callers.
    pub frame: u32,
    pub agent: Option<&'a Level<'a>>,
    pub ceiling: u64,
    pub holds_time: bool,
    /// Its callers have yet to commit to it.
    pub must_ask: bool,
}

impl<'a> Interpreter<'a> {
    #[inline(always)]
    pub(super) fn new(
        program: &'a Program,
        ((core, words, columns), scratch): (Parts<'a>, &'a mut [u64]),
        row: usize,
        host: Host<'a>,
        steps: u32,
    ) -> Self {
        let (now, ceiling) = (core.clock, u64::MAX);
        Self {
            program,
            host,
            core,
            words,
            scratch,
            columns,
            row,
            pc: START,
            now,
            sat_out: 0,
            steps,
            watch: NONE,
            fence: NONE,
            is_resetting: false,
            aborter: None,
            frame: 0,
            agent: None,
            ceiling,
            holds_time: false,
            must_ask: false,
        }
    }

    /// Sets up a fresh tick or the rest of a suspended one, with the clock moved on to `clock`.
    #[inline(always)]
    pub(super) fn begin(&mut self, clock: u64) -> Flow {
        let handed = clock - self.core.clock;
        (self.core.clock, self.now) = (clock, clock);
        if self.core.control.pc() == 0 {
            self.count_tick(false);
            if !self.core.leaf.is_live() {
                self.start_afresh(self.program.op(START));
            }
            self.enter_lane(ROOT_LANE, START);
            return Ok(());
        }
        self.continue_tick(handed)
    }

    pub(super) fn continue_tick(&mut self, handed: u64) -> Flow {
        let joins = if self.core.control.has(Control::HOLDS) { 0 } else { handed };
        if let Some(now) = self.scratch_register(self.program.registers.now) {
            *now += joins;
        }
        self.resume();
        if self.sat_out > self.core.clock - handed {
            self.sit_out_in_mid_tick(self.program.op(self.pc));
        }
        match if self.program.routines.is_empty() { 0 } else { self.frames().current } {
            0 => Ok(()),
            _ => Err(Stop::Switch),
        }
    }

    /// Goes back to where this was suspended. A frame that was not goes to its running leaf.
    pub(super) fn resume(&mut self) {
        if let Some(&mut now) = self.scratch_register(self.program.registers.now) {
            self.now = now;
        }
        self.pc = self.core.control.pc();
        if self.pc == 0 {
            self.enter_lane(ROOT_LANE, START);
        } else if self.interrupted_op().is_none() {
            self.recover_watch(self.core.control.has(Control::PROBING));
        }
    }

    /// The op whose abort is running a clean-up, if one is.
    pub(super) fn interrupted_op(&mut self) -> Option<Pc> {
        self.scratch_register(Registers::RESUME).map(|pc| *pc as Pc).filter(|&pc| pc != 0)
    }

    #[inline(always)]
    pub(super) fn count_tick(&mut self, is_counted: bool) {
        if let [tick, unwinding, resume, ..] = self.scratch {
            // Another agent's tick may have ended in a panic.
            (*tick, *unwinding, *resume) = (*tick + u64::from(!is_counted), ROOT_LANE.into(), 0);
            if self.register(self.program.registers.truce).is_some_and(|truce| *truce != 0) {
                self.review_truce();
            }
        }
    }

    /// Runs ops until the tick is decided or suspended, unless `start` has stopped it already.
    #[inline(always)]
    pub(super) fn run(&mut self, start: Flow) -> Stop {
        self.core.control.set(Control::BUSY);
        let stop = match start {
            Ok(()) | Err(Stop::Jumped) => self.run_ops(),
            Err(stop) => stop,
        };
        if let Stop::Decided(status) = stop {
            self.core.control.set(0);
            if self.frame == 0 {
                if status != Status::Running {
                    (self.core.leaf, self.core.since) = (Leaf::NONE, self.now - self.core.cursor);
                }
                self.core.cursor = self.now;
            }
            return stop;
        }
        self.suspend();
        if let Stop::OutOfSteps = stop {
            self.emit(self.program.op(self.pc).site, EventKind::Suspended);
        }
        stop
    }

    /// The one place that every op is compiled into. A reset goes op by op.
    #[inline(never)]
    pub(super) fn run_ops(&mut self) -> Stop {
        loop {
            match self.step() {
                Ok(()) | Err(Stop::Jumped) if !self.is_resetting => {}
                flow => return flow.err().unwrap_or(Stop::Jumped),
            }
        }
    }

    pub(super) fn suspend(&mut self) {
        let is_probing = self.watch != NONE && !self.has_set_aside();
        let at = self.interrupted_op().unwrap_or(self.pc);
        let holds = self.holds_time_at(at);
        self.core
            .control
            .set(self.pc | if is_probing { Control::PROBING } else { 0 } | if holds { Control::HOLDS } else { 0 });
        let now = self.now;
        if let Some(saved) = self.scratch_register(self.program.registers.now) {
            *saved = now;
        }
    }

    pub(super) fn holds_time_at(&self, pc: Pc) -> bool {
        self.holds_time || self.program.holds_time[pc as usize]
    }

    #[inline(always)]
    pub(super) fn spend(&mut self) -> Flow {
        if self.steps == 0 {
            core::hint::cold_path();
            return Err(Stop::OutOfSteps);
        }
        self.steps -= 1;
        Ok(())
    }

    /// Leaves the op's node.
    #[inline(always)]
    pub(super) fn exit(&mut self, op: &Op, end: End) {
        if self.host.is_traced {
            self.trace_exit(op.site, end);
        }
        self.pc = op.exits[end as usize];
    }

    /// The time past which nothing at this op may go: the end of the tick, or a timeout's deadline.
    #[inline(always)]
    pub(super) fn horizon(&self, op: &Op) -> u64 {
        self.now.min(self.ceiling(op))
    }

    /// The first deadline of the timeouts around an op.
    #[inline(always)]
    pub(super) fn ceiling(&self, op: &Op) -> u64 {
        self.program.timeouts.get(op.timeout as usize).map_or(self.ceiling, |timeout| self.get(timeout.slot).ceiling)
    }

    #[inline(always)]
    pub(super) fn word(&mut self, slot: u32) -> &mut u64 {
        &mut self.words[slot as usize]
    }

    #[inline(always)]
    pub(super) fn get<S: State>(&self, slot: Slot<S>) -> S {
        slot.get(if S::SPEC.is_scratch { self.scratch } else { self.words })
    }

    /// A register, if the tree has it.
    #[inline(always)]
    pub(super) fn register(&mut self, slot: u32) -> Option<&mut u64> {
        self.words.get_mut(slot as usize)
    }

    #[inline(always)]
    pub(super) fn scratch_register(&mut self, slot: u32) -> Option<&mut u64> {
        self.scratch.get_mut(slot as usize)
    }

    #[inline(always)]
    pub(super) fn leaf(&self, lane: u32) -> Leaf {
        if lane == ROOT_LANE {
            return self.core.leaf;
        }
        self.words.get(self.program.lane(lane).slot as usize).map_or(Leaf::NONE, |&word| Leaf(word as u32))
    }

    #[inline(always)]
    pub(super) fn set_leaf(&mut self, lane: u32, leaf: Leaf) {
        if lane == ROOT_LANE {
            self.core.leaf = leaf;
        } else {
            *self.word(self.program.lane(lane).slot) = leaf.0.into();
        }
    }

    /// When the lane's action started, or when its wait ends.
    #[inline(always)]
    pub(super) fn since(&mut self, lane: u32) -> &mut u64 {
        if lane == ROOT_LANE { &mut self.core.since } else { self.word(self.program.lane(lane).slot + 1) }
    }
}
