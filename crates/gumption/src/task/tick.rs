//! What a task is handed besides the game's context.

use alloc::{borrow::Cow, sync::Arc};
use core::{any::TypeId, cell::Cell, fmt, time::Duration};

use gumption_nodes::api::FaultCause;

use crate::{
    blackboard::Blackboard,
    state::Lanes,
    store::{Column, FIRST_FRAMED_CELL, FRAME_CELLS, FrameCells, Remarks},
};

/// What an action knows about the tick it is in.
pub struct Tick<'a> {
    pub(super) tick_data: TickData,
    pub(super) columns: &'a mut [Column],
    pub(super) row: usize,
    pub(super) frame: u32,
}

/// What passes between the machine and an action, besides the result.
#[derive(Clone, Copy, Debug)]
pub struct TickData {
    pub(crate) dt: u64,
    pub(crate) elapsed: u64,
    pub(crate) first: bool,
    /// It starts again after an interruption.
    pub(crate) is_restart: bool,
    pub(crate) was_paused: bool,
    pub(crate) request: Request,
    /// How long the action asks not to be called.
    pub(crate) sleep: u64,
}

/// What must follow a tick of an action.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Request {
    None,
    Reset,
    /// The action was not called after all, so its run has been cut short.
    Abort,
}

impl TickData {
    #[inline(always)]
    pub(crate) fn new(dt: u64, elapsed: u64, first: bool) -> Self {
        Self { dt, elapsed, first, is_restart: false, was_paused: false, request: Request::None, sleep: 0 }
    }
}

impl Tick<'_> {
    /// The time handed to the action now. It is zero if an earlier action took this tick's time.
    #[inline]
    pub fn dt(&self) -> Duration {
        Duration::from_nanos(self.tick_data.dt)
    }

    /// [`dt`](Self::dt) in seconds.
    #[inline]
    pub fn seconds(&self) -> f32 {
        (self.tick_data.dt as i64 as f64 * 1e-9) as f32
    }

    /// All the time handed to the action since it started, this tick's included.
    #[inline]
    pub fn elapsed(&self) -> Duration {
        Duration::from_nanos(self.tick_data.elapsed)
    }

    /// Whether the action starts in this tick.
    #[inline]
    pub fn is_first(&self) -> bool {
        self.tick_data.first
    }

    /// Whether a `pause` has made the action stand still since its last tick.
    #[inline]
    pub fn was_paused(&self) -> bool {
        self.tick_data.was_paused
    }

    /// Resets the agent as soon as this action returns. The tick then returns running.
    #[inline]
    pub fn request_reset(&mut self) {
        self.tick_data.request = Request::Reset;
    }

    /// The agent's blackboard.
    #[inline]
    pub fn blackboard(&mut self) -> Blackboard<'_> {
        Blackboard::of(self.columns, self.row, self.frame)
    }
}

impl fmt::Debug for Tick<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tick").field("dt", &self.dt()).field("elapsed", &self.elapsed()).finish_non_exhaustive()
    }
}

/// The part of an agent that one call of a task can reach.
pub struct Memory<'a> {
    /// Always there for a dynamic task.
    pub(crate) lanes: Option<&'a Lanes<'a>>,
    /// The agent's random stream. Always there for a task that draws.
    pub(crate) stream: Option<&'a Cell<u64>>,
    pub(crate) columns: &'a mut [Column],
    pub(crate) row: usize,
    /// The recursive call that the task is in, or zero.
    pub(crate) frame: u32,
    /// The column of the task's state.
    pub(crate) cell: u32,
    pub(crate) site: u32,
    pub(crate) reported: Reported,
}

/// What a call left in the agent's remarks, for the trace.
#[derive(Clone, Copy, Default)]
pub(crate) enum Reported {
    #[default]
    Nothing,
    Reason,
    Fault(FaultCause),
}

impl<'a> Memory<'a> {
    #[inline(always)]
    pub(crate) fn new(columns: &'a mut [Column], row: usize, frame: u32, site: u32, cell: u32) -> Self {
        Self { lanes: None, stream: None, columns, row, frame, cell, site, reported: Reported::Nothing }
    }

    /// Calls `task` with a copy of this, and keeps what it reported.
    #[inline(always)]
    pub(super) fn lend<R>(&mut self, task: impl FnOnce(&mut Memory<'_>) -> R) -> R {
        let mut copy = Memory { columns: self.columns, reported: Reported::Nothing, ..*self };
        let result = task(&mut copy);
        self.reported = copy.reported;
        result
    }

    /// The agent's blackboard.
    #[inline]
    pub fn blackboard(&mut self) -> Blackboard<'_> {
        Blackboard::of(self.columns, self.row, self.frame)
    }

    /// Calls `task` with its own state.
    #[inline]
    pub fn with_state<S: Default + 'static, R>(&mut self, task: impl FnOnce(&mut S) -> R) -> R {
        self.split(|_, state, _| task(state))
    }

    /// Calls `task` with the columns before its state, the state, and the columns after it.
    #[inline(always)]
    pub(super) fn split<S: Default + 'static, R>(
        &mut self,
        task: impl FnOnce(&mut [Column], &mut S, &[Column]) -> R,
    ) -> R {
        if TypeId::of::<S>() == TypeId::of::<()>() {
            // `()` has no column.
            return task(self.columns, &mut S::default(), &[]);
        }
        let (before, rest) = self.columns.split_at_mut(if self.frame == 0 { self.cell as usize } else { FRAME_CELLS });
        let (column, after) = rest.split_at_mut(1);
        let state = match self.frame.checked_sub(1) {
            None => column[0].get_mut(self.row),
            Some(frame) => column[0]
                .get_mut::<FrameCells>(self.row)
                .and_then(|cells| cells.0[self.cell as usize - FIRST_FRAMED_CELL].get_mut(frame as usize)),
        };
        task(before, state.expect("a task's column holds the state it declared"), after)
    }

    fn remarks(&mut self) -> &mut Remarks {
        Remarks::of_mut(self.columns).expect("a tree that can explain or fault has remarks")
    }

    /// Where the reason for this call's failure goes. It holds the agent's last reason, for its buffer.
    pub(super) fn reason(&mut self) -> &mut Cow<'static, str> {
        self.reported = Reported::Reason;
        let (own, row) = (self.site, self.row);
        // The default would be an owned string, into which a static reason would be copied.
        let (site, text) = self.remarks().failure_mut(row).get_or_insert((own, Cow::Borrowed("")));
        *site = own;
        text
    }

    #[inline]
    pub(super) fn has_raised(&self) -> bool {
        matches!(self.reported, Reported::Fault(FaultCause::Task))
    }

    /// An error that a task has raised is a fault, and the reason for its failure too.
    #[cold]
    pub(super) fn raised(&mut self, message: Arc<str>) {
        let (site, row) = (self.site, self.row);
        let Some(remarks) = Remarks::of_mut(self.columns) else { return };
        *remarks.failure_mut(row) = Some((site, Cow::Owned((*message).into())));
        remarks.keep_fault(row, (site, FaultCause::Task, Some(Arc::clone(&message))));
        (remarks.untraced, self.reported) = (Some(message), Reported::Fault(FaultCause::Task));
    }

    #[cold]
    pub(crate) fn fault(&mut self, cause: FaultCause) {
        self.reported = Reported::Fault(cause);
        let (site, row) = (self.site, self.row);
        self.remarks().note_fault(row, site, cause);
    }
}
