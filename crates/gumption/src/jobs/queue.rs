//! The requests on a board, their order, and their back-off.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    vec::Vec,
};
use core::time::Duration;

use gumption_script::value::EntityId;

use super::{
    request::{Request, RequestId, State},
    wait_list::WaitList,
};

#[derive(Clone)]
pub(crate) struct Entry {
    pub request: Request,
    pub state: State,
    /// Its place in the queue, drawn on joining the back.
    pub ticket: u64,
    /// Drawn each time that it becomes open or changes its priority, so that a long search can tell what is new.
    pub arrival: u64,
    /// Its last back-off, which the next doubles.
    pub pause: Duration,
    /// Those who have had their turn at it.
    pub failed_by: BTreeSet<EntityId>,
    /// The frame in which it last came back from a back-off.
    pub back_in: u64,
}

impl Entry {
    /// Whether a worker must leave it to others for this frame. Otherwise one that is early in the game's loop and
    /// cannot do it would take it each time it came back, and one that can would never see it.
    pub(super) fn is_others_turn(&self, worker: EntityId, frame: u64) -> bool {
        self.back_in == frame && self.failed_by.contains(&worker)
    }
}

/// The orders in which requests are looked for. All of it follows from the entries.
#[derive(Clone, Default)]
struct Index {
    wait_lists: Vec<WaitList>,
    arrivals: BTreeSet<(u64, RequestId)>,
    postponed: BTreeSet<(Duration, RequestId)>,
}

impl Index {
    fn insert(&mut self, id: RequestId, entry: &Entry) {
        match entry.state {
            State::Waiting => {
                self.wait_lists_of(entry).for_each(|wait_list| wait_list.insert(id, &entry.request, entry.ticket));
                self.arrivals.insert((entry.arrival, id));
            }
            State::Postponed(until) => _ = self.postponed.insert((until, id)),
            State::Taken(_) => {}
        }
    }

    fn remove(&mut self, id: RequestId, entry: &Entry) {
        match entry.state {
            State::Waiting => {
                self.wait_lists_of(entry).for_each(|wait_list| wait_list.remove(&entry.request, entry.ticket));
                self.arrivals.remove(&(entry.arrival, id));
            }
            State::Postponed(until) => _ = self.postponed.remove(&(until, id)),
            State::Taken(_) => {}
        }
    }

    fn wait_lists_of(&mut self, entry: &Entry) -> impl Iterator<Item = &mut WaitList> {
        self.wait_lists.iter_mut().filter(|wait_list| wait_list.serves(&entry.request))
    }
}

#[derive(Clone, Default)]
pub(crate) struct Queue {
    pub clock: Duration,
    pub frame: u64,
    entries: BTreeMap<RequestId, Entry>,
    pub last_id: u64,
    pub last_ticket: u64,
    pub last_arrival: u64,
    index: Index,
}

impl Queue {
    /// Opens the line of the next job.
    pub(crate) fn add_line<'a>(&mut self, kinds: impl Iterator<Item = &'a str>) {
        let mut wait_list = WaitList::new(kinds.map(Into::into).collect());
        for (id, entry) in self.entries() {
            if entry.state == State::Waiting && wait_list.serves(&entry.request) {
                wait_list.insert(id, &entry.request, entry.ticket);
            }
        }
        self.index.wait_lists.push(wait_list);
    }

    pub(super) fn wait_list(&self, job: usize) -> &WaitList {
        &self.index.wait_lists[job]
    }

    /// The waiting requests that have joined the queue, or moved in it, since this arrival.
    pub(super) fn arrived_after(&self, arrival: u64) -> impl Iterator<Item = (RequestId, &Entry)> {
        let later = self.index.arrivals.range((arrival.saturating_add(1), RequestId(0))..);
        later.filter_map(|&(_, id)| Some((id, self.get(id)?)))
    }

    pub(super) fn get(&self, id: RequestId) -> Option<&Entry> {
        self.entries.get(&id)
    }

    pub(crate) fn entries(&self) -> impl ExactSizeIterator<Item = (RequestId, &Entry)> {
        self.entries.iter().map(|(&id, entry)| (id, entry))
    }

    pub(super) fn post(&mut self, request: Request) -> RequestId {
        self.last_id += 1;
        self.last_arrival += 1;
        let (id, ticket, arrival) = (RequestId(self.last_id), self.draw_ticket(), self.last_arrival);
        let (pause, failed_by) = Default::default();
        self.insert(id, Entry { request, state: State::Waiting, ticket, arrival, pause, failed_by, back_in: 0 });
        id
    }

    pub(crate) fn insert(&mut self, id: RequestId, entry: Entry) {
        self.index.insert(id, &entry);
        self.entries.insert(id, entry);
    }

    pub(super) fn remove(&mut self, id: RequestId) -> Option<Request> {
        let entry = self.entries.remove(&id)?;
        self.index.remove(id, &entry);
        Some(entry.request)
    }

    /// Says whether the request is on the board. It keeps its ticket.
    pub(crate) fn set_state(&mut self, id: RequestId, state: State) -> bool {
        self.edit(id, |entry| entry.state = state).is_some()
    }

    pub(super) fn set_priority(&mut self, id: RequestId, priority: i32) -> bool {
        self.edit(id, |entry| entry.request = entry.request.clone().with_priority(priority)).is_some()
    }

    /// Returns the length of the back-off.
    pub(super) fn postpone(&mut self, id: RequestId, worker: EntityId, back_off: [Duration; 2]) -> Option<Duration> {
        let (clock, [first, longest]) = (self.clock, back_off);
        self.edit(id, |entry| {
            entry.pause = entry.pause.saturating_mul(2).min(longest).max(first);
            entry.state = State::Postponed(clock.saturating_add(entry.pause));
            if !entry.failed_by.insert(worker) {
                // Nobody else wanted it, so all get a new turn.
                entry.failed_by = [worker].into();
            }
            entry.pause
        })
    }

    pub(super) fn advance(&mut self, dt: Duration) {
        self.clock = self.clock.saturating_add(dt);
        self.frame += 1;
        while let Some(&(_, id)) = self.index.postponed.first().filter(|&&(until, _)| until <= self.clock) {
            self.rejoin(id, |_| {});
        }
    }

    /// Ends the back-off of a kind's requests, and forgets their failures.
    pub(super) fn retry(&mut self, kind: &str) {
        let postponed = self.index.postponed.iter().map(|&(_, id)| id);
        for id in postponed.filter(|id| self.entries[id].request.kind() == kind).collect::<Vec<_>>() {
            self.rejoin(id, |entry| (entry.pause, entry.failed_by) = Default::default());
        }
    }

    fn rejoin(&mut self, id: RequestId, change: impl FnOnce(&mut Entry)) {
        let (ticket, frame) = (self.draw_ticket(), self.frame);
        self.edit(id, |entry| {
            (entry.state, entry.ticket, entry.back_in) = (State::Waiting, ticket, frame);
            change(entry);
        });
    }

    fn draw_ticket(&mut self) -> u64 {
        self.last_ticket += 1;
        self.last_ticket
    }

    /// The one way to change an entry, which keeps the index true.
    fn edit<R>(&mut self, id: RequestId, change: impl FnOnce(&mut Entry) -> R) -> Option<R> {
        let entry = self.entries.get_mut(&id)?;
        self.index.remove(id, entry);
        let result = change(entry);
        if entry.state == State::Waiting {
            self.last_arrival += 1;
            entry.arrival = self.last_arrival;
        }
        self.index.insert(id, entry);
        Some(result)
    }
}
