use std::fmt;

use serde::{Deserialize, Serialize};

/// By level. The last stands for all the higher ones.
const KINDS: [&str; 9] = ["rat", "goblin", "bandit", "orc", "ghoul", "ogre", "troll", "giant", "dragon"];

/// A band of monsters of one level. They fight one at a time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Monsters {
    /// From 1.
    pub level: u32,
    /// How many are left.
    pub count: u32,
    /// The damage that the one in front has taken.
    wounds: u32,
}

impl Monsters {
    pub(super) fn new(level: u32, count: u32) -> Self {
        Self { level, count, wounds: 0 }
    }

    /// The mean damage of a blow.
    pub(super) fn power(self) -> u32 {
        2 + self.level
    }

    /// The damage that would kill them all.
    pub(super) fn health(self) -> u32 {
        self.count * self.health_of_one() - self.wounds
    }

    fn health_of_one(self) -> u32 {
        8 + 4 * self.level
    }

    /// Wounds the one in front. If it dies, returns the treasure that it carried.
    pub(super) fn take_blow(&mut self, damage: u32) -> Option<u32> {
        self.wounds += damage;
        (self.wounds >= self.health_of_one()).then(|| {
            *self = Self::new(self.level, self.count - 1);
            4 + 6 * self.level
        })
    }
}

/// `3 goblins`
impl fmt::Display for Monsters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = KINDS[(self.level as usize).min(KINDS.len()) - 1];
        write!(f, "{} {kind}{}", self.count, if self.count == 1 { "" } else { "s" })
    }
}
