use alloc::sync::Arc;

use gumption_script::value::EntityId;

/// The last time that a request's ability failed. See [`JobBoard::last_failure`](super::JobBoard::last_failure).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub(crate) worker: EntityId,
    pub(crate) reason: Option<Arc<str>>,
    pub(crate) count: u32,
}

impl Failure {
    /// Who tried.
    pub fn worker(&self) -> EntityId {
        self.worker
    }

    /// The last reason that one of the ability's tasks gave, or else the ability's last fault.
    pub fn reason(&self) -> Option<&str> {
        self.reason.as_deref()
    }

    /// How often the request has failed, with any worker.
    pub fn count(&self) -> u32 {
        self.count
    }
}
