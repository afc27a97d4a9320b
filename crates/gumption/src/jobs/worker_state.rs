//! What a board knows about each worker.

use alloc::{boxed::Box, sync::Arc, vec::Vec};

use super::{
    position::Position,
    request::{Request, RequestId},
    wait_list::Rank,
};
use crate::{agent::Agent, task::Tasks};

/// A worker is searching or at work, and seldom both, so each has its memory only while it lasts.
pub(crate) struct WorkerState<T: Tasks, R> {
    /// An index into the board's jobs.
    pub job: Option<usize>,
    search: Option<Box<Search>>,
    /// It has refused each of its job's waiting requests with this arrival or an earlier one. That is only for people.
    pub refused_up_to: u64,
    pub work: Option<Box<Work<T, R>>>,
    /// What the debugger calls its agent.
    pub agent: Option<u64>,
}

impl<T: Tasks, R> WorkerState<T, R> {
    pub(crate) fn new(job: Option<usize>) -> Self {
        Self { job, search: None, refused_up_to: 0, work: None, agent: None }
    }

    pub(crate) fn search(&self) -> Search {
        self.search.as_deref().copied().unwrap_or(Search::FRESH)
    }

    pub(crate) fn set_search(&mut self, search: Search) {
        match &mut self.search {
            Some(own) => **own = search,
            None if search.cursor.is_none() && search.found.is_none() => {}
            None => self.search = Some(Box::new(search)),
        }
    }

    /// Of one of its job's waiting requests.
    pub(super) fn has_refused(&self, arrival: u64) -> bool {
        // Early saves have no arrivals.
        self.refused_up_to >= arrival.max(1)
    }

    pub(super) fn end_search(&mut self) {
        self.search = None;
    }
}

/// How far a worker's search for a request has come.
#[derive(Clone, Copy)]
pub(crate) struct Search {
    pub cursor: Option<Cursor>,
    pub found: Option<Found>,
}

impl Search {
    const FRESH: Self = Self { cursor: None, found: None };
}

/// Where a worker goes on that has refused all that one search may price.
#[derive(Clone, Copy)]
pub(crate) struct Cursor {
    /// Where it stood when it began. Ranks are measured from there, so that they stay put while it walks.
    pub origin: Option<Position>,
    /// It refused all that it saw ahead of this rank.
    pub from: Rank,
    /// It has yet to see the requests with a later arrival.
    pub seen: u64,
}

/// What a worker chose, so that `work` after `find` prices nothing twice. It holds until the next frame or arrival.
#[derive(Clone, Copy)]
pub(crate) struct Found {
    pub id: RequestId,
    pub frame: u64,
    pub last_arrival: u64,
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
    /// For a failure that no task gives a reason for.
    pub last_fault: Option<Arc<str>>,
}

impl<T: Tasks, R: Clone> Clone for WorkerState<T, R> {
    fn clone(&self) -> Self {
        Self { search: self.search.clone(), work: self.work.clone(), ..*self }
    }
}

impl<T: Tasks, R: Clone> Clone for Work<T, R> {
    fn clone(&self) -> Self {
        let (request, ability, holds) = (self.request.clone(), self.ability.clone(), self.holds.clone());
        Self { request, ability, holds, last_fault: self.last_fault.clone(), ..*self }
    }
}
