//! What is asked of a script's task, and what it answers.

use std::time::Duration;

use gumption::{Status, TaskKind, Value};

/// Why a task is called.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// For its answer as a task of this kind.
    Task(TaskKind),
    /// The action has been aborted.
    Abort,
    /// The action stands still from now on.
    Pause,
}

/// What a task has returned.
pub enum Answer<C = ()> {
    /// A result. Only an action can be running.
    Status(Status),
    /// A failure, with its reason.
    Failed(String),
    /// An action is running, but needs no tick for this long.
    Sleep(Duration),
    /// A scorer's number.
    Score(f64),
    /// All the targets that are on offer.
    Targets(Vec<Value>),
    /// An action has stopped half-way.
    Suspended(C, Wait),
}

impl<C> Answer<C> {
    /// The same answer, with its coroutine handed to `keep`.
    pub(crate) fn keeping(self, keep: impl FnOnce(C)) -> Answer {
        match self {
            Self::Status(status) => Answer::Status(status),
            Self::Failed(reason) => Answer::Failed(reason),
            Self::Sleep(span) => Answer::Sleep(span),
            Self::Score(score) => Answer::Score(score),
            Self::Targets(targets) => Answer::Targets(targets),
            Self::Suspended(coroutine, wait) => {
                keep(coroutine);
                Answer::Suspended((), wait)
            }
        }
    }
}

/// When an action that has stopped half-way goes on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wait {
    /// In the next tick.
    Tick,
    /// After this much game time. What is left over from one wait goes to the next.
    Time(Duration),
    /// After this much game time, or when the agent is woken.
    Sleep(Duration),
}
