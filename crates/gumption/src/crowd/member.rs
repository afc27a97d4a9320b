//! One agent of a crowd, lent to the game.

use core::fmt;

use gumption_nodes::Status;
use gumption_script::{diagnostic::NodeId, value::Value};

use super::{backlog::Backlog, handle::Handle};
use crate::{
    agent::tick_scaled,
    blackboard::{Blackboard, KeyError},
    fault::Fault,
    hook::{Badge, Connection},
    machine::{Engine, Unsteady},
    mailbox::Signal,
    options::Options,
    panics::despite_panics,
    parameters::set_parameter,
    state::{Activity, Control, Now, Row},
    task::{Context, Tasks},
    trace::Trace,
};

/// One agent of a crowd. It has the methods of an [`Agent`](crate::Agent), and the crowd keeps its time.
pub struct Member<'a, T: Tasks> {
    pub(super) engine: &'a Engine<T>,
    pub(super) row: Row<'a>,
    pub(super) backlog: &'a mut Backlog<T>,
    pub(super) connection: Connection<'a>,
    pub(super) handle: Handle,
    pub(super) clock: u64,
    /// The crowd's clock before this frame.
    pub(super) frame_start: u64,
    /// The steps that one tick takes at most by default.
    pub(super) budget: u32,
    /// What is left of the crowd's steps for this frame.
    pub(super) allowance: u64,
}

impl<T: Tasks> Member<'_, T> {
    /// Its handle.
    #[inline]
    pub fn handle(&self) -> Handle {
        self.handle
    }

    /// Ticks the agent with all the time that has passed for the crowd since its last tick.
    ///
    /// The time of frames that it has sat out goes to what was running. A branch that replaces that gets only this frame's.
    #[inline(always)]
    pub fn tick(&mut self, context: &mut Context<'_, '_, '_, T>) -> Status {
        self.tick_with(context, Options::new())
    }

    /// [`tick`](Self::tick) with a budget or a trace. The crowd's own budget still holds.
    #[inline(always)]
    pub fn tick_with<R: Trace>(&mut self, context: &mut Context<'_, '_, '_, T>, options: Options<R>) -> Status {
        let Options { budget, mut trace } = options;
        let limit = budget.map_or(self.allowance, |budget| self.allowance.min(budget.into()));
        let last_ticked = self.row.core.clock;
        let started = match self.connection.is_wanted() {
            true => Err(Unsteady::Declined),
            false => self.engine.start::<R>(self.row.reborrow(), self.clock, context, limit),
        };
        let (status, steps) = match started {
            Ok(steps) => (Status::Running, steps),
            Err(unsteady) => {
                let (budget, core) = (self.allowance.min(budget.unwrap_or(self.budget).into()) as u32, &*self.row.core);
                let is_usual = core.cursor >= self.frame_start
                    && core.control.pc() == 0
                    && !core.control.has(Control::LEFTOVER | Control::SCALED);
                // Only copies go out of line, so that the member never has to leave the registers.
                let (status, left) = if is_usual && !self.connection.is_wanted() {
                    self.engine.finish(self.row.reborrow(), Now::at(self.clock), unsteady, context, budget, &mut trace)
                } else {
                    let agent = (self.row.reborrow(), &mut *self.backlog, self.connection);
                    let times = [last_ticked, self.frame_start, self.clock];
                    finish_unusual_tick(self.engine, agent, times, unsteady, context, budget, &mut trace)
                };
                self.backlog.note_mail(self.row.activity(&self.engine.program));
                (status, (budget - left).into())
            }
        };
        self.allowance -= steps;
        status
    }

    /// As [`Agent::reset`](crate::Agent::reset).
    pub fn reset(&mut self, context: &mut Context<'_, '_, '_, T>) {
        self.reset_with(None, context, Options::new());
    }

    /// As [`Agent::reset_node`](crate::Agent::reset_node).
    pub fn reset_node(&mut self, node: NodeId, context: &mut Context<'_, '_, '_, T>) {
        self.reset_with(Some(node), context, Options::new());
    }

    /// As [`Agent::reset_with`](crate::Agent::reset_with).
    pub fn reset_with(
        &mut self,
        node: Option<NodeId>,
        context: &mut Context<'_, '_, '_, T>,
        mut options: Options<impl Trace>,
    ) {
        despite_panics(
            &mut (self, context, &mut options.trace),
            |(this, context, trace)| this.backlog.abort_leftovers(this.engine, this.row.reborrow(), context, *trace),
            |(this, context, trace)| {
                this.connection.reset(this.engine, this.row.reborrow(), node, context, *trace);
                this.backlog.note_mail(this.row.activity(&this.engine.program));
            },
        );
    }

    /// As [`Agent::pause`](crate::Agent::pause).
    pub fn pause(&mut self, context: &mut Context<'_, '_, '_, T>) {
        self.engine.pause(self.row.reborrow(), context);
    }

    /// Its blackboard.
    pub fn blackboard(&mut self) -> Blackboard<'_> {
        self.row.blackboard()
    }

    /// As [`Agent::set_parameter`](crate::Agent::set_parameter).
    pub fn set_parameter(&mut self, name: &str, value: impl Into<Value>) -> Result<(), KeyError> {
        set_parameter(&self.engine.program, self.row.reborrow(), name, value.into())
    }

    /// As [`Agent::signal`](crate::Agent::signal).
    pub fn signal(&mut self, name: &str) -> bool {
        self.signal_with(name, None)
    }

    /// As [`Agent::signal_with`](crate::Agent::signal_with).
    pub fn signal_with(&mut self, name: &str, value: impl Into<Option<Value>>) -> bool {
        let now = self.activity().clock_at(self.clock);
        self.row.signal(&self.engine.program, name, value.into(), now)
    }

    /// Takes the oldest signal that it has sent to others, for a game whose squads reach beyond one crowd.
    ///
    /// The crowd delivers those that are left at the end of the frame.
    pub fn take_sent(&mut self) -> Option<Signal> {
        self.row.take_sent(&self.engine.program)
    }

    /// As [`Agent::report_undelivered`](crate::Agent::report_undelivered).
    pub fn report_undelivered(&mut self, signal: &Signal) {
        self.row.report_undelivered(&self.engine.program, signal);
    }

    /// As [`Agent::wake`](crate::Agent::wake).
    pub fn wake(&mut self) {
        self.row.wake(&self.engine.program);
    }

    /// As [`Agent::take_fault`](crate::Agent::take_fault).
    pub fn take_fault(&mut self) -> Option<Fault> {
        self.row.take_fault(&self.engine.program).inspect(|fault| self.connection.report_fault(fault))
    }

    /// As [`Agent::describe`](crate::Agent::describe).
    #[inline]
    pub fn describe(&mut self, badge: impl FnOnce() -> Badge) {
        self.connection.describe(badge);
    }

    /// What it is doing.
    pub fn activity(&self) -> Activity<'_> {
        self.row.activity(&self.engine.program)
    }
}

impl<T: Tasks> fmt::Debug for Member<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Member").field("handle", &self.handle).field("active", &self.activity()).finish()
    }
}

/// For an agent that has sat out frames, is suspended, has a time scale or something to abort, or is being traced.
#[inline(never)]
fn finish_unusual_tick<T: Tasks>(
    engine: &Engine<T>,
    (mut row, backlog, connection): (Row<'_>, &mut Backlog<T>, Connection<'_>),
    [last_ticked, frame_start, clock]: [u64; 3],
    unsteady: Unsteady,
    context: &mut Context<'_, '_, '_, T>,
    budget: u32,
    trace: &mut impl Trace,
) -> (Status, u32) {
    let agent = row.activity(&engine.program);
    let (scaled, frame_start) = (agent.scaled_clock(), agent.clock_at(frame_start));
    if row.core.control.has(Control::LEFTOVER) && !agent.is_frozen() {
        backlog.abort_leftovers(engine, row.reborrow(), context, trace);
    }
    let sat_out = if last_ticked < frame_start { frame_start } else { 0 };
    let now = Now { clock, sat_out: sat_out.max(backlog.sat_out(row.index)) };
    let outcome = if let Some(scaled) = scaled {
        tick_scaled(engine, (row.reborrow(), connection), scaled, now, context, budget, trace)
    } else if connection.is_wanted() {
        connection.tick(engine, row.reborrow(), now, context, budget, trace)
    } else {
        engine.finish(row.reborrow(), now, unsteady, context, budget, trace)
    };
    if now.sat_out > 0 {
        let is_used = row.core.control.pc() == 0 && row.core.cursor >= now.sat_out;
        backlog.set_sat_out(row.index, if is_used { 0 } else { now.sat_out });
    }
    outcome
}

/// An agent that [`Crowd::despawn`](crate::Crowd::despawn) is removing.
pub struct Leaving<'a, T: Tasks>(pub(super) Member<'a, T>);

/// Shows that a [`Leaving`] agent's aborts were delivered. Only [`Leaving::abort`] makes one.
pub struct Aborted(());

impl<T: Tasks> Leaving<'_, T> {
    /// Aborts what the agent is running.
    pub fn abort(mut self, context: &mut Context<'_, '_, '_, T>) -> Aborted {
        self.0.reset(context);
        Aborted(())
    }
}
