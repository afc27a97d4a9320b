//! The world: the land, what lies on it, and who lives there.

use std::{collections::BTreeMap, mem, time::Duration};

use fastrand::Rng;
use gumption::jobs::RequestId;
use serde::{Deserialize, Serialize};

use super::{
    Event, Tile,
    land::{Ground, Land, Ways},
};

pub(super) const NAMES: [&str; 4] = ["Ada", "Bram", "Cleo", "Dov"];

/// The planks that a colonist can carry.
pub(super) const ARMFUL: u32 = 3;
/// How long a meal lasts a colonist.
pub(super) const SATED_FOR: Duration = Duration::from_secs(45);

impl Ground {
    /// The planks that it is made of.
    pub const fn planks(self) -> u32 {
        match self {
            Self::Tree => 4,
            Self::Wall => 2,
            Self::Grass | Self::Water | Self::Fire => 0,
        }
    }
}

/// A colonist, apart from their mind.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Body {
    /// Where they stand.
    pub tile: Tile,
    /// The planks that they carry.
    pub planks: u32,
    pub(super) since_meal: Duration,
    /// From their tile.
    pub(super) ways: Ways,
}

/// A tile that the player wants something done to.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Site {
    pub request: RequestId,
    /// What has gone into its wall so far.
    pub planks: u32,
    pub was_put_off: bool,
}

/// The world.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Camp {
    /// The colonists.
    pub bodies: Vec<Body>,
    /// The planks in each crate. An empty one is gone.
    pub crates: BTreeMap<Tile, u32>,
    pub(super) land: Land,
    pub(super) sites: BTreeMap<Tile, Site>,
    pub(super) meals: u32,
    #[serde(skip)]
    pub(super) events: Vec<Event>,
    #[serde(with = "crate::dice")]
    pub(super) dice: Rng,
}

impl Camp {
    /// The colonists stand at the four sides of the fire.
    pub(super) fn new(land: Land, fire: Tile, mut dice: Rng) -> Self {
        let body = |tile| Body {
            tile,
            planks: 0,
            since_meal: Duration::from_secs(dice.u64(20..38)),
            ways: land.ways_from(tile),
        };
        let bodies = fire.sides().map(body).collect();
        Self { bodies, crates: BTreeMap::new(), land, sites: BTreeMap::new(), meals: 0, events: Vec::new(), dice }
    }

    /// What fills a tile.
    pub fn ground(&self, tile: Tile) -> Ground {
        self.land.get(tile)
    }

    /// The marked tiles, each with the planks that have gone into it.
    pub fn sites(&self) -> impl ExactSizeIterator<Item = (Tile, u32)> {
        self.sites.iter().map(|(&tile, site)| (tile, site.planks))
    }

    pub(super) fn walls(&self) -> usize {
        Tile::all().filter(|&tile| self.ground(tile) == Ground::Wall).count()
    }

    /// The planks in crates and in arms.
    pub(super) fn stock(&self) -> u32 {
        self.crates.values().sum::<u32>() + self.bodies.iter().map(|body| body.planks).sum::<u32>()
    }

    pub(super) fn move_body(&mut self, who: usize, tile: Tile) {
        (self.bodies[who].tile, self.bodies[who].ways) = (tile, self.land.ways_from(tile));
    }

    pub(super) fn put_down(&mut self, tile: Tile, planks: u32) {
        if planks > 0 {
            *self.crates.entry(tile).or_default() += planks;
        }
    }

    /// Sets down what a colonist carries, and says whether that was anything.
    pub(super) fn unload(&mut self, who: usize) -> bool {
        let planks = mem::take(&mut self.bodies[who].planks);
        self.put_down(self.bodies[who].tile, planks);
        planks > 0
    }

    /// Takes up to so many planks from a crate, and says how many.
    pub(super) fn take(&mut self, tile: Tile, planks: u32) -> u32 {
        let stock = self.crates.remove(&tile).unwrap_or(0);
        self.put_down(tile, stock.saturating_sub(planks));
        stock.min(planks)
    }

    /// Ends a site with new ground. Whoever and whatever is on it moves `aside`.
    pub(super) fn finish(&mut self, site: Tile, ground: Ground, aside: Tile) {
        self.sites.remove(&site);
        self.land.set(site, ground);
        let planks = self.take(site, u32::MAX);
        self.put_down(aside, planks);
        for who in 0..self.bodies.len() {
            // The others stay, but their ways have changed.
            let tile = self.bodies[who].tile;
            self.move_body(who, if tile == site { aside } else { tile });
        }
    }
}
