//! The traces that a script has put on an agent.

use gumption::{Event, EventKind, Explainer, Node, Place, Status, Trace, record::Recorder};

use crate::{
    data::{Data, fields},
    objects::readable,
};

#[derive(Default)]
pub(crate) struct Watch {
    /// Those that the script has not been told of.
    pub events: Option<Vec<Data>>,
    pub explainer: Option<Explainer>,
    pub recorder: Option<Recorder>,
}

impl Watch {
    pub(crate) fn is_on(&self) -> bool {
        self.events.is_some() || self.explainer.is_some() || self.recorder.is_some()
    }

    pub(crate) fn trace(&mut self) -> impl Trace {
        let events = self.events.as_mut().map(|events| |event: Event<'_>| events.push(describe(event)));
        (events, (self.explainer.as_mut(), self.recorder.as_mut()))
    }
}

pub(crate) fn word(status: Status) -> &'static str {
    match status {
        Status::Failure => "failure",
        Status::Success => "success",
        Status::Running => "running",
    }
}

pub(crate) fn describe_fault(message: &str, node: Node<'_>) -> Data {
    let place = node.position();
    let (file, line) = (place.as_ref().map(|place| place.file()), place.as_ref().map(|place| place.line()));
    fields! { message: readable(message), name: node.name(), file: file, line: line }
}

fn describe(Event { place, kind, .. }: Event<'_>) -> Data {
    let name = |place: Place<'_>| Data::from(place.node().name());
    let (kind, details) = match kind {
        EventKind::Tested { status, reason, .. } => ("tested", fields! { status: word(status), reason: reason }),
        EventKind::Did { status, reason, .. } => ("did", fields! { status: word(status), reason: reason }),
        EventKind::Ticked { first, dt, status, reason, .. } => {
            ("ticked", fields! { first: first, dt: dt, status: word(status), reason: reason })
        }
        EventKind::Aborted { by, .. } => ("aborted", fields! { by: by.map(name) }),
        EventKind::Finished(status) => ("finished", fields! { status: word(status) }),
        EventKind::Sent(signal) => ("sent", fields! { signal: signal.name(), value: signal.value() }),
        EventKind::Received(value) => ("received", fields! { value: value }),
        EventKind::Offered(value) => ("offered", fields! { value: value }),
        EventKind::Scored(score) => ("scored", fields! { score: score }),
        EventKind::Chosen(score) => ("chosen", fields! { score: score }),
        EventKind::Planned(steps) => ("planned", fields! { steps: Data::list(steps.iter().copied().map(name)) }),
        EventKind::NoPlan(check) => ("unplanned", fields! { by: name(check) }),
        EventKind::Fault(fault) => ("fault", fields! { reason: readable(&fault.to_string()) }),
        EventKind::Began => ("began", Data::Nil),
        EventKind::Paused => ("paused", Data::Nil),
        EventKind::Followed => ("followed", Data::Nil),
        EventKind::Entered => ("entered", Data::Nil),
        EventKind::Left => ("left", Data::Nil),
        EventKind::Claimed => ("claimed", Data::Nil),
        EventKind::Refused(_) => ("refused", Data::Nil),
        EventKind::Skipped => ("skipped", Data::Nil),
        EventKind::Yielded => ("yielded", Data::Nil),
        EventKind::Suspended => ("suspended", Data::Nil),
        EventKind::Reset => ("reset", Data::Nil),
        _ => ("other", Data::Nil),
    };
    let line = place.node().position().map(|position| position.line());
    fields! { kind: kind, name: name(place), path: place.to_string(), line: line }.with(details)
}
