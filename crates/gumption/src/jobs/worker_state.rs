//! What a board knows about each worker.

use alloc::vec::Vec;
use core::cmp::Reverse;

use super::{
    queue::Rank,
    request::{Request, RequestId},
};
use crate::{agent::Agent, task::Tasks};

pub(crate) struct WorkerState<T: Tasks, R> {
    /// An index into the board's jobs.
    pub job: Option<usize>,
    pub search: Search,
    pub work: Option<Work<T, R>>,
}

/// How far a worker's search for a request has come.
#[derive(Clone, Copy)]
pub(crate) struct Search {
    /// It refused all that it saw ahead of this rank.
    pub from: Rank,
    /// What it chose, and in which frame, so that `work` after `find` prices nothing twice.
    pub found: Option<(RequestId, u64)>,
}

impl Search {
    pub(crate) const FRESH: Self = Self { from: (Reverse(i32::MAX), 0), found: None };
}

/// One worker's attempt at one request.
pub(crate) struct Work<T: Tasks, R> {
    pub id: RequestId,
    /// A cancelled request leaves the board before its work has ended.
    pub request: Request,
    /// `None` while it runs, since its tasks then borrow the board.
    pub ability: Option<Agent<T>>,
    /// It is to be aborted at the worker's next turn.
    pub is_called_off: bool,
    pub holds: Vec<(R, u32)>,
}

impl<T: Tasks, R: Clone> Clone for WorkerState<T, R> {
    fn clone(&self) -> Self {
        Self { work: self.work.clone(), ..*self }
    }
}

impl<T: Tasks, R: Clone> Clone for Work<T, R> {
    fn clone(&self) -> Self {
        Self { request: self.request.clone(), ability: self.ability.clone(), holds: self.holds.clone(), ..*self }
    }
}
