use std::collections::BTreeMap;

use gumption::EntityId;
use serde::{Deserialize, Serialize};

use super::{map::Tile, monsters::Monsters, name::Name};

pub(super) const TEMPLE_FEE: u32 = 15;

/// A party of heroes, who move and fight as one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Party {
    /// What it is called.
    pub name: Name,
    /// It dies at zero.
    pub health: u32,
    /// The treasure that it has not spent.
    pub gold: u32,
    /// How often it has bought equipment.
    pub equipment: u32,
    pub(super) tile: Tile,
    pub(super) fight: Option<Fight>,
    /// The levels of the dungeons that it has been in.
    pub(super) known_levels: BTreeMap<EntityId, u32>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Fight {
    Dungeon(EntityId),
    Ambush(Monsters),
}

impl Party {
    pub(super) fn new(name: Name, tile: Tile) -> Self {
        let known_levels = BTreeMap::new();
        let party = Self { name, health: 0, gold: 2 * TEMPLE_FEE, equipment: 0, tile, fight: None, known_levels };
        Self { health: party.full_health(), ..party }
    }

    /// The mean damage of its blow.
    pub fn power(&self) -> u32 {
        6 + 2 * self.equipment
    }

    /// Its health when it has no wounds.
    pub fn full_health(&self) -> u32 {
        60 + 12 * self.equipment
    }

    /// Its health, from 0 to 1.
    pub(super) fn fitness(&self) -> f32 {
        self.health as f32 / self.full_health() as f32
    }

    /// The price of its next equipment.
    pub(super) fn price(&self) -> u32 {
        40 + 30 * self.equipment + 5 * self.equipment * self.equipment
    }

    /// The enemy's relative power: the share of its full health that killing them all would cost the party.
    pub(super) fn threat(&self, foes: Monsters) -> f32 {
        let blows = foes.health() as f32 / self.power() as f32;
        blows * foes.power() as f32 / self.full_health() as f32
    }
}
