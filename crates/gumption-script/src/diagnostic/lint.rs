//! The names of the lints, and how much each matters.

use alloc::{format, string::String, vec::Vec};
use core::fmt;

use super::nearest;

/// The free property that lists the lints which a node or a tree allows.
pub const ALLOW: &str = "allow";

/// [`ALLOW`] in other people's formats, where a plain name would be a task's setting.
pub const FOREIGN_ALLOW: &str = "_allow";

/// How much a [`Diagnostic`](crate::Diagnostic) matters. It prints as `hint`, `warning` or `error`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// Worth a look, but often meant.
    Hint,
    /// The tree runs, but probably not as its author meant.
    Warning,
    /// The tree cannot be used.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Hint => "hint",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

macro_rules! lints {
    ($(#[doc = $summary:literal] $lint:ident $name:literal $severity:ident,)*) => {
        /// A kind of mistake that a `Linter` finds. It prints as its name, and parses from it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Lint {
            $(#[doc = $summary] $lint,)*
        }

        impl Lint {
            /// Every lint.
            pub const ALL: &[Self] = &[$(Self::$lint),*];

            /// The name by which it is allowed. Names never change.
            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }

            /// How much it matters. A task's lint is only a warning where the tree would still build.
            pub fn severity(self) -> Severity {
                [$(Severity::$severity),*][self as usize]
            }

            /// What it finds, in a sentence.
            #[doc(hidden)]
            pub fn summary(self) -> &'static str {
                [$($summary),*][self as usize].trim_start()
            }
        }
    };
}

lints! {
    /// A branch that no tick can reach.
    Unreachable "unreachable" Warning,
    /// A loop that waits for a result which its child never has.
    EndlessLoop "endless-loop" Warning,
    /// A loop that neither ends nor yields, and so uses up the budget of every tick.
    BusyLoop "busy-loop" Warning,
    /// A tree that calls itself on every path.
    EndlessRecursion "endless-recursion" Warning,
    /// A condition in a memory sequence, which is not asked again while a later action runs.
    StaleCondition "stale-condition" Hint,
    /// An action in a reactive sequence or test, which starts again on every tick while a later child runs.
    RestartedAction "restarted-action" Warning,
    /// An action with no guard in a reactive selector, which aborts the branches below it on every tick.
    UnguardedAction "unguarded-action" Warning,
    /// A utility option whose score is always zero, or always beaten.
    NeverWins "never-wins" Warning,
    /// A utility option that no other can lead by the margin.
    NeverDisplaced "never-displaced" Warning,
    /// A key of a called tree that is read, and that nothing can write.
    UnwrittenKey "unwritten-key" Warning,
    /// A key of the entry tree that is read, but neither written in the tree nor declared for the game.
    UndeclaredKey "undeclared-key" Hint,
    /// A wait that cannot end within its timeout.
    WaitTooLong "wait-too-long" Warning,
    /// A tree that the entry never runs.
    UnusedTree "unused-tree" Warning,
    /// A task or a custom node that the game's manifest lacks.
    UnknownTask "unknown-task" Error,
    /// A task that is used as another kind than it is bound as.
    WrongKind "wrong-kind" Error,
    /// A task's setting that is unknown, missing or of the wrong type.
    WrongSetting "wrong-setting" Error,
    /// An allowance for a lint that does not exist.
    UnknownLint "unknown-lint" Warning,
    /// A key that is set and never read, and is misspelt or out of the game's reach.
    UnreadKey "unread-key" Warning,
    /// A called tree's write to its own key, where its caller reads another of that name.
    ShadowedKey "shadowed-key" Warning,
    /// A `case` or a comparison with a value that its key can never have.
    ImpossibleValue "impossible-value" Warning,
    /// A `case` with a value that only the game could give a key which the tree sets.
    UnwrittenValue "unwritten-value" Hint,
    /// A state that no line leads to from the first.
    UnreachedState "unreached-state" Warning,
    /// A `to` line that an earlier one always beats, or that waits for a result which never comes.
    UntakenLine "untaken-line" Warning,
    /// An `uninterrupted` or a `leave` that never ends, with nothing above it that could end it.
    EndlessHold "endless-hold" Warning,
    /// An `on` that can be held off, or a `receive` whose signal can be taken and not acted on.
    LostSignal "lost-signal" Warning,
    /// A signal that nothing listens for, and that is misspelt or sent to the agent itself.
    UnheardSignal "unheard-signal" Warning,
    /// A signal that only agents with another tree could hear.
    OutgoingSignal "outgoing-signal" Hint,
    /// A `claim` inside another, where two agents can each hold the place that the other needs.
    ClaimDeadlock "claim-deadlock" Warning,
    /// A goal that no effect under its `achieve` can make true.
    UnreachableGoal "unreachable-goal" Warning,
    /// A check under a planner that starts false, and that only the game can make true.
    UnmetCheck "unmet-check" Hint,
    /// An effect or a `set` inside a step that a planner cannot look into.
    UnforeseenEffect "unforeseen-effect" Warning,
}

impl Lint {
    /// What to write in place of a name that is no lint's.
    #[doc(hidden)]
    pub fn help_for_unknown(name: &str) -> String {
        let names = Self::ALL.iter().map(|lint| lint.name());
        match nearest(name, names.clone()) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("the lints are {}", names.collect::<Vec<_>>().join(", ")),
        }
    }

    #[doc(hidden)]
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|lint| lint.name() == name)
    }
}

impl fmt::Display for Lint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
