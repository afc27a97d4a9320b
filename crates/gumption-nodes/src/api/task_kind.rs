use core::fmt;

/// The part that a piece of the game's code plays in a tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum TaskKind {
    /// True or false, with no side effects.
    Condition,
    /// Does something, and succeeds or fails at once.
    Instant,
    /// Is ticked until it finishes, and is told if it is aborted.
    Action,
    /// Gives a utility option a score from 0 to 1.
    Scorer,
    /// Offers a utility option its targets, one for each index.
    Targets,
    /// A composite or decorator of the game's own.
    Composite,
}

impl TaskKind {
    #[doc(hidden)]
    pub const ALL: [Self; 6] =
        [Self::Condition, Self::Instant, Self::Action, Self::Scorer, Self::Targets, Self::Composite];

    /// Whether it stands in a tree as a leaf of its own.
    #[doc(hidden)]
    pub fn is_leaf(self) -> bool {
        matches!(self, Self::Condition | Self::Instant | Self::Action)
    }

    #[doc(hidden)]
    pub fn word(self) -> &'static str {
        match self {
            Self::Condition => "condition",
            Self::Instant => "instant",
            Self::Action => "action",
            Self::Scorer => "scorer",
            Self::Targets => "targets",
            Self::Composite => "composite",
        }
    }
}

impl fmt::Display for TaskKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.word())
    }
}
