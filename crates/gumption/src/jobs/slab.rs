//! Values that stay in numbered slots, so that an index needs only four bytes to name one.

use alloc::{collections::BTreeSet, vec::Vec};
use core::ops::{Index, IndexMut};

/// A slab grows by a page, where one `Vec` would double and stand half empty.
const PAGE: usize = 128;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Slot(u32);

impl Slot {
    #[cfg(feature = "spatial")]
    pub(super) const FIRST: Self = Self(0);

    /// The last number is never given out, so this cannot overflow.
    #[cfg(feature = "spatial")]
    pub(super) fn next(self) -> Self {
        Self(self.0 + 1)
    }

    fn page_and_offset(self) -> (usize, usize) {
        (self.0 as usize / PAGE, self.0 as usize % PAGE)
    }
}

#[derive(Clone)]
pub(super) struct Slab<T> {
    /// All but the last are `PAGE` long.
    pages: Vec<Vec<Option<T>>>,
    /// The lowest is filled first, so that the last pages drain and are freed.
    vacant: BTreeSet<Slot>,
    /// The slots in use or vacant.
    end: u32,
}

impl<T> Slab<T> {
    pub(super) fn insert(&mut self, value: T) -> Slot {
        let slot = self.vacant.pop_first().unwrap_or_else(|| self.grow());
        *self.cell(slot) = Some(value);
        slot
    }

    pub(super) fn remove(&mut self, slot: Slot) -> Option<T> {
        let value = self.cell(slot).take()?;
        self.vacant.insert(slot);
        while let Some(page) = self.pages.last_mut()
            && page.pop_if(|cell| cell.is_none()).is_some()
        {
            self.pages.pop_if(|page| page.is_empty());
            self.vacant.pop_last();
            self.end -= 1;
        }
        Some(value)
    }

    fn grow(&mut self) -> Slot {
        let slot = Slot(self.end);
        self.end = self.end.checked_add(1).expect("fewer than 2^32 values");
        let (page, _) = slot.page_and_offset();
        self.pages.resize_with(page + 1, Vec::new);
        self.pages[page].push(None);
        slot
    }

    fn cell(&mut self, slot: Slot) -> &mut Option<T> {
        let (page, offset) = slot.page_and_offset();
        &mut self.pages[page][offset]
    }
}

impl<T> Default for Slab<T> {
    fn default() -> Self {
        Self { pages: Vec::new(), vacant: BTreeSet::new(), end: 0 }
    }
}

impl<T> Index<Slot> for Slab<T> {
    type Output = T;

    fn index(&self, slot: Slot) -> &T {
        let (page, offset) = slot.page_and_offset();
        self.pages[page][offset].as_ref().expect("the slot is in use")
    }
}

impl<T> IndexMut<Slot> for Slab<T> {
    fn index_mut(&mut self, slot: Slot) -> &mut T {
        self.cell(slot).as_mut().expect("the slot is in use")
    }
}
