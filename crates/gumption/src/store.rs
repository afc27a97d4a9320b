//! The state of agents whose tree needs more than the fixed few bytes.
//!
//! A store holds a row for each of its agents: one for a lone agent, a block's worth in a crowd.
//! Everything is allocated when a row is added, so a tick allocates nothing.

use alloc::{borrow::Cow, boxed::Box, vec::Vec};
use core::any::{Any, TypeId};

use gumption_nodes::api::FaultCause;

use crate::{codec::Codec, shared_blackboard::Link, time_scale::ScaledClock};

/// The columns that have a fixed place. A tree that needs one has those before it too.
pub(crate) const REMARKS: usize = 0;
pub(crate) const KEYS: usize = 1;
pub(crate) const FRAME_CELLS: usize = 2;
pub(crate) const FRAMES: usize = 3;

/// The first column of tasks' states, in a tree that has frames.
pub(crate) const FIRST_FRAMED_CELL: usize = 4;

/// One value of some type for each row.
pub(crate) trait Column: Any + Send + Sync {
    fn add_row(&mut self);
    fn set_capacity(&mut self, rows: usize);
    fn clear_row(&mut self, row: usize);
    /// Does nothing unless the other column is of the same type.
    fn swap_row(&mut self, row: usize, other: &mut dyn Column, other_row: usize);
    fn duplicate(&self) -> Box<dyn Column>;
    /// Becomes a copy of a column of the same behavior, in the room that it has.
    fn copy_from(&mut self, other: &dyn Column);
    fn bytes(&self) -> usize;

    /// A task's state.
    #[cfg(feature = "save")]
    fn state(&self, _row: usize) -> &dyn Any {
        &()
    }

    #[cfg(feature = "save")]
    fn state_mut(&mut self, _row: usize) -> Option<&mut dyn Any> {
        None
    }
}

impl<S: Default + Clone + Send + Sync + 'static> Column for Vec<S> {
    fn add_row(&mut self) {
        self.push(S::default());
    }

    fn set_capacity(&mut self, rows: usize) {
        self.reserve_exact(rows.saturating_sub(self.len()));
    }

    fn clear_row(&mut self, row: usize) {
        self[row] = S::default();
    }

    fn swap_row(&mut self, row: usize, other: &mut dyn Column, other_row: usize) {
        if let Some(other) = other.get_mut(other_row) {
            core::mem::swap(&mut self[row], other);
        }
    }

    fn duplicate(&self) -> Box<dyn Column> {
        Box::new(self.clone())
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + self.capacity() * size_of::<S>()
    }

    fn copy_from(&mut self, other: &dyn Column) {
        other.downcast().into_iter().for_each(|other| self.clone_from(other));
    }

    #[cfg(feature = "save")]
    fn state(&self, row: usize) -> &dyn Any {
        &self[row]
    }

    #[cfg(feature = "save")]
    fn state_mut(&mut self, row: usize) -> Option<&mut dyn Any> {
        Some(&mut self[row])
    }
}

impl dyn Column {
    pub(crate) fn downcast<C: Column>(&self) -> Option<&C> {
        (self as &dyn Any).downcast_ref()
    }

    #[inline]
    pub(crate) fn downcast_mut<C: Column>(&mut self) -> Option<&mut C> {
        (self as &mut dyn Any).downcast_mut()
    }

    pub(crate) fn get<S: 'static>(&self, row: usize) -> Option<&S> {
        (self as &dyn Any).downcast_ref::<Vec<S>>()?.get(row)
    }

    #[inline]
    pub(crate) fn get_mut<S: 'static>(&mut self, row: usize) -> Option<&mut S> {
        (self as &mut dyn Any).downcast_mut::<Vec<S>>()?.get_mut(row)
    }
}

impl Clone for Box<dyn Column> {
    fn clone(&self) -> Self {
        self.duplicate()
    }
}

/// A type that a column can hold.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StateType {
    pub id: TypeId,
    pub new_column: fn() -> Box<dyn Column>,
    /// If `#[tasks]` has found one.
    #[cfg_attr(not(feature = "save"), expect(dead_code))]
    pub codec: Option<Codec>,
}

impl StateType {
    /// `None` for `()`, which needs no column.
    pub(crate) fn of<S: Default + Clone + Send + Sync + 'static>() -> Option<Self> {
        let id = TypeId::of::<S>();
        (id != TypeId::of::<()>()).then_some(Self { id, new_column: || Box::new(Vec::<S>::new()), codec: None })
    }
}

/// What an agent keeps for the game to read.
#[derive(Clone, Default)]
pub(crate) struct Remarks {
    /// The site of the last task that gave a reason, and the reason.
    pub failure: Option<(u32, Cow<'static, str>)>,
    /// The first fault not yet taken, with its site.
    pub fault: Option<(u32, FaultCause)>,
}

/// The states of tasks inside one agent's recursive calls: columns with a row for each frame.
#[derive(Clone, Default)]
pub(crate) struct FrameCells(pub Vec<Box<dyn Column>>);

/// What one row holds.
#[derive(Clone, Default)]
pub(crate) struct Shape {
    pub words: usize,
    /// Empty ones, to copy.
    pub columns: Vec<Box<dyn Column>>,
}

impl Shape {
    pub(crate) fn is_empty(&self) -> bool {
        self.words == 0 && self.columns.is_empty()
    }
}

#[derive(Clone)]
pub(crate) struct Store {
    /// Timers, counters and the like, row after row. All zeroes is a fresh agent.
    pub words: Vec<u64>,
    pub columns: Box<[Box<dyn Column>]>,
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
        Self { words: Vec::new(), columns: shape.columns.iter().cloned().collect(), extras: None }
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
        self.columns.iter_mut().for_each(|column| column.set_capacity(rows));
    }

    pub(crate) fn add_row(&mut self, shape: &Shape) {
        self.words.resize(self.words.len() + shape.words, 0);
        self.columns.iter_mut().for_each(|column| column.add_row());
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
        if let (Some(own), Some(other)) = (&mut self.extras, &other.extras) {
            own.unused_links.clone_from(&other.unused_links);
            own.clocks.clone_from(&other.clocks);
        } else {
            self.extras.clone_from(&other.extras);
        }
        self.columns.iter_mut().zip(&other.columns).for_each(|(own, other)| own.copy_from(&**other));
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        let columns: usize = self.columns.iter().map(|column| size_of_val(column) + column.bytes()).sum();
        let extras = self.extras.as_ref().map_or(0, |extras| {
            size_of::<Extras>()
                + extras.unused_links.capacity() * size_of::<Option<Link>>()
                + extras.clocks.capacity() * size_of::<ScaledClock>()
        });
        self.words.capacity() * size_of::<u64>() + columns + extras
    }
}
