//! What a binding provides.

use gumption::{EntityId, Fault, Signal};

use crate::{
    answer::{Answer, Role},
    lend::Lent,
};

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

/// What a script may want to hear of.
pub enum Notice<'a> {
    /// A mistake has shown at run time.
    Fault(&'a Fault),
    /// The tree has sent a signal, which has been delivered.
    Sent(&'a Signal),
}
