//! The world. The lumberjack stands at its origin, by his chopping block.

use std::{collections::BTreeMap, time::Duration};

use fastrand::Rng;
use gumption::EntityId;
use serde::{Deserialize, Serialize};

use super::{event::Event, weapon::Weapon};
use crate::Point;

/// The metres from the lumberjack at which wolves appear, and from which they bite.
pub(super) const TREE_LINE: f32 = 11.0;
const JAWS: f32 = 1.2;

pub(super) const FULL_HEALTH: u32 = 20;
pub(super) const WOLF_HEALTH: u32 = 4;
const BITE_INTERVAL: Duration = Duration::from_millis(1200);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Wolf {
    pub place: Point,
    pub health: u32,
    /// In metres a second.
    speed: f32,
    until_bite: Duration,
}

/// An attack, kept for as long as the lumberjack takes to recover from it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Blow {
    pub weapon: Weapon,
    pub aim: Point,
    pub age: Duration,
    /// Where the wolves that it killed fell.
    pub fallen: Vec<Point>,
}

/// A clearing in a forest full of wolves.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Clearing {
    pub(super) wolves: BTreeMap<EntityId, Wolf>,
    pub(super) health: u32,
    pub(super) blow: Option<Blow>,
    pub(super) kills: u32,
    pub(super) logs: u32,
    pub(super) falls: u32,
    #[serde(skip)]
    pub(super) events: Vec<Event>,
    next_wolf: u64,
    until_wolves: Duration,
    #[serde(with = "crate::dice")]
    dice: Rng,
}

impl Clearing {
    pub(super) fn new(seed: u64) -> Self {
        Self {
            wolves: BTreeMap::new(),
            health: FULL_HEALTH,
            blow: None,
            kills: 0,
            logs: 0,
            falls: 0,
            events: Vec::new(),
            next_wolf: 0,
            until_wolves: Duration::from_secs(1),
            dice: Rng::with_seed(seed),
        }
    }

    /// Where each wolf is, seen from the lumberjack.
    pub fn wolves(&self) -> impl Iterator<Item = Point> {
        self.wolves.values().map(|wolf| wolf.place)
    }

    /// The wolves' part of a frame.
    pub(super) fn pass(&mut self, dt: Duration) {
        self.blow.iter_mut().for_each(|blow| blow.age += dt);
        self.blow.take_if(|blow| blow.age > blow.weapon.recovery());
        self.until_wolves = self.until_wolves.saturating_sub(dt);
        if self.until_wolves.is_zero() {
            let count = if self.dice.bool() { self.dice.u32(4..=7) } else { 1 };
            self.loose_wolves(count);
            self.until_wolves = Duration::from_millis(self.dice.u64(600..3600) + 300 * u64::from(count));
        }
        for wolf in self.wolves.values_mut() {
            let spot = Point::ZERO.heading(wolf.place) * JAWS;
            wolf.place = wolf.place.toward(spot, wolf.speed * dt.as_secs_f32());
            if wolf.place == spot {
                wolf.until_bite = wolf.until_bite.checked_sub(dt).unwrap_or_else(|| {
                    self.health = self.health.saturating_sub(1);
                    BITE_INTERVAL
                });
            }
        }
        if self.health == 0 {
            self.wolves.clear();
            (self.health, self.falls) = (FULL_HEALTH, self.falls + 1);
            self.events.push(Event::IsMauled);
        }
    }

    /// Sends wolves out of the trees, all from one side.
    pub(super) fn loose_wolves(&mut self, count: u32) {
        let lair = Point::ZERO.heading(self.scatter(1.0)) * (TREE_LINE + 2.0);
        let speed = if count == 1 { 4.0 + 4.5 * self.dice.f32() } else { 3.0 + self.dice.f32() };
        for _ in 0..count {
            let wolf =
                Wolf { place: lair + self.scatter(2.0), health: WOLF_HEALTH, speed, until_bite: BITE_INTERVAL / 4 };
            self.wolves.insert(EntityId(self.next_wolf), wolf);
            self.next_wolf += 1;
        }
        self.events.push(Event::WolvesCome(count));
    }

    fn scatter(&mut self, reach: f32) -> Point {
        Point::new(self.dice.f32() - 0.5, self.dice.f32() - 0.5) * (2.0 * reach)
    }

    pub(super) fn attack(&mut self, weapon: Weapon, aim: Point) {
        let mut hits = 0;
        for wolf in self.wolves.values_mut().filter(|wolf| weapon.hits(aim, wolf.place)) {
            wolf.health = wolf.health.saturating_sub(weapon.damage());
            hits += 1;
        }
        let fallen: Vec<_> =
            self.wolves.extract_if(.., |_, wolf| wolf.health == 0).map(|(_, wolf)| wolf.place).collect();
        let kills = fallen.len() as u32;
        self.kills += kills;
        self.blow = Some(Blow { weapon, aim, age: Duration::ZERO, fallen });
        self.events.push(Event::Attacks { weapon, distance: aim.length(), hits, kills });
    }

    /// Quiet work does him good.
    pub(super) fn split_log(&mut self) {
        self.logs += 1;
        self.health = FULL_HEALTH.min(self.health + 2);
    }
}
