//! The state of agents whose tree needs more than the fixed few bytes.
//!
//! A store holds a row for each of its agents: one for a lone agent, a block's worth in a crowd.
//! Everything is allocated when a row is added, so a tick allocates nothing.

use alloc::{borrow::Cow, boxed::Box, vec::Vec};
use core::any::{Any, TypeId};

/// One value of some type for each row.
pub(crate) trait Column: Any + Send + Sync {
    fn add_row(&mut self);
    fn set_capacity(&mut self, rows: usize);
    fn clear_row(&mut self, row: usize);
    fn duplicate(&self) -> Box<dyn Column>;
    fn bytes(&self) -> usize;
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

    fn duplicate(&self) -> Box<dyn Column> {
        Box::new(self.clone())
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + self.capacity() * size_of::<S>()
    }
}

impl dyn Column {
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
pub struct StateType {
    pub(crate) id: TypeId,
    new_column: fn() -> Box<dyn Column>,
}

impl StateType {
    /// `None` for `()`, which needs no column.
    pub fn of<S: Default + Clone + Send + Sync + 'static>() -> Option<Self> {
        let id = TypeId::of::<S>();
        (id != TypeId::of::<()>()).then_some(Self { id, new_column: || Box::new(Vec::<S>::new()) })
    }
}

/// What an agent keeps for the game to read. It is the first column of trees that can produce any.
#[derive(Clone, Default)]
pub(crate) struct Remarks {
    /// The site of the last task that gave a reason, and the reason.
    pub failure: Option<(u32, Cow<'static, str>)>,
    /// The site of the first bad score not yet taken, and the score.
    pub bad_score: Option<(u32, f64)>,
}

/// What one row holds.
#[derive(Clone, Default)]
pub(crate) struct Shape {
    pub words: usize,
    pub columns: Vec<StateType>,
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
}

impl Store {
    pub(crate) fn new(shape: &Shape) -> Self {
        Self { words: Vec::new(), columns: shape.columns.iter().map(|column| (column.new_column)()).collect() }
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
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        let columns: usize = self.columns.iter().map(|column| size_of_val(column) + column.bytes()).sum();
        self.words.capacity() * size_of::<u64>() + columns
    }
}
