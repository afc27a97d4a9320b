//! What a task is handed besides the game's context.

use alloc::{borrow::Cow, boxed::Box};
use core::time::Duration;

use crate::store::{Column, Remarks};

/// What an action knows about the tick it is in.
#[derive(Debug)]
pub struct Tick {
    pub(crate) dt: u64,
    pub(crate) elapsed: u64,
    pub(crate) first: bool,
    pub(crate) reset: bool,
}

impl Tick {
    /// The time handed to the action now. It is zero if an earlier action took this tick's time.
    #[inline]
    pub fn dt(&self) -> Duration {
        Duration::from_nanos(self.dt)
    }

    /// [`dt`](Self::dt) in seconds.
    #[inline]
    pub fn seconds(&self) -> f32 {
        (self.dt as i64 as f64 * 1e-9) as f32
    }

    /// All the time handed to the action since it started, this tick's included.
    #[inline]
    pub fn elapsed(&self) -> Duration {
        Duration::from_nanos(self.elapsed)
    }

    /// Whether the action starts in this tick.
    #[inline]
    pub fn is_first(&self) -> bool {
        self.first
    }

    /// Resets the agent as soon as this action returns. The tick then returns running.
    #[inline]
    pub fn request_reset(&mut self) {
        self.reset = true;
    }
}

/// The part of an agent that one call of a task can reach.
pub struct Memory<'a> {
    pub(crate) columns: &'a mut [Box<dyn Column>],
    pub(crate) row: usize,
    /// The column of the action's state.
    pub(crate) cell: u32,
    pub(crate) site: u32,
    /// Whether this call gave a reason.
    pub(crate) explained: bool,
}

impl<'a> Memory<'a> {
    #[inline(always)]
    pub(crate) fn new(columns: &'a mut [Box<dyn Column>], row: usize, site: u32, cell: u32) -> Self {
        Self { columns, row, cell, site, explained: false }
    }

    /// Calls `task` with a copy of this, and keeps what it said.
    #[inline(always)]
    pub(super) fn lend<R>(&mut self, task: impl FnOnce(&mut Memory<'_>) -> R) -> R {
        let mut copy = Memory::new(self.columns, self.row, self.site, self.cell);
        let result = task(&mut copy);
        self.explained = copy.explained;
        result
    }

    /// Calls `task` with the running action's own state.
    #[inline]
    pub fn with_state<S: Default + 'static, R>(&mut self, task: impl FnOnce(&mut S) -> R) -> R {
        match self.columns.get_mut(self.cell as usize) {
            Some(column) => task(column.get_mut(self.row).expect("an action's column holds the state it declared")),
            // `()` has no column.
            None => task(&mut S::default()),
        }
    }

    /// Where the reason for this call's failure goes. It holds the agent's last reason, for its buffer.
    pub(super) fn reason(&mut self) -> &mut Cow<'static, str> {
        self.explained = true;
        let remarks: &mut Remarks = self.columns[0].get_mut(self.row).expect("a tree whose tasks explain has remarks");
        let (site, text) = remarks.failure.get_or_insert_default();
        *site = self.site;
        text
    }
}
