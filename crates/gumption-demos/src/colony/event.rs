use std::{collections::BTreeMap, fmt, mem};

use gumption::jobs::{self, EventKind};

use super::{
    Tile,
    camp::{NAMES, Site},
};

/// Something that happened in the colony. Colonists go by their index.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// A colonist did what a tile was marked for.
    Done(usize, Chore),
    /// A colonist put a request back, to eat or to take up another job.
    BreaksOff(usize, Chore),
    /// A colonist found it not possible now, and why.
    Waits(usize, Chore, String),
    /// A colonist found it never possible, and why.
    GivesUp(usize, Chore, String),
    /// The player took a mark away.
    Cancelled(Chore),
    /// A colonist finished a meal.
    Eats(usize),
    /// The player gave a colonist this job.
    Becomes(usize, &'static str),
    /// A crate of so many planks arrived.
    Delivery(u32),
}

/// A request, as the log tells it.
#[derive(Clone, Debug, PartialEq)]
pub struct Chore {
    /// `build`, `chop` or `demolish`.
    pub kind: String,
    /// Where.
    pub site: Tile,
}

impl Event {
    /// What the player should hear of an event on the job board.
    pub(super) fn of(event: jobs::Event, sites: &mut BTreeMap<Tile, Site>) -> Option<Self> {
        let chore = Chore { kind: event.request.kind().into(), site: event.request.get("site")? };
        Some(match event.kind {
            EventKind::Done { worker, .. } => Self::Done(worker.0 as usize, chore),
            EventKind::Interrupted { worker, .. } => Self::BreaksOff(worker.0 as usize, chore),
            // A request that fails again and again is news only the first time.
            EventKind::Postponed { worker, reason, .. }
                if !mem::replace(&mut sites.get_mut(&chore.site)?.was_put_off, true) =>
            {
                Self::Waits(worker.0 as usize, chore, reason?)
            }
            EventKind::Abandoned { worker, reason, .. } => Self::GivesUp(worker.0 as usize, chore, reason),
            EventKind::Cancelled { .. } => Self::Cancelled(chore),
            _ => return None,
        })
    }
}

impl fmt::Display for Chore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind, self.site)
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Done(who, chore) => write!(f, "{} finishes {chore}", NAMES[*who]),
            Self::BreaksOff(who, chore) => write!(f, "{} breaks off {chore}", NAMES[*who]),
            Self::Waits(who, chore, reason) => write!(f, "{} puts off {chore}: {reason}", NAMES[*who]),
            Self::GivesUp(who, chore, reason) => write!(f, "{} gives up {chore}: {reason}", NAMES[*who]),
            Self::Cancelled(chore) => write!(f, "You cancel {chore}"),
            Self::Eats(who) => write!(f, "{} has eaten", NAMES[*who]),
            Self::Becomes(who, job) => write!(f, "{} is now a {job}", NAMES[*who]),
            Self::Delivery(planks) => write!(f, "A crate of {planks} planks arrives"),
        }
    }
}
