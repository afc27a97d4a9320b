use alloc::{format, string::String};

use gumption_script::{script::ScriptError, value::EntityId};

/// What went wrong at run time. It is small and owns nothing, so that noting it allocates nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FaultCause {
    Script(ScriptError),
    BadScore(f64),
    TimeOverflow,
    NoSharedBlackboard,
    /// The limit on recursive calls, which was reached.
    TooDeep(u32),
    /// The limit on those that are in progress at once.
    TooManyCalls(u32),
    /// A custom composite asked for a child that it does not have.
    NoSuchChild(usize),
    /// The limit on signals of one name that wait, which was passed.
    QueueFull(u32),
    /// The limit on signals that the game has yet to take, which was passed.
    OutboxFull(u32),
    /// A signal was for an agent that is not there.
    NoRecipient(EntityId),
    /// A planner's limit on states, which was reached; and that on megabytes.
    SearchTooLong(u64),
    SearchTooLarge(u32),
    BadCost(f64),
    /// A task in another language has raised an error. Its message is kept beside this.
    Task,
}

impl From<ScriptError> for FaultCause {
    fn from(error: ScriptError) -> Self {
        Self::Script(error)
    }
}

impl FaultCause {
    /// The same cause, for a program in which keys and settings have other numbers.
    pub fn renumbered(self, key: impl FnOnce(u32) -> u32, setting: impl FnOnce(u32) -> u32) -> Self {
        if let Self::Script(error) = self { error.renumbered(key, setting).into() } else { self }
    }

    /// `describe_script` words a script's error, whose keys have only numbers here.
    pub fn describe(self, describe_script: impl FnOnce(ScriptError) -> String) -> String {
        match self {
            Self::Script(error) => describe_script(error),
            Self::BadScore(score) => format!("the score is {score}, but scores are from 0 to 1"),
            Self::TimeOverflow => "time overflowed: the clock cannot pass 292 years".into(),
            Self::NoSharedBlackboard => {
                "the agent had a shared blackboard when it was saved, and needs it again: call `share`".into()
            }
            Self::TooDeep(limit) => {
                format!("the tree has called itself more deeply than the recursion limit of {limit}")
            }
            Self::TooManyCalls(limit) => {
                format!("the tree has reached its limit of {limit} recursive calls in progress at once")
            }
            Self::QueueFull(limit) => {
                format!("more than {limit} signals of one name were waiting, so the oldest is lost")
            }
            Self::OutboxFull(limit) => {
                format!("the game has not taken the last {limit} signals that the agent sent, so the oldest is lost")
            }
            Self::NoRecipient(entity) => format!("a signal was sent to entity {}, which has no agent", entity.0),
            Self::SearchTooLong(limit) => format!("the search found no plan within its limit of {limit} states"),
            Self::SearchTooLarge(limit) => format!("the search found no plan within {limit} MB of memory"),
            Self::BadCost(cost) => format!("the cost is {cost}, but must be more than 0"),
            Self::Task => "the task has raised an error".into(),
            Self::NoSuchChild(index) => format!("the node asked for its child {index}, which it does not have"),
        }
    }
}
