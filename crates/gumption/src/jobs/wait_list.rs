//! The waiting requests of one job, in the order in which a worker looks at them.

use alloc::{boxed::Box, collections::BTreeMap, vec::Vec};
use core::{cmp::Reverse, iter, mem};

#[cfg(feature = "spatial")]
use super::rtree::Places;
#[cfg(not(feature = "spatial"))]
use super::scan::Places;
use super::{
    entry::Entry,
    position::{Distance, Position},
    request::Request,
    slab::{Slab, Slot},
    sorted_slots::SortedSlots,
};

/// A request's place in that order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank {
    pub priority: Reverse<i32>,
    /// `None` unless both the worker and the request have a position.
    pub distance: Option<Distance>,
    /// Drawn on joining the queue.
    pub ticket: u64,
}

impl Rank {
    pub(super) const FIRST: Self = Self { priority: Reverse(i32::MAX), distance: None, ticket: 0 };

    pub(super) fn of(request: &Request, ticket: u64, origin: Option<Position>) -> Self {
        let distance = origin.zip(request.position()).map(|(from, to)| Distance::between(from, to));
        Self { priority: Reverse(request.priority()), distance, ticket }
    }
}

/// It holds only the kinds that the job serves, so that a search meets no others.
#[derive(Clone)]
pub(super) struct WaitList {
    kinds: Vec<Box<str>>,
    /// None is empty.
    levels: BTreeMap<Reverse<i32>, Level>,
}

/// The requests of one priority, by ticket.
#[derive(Clone, Default)]
struct Level {
    unplaced: SortedSlots,
    placed: SortedSlots,
    places: Places,
}

impl WaitList {
    pub(super) fn new(kinds: Vec<Box<str>>) -> Self {
        Self { kinds, levels: BTreeMap::new() }
    }

    pub(super) fn serves(&self, request: &Request) -> bool {
        self.kinds.iter().any(|kind| **kind == *request.kind())
    }

    pub(super) fn insert(&mut self, slot: Slot, entries: &Slab<Entry>) {
        let (request, ticket) = (&entries[slot].request, |slot| entries[slot].ticket);
        let level = self.levels.entry(Reverse(request.priority())).or_default();
        if request.position().is_some() {
            level.places.insert(slot, entries);
            level.placed.insert(slot, ticket);
        } else {
            level.unplaced.insert(slot, ticket);
        }
    }

    pub(super) fn remove(&mut self, slot: Slot, entries: &Slab<Entry>) {
        let Entry { request, ticket, .. } = &entries[slot];
        let priority = Reverse(request.priority());
        let Some(level) = self.levels.get_mut(&priority) else { return };
        if request.position().is_some() {
            level.places.remove(slot, entries);
            level.placed.remove(slot, *ticket);
        } else {
            level.unplaced.remove(slot, *ticket);
        }
        if level.placed.is_empty() && level.unplaced.is_empty() {
            self.levels.remove(&priority);
        }
    }

    /// The requests as a worker at `origin` ranks them, starting at `from`.
    pub(super) fn ranked<'a>(
        &'a self,
        entries: &'a Slab<Entry>,
        origin: Option<Position>,
        from: Rank,
    ) -> impl Iterator<Item = (Rank, &'a Entry)> {
        self.levels.range(from.priority..).flat_map(move |(&priority, level)| {
            let from = from.max(Rank { priority, ..Rank::FIRST });
            let rank = move |distance, entry: &'a Entry| (Rank { priority, distance, ticket: entry.ticket }, entry);
            let queued = level.by_ticket(entries, from.ticket, origin.is_none());
            let queued = queued.take_while(move |_| from.distance.is_none()).map(move |entry| rank(None, entry));
            let start = from.distance.map(|distance| (distance, from.ticket)).unwrap_or_default();
            let origin = origin.filter(|_| !level.placed.is_empty());
            let nearest = origin.into_iter().flat_map(move |origin| level.places.nearest(entries, origin, start));
            queued.chain(nearest.map(move |(distance, entry)| rank(Some(distance), entry)))
        })
    }
}

impl Level {
    fn by_ticket<'a>(
        &'a self,
        entries: &'a Slab<Entry>,
        from: u64,
        with_placed: bool,
    ) -> impl Iterator<Item = &'a Entry> {
        let start = |slots: &'a SortedSlots| slots.starting_at(from, |slot| entries[slot].ticket);
        let mut unplaced = start(&self.unplaced).map(|slot| &entries[slot]);
        let mut placed = if with_placed { start(&self.placed) } else { Default::default() }.map(|slot| &entries[slot]);
        let (mut next_unplaced, mut next_placed) = (unplaced.next(), placed.next());
        iter::from_fn(move || {
            if next_placed.is_some_and(|entry| next_unplaced.is_none_or(|other| entry.ticket < other.ticket)) {
                mem::replace(&mut next_placed, placed.next())
            } else {
                mem::replace(&mut next_unplaced, unplaced.next())
            }
        })
    }
}
