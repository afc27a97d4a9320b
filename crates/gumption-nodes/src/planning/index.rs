//! Finds equal things among many, by their numbers.

use alloc::vec::Vec;

/// A hash table that is emptied in no time and keeps its room, so that a small search costs no more after a large one.
#[derive(Clone, Default)]
pub(super) struct Index {
    /// Each is a number plus one, or zero.
    buckets: Vec<u32>,
    /// By number: its hash, and the next in its bucket.
    links: Vec<(u32, u32)>,
}

impl Index {
    pub(super) fn clear(&mut self) {
        self.buckets.clear();
        self.links.clear();
    }

    /// The number of the one that `is_same`. If there is none, the error is the next number, which it now has.
    #[inline]
    pub(super) fn find_or_add(&mut self, hash: u32, is_same: impl Fn(usize) -> bool) -> Result<u32, u32> {
        if self.links.len() * 2 >= self.buckets.len() {
            self.grow();
        }
        let mask = self.buckets.len() - 1;
        let bucket = &mut self.buckets[hash as usize & mask];
        let mut next = *bucket;
        while let Some(number) = next.checked_sub(1) {
            let (own, following) = self.links[number as usize];
            if own == hash && is_same(number as usize) {
                return Ok(number);
            }
            next = following;
        }
        self.links.push((hash, *bucket));
        *bucket = self.links.len() as u32;
        Err(*bucket - 1)
    }

    #[cold]
    fn grow(&mut self) {
        let size = (self.buckets.len() * 4).max(64);
        self.buckets.clear();
        self.buckets.resize(size, 0);
        for (number, (hash, next)) in (1..).zip(&mut self.links) {
            *next = core::mem::replace(&mut self.buckets[*hash as usize & (size - 1)], number);
        }
    }
}

#[inline]
pub(super) fn hash(words: impl IntoIterator<Item = u64>) -> u32 {
    let mix = |sum: u64, word: u64| (sum.rotate_left(23) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let sum = words.into_iter().fold(0, mix);
    (mix(0, sum ^ sum >> 32) >> 32) as u32
}
