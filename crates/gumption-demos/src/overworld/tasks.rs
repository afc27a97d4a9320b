//! The tasks of `overworld.bt`. None has state of its own.

use std::{sync::Arc, time::Duration};

use gumption::{Blackboard, EntityId, KeyError, Output, Progress, Tick};

use super::{
    event::Deed,
    island::CITY_SPACING,
    map::Path,
    monsters::Monsters,
    party::{Party, TEMPLE_FEE},
    sites::Site,
    world::World,
};

const HOUR: Duration = Duration::from_hours(1);

/// The tiles within which a party has heard of every dungeon.
const RUMOUR: u32 = 13;

/// The threat that a party expects of a dungeon that it has not seen, and the most that it will go back to.
const UNKNOWN_THREAT: f32 = 0.5;
const TOO_HARD: f32 = 0.9;

pub(super) struct Heroes<'a> {
    pub world: &'a mut World,
    pub party: usize,
}

#[gumption::tasks]
impl Heroes<'_> {
    /// The party's health, from 0 to 1.
    fn health(&self) -> f32 {
        self.party().fitness()
    }

    /// The share of its full health that winning its fight would cost. Zero if it is in none.
    fn threat(&self) -> f32 {
        self.world.foes(self.party).map_or(0.0, |foes| self.party().threat(foes))
    }

    /// How many times it could pay for new equipment, and still afford the temple.
    fn savings(&self) -> f32 {
        self.party().gold.saturating_sub(TEMPLE_FEE) as f32 / self.party().price() as f32
    }

    /// The tiles to the nearest city.
    fn city_distance(&self) -> f32 {
        self.distance(self.nearest_city())
    }

    /// The tiles to the target if that is worth raiding, or else to the nearest dungeon that is.
    fn dungeon_distance(&self, target: Option<EntityId>) -> f32 {
        self.distance(self.prospect(target))
    }

    /// The threat that the party expects of that same dungeon.
    fn dungeon_threat(&self, target: Option<EntityId>) -> f32 {
        self.prospect(target).map_or(UNKNOWN_THREAT, |dungeon| self.expected_threat(dungeon))
    }

    /// Does it have the money to be healed?
    fn can_pay_temple(&self) -> bool {
        self.party().gold >= TEMPLE_FEE
    }

    /// Is the site a city?
    fn is_city(&self, site: EntityId) -> bool {
        self.site(site).is_some_and(|site| site.monsters.is_none())
    }

    /// Is the site an occupied dungeon that is not known to be too hard?
    fn worth_raiding(&self, site: EntityId) -> bool {
        self.site(site).is_some_and(|site| site.monsters.is_some()) && self.expected_threat(site) <= TOO_HARD
    }

    /// Is the party at the site?
    fn at(&self, site: EntityId) -> bool {
        self.site(site).is_some_and(|site| site.tile == self.party().tile)
    }

    /// Is the party on the path, and does that lead to the site?
    fn on_course(&self, path: Arc<Path>, to: EntityId) -> bool {
        path.after(self.party().tile).is_some() && path.0.last() == self.site(to).map(|site| &site.tile)
    }

    /// Picks the nearest city.
    fn pick_city(&mut self, board: &mut Blackboard, into: Output<EntityId>) -> Result<(), KeyError> {
        board.write(into, self.nearest_city().inspect(|&city| self.announce(city)))
    }

    /// Picks the nearest dungeon that is worth raiding, if there is one.
    fn pick_dungeon(&mut self, board: &mut Blackboard, into: Output<EntityId>) -> Result<(), KeyError> {
        board.write(into, self.prospect(None).inspect(|&dungeon| self.announce(dungeon)))
    }

    /// Finds the quickest path to a site.
    fn plan(&self, board: &mut Blackboard, into: Output<Arc<Path>>, to: EntityId) -> Result<(), KeyError> {
        board
            .write(into, self.site(to).and_then(|site| self.world.map.path(self.party().tile, site.tile)).map(Arc::new))
    }

    /// Moves one tile along the path, in the time that the terrain takes.
    fn step(&mut self, tick: &mut Tick, path: Arc<Path>) -> Result<Progress, &'static str> {
        let &next = path.after(self.party().tile).and_then(<[_]>::first).ok_or("the path does not go on from here")?;
        let length = self.world.map.time_to_enter(next).ok_or("the way is blocked")?;
        Ok(self.after(length, tick, |world, party| world.walk(party, next)))
    }

    /// Goes into a dungeon, and records its level.
    fn enter(&mut self, tick: &mut Tick, dungeon: EntityId) -> Progress {
        self.after(HOUR, tick, |world, party| world.enter(party, dungeon))
    }

    /// Strikes one blow.
    fn attack(&mut self, tick: &mut Tick) -> Progress {
        self.after(HOUR, tick, World::trade_blows)
    }

    /// Pays the temple for full health.
    fn heal(&mut self, tick: &mut Tick) -> Progress {
        self.after(4 * HOUR, tick, World::heal)
    }

    /// Buys the next equipment, which gives more power and health.
    fn buy(&mut self, tick: &mut Tick) -> Progress {
        self.after(4 * HOUR, tick, World::buy)
    }

    /// Makes camp, and heals a little.
    fn rest(&mut self, tick: &mut Tick) -> Progress {
        self.after(3 * HOUR, tick, World::rest)
    }
}

impl Heroes<'_> {
    /// An action sleeps through its length and then takes effect, so one that is interrupted has none.
    fn after(&mut self, length: Duration, tick: &Tick, effect: impl FnOnce(&mut World, usize)) -> Progress {
        if tick.elapsed() < length {
            return Progress::Sleep(length - tick.elapsed());
        }
        effect(self.world, self.party);
        Progress::Success
    }

    fn party(&self) -> &Party {
        &self.world.parties[self.party]
    }

    fn site(&self, id: EntityId) -> Option<&Site> {
        self.world.sites.get(id)
    }

    fn distance(&self, site: Option<EntityId>) -> f32 {
        site.and_then(|id| self.site(id)).map_or(f32::INFINITY, |site| site.tile.distance(self.party().tile) as f32)
    }

    fn nearest(&self, range: u32, is_wanted: impl Fn(EntityId) -> bool) -> Option<EntityId> {
        let here = self.party().tile;
        let wanted = self.world.sites.within(range, here).filter(|&(id, _)| is_wanted(id));
        wanted.min_by_key(|(_, tile)| tile.distance(here)).map(|(id, _)| id)
    }

    fn nearest_city(&self) -> Option<EntityId> {
        self.nearest(CITY_SPACING, |site| self.is_city(site))
    }

    /// The dungeon that a raid would go to.
    fn prospect(&self, target: Option<EntityId>) -> Option<EntityId> {
        target
            .filter(|&site| self.worth_raiding(site))
            .or_else(|| self.nearest(RUMOUR, |site| self.worth_raiding(site)))
    }

    fn expected_threat(&self, dungeon: EntityId) -> f32 {
        let usual_band = self.party().known_levels.get(&dungeon).map(|&level| Monsters::new(level, 4));
        usual_band.map_or(UNKNOWN_THREAT, |monsters| self.party().threat(monsters))
    }

    fn announce(&mut self, target: EntityId) {
        if let Some(site) = self.site(target) {
            self.world.report(self.party, Deed::HeadsFor(site.name));
        }
    }
}
