//! An ordered set of slots that stores no keys, and so takes little more than four bytes for each.

use alloc::{vec, vec::Vec};
use core::slice;

use super::slab::Slot;

const CHUNK: usize = 64;

/// Neighbours this small are merged. It is less than `CHUNK`, so that the next insertion does not split them again.
const MERGED: usize = CHUNK * 3 / 4;

/// Slots in the order of a key, and then of their own numbers.
///
/// The caller says what each slot's key is. That must not change while the slot is in the set.
#[derive(Clone, Default)]
pub(super) struct SortedSlots {
    /// None is empty.
    chunks: Vec<Chunk>,
    len: usize,
}

#[derive(Clone)]
struct Chunk {
    /// At most its own first, and more than the last of the chunk before.
    least: (u64, Slot),
    slots: Vec<Slot>,
}

impl SortedSlots {
    pub(super) fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub(super) fn insert(&mut self, slot: Slot, key: impl Fn(Slot) -> u64) {
        let order = |slot| (key(slot), slot);
        let new = order(slot);
        self.len += 1;
        // Most keys are drawn from a counter. Those go at the end, and leave full chunks behind them.
        if self.chunks.last().and_then(|chunk| chunk.slots.last()).is_none_or(|&last| order(last) < new) {
            match self.chunks.last_mut().filter(|last| last.slots.len() < CHUNK) {
                Some(last) => last.slots.push(slot),
                None => self.chunks.push(Chunk { least: new, slots: vec![slot] }),
            }
            return;
        }
        let mut index = self.chunk_of(new);
        if self.chunks[index].slots.len() == CHUNK {
            let slots = self.chunks[index].slots.split_off(CHUNK / 2);
            self.chunks.insert(index + 1, Chunk { least: order(slots[0]), slots });
            index = self.chunk_of(new);
        }
        let Chunk { least, slots } = &mut self.chunks[index];
        *least = new.min(*least);
        slots.insert(slots.partition_point(|&other| order(other) < new), slot);
    }

    pub(super) fn remove(&mut self, slot: Slot, key: u64) {
        let index = self.chunk_of((key, slot));
        let Some(Chunk { slots, .. }) = self.chunks.get_mut(index) else { return };
        let Some(at) = slots.iter().position(|&other| other == slot) else { return };
        slots.remove(at);
        self.len -= 1;
        if slots.is_empty() {
            self.chunks.remove(index);
        } else {
            self.merge_with_next(index);
        }
        if let Some(before) = index.checked_sub(1) {
            self.merge_with_next(before);
        }
    }

    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = Slot> {
        let mut slots = Iter { slots: [].iter(), chunks: self.chunks.iter() };
        (0..self.len).map(move |_| slots.next().expect("the chunks hold `len` slots"))
    }

    /// The slots whose key is `from` or more.
    pub(super) fn starting_at(&self, from: u64, key: impl Fn(Slot) -> u64) -> Iter<'_> {
        let (earlier, later) = self.chunks.split_at(self.chunks.partition_point(|chunk| chunk.least.0 < from));
        let slots = earlier.last().map_or(&[][..], |chunk| &chunk.slots);
        Iter { slots: slots[slots.partition_point(|&slot| key(slot) < from)..].iter(), chunks: later.iter() }
    }

    fn chunk_of(&self, order: (u64, Slot)) -> usize {
        self.chunks.partition_point(|chunk| chunk.least <= order).saturating_sub(1)
    }

    fn merge_with_next(&mut self, index: usize) {
        if let [chunk, next, ..] = &mut self.chunks[index..]
            && chunk.slots.len() + next.slots.len() <= MERGED
        {
            chunk.slots.append(&mut next.slots);
            self.chunks.remove(index + 1);
        }
    }
}

#[derive(Default)]
pub(super) struct Iter<'a> {
    slots: slice::Iter<'a, Slot>,
    chunks: slice::Iter<'a, Chunk>,
}

impl Iterator for Iter<'_> {
    type Item = Slot;

    #[inline]
    fn next(&mut self) -> Option<Slot> {
        if self.slots.len() == 0 {
            self.slots = self.chunks.next()?.slots.iter();
        }
        self.slots.next().copied()
    }
}
