use alloc::string::String;
use core::{fmt, time::Duration};

use gumption_script::value::EntityId;

use super::request::{Request, RequestId};
use crate::fault::Fault;

/// Something that happened to a request. [`JobBoard::tick`](super::JobBoard::tick) hands them to the game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Event {
    /// The request's id.
    pub id: RequestId,
    /// The request, which may have left the board by now.
    pub request: Request,
    /// What happened.
    pub kind: EventKind,
}

/// What happened in an [`Event`]. A request leaves the board with exactly one of `Done`, `Abandoned` and `Cancelled`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum EventKind {
    /// The game posted it.
    Posted,
    /// A worker took it.
    #[non_exhaustive]
    Taken {
        /// Who.
        worker: EntityId,
    },
    /// Its worker was interrupted, changed job or was dismissed. It has its old place in the queue.
    #[non_exhaustive]
    Interrupted {
        /// Who.
        worker: EntityId,
    },
    /// Its ability failed, so it is not possible now.
    #[non_exhaustive]
    Postponed {
        /// Who tried.
        worker: EntityId,
        /// The last reason that one of the ability's tasks gave for failing.
        reason: Option<String>,
        /// How long it stays out of the queue.
        pause: Duration,
    },
    /// Its ability succeeded.
    #[non_exhaustive]
    Done {
        /// Who did it.
        worker: EntityId,
    },
    /// Its worker found that it will never be possible.
    #[non_exhaustive]
    Abandoned {
        /// Who.
        worker: EntityId,
        /// Why.
        reason: String,
    },
    /// The game cancelled it.
    #[non_exhaustive]
    Cancelled {
        /// Why.
        reason: String,
    },
    /// There was a fault in its ability. That fails a node, and need not end the work.
    #[non_exhaustive]
    Fault {
        /// Whose ability.
        worker: EntityId,
        /// What was wrong, and where.
        fault: Fault,
    },
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}: ", self.id, self.request)?;
        match &self.kind {
            EventKind::Posted => f.write_str("posted"),
            EventKind::Taken { worker } => write!(f, "taken by {}", worker.0),
            EventKind::Interrupted { worker } => write!(f, "put back by {}", worker.0),
            EventKind::Postponed { worker, reason, pause } => {
                write!(f, "postponed for {pause:?} by {}", worker.0)?;
                reason.iter().try_for_each(|reason| write!(f, ": {reason}"))
            }
            EventKind::Done { worker } => write!(f, "done by {}", worker.0),
            EventKind::Abandoned { worker, reason } => write!(f, "abandoned by {}: {reason}", worker.0),
            EventKind::Cancelled { reason } => write!(f, "cancelled: {reason}"),
            EventKind::Fault { worker, fault } => write!(f, "fault in the work of {}: {fault}", worker.0),
        }
    }
}
