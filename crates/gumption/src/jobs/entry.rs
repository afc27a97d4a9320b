//! What a board knows about each request.

use alloc::{boxed::Box, collections::BTreeSet};
use core::time::Duration;

use gumption_script::value::EntityId;

use super::{
    failure::Failure,
    request::{Request, RequestId, State},
};

#[derive(Clone)]
pub(crate) struct Entry {
    pub id: RequestId,
    pub request: Request,
    /// Its place in the queue, drawn on joining the back.
    pub ticket: u64,
    /// Drawn each time that it becomes open or changes its priority, so that a long search can tell what is new.
    pub arrival: u64,
    /// `None` while it waits and has never failed, as most of a long queue does.
    attempts: Option<Box<Attempts>>,
}

/// What has come of workers taking a request.
#[derive(Clone, PartialEq)]
pub(crate) struct Attempts {
    pub state: State,
    /// Its last back-off, which the next doubles.
    pub pause: Duration,
    /// Those who have had their turn at it.
    pub failed_by: BTreeSet<EntityId>,
    /// The frame in which it last came back from a back-off.
    pub back_in: u64,
    /// It is only for people, so no choice and no hash follows from it.
    pub failure: Option<Failure>,
}

static UNTRIED: Attempts =
    Attempts { state: State::Waiting, pause: Duration::ZERO, failed_by: BTreeSet::new(), back_in: 0, failure: None };

impl Entry {
    pub(crate) fn new(id: RequestId, request: Request, ticket: u64, arrival: u64) -> Self {
        Self { id, request, ticket, arrival, attempts: None }
    }

    pub(crate) fn attempts(&self) -> &Attempts {
        self.attempts.as_deref().unwrap_or(&UNTRIED)
    }

    pub(crate) fn edit_attempts<R>(&mut self, change: impl FnOnce(&mut Attempts) -> R) -> R {
        let result = change(self.attempts.get_or_insert_with(|| Box::new(UNTRIED.clone())));
        self.attempts.take_if(|attempts| **attempts == UNTRIED);
        result
    }

    pub(super) fn state(&self) -> State {
        self.attempts().state
    }

    /// Whether a worker must leave it to others for this frame. Otherwise one that is early in the game's loop and
    /// cannot do it would take it each time it came back, and one that can would never see it.
    pub(super) fn is_others_turn(&self, worker: EntityId, frame: u64) -> bool {
        self.attempts().back_in == frame && self.attempts().failed_by.contains(&worker)
    }
}
