//! The waiting requests of one job, in the order in which a worker looks at them.

use alloc::{boxed::Box, collections::BTreeMap, vec::Vec};
use core::{cmp::Reverse, iter};

#[cfg(feature = "spatial")]
use super::rtree::Places;
#[cfg(not(feature = "spatial"))]
use super::scan::Places;
use super::{
    position::{Distance, Position},
    request::{Request, RequestId},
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
    unplaced: BTreeMap<u64, (RequestId, Request)>,
    placed: BTreeMap<u64, (RequestId, Request)>,
    places: Places,
}

impl WaitList {
    pub(super) fn new(kinds: Vec<Box<str>>) -> Self {
        Self { kinds, levels: BTreeMap::new() }
    }

    pub(super) fn serves(&self, request: &Request) -> bool {
        self.kinds.iter().any(|kind| **kind == *request.kind())
    }

    pub(super) fn insert(&mut self, id: RequestId, request: &Request, ticket: u64) {
        let level = self.levels.entry(Reverse(request.priority())).or_default();
        if let Some(position) = request.position() {
            level.places.insert(position, ticket);
            level.placed.insert(ticket, (id, request.clone()));
        } else {
            level.unplaced.insert(ticket, (id, request.clone()));
        }
    }

    pub(super) fn remove(&mut self, request: &Request, ticket: u64) {
        let priority = Reverse(request.priority());
        let Some(level) = self.levels.get_mut(&priority) else { return };
        if let Some(position) = request.position() {
            level.places.remove(position, ticket);
            level.placed.remove(&ticket);
        } else {
            level.unplaced.remove(&ticket);
        }
        if level.placed.is_empty() && level.unplaced.is_empty() {
            self.levels.remove(&priority);
        }
    }

    /// The requests as a worker at `origin` ranks them, starting at `from`.
    pub(super) fn ranked(
        &self,
        origin: Option<Position>,
        from: Rank,
    ) -> impl Iterator<Item = (Rank, &(RequestId, Request))> {
        self.levels.range(from.priority..).flat_map(move |(&priority, level)| {
            let from = from.max(Rank { priority, ..Rank::FIRST });
            let queued = level.by_ticket(from.ticket, origin.is_none()).take_while(move |_| from.distance.is_none());
            let start = from.distance.map(|distance| (distance, from.ticket)).unwrap_or_default();
            let origin = origin.filter(|_| !level.placed.is_empty());
            let nearest = origin.into_iter().flat_map(move |origin| level.places.nearest(origin, start));
            let nearest = nearest.filter_map(move |(distance, ticket)| {
                Some((Rank { priority, distance: Some(distance), ticket }, level.placed.get(&ticket)?))
            });
            queued.map(move |(&ticket, request)| (Rank { priority, distance: None, ticket }, request)).chain(nearest)
        })
    }
}

impl Level {
    fn by_ticket(&self, from: u64, with_placed: bool) -> impl Iterator<Item = (&u64, &(RequestId, Request))> {
        let mut unplaced = self.unplaced.range(from..).peekable();
        let mut placed = if with_placed { self.placed.range(from..) } else { Default::default() }.peekable();
        iter::from_fn(move || {
            let is_earlier = |&(ticket, _): &(&u64, _)| unplaced.peek().is_none_or(|&(other, _)| ticket < other);
            placed.next_if(is_earlier).or_else(|| unplaced.next())
        })
    }
}
