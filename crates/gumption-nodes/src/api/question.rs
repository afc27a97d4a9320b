//! What passes between the engine and a composite or decorator of the game's own.

use core::time::Duration;

/// Why a custom node is being asked what comes next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cue {
    /// The node starts a run.
    Start,
    /// A new tick has begun while the child at this index is running. Only a `reactive` node is asked then.
    ///
    /// Naming that child lets it go on. Naming another tries it, as any reactive node would.
    Running(usize),
    /// The child at this index has succeeded.
    Succeeded(usize),
    /// The child at this index has failed.
    Failed(usize),
}

/// What a custom node is told when it is asked what comes next.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Question {
    /// Why it is asked.
    pub cue: Cue,
    /// How many children it has: one at least.
    pub children: usize,
    /// The agent's clock, for measuring game time between questions.
    pub clock: Duration,
}

impl Question {
    #[doc(hidden)]
    pub fn new(cue: Cue, children: usize, clock: Duration) -> Self {
        Self { cue, children, clock }
    }
}

/// A custom node's answer. The engine keeps the aborts, the time and the budget.
///
/// ```
/// # use gumption_nodes::{Cue, Next, Question};
/// /// Runs one child, and the next one the next time.
/// fn take_turns(question: &Question, turn: &mut usize) -> Next {
///     match question.cue {
///         Cue::Succeeded(_) => Next::Success,
///         Cue::Failed(_) => Next::Failure,
///         Cue::Running(child) => Next::Child(child),
///         _ => Next::Child(std::mem::replace(turn, (*turn + 1) % question.children)),
///     }
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Next {
    /// Tick the child at this index.
    Child(usize),
    /// The node succeeds.
    Success,
    /// The node fails.
    Failure,
}
