//! A store holds a row for each of its agents: one for a lone agent, a block's worth in a crowd.
//!
//! Rows get their room when they are added, so the usual tick allocates nothing.

use alloc::{boxed::Box, vec::Vec};

use super::column::Column;
use crate::{shared_blackboard::Link, time_scale::ScaledClock};

/// What one row holds.
#[derive(Clone, Default)]
pub(crate) struct Shape {
    pub words: usize,
    /// The words that last for one tick.
    pub scratch: usize,
    /// Empty ones, to copy.
    pub columns: Vec<Column>,
}

impl Shape {
    /// A recursive call has scratch words of its own.
    pub(crate) fn frame_words(&self) -> usize {
        self.words + self.scratch
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.words == 0 && self.scratch == 0 && self.columns.is_empty()
    }
}

#[derive(Clone)]
pub(crate) struct Store {
    /// Timers, counters and the like, row after row. All zeroes is a fresh agent.
    pub words: Vec<u64>,
    pub columns: Box<[Column]>,
    /// The rows use this in turn, until a tick is suspended. From then on each has its own, `stride` words apart.
    scratch: Vec<u64>,
    stride: u32,
    rows: u16,
    capacity: u16,
    extras: Option<Box<Extras>>,
}

/// What few agents have. Each is by row, as far as any has one.
#[derive(Clone, Default)]
struct Extras {
    /// The shared blackboards of a tree with no shared key, which a reload may add.
    unused_links: Vec<Option<Link>>,
    /// One counts only while its agent is marked as scaled.
    clocks: Vec<ScaledClock>,
}

impl Store {
    pub(crate) fn new(shape: &Shape) -> Self {
        let (columns, scratch) = (shape.columns.iter().cloned().collect(), alloc::vec![0; shape.scratch]);
        Self { words: Vec::new(), columns, scratch, stride: 0, rows: 0, capacity: 0, extras: None }
    }

    /// A store for a lone agent, if it needs one.
    pub(crate) fn single(shape: &Shape) -> Option<Box<Self>> {
        (!shape.is_empty()).then(|| {
            let mut store = Self::new(shape);
            store.set_capacity(shape, 1);
            store.add_row(shape);
            Box::new(store)
        })
    }

    pub(crate) fn set_capacity(&mut self, shape: &Shape, rows: usize) {
        self.words.reserve_exact((rows * shape.words).saturating_sub(self.words.len()));
        self.scratch.reserve_exact((rows * self.stride as usize).saturating_sub(self.scratch.len()));
        self.columns.iter_mut().for_each(|column| column.set_capacity(rows));
        self.capacity = self.capacity.max(rows as u16);
    }

    pub(crate) fn add_row(&mut self, shape: &Shape) {
        self.words.resize(self.words.len() + shape.words, 0);
        self.scratch.resize(self.scratch.len() + self.stride as usize, 0);
        self.columns.iter_mut().for_each(|column| column.add_row());
        self.rows += 1;
    }

    /// A row's words, its scratch words, and the columns.
    #[inline(always)]
    pub(crate) fn split(&mut self, shape: &Shape, row: usize) -> (&mut [u64], &mut [u64], &mut [Column]) {
        let words = &mut self.words[row * shape.words..][..shape.words];
        (words, &mut self.scratch[row * self.stride as usize..][..shape.scratch], &mut self.columns)
    }

    #[inline(always)]
    pub(crate) fn words_from(&self, start: usize) -> &[u64] {
        self.words.get(start..).unwrap_or_default()
    }

    /// They are a row's own only while its tick is suspended.
    #[cfg(feature = "save")]
    pub(crate) fn scratch(&self, shape: &Shape, row: usize) -> &[u64] {
        &self.scratch[row * self.stride as usize..][..shape.scratch]
    }

    /// Gives each row a copy of the scratch words, so that a tick can be suspended.
    pub(crate) fn unshare_scratch(&mut self, shape: &Shape) {
        if self.stride == 0 && shape.scratch > 0 {
            self.stride = shape.scratch as u32;
            self.set_capacity(shape, self.capacity.into());
            (1..self.rows).for_each(|_| self.scratch.extend_from_within(..shape.scratch));
        }
    }

    pub(crate) fn clear_row(&mut self, shape: &Shape, row: usize) {
        self.words[row * shape.words..][..shape.words].fill(0);
        self.columns.iter_mut().for_each(|column| column.clear_row(row));
        self.extras.as_mut().and_then(|extras| extras.unused_links.get_mut(row)).map(Option::take);
    }

    #[inline]
    pub(crate) fn unused_link(&self, row: usize) -> Option<&Link> {
        self.extras.as_ref()?.unused_links.get(row)?.as_ref()
    }

    pub(crate) fn set_unused_link(&mut self, row: usize, link: Link) {
        let links = &mut self.extras.get_or_insert_default().unused_links;
        links.resize(links.len().max(row + 1), None);
        links[row] = Some(link);
    }

    pub(crate) fn scaled_clock(&self, row: usize) -> Option<ScaledClock> {
        self.extras.as_ref()?.clocks.get(row).copied()
    }

    pub(crate) fn set_scaled_clock(&mut self, row: usize, clock: ScaledClock) {
        let clocks = &mut self.extras.get_or_insert_default().clocks;
        clocks.resize(clocks.len().max(row + 1), ScaledClock::UNSCALED);
        clocks[row] = clock;
    }

    /// Becomes a copy of a store of the same shape, in the room that it has.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.words.clone_from(&other.words);
        self.scratch.clone_from(&other.scratch);
        (self.stride, self.rows) = (other.stride, other.rows);
        if let (Some(own), Some(other)) = (&mut self.extras, &other.extras) {
            own.unused_links.clone_from(&other.unused_links);
            own.clocks.clone_from(&other.clocks);
        } else {
            self.extras.clone_from(&other.extras);
        }
        self.columns.iter_mut().zip(&other.columns).for_each(|(own, other)| own.copy_from(&**other));
    }

    #[cfg(feature = "debug")]
    pub(crate) fn add_rows_up_to(&mut self, shape: &Shape, row: usize) {
        (usize::from(self.rows)..=row).for_each(|_| self.add_row(shape));
    }

    /// Makes one row, which it adds if need be, a copy of a row of a store with as many words.
    #[cfg(feature = "debug")]
    pub(crate) fn copy_row(&mut self, shape: &Shape, row: usize, other: &Self, other_row: usize) {
        self.add_rows_up_to(shape, row);
        if other.stride > 0 {
            self.unshare_scratch(shape);
        }
        let (words, scratch, columns) = self.split(shape, row);
        words.copy_from_slice(&other.words[other_row * shape.words..][..shape.words]);
        scratch.copy_from_slice(other.scratch(shape, other_row));
        columns.iter_mut().zip(&other.columns).for_each(|(own, other)| own.copy_row(row, &**other, other_row));
        self.extras.as_mut().and_then(|extras| extras.unused_links.get_mut(row)).map(Option::take);
        other.unused_link(other_row).into_iter().for_each(|link| self.set_unused_link(row, link.clone()));
        other.scaled_clock(other_row).into_iter().for_each(|clock| self.set_scaled_clock(row, clock));
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        let columns: usize = self.columns.iter().map(|column| size_of_val(column) + column.bytes()).sum();
        let extras = self.extras.as_ref().map_or(0, |extras| {
            size_of::<Extras>()
                + extras.unused_links.capacity() * size_of::<Option<Link>>()
                + extras.clocks.capacity() * size_of::<ScaledClock>()
        });
        (self.words.capacity() + self.scratch.capacity()) * size_of::<u64>() + columns + extras
    }
}
