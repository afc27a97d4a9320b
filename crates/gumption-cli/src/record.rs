//! What one agent did in one tick, kept so that it can be printed or compared.

use std::{collections::BTreeMap, time::Duration};

use gumption::{
    Activity, Agent, Event, EventKind, Kind, NodeId, Options, Plain, Status, Trace, Value,
    record::{Input, Replay, ReplayedTick},
};

use crate::error::Result;

/// The steps after which a tick is given up. Every step may be recorded, so this also bounds memory.
pub(crate) const MOST_STEPS: u32 = 10_000_000;

/// The entry tree's keys, and what each holds.
pub(crate) type Keys = BTreeMap<String, Option<Value>>;

pub(crate) struct Record {
    /// The time that the tick was handed.
    pub dt: Duration,
    pub status: Status,
    pub suspended: bool,
    /// The leaves that are running afterwards.
    pub active: Vec<NodeId>,
    pub keys: Keys,
    pub entries: Vec<Entry>,
}

pub(crate) struct Entry {
    pub node: NodeId,
    pub what: EntryKind,
}

#[derive(PartialEq)]
pub(crate) enum EntryKind {
    Tested(Status),
    Did(Status),
    Ticked { first: bool, dt: Duration, status: Status },
    Began,
    Waited,
    Aborted { by: Option<NodeId> },
    Paused,
    Followed,
    Entered,
    Offered(Value),
    Scored(f64),
    Chosen(f64),
    Fault(Box<str>),
    Reset,
}

impl Record {
    pub(crate) fn new() -> Self {
        Self {
            dt: Duration::ZERO,
            status: Status::Running,
            suspended: false,
            active: Vec::new(),
            keys: Keys::new(),
            entries: Vec::new(),
        }
    }

    /// Resets the agent, and adds the aborts to the record.
    pub(crate) fn reset<C: 'static>(&mut self, agent: &mut Agent<Plain<C>>, context: &mut C, trace: impl Trace) {
        agent.reset_with(None, context, Options::new().trace((|event: Event<'_>| self.add(event), trace)));
    }

    /// Ticks the agent, and adds what it does to the record. A second call continues a suspended tick.
    pub(crate) fn tick<C: 'static>(
        &mut self,
        agent: &mut Agent<Plain<C>>,
        context: &mut C,
        dt: Duration,
        budget: u32,
        trace: impl Trace,
    ) {
        let options = Options::new().budget(budget).trace((|event: Event<'_>| self.add(event), trace));
        self.status = agent.tick_with(dt, context, options);
        self.dt += dt;
        self.end(agent.activity());
    }

    /// The next tick of a replay. Its nodes are those of the tree that the replay has afterwards.
    pub(crate) fn replayed(replay: &mut Replay) -> Result<Option<(Self, ReplayedTick)>> {
        let mut record = Self::new();
        let Some(tick) = replay.step(|event: Event<'_>| record.add(event))? else { return Ok(None) };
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
        self.active.clear();
        self.active.extend(agent.active().map(|place| place.node().id()));
        self.keys = agent.keys().map(|(key, held)| (key.into(), held.cloned())).collect();
    }

    pub(crate) fn faults(&self) -> impl Iterator<Item = &str> {
        self.entries
            .iter()
            .filter_map(|entry| if let EntryKind::Fault(fault) = &entry.what { Some(&**fault) } else { None })
    }

    fn add(&mut self, event: Event<'_>) {
        let node = event.place.node();
        let what = match event.kind {
            EventKind::Tested { status, .. } => EntryKind::Tested(status),
            EventKind::Did { status, .. } => EntryKind::Did(status),
            EventKind::Ticked { first, dt, status, .. } => EntryKind::Ticked { first, dt, status },
            EventKind::Began => EntryKind::Began,
            EventKind::Paused => EntryKind::Paused,
            EventKind::Followed => EntryKind::Followed,
            EventKind::Entered => EntryKind::Entered,
            EventKind::Finished(_) if node.kind() == Kind::Wait => EntryKind::Waited,
            EventKind::Finished(status) if matches!(node.kind(), Kind::Check | Kind::On) => EntryKind::Tested(status),
            EventKind::Finished(status) if node.kind() == Kind::Set => EntryKind::Did(status),
            EventKind::Offered(target) => EntryKind::Offered(target.clone()),
            EventKind::Aborted { by, .. } => EntryKind::Aborted { by: by.map(|place| place.node().id()) },
            EventKind::Scored(score) => EntryKind::Scored(score),
            EventKind::Chosen(score) => EntryKind::Chosen(score),
            EventKind::Fault(fault) => EntryKind::Fault(fault.to_string().into()),
            EventKind::Reset => EntryKind::Reset,
            _ => return,
        };
        self.entries.push(Entry { node: node.id(), what });
    }
}
