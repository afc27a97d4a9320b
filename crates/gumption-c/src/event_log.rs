//! Keeps a traced agent's events until the game takes them, so that no callback runs in mid-step.

use std::collections::VecDeque;

use gumption::{Event, EventKind, Status, Trace, Value};

use crate::{
    api::events::{
        GUMPTION_MAX_EVENTS,
        GumptionEventKind::{self, *},
    },
    place::OwnedPlace,
};

#[derive(Clone, Default)]
pub(crate) struct EventLog {
    /// Oldest first.
    pub events: VecDeque<OwnedEvent>,
    /// Dropped since the game last took one.
    pub lost: usize,
}

#[derive(Clone)]
pub(crate) struct OwnedEvent {
    pub kind: GumptionEventKind,
    pub place: OwnedPlace,
    pub status: Status,
    pub text: String,
    pub value: Option<Value>,
}

impl Trace for &mut EventLog {
    fn event(&mut self, event: Event<'_>) {
        if self.events.len() == GUMPTION_MAX_EVENTS {
            self.events.pop_front();
            self.lost += 1;
        }
        self.events.push_back(OwnedEvent::of(event));
    }
}

impl OwnedEvent {
    fn of(Event { place, kind, .. }: Event<'_>) -> Self {
        let status = match kind {
            EventKind::Tested { status, .. }
            | EventKind::Did { status, .. }
            | EventKind::Ticked { status, .. }
            | EventKind::Finished(status) => status,
            _ => Status::Running,
        };
        let owned = |text: Option<&str>| text.map(String::from);
        let subject = || owned(place.node().subject());
        let (kind, text, value) = match kind {
            EventKind::Tested { reason, .. } => (GUMPTION_EVENT_TESTED, owned(reason), None),
            EventKind::Did { reason, .. } => (GUMPTION_EVENT_DID, owned(reason), None),
            EventKind::Ticked { dt, reason, .. } => (GUMPTION_EVENT_TICKED, owned(reason), Some(dt.into())),
            EventKind::Began => (GUMPTION_EVENT_BEGAN, None, None),
            EventKind::Aborted { by, .. } => (GUMPTION_EVENT_ABORTED, by.map(|by| by.to_string()), None),
            EventKind::Paused => (GUMPTION_EVENT_PAUSED, None, None),
            EventKind::Followed => (GUMPTION_EVENT_FOLLOWED, subject(), None),
            EventKind::Entered => (GUMPTION_EVENT_ENTERED, subject(), None),
            EventKind::Left => (GUMPTION_EVENT_LEFT, subject(), None),
            EventKind::Received(value) => (GUMPTION_EVENT_RECEIVED, subject(), value.cloned()),
            EventKind::Claimed => (GUMPTION_EVENT_CLAIMED, subject(), None),
            EventKind::Refused(holders) => {
                let holders: Vec<_> = holders.iter().map(u64::to_string).collect();
                (GUMPTION_EVENT_REFUSED, subject(), Some(holders.join(" ").as_str().into()))
            }
            EventKind::Planned(steps) => {
                let names: Vec<_> = steps.iter().map(|step| step.node().name()).collect();
                (GUMPTION_EVENT_PLANNED, Some(names.join(", ")), Some(Value::Int(steps.len() as i64)))
            }
            EventKind::NoPlan(obstacle) => (GUMPTION_EVENT_NO_PLAN, Some(obstacle.to_string()), None),
            EventKind::Sent(signal) => (GUMPTION_EVENT_SENT, Some(signal.name().into()), signal.value().cloned()),
            EventKind::Finished(_) => (GUMPTION_EVENT_FINISHED, None, None),
            EventKind::Skipped => (GUMPTION_EVENT_SKIPPED, None, None),
            EventKind::Yielded => (GUMPTION_EVENT_YIELDED, None, None),
            EventKind::Scored(score) => (GUMPTION_EVENT_SCORED, None, score.is_finite().then(|| score.into())),
            EventKind::Offered(target) => (GUMPTION_EVENT_OFFERED, None, Some(target.clone())),
            EventKind::Picked(child) => (GUMPTION_EVENT_PICKED, None, Some(Value::Int(child as i64))),
            EventKind::Chosen(score) => (GUMPTION_EVENT_CHOSEN, None, Some(score.into())),
            EventKind::Fault(fault) => (GUMPTION_EVENT_FAULT, Some(fault.to_string()), None),
            EventKind::Suspended => (GUMPTION_EVENT_SUSPENDED, None, None),
            EventKind::Reset => (GUMPTION_EVENT_RESET, None, None),
            _ => (GUMPTION_EVENT_OTHER, None, None),
        };
        Self { kind, place: OwnedPlace::of(place), status, text: text.unwrap_or_default(), value }
    }
}
