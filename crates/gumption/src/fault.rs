use alloc::{string::String, sync::Arc};
use core::fmt;

use gumption_nodes::api::{FaultCause, KeyTable};
use gumption_script::{
    diagnostic::{NodeId, Position},
    script::ScriptError,
    value::quoting::Quoted,
};

use crate::{
    place::Place,
    tree::{Node, Tree},
};

/// A mistake that showed only at run time. The node fails, the game goes on, and the agent keeps this until it is taken.
#[derive(Clone, Debug)]
pub struct Fault {
    tree: Tree,
    keys: Arc<KeyTable>,
    node: NodeId,
    cause: FaultCause,
    /// What a task has said of it.
    said: Option<Arc<str>>,
}

/// What went wrong in a [`Fault`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum FaultKind {
    /// A consideration gave this, which is NaN or outside 0 to 1. It counted as zero.
    BadScore(f64),
    /// A tick would have taken the clock past 292 years. Its time was refused, the agent was reset, and the root failed.
    TimeOverflow,
    /// A key that has no value was read.
    UnsetKey,
    /// A value was not of the type that a key, a setting or an operator takes.
    WrongType,
    /// An operator had no result: it overflowed, or divided by zero.
    Arithmetic,
    /// A tree called itself too deeply, or too often at once.
    Recursion,
    /// A custom composite asked for a child that it does not have.
    NoSuchChild,
    /// The agent was saved with a shared blackboard, and has been ticked without one. It went by its own copies of the keys.
    NoSharedBlackboard,
    /// An expression made a text past the text limit, or went through too much text.
    TooMuchText,
    /// A signal was lost: too many were waiting, or it was sent to an entity that has no agent.
    LostSignal,
    /// A `plan` or an `achieve` gave up its search at the limit.
    SearchLimit,
    /// A child of `achieve` had this cost, which is not a positive number. It was not used.
    BadCost(f64),
    /// A task in another language has raised an error, as [`Call::fault`](crate::Call::fault) reports.
    Task,
}

impl Fault {
    pub(crate) fn new(place: Place<'_>, cause: FaultCause) -> Self {
        Self {
            tree: place.program.tree.clone(),
            keys: Arc::clone(&place.program.keys),
            node: place.node().id(),
            cause,
            said: None,
        }
    }

    pub(crate) fn saying(self, said: Option<Arc<str>>) -> Self {
        Self { said, ..self }
    }

    /// What went wrong.
    pub fn kind(&self) -> FaultKind {
        match self.cause {
            FaultCause::BadScore(score) => FaultKind::BadScore(score),
            FaultCause::TimeOverflow => FaultKind::TimeOverflow,
            FaultCause::NoSharedBlackboard => FaultKind::NoSharedBlackboard,
            FaultCause::TooDeep(_) | FaultCause::TooManyCalls(_) => FaultKind::Recursion,
            FaultCause::NoSuchChild(_) => FaultKind::NoSuchChild,
            FaultCause::QueueFull(_) | FaultCause::OutboxFull(_) | FaultCause::NoRecipient(_) => FaultKind::LostSignal,
            FaultCause::SearchTooLong(_) | FaultCause::SearchTooLarge(_) => FaultKind::SearchLimit,
            FaultCause::BadCost(cost) => FaultKind::BadCost(cost),
            FaultCause::Task => FaultKind::Task,
            FaultCause::Script(error) => match error {
                ScriptError::Unset(_) => FaultKind::UnsetKey,
                ScriptError::KeyMismatch(..)
                | ScriptError::SettingMismatch(..)
                | ScriptError::Unexpected(..)
                | ScriptError::Operands(..) => FaultKind::WrongType,
                ScriptError::NoResult(_) => FaultKind::Arithmetic,
                ScriptError::LongText(_) | ScriptError::MuchText(_) => FaultKind::TooMuchText,
            },
        }
    }

    /// The node at which it did.
    pub fn node(&self) -> Node<'_> {
        self.tree.node(self.node)
    }

    /// Where that node stands in its file.
    pub fn position(&self) -> Option<Position> {
        self.node().position()
    }

    /// What went wrong, without where.
    pub(crate) fn message(&self) -> String {
        let usual = || self.cause.describe(|error| error.describe(self.keys.subject(error)));
        self.said.as_deref().map_or_else(usual, Into::into)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(position) = self.position() {
            write!(f, "{position}: ")?;
        }
        let node = self.node();
        if self.kind() == FaultKind::SearchLimit {
            write!(f, "in `{node}`, ")?;
        }
        let FaultCause::BadScore(score) = self.cause else { return f.write_str(&self.message()) };
        write!(f, "option {} got the score {score} from ", Quoted('`', node.parent().unwrap_or(node).name()))?;
        match node.setting("input") {
            Some(input) => write!(f, "`{input}`")?,
            None => Quoted('`', node.name()).fmt(f)?,
        }
        f.write_str(", but scores are from 0 to 1")
    }
}

impl core::error::Error for Fault {}
