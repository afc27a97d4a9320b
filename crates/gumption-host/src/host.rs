//! What a binding provides.

use std::time::Duration;

use gumption::{EntityId, Fault, KeyError, Signal, Status, TaskKind, Value};

use crate::lend::Lent;

/// One agent's way into a scripting language. A script may call back into the agent from any of these methods.
pub trait Host: Sized + 'static {
    /// How the host finds a task's code. All the agents of a behavior share it.
    type Task: Send + Sync + 'static;
    /// A task that has stopped half-way. Dropping it cancels it.
    type Coroutine;

    /// Calls a task. `call` has its settings, and an error is the script's message.
    fn call(&self, task: &Self::Task, role: Role, call: &Lent) -> Result<Answer<Self::Coroutine>, String>;

    /// Lets a coroutine go on, or hands it back if what it waits for has not come.
    fn resume(&self, task: &Self::Task, coroutine: Self::Coroutine) -> Result<Answer<Self::Coroutine>, String>;

    /// Whether an entity has been destroyed. Keys that hold one are cleared.
    fn is_gone(&self, entity: EntityId) -> bool;

    /// Tells the script of something, once the agent is between ticks again.
    fn notify(&self, notice: Notice<'_>);
}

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
pub enum Answer<C> {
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

/// When a coroutine is to be [resumed](Host::resume).
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wait {
    /// In the next tick.
    Tick,
    /// After this much game time. What is left over from one wait goes to the next.
    Time(Duration),
}

/// What a script may want to hear of.
pub enum Notice<'a> {
    /// A mistake has shown at run time.
    Fault(&'a Fault),
    /// A write that had to wait for the end of a tick was refused.
    Refused(&'a KeyError),
    /// The tree has sent a signal, which has been delivered.
    Sent(&'a Signal),
}
