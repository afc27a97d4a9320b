//! Finds the nearest requests by measuring the way to each. `rtree.rs` gives the same answers with an index.

use alloc::collections::{BTreeMap, BinaryHeap};
use core::{cmp::Reverse, iter};

use super::position::{Distance, Position};

/// The tickets of requests, by where those are.
#[derive(Clone, Default)]
pub(super) struct Places(BTreeMap<u64, Position>);

impl Places {
    pub(super) fn insert(&mut self, position: Position, ticket: u64) {
        self.0.insert(ticket, position);
    }

    pub(super) fn remove(&mut self, _: Position, ticket: u64) {
        self.0.remove(&ticket);
    }

    /// The tickets by their distance from `origin` and then by number, starting at `from`.
    pub(super) fn nearest(&self, origin: Position, from: (Distance, u64)) -> impl Iterator<Item = (Distance, u64)> {
        let measured = self.0.iter().map(|(&ticket, &position)| (Distance::between(origin, position), ticket));
        let mut open: BinaryHeap<_> = measured.filter(|&next| next >= from).map(Reverse).collect();
        iter::from_fn(move || open.pop().map(|Reverse(next)| next))
    }
}
