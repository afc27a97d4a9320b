//! What one agent did in one tick, kept so that it can be printed or compared.

use std::{collections::BTreeMap, mem::take, time::Duration};

use gumption::{
    __private::Note,
    Activity, Agent, Event, EventKind, Kind, NodeId, Options, Plain, Recipient, Signal, Status, Trace, Value,
    record::{Input, Replay, ReplayedTick},
};

use crate::error::Result;

/// The steps after which a tick is given up. Every step may be recorded, so this also bounds memory.
pub const MOST_STEPS: u32 = 10_000_000;

/// The entry tree's keys, and what each holds.
pub type Keys = BTreeMap<String, Option<Value>>;

/// What a task was given in one call. A bare value has no name, and an empty key no value.
pub type Settings = Vec<(Option<String>, Option<Value>)>;

pub struct Record {
    /// The time that the tick was handed, by the agent's own clock.
    pub dt: Duration,
    pub status: Status,
    pub suspended: bool,
    pub frozen: bool,
    /// The states that it is in afterwards, outer ones first.
    pub states: Vec<String>,
    /// The steps that its plan has yet to finish afterwards.
    pub plan: Vec<NodeId>,
    /// The leaves that are running afterwards.
    pub active: Vec<NodeId>,
    pub keys: Keys,
    pub entries: Vec<Entry>,
    /// Those of the call that is being made.
    settings: Settings,
}

pub struct Entry {
    pub node: NodeId,
    pub what: EntryKind,
    /// If it tells of a task's answer.
    pub settings: Settings,
}

#[derive(PartialEq)]
pub enum EntryKind {
    Tested(Status),
    Did(Status),
    Ticked {
        first: bool,
        dt: Duration,
        status: Status,
    },
    Began,
    Waited,
    Aborted {
        by: Option<NodeId>,
    },
    Paused,
    Followed,
    Entered,
    Sent(Signal),
    Received(Option<Value>),
    Claimed,
    /// With the seeds of the agents that hold the places.
    Refused(Vec<u64>),
    /// With the plan's steps.
    Planned(Vec<NodeId>),
    /// With the node that is to blame, which may be the planner itself.
    NoPlan(NodeId),
    Offered(Value),
    Scored(f64),
    Chosen(f64),
    Fault(Box<str>),
    Reset,
}

impl EntryKind {
    pub fn is_answer(&self) -> bool {
        matches!(self, Self::Tested(_) | Self::Did(_) | Self::Ticked { .. } | Self::Offered(_) | Self::Scored(_))
    }
}

impl Default for Record {
    fn default() -> Self {
        Self {
            dt: Duration::ZERO,
            status: Status::Running,
            suspended: false,
            frozen: false,
            states: Vec::new(),
            plan: Vec::new(),
            active: Vec::new(),
            keys: Keys::new(),
            entries: Vec::new(),
            settings: Settings::new(),
        }
    }
}

impl Record {
    /// Resets the agent, and adds the aborts to the record.
    pub fn reset<C: 'static>(&mut self, agent: &mut Agent<Plain<C>>, context: &mut C, trace: impl Trace) {
        agent.reset_with(None, context, Options::new().trace((&mut *self, trace)));
    }

    /// Ticks the agent, and adds what it does to the record. A second call continues a suspended tick.
    pub fn tick<C: 'static>(
        &mut self,
        agent: &mut Agent<Plain<C>>,
        context: &mut C,
        dt: Duration,
        budget: u32,
        trace: impl Trace,
    ) {
        let options = Options::new().budget(budget).trace((&mut *self, trace));
        self.status = agent.tick_with(dt, context, options);
        let scale = agent.time_scale();
        let scaled = Duration::try_from_secs_f64(dt.as_secs_f64() * scale).unwrap_or(Duration::MAX);
        (self.dt, self.frozen) = (self.dt.saturating_add(if scale == 1.0 { dt } else { scaled }), scale == 0.0);
        self.end(agent.activity());
    }

    /// The next tick of a replay. Its nodes are those of the tree that the replay has afterwards.
    pub fn replayed(replay: &mut Replay) -> Result<Option<(Self, ReplayedTick)>> {
        let mut record = Self::default();
        let Some(tick) = replay.step(&mut record)? else { return Ok(None) };
        let mut after_a_reset = tick.inputs.iter().skip_while(|input| !matches!(input, Input::Reset(_)));
        if after_a_reset.any(|input| *input == Input::Gap) {
            // The agent that was reset may have had another tree.
            record
                .entries
                .drain(..record.entries.iter().rposition(|entry| entry.what == EntryKind::Reset).unwrap_or(0));
            record.entries.retain(|entry| entry.what != EntryKind::Reset);
        }
        (record.dt, record.status) = (tick.dt, tick.status);
        record.end(replay.activity());
        Ok(Some((record, tick)))
    }

    fn end(&mut self, agent: Activity<'_>) {
        self.suspended = agent.is_suspended();
        self.states = agent.states().map(Into::into).collect();
        self.plan = agent.plan().map(|step| step.node().id()).collect();
        self.active.clear();
        self.active.extend(agent.active().map(|place| place.node().id()));
        self.keys = agent.keys().map(|(key, held)| (key.into(), held.cloned())).collect();
    }

    pub fn faults(&self) -> impl Iterator<Item = &str> {
        self.entries
            .iter()
            .filter_map(|entry| if let EntryKind::Fault(fault) = &entry.what { Some(&**fault) } else { None })
    }
}

impl Trace for &mut Record {
    const TAKES_NOTES: bool = true;

    fn note(&mut self, note: Note<'_>) {
        if let Some(settings) = note.settings() {
            self.settings = settings.map(|(name, value)| (name.map(Into::into), value)).collect();
        }
    }

    fn event(&mut self, event: Event<'_>) {
        let node = event.place.node();
        let what = match event.kind {
            EventKind::Tested { status, .. } => EntryKind::Tested(status),
            EventKind::Did { status, .. } => EntryKind::Did(status),
            EventKind::Ticked { first, dt, status, .. } => EntryKind::Ticked { first, dt, status },
            // A state with no branch is its own leaf.
            EventKind::Began | EventKind::Aborted { .. } if node.kind() == Kind::State => return,
            EventKind::Began => EntryKind::Began,
            EventKind::Paused => EntryKind::Paused,
            EventKind::Followed => EntryKind::Followed,
            EventKind::Entered => EntryKind::Entered,
            EventKind::Sent(signal) => EntryKind::Sent(signal.clone()),
            EventKind::Received(value) => EntryKind::Received(value.cloned()),
            EventKind::Claimed => EntryKind::Claimed,
            EventKind::Refused(holders) => EntryKind::Refused(holders.into()),
            EventKind::Planned(steps) => EntryKind::Planned(steps.iter().map(|step| step.node().id()).collect()),
            EventKind::NoPlan(obstacle) => EntryKind::NoPlan(obstacle.node().id()),
            EventKind::Finished(Status::Success) if node.kind() == Kind::Effect => EntryKind::Did(Status::Success),
            EventKind::Finished(_) if node.kind() == Kind::Wait => EntryKind::Waited,
            EventKind::Finished(Status::Success) if node.kind() == Kind::Await => EntryKind::Waited,
            EventKind::Finished(Status::Failure) if node.kind() == Kind::Receive => EntryKind::Tested(Status::Failure),
            EventKind::Finished(status) if matches!(node.kind(), Kind::Check | Kind::On) => EntryKind::Tested(status),
            EventKind::Finished(status) if matches!(node.kind(), Kind::Set | Kind::Refresh) => EntryKind::Did(status),
            EventKind::Offered(target) => EntryKind::Offered(target.clone()),
            EventKind::Aborted { by, .. } => EntryKind::Aborted { by: by.map(|place| place.node().id()) },
            EventKind::Scored(score) => EntryKind::Scored(score),
            EventKind::Chosen(score) => EntryKind::Chosen(score),
            EventKind::Fault(fault) => EntryKind::Fault(fault.to_string().into()),
            EventKind::Reset => EntryKind::Reset,
            _ => return,
        };
        let settings = if what.is_answer() && node.task().is_some() { take(&mut self.settings) } else { Vec::new() };
        self.entries.push(Entry { node: node.id(), what, settings });
    }
}

/// Does the game's part for an agent that is a squad of one. What it has sent to others goes nowhere.
pub fn deliver_signals<C: 'static>(agent: &mut Agent<Plain<C>>, hears_squad: bool) {
    // A tick that is cut into calls must not hear more than a whole one.
    while !agent.is_suspended()
        && let Some(signal) = agent.take_sent()
    {
        if hears_squad && signal.to() == Recipient::Squad {
            agent.signal_with(signal.name(), signal.value().cloned());
        }
    }
}
