//! Runs a tick or a reset. The rare ones need more than one [`Interpreter`]: for frames, signals and shared keys.

use alloc::vec::Vec;
use core::ops::Range;

use gumption_nodes::{
    Status,
    api::{FaultCause, Flow, Stop},
};
use gumption_script::diagnostic::NodeId;

use super::{
    game::Host,
    handover::{Handed, Handover},
    interpreter::Interpreter,
};
use crate::{
    limits,
    note::{Call, Detail},
    panics::despite_panics,
    program::{Pc, Program, ROOT_LANE, Registers, START},
    state::{Answer, Control, Core, Frames, Now, Row},
    store::Column,
    trace::EventKind,
};

/// A tick, or what the steady tick has left of it. Returns the result and the steps left.
#[inline(never)]
pub(super) fn tick(
    program: &Program,
    mut row: Row<'_>,
    now: Now,
    Handed { at: handover, mut steps, is_counted }: Handed,
    mut host: Host<'_>,
) -> (Status, u32) {
    let mut stop = None;
    if !matches!(handover, Handover::Start) || !(row.core.control.has(Control::UNUSUAL) || now.clock > limits::TIME) {
        let index = row.index;
        let mut machine =
            Interpreter::new(program, row.reborrow().split_with_scratch(program), index, host.reborrow(), steps);
        machine.sat_out = now.sat_out;
        let start = take_over(&mut machine, handover, now.clock, is_counted);
        match machine.run(start) {
            Stop::Decided(status) if machine.mailbox().is_none_or(|mailbox| mailbox.sent.is_empty()) => {
                return (status, machine.steps);
            }
            other => (stop, steps) = (Some(other), machine.steps),
        }
    }
    Driver { program, row, host: host.reborrow(), steps, sat_out: now.sat_out }.drive(now.clock, stop)
}

pub(super) fn tick_with_notes(
    program: &Program,
    mut row: Row<'_>,
    now: Now,
    mut host: Host<'_>,
    budget: u32,
) -> (Status, u32) {
    Driver { program, row: row.reborrow(), host: host.reborrow(), steps: 0, sat_out: 0 }.catch_up_with_squad(now.clock);
    host.trace.note(Detail::Before { agent: row.activity(program), call: Call::Tick { now, budget } }.into());
    let (status, steps) = tick(program, row.reborrow(), now, Handed::untouched(budget), host.reborrow());
    host.trace.note(Detail::After { agent: row.activity(program), status: Some(status) }.into());
    (status, steps)
}

#[inline(always)]
fn take_over(machine: &mut Interpreter<'_>, handover: Handover, clock: u64, is_counted: bool) -> Flow {
    if let Handover::Start = handover {
        return machine.begin(clock);
    }
    machine.count_tick(is_counted);
    match handover {
        Handover::Start => {}
        Handover::Surprised { pc, watch } => {
            machine.open_watch(watch);
            machine.pc = pc;
        }
        Handover::Lane(lane) => machine.enter_lane(lane, START),
        Handover::At(pc) => machine.pc = pc,
        Handover::Acted { pc, status, request } => {
            machine.pc = pc;
            let op = machine.program.op(machine.pc);
            let go = machine.after_action(op, status, request)?;
            return machine.follow(op, Ok(go));
        }
    }
    Ok(())
}

pub(super) struct Driver<'a> {
    pub program: &'a Program,
    pub row: Row<'a>,
    pub host: Host<'a>,
    pub steps: u32,
    pub sat_out: u64,
}

/// A frame's state, out of its record while it runs. It is put back after a panic too.
struct Lease<'a> {
    columns: &'a mut [Column],
    row: usize,
    frame: u32,
    core: Core,
    words: Vec<u64>,
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        let record = Frames::of(self.columns, self.row).get_mut(self.frame);
        (record.core, record.words) = (self.core, core::mem::take(&mut self.words));
    }
}

impl Driver<'_> {
    /// Kept apart so that the usual tick has a small frame.
    #[inline(never)]
    fn drive(mut self, clock: u64, stop: Option<Stop>) -> (Status, u32) {
        let status = match stop {
            Some(stop) => self.follow(stop),
            None => self.tick(clock),
        };
        if self.row.core.control.pc() != 0 {
            self.row.keep_scratch(self.program);
        }
        self.row.deliver_own_signals(self.program);
        (status, self.steps)
    }

    pub(super) fn pause(&mut self) {
        _ = self.with(0, |machine| machine.tell_of_pause(ROOT_LANE));
    }

    pub(super) fn reset_with_notes(&mut self, node: Option<NodeId>) {
        // Clean-ups may read shared keys.
        self.row.blackboard();
        self.host.trace.note(Detail::Before { agent: self.row.activity(self.program), call: Call::Reset(node) }.into());
        self.reset(node);
        self.row.deliver_own_signals(self.program);
        self.host.trace.note(Detail::After { agent: self.row.activity(self.program), status: None }.into());
    }

    /// Before a tick: takes in what other agents have done to its blackboard.
    fn catch_up_with_squad(&mut self, clock: u64) {
        let program = self.program;
        if self.row.catch_up_quietly(program, clock) {
            return;
        }
        if self.row.claims(program).is_some_and(|claims| claims.lease.is_none()) {
            self.row.enter_claims(program);
        }
        // After a rollback or a load of this agent alone, another may have its place.
        while let Some(site) = self.row.activity(program).lost_claim() {
            self.reset(Some(program.site(site).node));
        }
        self.row.claims(program).into_iter().for_each(|claims| claims.is_unconfirmed = false);
    }

    /// A whole tick, for an agent with something unusual about it.
    fn tick(&mut self, clock: u64) -> Status {
        self.catch_up_with_squad(clock);
        if clock > limits::TIME {
            self.reset(None);
            self.row.core.control.0 |= Control::OVERFLOWED;
            self.with(0, |machine| machine.trace_fault(0, FaultCause::TimeOverflow));
            return Status::Failure;
        }
        if self.row.core.control.has(Control::BUSY) {
            // A task panicked half-way through a tick, which cannot be made whole.
            self.reset(None);
        }
        if self.row.core.control.pc() == 0 {
            self.row.hear_signals(self.program);
            if self.row.activity(self.program).lacks_board() {
                self.with(0, |machine| machine.fault(0, FaultCause::NoSharedBlackboard));
            }
        }
        let stop = self.with(0, |machine| {
            let start = machine.begin(clock);
            machine.run(start)
        });
        let status = self.follow(stop);
        if self.row.core.control.pc() == 0 {
            self.row.forget_signals(self.program);
        }
        status
    }

    /// Goes from frame to frame until the tick is decided or suspended.
    fn follow(&mut self, mut stop: Stop) -> Status {
        let mut frame = 0;
        loop {
            frame = match stop {
                Stop::Switch => self.frames().current,
                Stop::Decided(status) if frame == 0 => return status,
                Stop::Decided(status) => {
                    let record = self.frames().get_mut(frame);
                    record.answer = Some(Answer::Decided(status));
                    record.parent
                }
                Stop::Reset => {
                    self.reset(None);
                    return Status::Running;
                }
                Stop::OutOfSteps | Stop::Jumped => {
                    if frame != 0 {
                        // The next call starts in the agent itself, and must know what to do with its time.
                        let holds = self.frames().get(frame).core.control.0 & Control::HOLDS;
                        self.row.core.control.0 = self.row.core.control.0 & !Control::HOLDS | holds;
                    }
                    return Status::Running;
                }
            };
            self.frames().current = frame;
            stop = self.with(frame, |machine| {
                machine.resume();
                machine.run(Ok(()))
            });
        }
    }

    /// Resets the agent, or each place of one of its nodes.
    fn reset(&mut self, node: Option<NodeId>) {
        despite_panics(self, |this| this.abort_and_clear(node), |this| this.row.renew_claims(this.program));
    }

    fn abort_and_clear(&mut self, node: Option<NodeId>) {
        let Some(node) =
            node.filter(|&node| node != self.program.site(0).node && !self.row.core.control.has(Control::BUSY))
        else {
            let clear = |this: &mut Self| this.with(0, |machine| machine.clear_all());
            return despite_panics(self, |this| this.abort(0, 0..Pc::MAX), clear);
        };
        for (site, _) in (0..).zip(&self.program.sites).filter(|(_, site)| site.node == node) {
            let mut frames = alloc::vec::Vec::new();
            if !self.program.routines.is_empty() {
                frames.extend(self.frames().in_use());
            }
            for frame in core::iter::once(0).chain(frames) {
                if frame == 0 || !self.frames().get(frame).words.is_empty() {
                    let plan = self.with(frame, |machine| machine.plan_reset(site));
                    self.abort(frame, self.program.site(site).ops.clone());
                    self.with(frame, |machine| machine.clear_site(site, plan));
                }
            }
            self.with(0, |machine| machine.emit(site, EventKind::Reset));
        }
    }

    /// Aborts what runs among these ops of a frame, and everything in the frames that they call.
    fn abort(&mut self, top: u32, ops: Range<Pc>) {
        let mut frame = top;
        loop {
            let ops = if frame == top { ops.clone() } else { 0..Pc::MAX };
            frame = match self.with(frame, |machine| machine.abort_range(&ops)) {
                Err(callee) => callee,
                Ok(()) if frame == top => return,
                Ok(()) => {
                    let record = self.frames().get_mut(frame);
                    record.answer = Some(Answer::Emptied);
                    record.parent
                }
            };
        }
    }

    fn frames(&mut self) -> &mut Frames {
        let index = self.row.index;
        Frames::of(self.row.columns(), index)
    }

    /// Runs `work` on a frame. The time, the tick's number, the random stream and the truce are the agent's own throughout.
    fn with<V>(&mut self, frame: u32, work: impl FnOnce(&mut Interpreter<'_>) -> V) -> V {
        let (program, row) = (self.program, self.row.index);
        let ((core, words, columns), scratch) = self.row.reborrow().split_with_scratch(program);
        if frame == 0 {
            let parts = ((core, words, columns), scratch);
            let mut machine = Interpreter::new(program, parts, row, self.host.reborrow(), self.steps);
            machine.sat_out = self.sat_out;
            let value = work(&mut machine);
            self.steps = machine.steps;
            return value;
        }

        let record = Frames::of(columns, row).get_mut(frame);
        let (ceiling, holds_time, must_ask) = (record.ceiling, record.holds_time, !record.is_committed);
        let (own, own_words) =
            (Core { clock: core.clock, cursor: core.cursor, ..record.core }, core::mem::take(&mut record.words));
        let mut lease = Lease { columns, row, frame, core: own, words: own_words };
        let (own_words, own_scratch) = lease.words.split_at_mut(program.shape.words);
        let Registers { random, truce, now, .. } = program.registers;
        copy_words(words, own_words, [random, truce]);
        copy_words(scratch, own_scratch, [Registers::TICK, now]);
        let control = core.control;
        core.control.0 |= Control::BUSY;

        let parts = ((&mut lease.core, &mut *own_words, &mut *lease.columns), &mut *own_scratch);
        let agent = (&*core, &*words);
        let mut machine = Interpreter {
            frame,
            agent: Some(&agent),
            ceiling,
            holds_time,
            must_ask,
            sat_out: self.sat_out,
            ..Interpreter::new(program, parts, row, self.host.reborrow(), self.steps)
        };
        machine.note(Detail::Frame(frame));
        let value = work(&mut machine);
        machine.note(Detail::Frame(0));
        self.steps = machine.steps;

        (core.control, core.cursor) = (control, lease.core.cursor);
        copy_words(own_words, words, [random, truce]);
        copy_words(own_scratch, scratch, [Registers::TICK, now]);
        value
    }
}

/// Those that the tree has.
fn copy_words(from: &[u64], to: &mut [u64], slots: [u32; 2]) {
    slots
        .map(|slot| slot as usize)
        .into_iter()
        .filter(|&slot| slot < from.len())
        .for_each(|slot| to[slot] = from[slot]);
}
