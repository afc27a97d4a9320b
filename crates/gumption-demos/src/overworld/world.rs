//! The rules: what appears on the island, and what a party's actions do. It is all plain data, and knows no agent.

use std::{collections::VecDeque, time::Duration};

use fastrand::Rng;
use gumption::EntityId;
use serde::{Deserialize, Serialize};

use super::{
    event::{Deed, Event, Tally},
    island::{Island, SMALLEST_ROOM},
    map::{Map, Terrain, Tile},
    monsters::Monsters,
    name::Name,
    party::{Fight, Party, TEMPLE_FEE},
    sites::{Site, Sites},
};

/// For each party that the island has room for: the dungeons at the start, how often a new one appears, and how many
/// appear before an old one is left empty.
const FIRST_DUNGEONS: usize = 2;
const DUNGEON_INTERVAL: Duration = Duration::from_hours(66);
const DUNGEON_LIFE: usize = 5;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct World {
    pub map: Map,
    pub sites: Sites,
    pub parties: Vec<Party>,
    #[serde(with = "crate::dice")]
    pub dice: Rng,
    #[serde(skip)]
    pub events: Vec<Event>,
    pub tally: Tally,
    /// The parties that the island has room for.
    room: usize,
    mainland: Vec<Tile>,
    cities: Vec<(Name, Tile)>,
    /// The latest to have appeared, the oldest first, whether or not they have been cleared.
    dungeons: VecDeque<EntityId>,
    next_party_name: u32,
    next_dungeon_name: u32,
}

impl World {
    pub(super) fn new(seed: u64, parties: usize) -> Self {
        let mut dice = Rng::with_seed(seed);
        let room = parties.max(SMALLEST_ROOM);
        let Island { map, mainland, cities } = Island::new(room, &mut dice);
        let mut world = Self {
            map,
            room,
            mainland,
            cities: cities.iter().map(|(_, city)| (city.name, city.tile)).collect(),
            sites: cities,
            parties: Vec::new(),
            dungeons: VecDeque::new(),
            events: Vec::new(),
            tally: Tally::default(),
            next_party_name: dice.u8(..).into(),
            next_dungeon_name: dice.u8(..).into(),
            dice,
        };
        world.parties = (0..parties).map(|index| world.recruit(index % world.cities.len())).collect();
        (0..room * FIRST_DUNGEONS).for_each(|_| _ = world.raise_dungeon());
        world
    }

    fn recruit(&mut self, city: usize) -> Party {
        self.next_party_name += 1;
        Party::new(Name::Party(self.next_party_name), self.cities[city].1)
    }

    pub(super) fn replace_party(&mut self, party: usize) {
        self.report(party, Deed::Dies);
        let city = self.any(self.cities.len());
        self.parties[party] = self.recruit(city);
        self.report(party, Deed::Forms(self.cities[city].0));
    }

    pub(super) fn dungeon_interval(&self) -> Duration {
        DUNGEON_INTERVAL / self.room as u32
    }

    /// Returns the new one, and an old one that is gone now if it was not before.
    pub(super) fn raise_dungeon(&mut self) -> ((EntityId, Name), Option<EntityId>) {
        // Otherwise those that are too hard for everyone would fill the island.
        let is_full = self.dungeons.len() >= self.room * DUNGEON_LIFE;
        let oldest = self.dungeons.pop_front_if(|_| is_full);
        if let Some(oldest) = oldest {
            self.sites.remove(oldest);
        }
        let tile = loop {
            let index = self.any(self.mainland.len());
            let tile = self.mainland[index];
            if self.map.at(tile) != Terrain::Road && self.sites.within(1, tile).next().is_none() {
                break tile;
            }
        };
        let rival = self.any(self.parties.len());
        let monsters = Monsters::new(self.level_for(rival), self.dice.u32(3..=5));
        self.next_dungeon_name += 1;
        let name = Name::Dungeon(self.next_dungeon_name);
        let new = self.sites.add(Site { tile, name, monsters: Some(monsters) });
        self.dungeons.push_back(new);
        ((new, name), oldest)
    }

    /// Monsters may fall on a party that is not fighting, and drive it off its path. Says whether they did.
    pub(super) fn try_ambush(&mut self, party: usize) -> bool {
        let tile = self.parties[party].tile;
        if self.foes(party).is_some() || self.dice.f32() >= self.map.at(tile).ambush_chance() {
            return false;
        }
        let monsters = Monsters::new(self.level_for(party), self.dice.u32(1..=3));
        let wilds = self.map.steps(tile).map(|(tile, _)| tile).filter(|&tile| self.map.at(tile) != Terrain::City);
        let wilds: Vec<_> = wilds.chain([tile]).collect();
        self.parties[party].tile = wilds[self.any(wilds.len())];
        self.parties[party].fight = Some(Fight::Ambush(monsters));
        self.report(party, Deed::IsAmbushed(monsters));
        true
    }

    /// Monsters keep up with the heroes, and some are well ahead.
    fn level_for(&mut self, party: usize) -> u32 {
        self.dice.u32(1..=self.parties[party].equipment * 3 / 2 + 4)
    }

    /// An index, drawn the same way whatever the width of `usize`.
    fn any(&mut self, count: usize) -> usize {
        self.dice.u32(..count as u32) as usize
    }

    /// The monsters that a party is fighting. Another party may have killed those of its dungeon.
    pub(super) fn foes(&self, party: usize) -> Option<Monsters> {
        match self.parties[party].fight? {
            Fight::Dungeon(id) => self.sites.get(id)?.monsters,
            Fight::Ambush(monsters) => Some(monsters),
        }
    }

    /// A party that walks away from a fight takes a last blow.
    pub(super) fn walk(&mut self, party: usize, to: Tile) {
        if let Some(foes) = self.foes(party) {
            self.report(party, Deed::Flees(foes));
            self.strike_party(party, foes);
        }
        (self.parties[party].tile, self.parties[party].fight) = (to, None);
    }

    pub(super) fn enter(&mut self, party: usize, dungeon: EntityId) {
        let Some(&Site { name, monsters: Some(monsters), .. }) = self.sites.get(dungeon) else { return };
        let Party { fight, known_levels, .. } = &mut self.parties[party];
        *fight = Some(Fight::Dungeon(dungeon));
        known_levels.retain(|&id, _| self.sites.get(id).is_some());
        known_levels.insert(dungeon, monsters.level);
        self.report(party, Deed::Enters(name, monsters));
    }

    /// The party strikes, and a monster that lives strikes back.
    pub(super) fn trade_blows(&mut self, party: usize) {
        let Some(mut foes) = self.foes(party) else { return };
        match foes.take_blow(self.damage(self.parties[party].power())) {
            Some(treasure) => self.parties[party].gold += treasure,
            None => self.strike_party(party, foes),
        }
        match (&mut self.parties[party].fight, foes.count) {
            (&mut Some(Fight::Dungeon(id)), 0) => {
                if let Some(dungeon) = self.sites.remove(id) {
                    self.report(party, Deed::Clears(dungeon.name));
                }
            }
            (&mut Some(Fight::Dungeon(id)), _) => self.sites.garrison(id, foes),
            (ambush, 0) => {
                *ambush = None;
                self.report(party, Deed::BeatsAmbush);
            }
            (ambush, _) => *ambush = Some(Fight::Ambush(foes)),
        }
    }

    fn strike_party(&mut self, party: usize, foes: Monsters) {
        self.parties[party].health = self.parties[party].health.saturating_sub(self.damage(foes.power()));
    }

    fn damage(&mut self, power: u32) -> u32 {
        self.dice.u32(power - power / 2..=power + power / 2)
    }

    pub(super) fn heal(&mut self, index: usize) {
        let party = &mut self.parties[index];
        if let Some(change) = party.gold.checked_sub(TEMPLE_FEE) {
            (party.gold, party.health) = (change, party.full_health());
            self.report(index, Deed::Heals);
        }
    }

    pub(super) fn buy(&mut self, index: usize) {
        let party = &mut self.parties[index];
        let (price, wounds) = (party.price(), party.full_health() - party.health);
        if let Some(change) = party.gold.checked_sub(price) {
            (party.gold, party.equipment) = (change, party.equipment + 1);
            party.health = party.full_health() - wounds;
            self.report(index, Deed::Buys(price));
        }
    }

    pub(super) fn rest(&mut self, party: usize) {
        let party = &mut self.parties[party];
        party.health = party.full_health().min(party.health + party.full_health() / 20);
    }

    pub(super) fn report(&mut self, party: usize, deed: Deed) {
        self.tally.count(deed);
        self.events.push(Event { party, name: self.parties[party].name, deed });
    }
}
