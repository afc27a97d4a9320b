use std::fmt;

use super::roster::ROSTER;

/// Something that happened in the compound. Guards go by their index.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// A guard went into this state of the tree.
    Enters(usize, String),
    /// A guard said this.
    Says(usize, String),
    /// A guard came to the end of a swing, which hit or did not.
    Swings(usize, bool),
    /// A stun broke off a guard's swing.
    Staggers(usize),
    /// A guard threw a grenade.
    Throws(usize),
    /// A grenade went off, and hit or did not.
    Explodes(bool),
    /// The intruder's flash stunned these guards.
    Flashes(Vec<usize>),
    /// The intruder slowed time.
    SlowsTime,
    /// The intruder emptied a safe.
    Robs,
    /// The intruder took one hit too many.
    Caught,
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |who: &usize| ROSTER[*who].name;
        match self {
            Self::Enters(who, state) => write!(f, "{} → {state}", name(who)),
            Self::Says(who, line) => write!(f, "{}: \"{line}\"", name(who)),
            Self::Swings(who, true) => write!(f, "{} hits you", name(who)),
            Self::Swings(who, false) => write!(f, "{} swings and misses", name(who)),
            Self::Staggers(who) => write!(f, "{} staggers in mid-swing", name(who)),
            Self::Throws(who) => write!(f, "{} throws a grenade", name(who)),
            Self::Explodes(true) => write!(f, "The blast hits you"),
            Self::Explodes(false) => write!(f, "The blast misses you"),
            Self::Flashes(stunned) if stunned.is_empty() => write!(f, "Your flash stuns nobody"),
            Self::Flashes(stunned) => write!(f, "You stun {}", stunned.iter().map(name).collect::<Vec<_>>().join(", ")),
            Self::SlowsTime => write!(f, "You slow time"),
            Self::Robs => write!(f, "You empty a safe"),
            Self::Caught => write!(f, "You are caught and thrown out"),
        }
    }
}
