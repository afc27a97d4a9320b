use std::fmt;

use serde::{Deserialize, Serialize};

use super::{monsters::Monsters, name::Name};

/// Something that happened to a party.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    /// The party's index.
    pub party: usize,
    /// Its name.
    pub name: Name,
    /// What happened.
    pub deed: Deed,
}

/// What a party did, or had done to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Deed {
    /// It was formed in this city, in place of one that died.
    Forms(Name),
    /// It took this city or dungeon as its target.
    HeadsFor(Name),
    /// It went into this dungeon, and found these monsters.
    Enters(Name, Monsters),
    /// It killed the last monster in this dungeon.
    Clears(Name),
    /// These monsters interrupted it.
    IsAmbushed(Monsters),
    /// It killed the last of them.
    BeatsAmbush,
    /// It left a fight with these monsters.
    Flees(Monsters),
    /// It was healed in a temple.
    Heals,
    /// It bought equipment for this much gold.
    Buys(u32),
    /// It was killed.
    Dies,
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ", self.name)?;
        match self.deed {
            Deed::Forms(city) => write!(f, "band together in {city}"),
            Deed::HeadsFor(site) => write!(f, "head for {site}"),
            Deed::Enters(dungeon, monsters) => write!(f, "meet {monsters} in {dungeon}"),
            Deed::Clears(dungeon) => write!(f, "clear {dungeon}"),
            Deed::IsAmbushed(monsters) => write!(f, "are ambushed by {monsters}"),
            Deed::BeatsAmbush => write!(f, "beat off the ambush"),
            Deed::Flees(monsters) => write!(f, "flee from {monsters}"),
            Deed::Heals => write!(f, "are healed at the temple"),
            Deed::Buys(price) => write!(f, "buy arms for {price} gold"),
            Deed::Dies => write!(f, "are slain"),
        }
    }
}

/// How often the deeds that the summary shows have been done.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Tally {
    pub cleared: u64,
    pub ambushes: u64,
    pub healings: u64,
    pub purchases: u64,
    pub deaths: u64,
}

impl Tally {
    pub(super) fn count(&mut self, deed: Deed) {
        match deed {
            Deed::Clears(_) => self.cleared += 1,
            Deed::IsAmbushed(_) => self.ambushes += 1,
            Deed::Heals => self.healings += 1,
            Deed::Buys(_) => self.purchases += 1,
            Deed::Dies => self.deaths += 1,
            _ => {}
        }
    }
}
