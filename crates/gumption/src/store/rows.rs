//! What every column can do, whatever it holds.

use alloc::{boxed::Box, vec::Vec};
use core::any::Any;

/// One value of some type for each row.
pub(crate) trait Rows: Any + Send + Sync {
    fn add_row(&mut self);
    fn set_capacity(&mut self, rows: usize);
    fn clear_row(&mut self, row: usize);
    /// Does nothing unless the other column is of the same type.
    fn swap_row(&mut self, row: usize, other: &mut dyn Rows, other_row: usize);
    fn duplicate(&self) -> Box<dyn Rows>;
    /// Becomes a copy of a column of the same behavior, in the room that it has.
    fn copy_from(&mut self, other: &dyn Rows);
    /// Does nothing unless the other column is of the same type.
    #[cfg(feature = "debug")]
    fn copy_row(&mut self, row: usize, other: &dyn Rows, other_row: usize);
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

impl<S: Default + Clone + Send + Sync + 'static> Rows for Vec<S> {
    fn add_row(&mut self) {
        self.push(S::default());
    }

    fn set_capacity(&mut self, rows: usize) {
        self.reserve_exact(rows.saturating_sub(self.len()));
    }

    fn clear_row(&mut self, row: usize) {
        self[row] = S::default();
    }

    fn swap_row(&mut self, row: usize, other: &mut dyn Rows, other_row: usize) {
        if let Some(other) = other.downcast_mut::<Self>() {
            core::mem::swap(&mut self[row], &mut other[other_row]);
        }
    }

    fn duplicate(&self) -> Box<dyn Rows> {
        Box::new(self.clone())
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + self.capacity() * size_of::<S>()
    }

    fn copy_from(&mut self, other: &dyn Rows) {
        other.downcast().into_iter().for_each(|other| self.clone_from(other));
    }

    #[cfg(feature = "debug")]
    fn copy_row(&mut self, row: usize, other: &dyn Rows, other_row: usize) {
        other.downcast::<Self>().into_iter().for_each(|other| self[row].clone_from(&other[other_row]));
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

impl dyn Rows {
    pub(super) fn downcast<R: Rows>(&self) -> Option<&R> {
        (self as &dyn Any).downcast_ref()
    }

    pub(super) fn downcast_mut<R: Rows>(&mut self) -> Option<&mut R> {
        (self as &mut dyn Any).downcast_mut()
    }
}
