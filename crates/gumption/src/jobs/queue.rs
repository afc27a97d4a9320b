//! The requests on a board, their order, and their back-off.

use alloc::{collections::BTreeSet, sync::Arc, vec::Vec};
use core::time::Duration;

use gumption_script::value::EntityId;

use super::{
    entry::{Attempts, Entry},
    failure::Failure,
    position::Position,
    request::{Request, RequestId, Shapes, State},
    slab::{Slab, Slot},
    sorted_slots::SortedSlots,
    wait_list::{Rank, WaitList},
};

/// The orders in which requests are looked for. All of it follows from the entries.
#[derive(Clone, Default)]
struct Index {
    wait_lists: Vec<WaitList>,
    /// The waiting requests.
    by_arrival: SortedSlots,
    postponed: BTreeSet<(Duration, RequestId)>,
}

impl Index {
    fn insert(&mut self, slot: Slot, entries: &Slab<Entry>) {
        let entry = &entries[slot];
        match entry.state() {
            State::Waiting => {
                self.wait_lists_of(entry).for_each(|wait_list| wait_list.insert(slot, entries));
                self.by_arrival.insert(slot, |slot| entries[slot].arrival);
            }
            State::Postponed(until) => _ = self.postponed.insert((until, entry.id)),
            State::Taken(_) => {}
        }
    }

    fn remove(&mut self, slot: Slot, entries: &Slab<Entry>) {
        let entry = &entries[slot];
        match entry.state() {
            State::Waiting => {
                self.wait_lists_of(entry).for_each(|wait_list| wait_list.remove(slot, entries));
                self.by_arrival.remove(slot, entry.arrival);
            }
            State::Postponed(until) => _ = self.postponed.remove(&(until, entry.id)),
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
    /// Which slot a request has depends on what came and went before it, so no result may follow from that.
    entries: Slab<Entry>,
    by_id: SortedSlots,
    pub shapes: Shapes,
    pub last_id: u64,
    pub last_ticket: u64,
    pub last_arrival: u64,
    index: Index,
}

impl Queue {
    /// Opens the line of the next job.
    pub(crate) fn add_line<'a>(&mut self, kinds: impl Iterator<Item = &'a str>) {
        let mut wait_list = WaitList::new(kinds.map(Into::into).collect());
        for slot in self.index.by_arrival.iter() {
            if wait_list.serves(&self.entries[slot].request) {
                wait_list.insert(slot, &self.entries);
            }
        }
        self.index.wait_lists.push(wait_list);
    }

    pub(super) fn serves(&self, job: usize, request: &Request) -> bool {
        self.index.wait_lists[job].serves(request)
    }

    /// A job's waiting requests as a worker at `origin` ranks them, starting at `from`.
    pub(super) fn ranked(
        &self,
        job: usize,
        origin: Option<Position>,
        from: Rank,
    ) -> impl Iterator<Item = (Rank, &Entry)> {
        self.index.wait_lists[job].ranked(&self.entries, origin, from)
    }

    /// The waiting requests that have joined the queue, or moved in it, since this arrival.
    pub(super) fn arrived_after(&self, arrival: u64) -> impl Iterator<Item = &Entry> {
        let later = self.index.by_arrival.starting_at(arrival.saturating_add(1), |slot| self.entries[slot].arrival);
        later.map(|slot| &self.entries[slot])
    }

    pub(super) fn get(&self, id: RequestId) -> Option<&Entry> {
        self.slot(id).map(|slot| &self.entries[slot])
    }

    /// In the order of their ids.
    pub(crate) fn entries(&self) -> impl ExactSizeIterator<Item = &Entry> {
        self.by_id.iter().map(|slot| &self.entries[slot])
    }

    pub(super) fn post(&mut self, request: Request) -> &Entry {
        self.last_id += 1;
        self.last_arrival += 1;
        let ticket = self.draw_ticket();
        self.insert(Entry::new(RequestId(self.last_id), request, ticket, self.last_arrival))
    }

    /// It replaces any with the same id, which only a damaged save can bring about.
    pub(crate) fn insert(&mut self, mut entry: Entry) -> &Entry {
        self.remove(entry.id);
        self.shapes.intern(&mut entry.request);
        let slot = self.entries.insert(entry);
        self.by_id.insert(slot, |slot| self.entries[slot].id.0);
        self.index.insert(slot, &self.entries);
        &self.entries[slot]
    }

    pub(super) fn remove(&mut self, id: RequestId) -> Option<Request> {
        let slot = self.slot(id)?;
        self.index.remove(slot, &self.entries);
        self.by_id.remove(slot, id.0);
        self.entries.remove(slot).map(|entry| entry.request)
    }

    /// Says whether the request is on the board. It keeps its ticket.
    pub(crate) fn set_state(&mut self, id: RequestId, state: State) -> bool {
        self.edit(id, |entry| entry.edit_attempts(|attempts| attempts.state = state)).is_some()
    }

    pub(super) fn set_priority(&mut self, id: RequestId, priority: i32) -> bool {
        self.edit(id, |entry| entry.request = entry.request.clone().with_priority(priority)).is_some()
    }

    /// Returns the length of the back-off.
    pub(super) fn postpone(
        &mut self,
        id: RequestId,
        worker: EntityId,
        reason: Option<Arc<str>>,
        back_off: [Duration; 2],
    ) -> Option<Duration> {
        let (clock, [first, longest]) = (self.clock, back_off);
        let fail = |Attempts { state, pause, failed_by, failure, .. }: &mut Attempts| {
            let count = failure.as_ref().map_or(0, Failure::count).saturating_add(1);
            *failure = Some(Failure { worker, reason, count });
            *pause = pause.saturating_mul(2).min(longest).max(first);
            *state = State::Postponed(clock.saturating_add(*pause));
            if !failed_by.insert(worker) {
                // Nobody else wanted it, so all get a new turn.
                *failed_by = [worker].into();
            }
            *pause
        };
        self.edit(id, |entry| entry.edit_attempts(fail))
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
        let postponed = self.index.postponed.iter().filter_map(|&(_, id)| self.get(id));
        for id in postponed.filter(|entry| entry.request.kind() == kind).map(|entry| entry.id).collect::<Vec<_>>() {
            self.rejoin(id, |attempts| (attempts.pause, attempts.failed_by) = Default::default());
        }
    }

    fn rejoin(&mut self, id: RequestId, change: impl FnOnce(&mut Attempts)) {
        let (ticket, frame) = (self.draw_ticket(), self.frame);
        self.edit(id, |entry| {
            entry.ticket = ticket;
            entry.edit_attempts(|attempts| {
                (attempts.state, attempts.back_in) = (State::Waiting, frame);
                change(attempts);
            });
        });
    }

    fn draw_ticket(&mut self) -> u64 {
        self.last_ticket += 1;
        self.last_ticket
    }

    fn slot(&self, id: RequestId) -> Option<Slot> {
        let next = self.by_id.starting_at(id.0, |slot| self.entries[slot].id.0).next();
        next.filter(|&slot| self.entries[slot].id == id)
    }

    /// The one way to change an entry, which keeps the index true.
    fn edit<R>(&mut self, id: RequestId, change: impl FnOnce(&mut Entry) -> R) -> Option<R> {
        let slot = self.slot(id)?;
        self.index.remove(slot, &self.entries);
        let entry = &mut self.entries[slot];
        let result = change(entry);
        if entry.state() == State::Waiting {
            self.last_arrival += 1;
            entry.arrival = self.last_arrival;
        }
        self.index.insert(slot, &self.entries);
        Some(result)
    }
}
