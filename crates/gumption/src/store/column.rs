//! The columns of a store.

use alloc::{boxed::Box, vec::Vec};
use core::{
    any::{Any, TypeId},
    ops::{Deref, DerefMut},
};

use gumption_script::value::Value;

use super::{keys::KeyRows, remarks::Remarks, rows::Rows};
use crate::{codec::Codec, mailbox::Mailbox};

/// The columns that have a fixed place. A tree that needs one has those before it too.
const REMARKS: usize = 0;
const KEYS: usize = 1;
pub(crate) const FRAME_CELLS: usize = 2;
pub(crate) const FRAMES: usize = 3;

/// The first column of tasks' states, in a tree that has frames.
pub(crate) const FIRST_FRAMED_CELL: usize = 4;

/// One value of some type for each row. Those that ticks often reach are found with no call.
pub(crate) enum Column {
    Keys(Box<KeyRows>),
    Mail(Vec<Mailbox>),
    Other(Box<dyn Rows>),
}

impl Column {
    pub(crate) fn of<S: Default + Clone + Send + Sync + 'static>() -> Self {
        Self::Other(Box::new(Vec::<S>::new()))
    }

    pub(crate) fn get<S: 'static>(&self, row: usize) -> Option<&S> {
        let Self::Other(rows) = self else { return None };
        (&**rows as &dyn Any).downcast_ref::<Vec<S>>()?.get(row)
    }

    #[inline]
    pub(crate) fn get_mut<S: 'static>(&mut self, row: usize) -> Option<&mut S> {
        let Self::Other(rows) = self else { return None };
        (&mut **rows as &mut dyn Any).downcast_mut::<Vec<S>>()?.get_mut(row)
    }

    #[inline(always)]
    pub(crate) fn mailbox(&self, row: usize) -> Option<&Mailbox> {
        if let Self::Mail(rows) = self { rows.get(row) } else { None }
    }

    #[inline(always)]
    pub(crate) fn mailbox_mut(&mut self, row: usize) -> Option<&mut Mailbox> {
        if let Self::Mail(rows) = self { rows.get_mut(row) } else { None }
    }
}

impl KeyRows {
    #[inline(always)]
    pub(crate) fn of(columns: &[Column]) -> Option<&Self> {
        if let Some(Column::Keys(rows)) = columns.get(KEYS) { Some(rows) } else { None }
    }

    /// Empty if the tree has no keys.
    #[inline(always)]
    pub(crate) fn row_in(columns: &[Column], row: usize) -> &[Option<Value>] {
        Self::of(columns).map_or(&[], |keys| keys.row(row))
    }

    #[inline(always)]
    pub(crate) fn of_mut(columns: &mut [Column]) -> Option<&mut Self> {
        if let Some(Column::Keys(rows)) = columns.get_mut(KEYS) { Some(rows) } else { None }
    }
}

impl Remarks {
    pub(crate) fn of(columns: &[Column]) -> Option<&Self> {
        columns.get(REMARKS)?.downcast()
    }

    pub(crate) fn of_mut(columns: &mut [Column]) -> Option<&mut Self> {
        columns.get_mut(REMARKS)?.downcast_mut()
    }
}

impl Deref for Column {
    type Target = dyn Rows;

    fn deref(&self) -> &dyn Rows {
        match self {
            Self::Keys(rows) => &**rows,
            Self::Mail(rows) => rows,
            Self::Other(rows) => &**rows,
        }
    }
}

impl DerefMut for Column {
    fn deref_mut(&mut self) -> &mut dyn Rows {
        match self {
            Self::Keys(rows) => &mut **rows,
            Self::Mail(rows) => rows,
            Self::Other(rows) => &mut **rows,
        }
    }
}

impl Clone for Column {
    fn clone(&self) -> Self {
        match self {
            Self::Keys(rows) => Self::Keys(rows.clone()),
            Self::Mail(rows) => Self::Mail(rows.clone()),
            Self::Other(rows) => Self::Other(rows.duplicate()),
        }
    }
}

/// A type that a column can hold.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StateType {
    pub id: TypeId,
    pub new_column: fn() -> Column,
    /// If `#[tasks]` has found one.
    #[cfg_attr(not(feature = "save"), expect(dead_code))]
    pub codec: Option<Codec>,
}

impl StateType {
    /// `None` for `()`, which needs no column.
    pub(crate) fn of<S: Default + Clone + Send + Sync + 'static>() -> Option<Self> {
        let id = TypeId::of::<S>();
        (id != TypeId::of::<()>()).then_some(Self { id, new_column: Column::of::<S>, codec: None })
    }
}

/// The states of tasks inside one agent's recursive calls: columns with a row for each frame.
#[derive(Clone, Default)]
pub(crate) struct FrameCells(pub Vec<Column>);

/// What one agent, or one of its frames, has in a column of states.
pub(crate) fn cell_of<S: 'static>(columns: &[Column], row: usize, frame: u32, cell: u32) -> Option<&S> {
    match (frame as usize).checked_sub(1) {
        None => columns.get(cell as usize)?.get(row),
        Some(frame) => {
            columns[FRAME_CELLS].get::<FrameCells>(row)?.0.get(cell as usize - FIRST_FRAMED_CELL)?.get(frame)
        }
    }
}
