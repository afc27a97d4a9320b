//! Finds the nearest requests by measuring the way to each. `rtree.rs` gives the same answers with an index.

use alloc::collections::BinaryHeap;
use core::{cmp::Reverse, iter};

use super::{
    entry::Entry,
    position::{Distance, Position},
    slab::{Slab, Slot},
    sorted_slots::SortedSlots,
};

/// Requests that have a position, in the order in which they lie in memory.
#[derive(Clone, Default)]
pub(super) struct Places(SortedSlots);

impl Places {
    pub(super) fn insert(&mut self, slot: Slot, _: &Slab<Entry>) {
        self.0.insert(slot, |_| 0);
    }

    pub(super) fn remove(&mut self, slot: Slot, _: &Slab<Entry>) {
        self.0.remove(slot, 0);
    }

    /// The requests by their distance from `origin` and then by ticket, starting at `from`.
    pub(super) fn nearest<'a>(
        &'a self,
        entries: &'a Slab<Entry>,
        origin: Position,
        from: (Distance, u64),
    ) -> impl Iterator<Item = (Distance, &'a Entry)> {
        let measured = self.0.iter().filter_map(|slot| {
            let Entry { request, ticket, .. } = &entries[slot];
            let distance = Distance::between(origin, request.coordinates());
            ((distance, *ticket) >= from).then_some(Reverse((distance, *ticket, slot)))
        });
        let mut open: BinaryHeap<_> = measured.collect();
        iter::from_fn(move || open.pop().map(|Reverse((distance, _, slot))| (distance, &entries[slot])))
    }
}
