//! The queue of signals, and claims.

use gumption::Status::{self, Failure, Running};

use super::{Lane, MS, Model, Outcome};
use crate::{
    generate::{Key, Place, Signal, Spec},
    world::SIGNAL_LIMIT,
};

/// A place's name, and the value that it is for.
pub(crate) type Claimed = (&'static str, Option<i64>);

pub(super) struct Waiting {
    signal: Signal,
    value: Option<i64>,
    came_at: u64,
}

impl Model<'_> {
    pub(crate) fn signal(&mut self, signal: Signal, value: Option<i64>) {
        self.is_hit_due |= signal == Signal::Hit;
        self.nodes.iter_mut().filter_map(|node| node.nap.as_mut()).for_each(|(due, _)| *due = 0);
        if self.sample.specs.iter().any(|spec| matches!(spec, Spec::Receive { signal: own, .. } if *own == signal)) {
            self.queue.push(Waiting { signal, value, came_at: self.clock });
        }
        if self.queue.iter().filter(|waiting| waiting.signal == signal).count() > SIGNAL_LIMIT as usize {
            self.take_oldest(signal);
            self.has_fault = true;
        }
    }

    /// Hands the agent what it has sent to itself.
    pub(super) fn deliver_sent(&mut self) {
        std::mem::take(&mut self.sent).into_iter().for_each(|(signal, value)| self.signal(signal, value));
    }

    pub(crate) fn waiting_signals(&self) -> Vec<(String, Option<i64>)> {
        self.queue.iter().map(|waiting| (waiting.signal.to_string(), waiting.value)).collect()
    }

    fn take_oldest(&mut self, signal: Signal) -> Option<Waiting> {
        self.queue.iter().position(|waiting| waiting.signal == signal).map(|at| self.queue.remove(at))
    }

    pub(super) fn receive(&mut self, id: usize, signal: Signal, into: Option<Key>, within: Option<u64>) -> Status {
        if let Some(within) = within.filter(|_| self.queue.iter().any(|waiting| waiting.signal == signal)) {
            let (within, clock) = (within * MS + self.draw_extra(id), self.clock);
            self.queue.retain(|waiting| waiting.signal != signal || clock - waiting.came_at <= within);
        }
        let Some(Waiting { value, .. }) = self.take_oldest(signal) else { return Failure };
        match (into, signal) {
            (None, _) => {}
            (Some(key), Signal::Hit) => *self.key(id, key) = value,
            (Some(_), Signal::Call) => self.e = value.is_some(),
        }
        Status::Success
    }

    pub(super) fn claim(&mut self, id: usize, resumed: bool, place: Place, lane: &mut Lane) -> Outcome {
        if !resumed {
            if lane.owed.contains(&id) {
                self.deliver(lane);
            }
            let wanted = (place.name(), if let Place::Cover(key) = place { self.read(id, key) } else { None });
            if self.claimed_by_others.iter().filter(|&&other| other == wanted).count() >= place.slots() {
                return Ok(Failure);
            }
            self.nodes[id].claimed = Some(wanted);
        }
        let status = self.node(self.nodes[id].children[0], lane)?;
        if status != Running {
            // What still uses the place is aborted before that is given back.
            self.deliver_inside(id, lane);
            self.nodes[id].claimed = None;
        }
        Ok(status)
    }

    pub(crate) fn has_claimed(&self, place: Claimed) -> bool {
        self.nodes.iter().any(|node| node.claimed == Some(place))
    }
}
