//! Cities and dungeons, found by id or by nearness.

use std::collections::BTreeMap;

use gumption::EntityId;
use serde::{Deserialize, Serialize};

use super::{
    map::{Map, Tile},
    monsters::Monsters,
    name::Name,
};

/// The side of a sector, in tiles.
const SECTOR: i32 = 16;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Site {
    pub tile: Tile,
    pub name: Name,
    /// A dungeon has some until it is cleared and gone. A city has none.
    pub monsters: Option<Monsters>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Sites {
    /// Ids count up and are never used again, so a stale target finds nothing.
    by_id: BTreeMap<EntityId, Site>,
    next_id: u64,
    /// By row and column, so that a search costs the same on an island of any size.
    sectors: Vec<Vec<Vec<(EntityId, Tile)>>>,
}

impl Sites {
    pub(super) fn new(map: &Map) -> Self {
        let sectors = vec![vec![Vec::new(); sector(map.width) + 1]; sector(map.height) + 1];
        Self { by_id: BTreeMap::new(), next_id: 0, sectors }
    }

    pub(super) fn add(&mut self, site: Site) -> EntityId {
        let id = EntityId(self.next_id);
        self.next_id += 1;
        self.sectors[sector(site.tile.y)][sector(site.tile.x)].push((id, site.tile));
        self.by_id.insert(id, site);
        id
    }

    pub(super) fn remove(&mut self, id: EntityId) -> Option<Site> {
        let site = self.by_id.remove(&id)?;
        self.sectors[sector(site.tile.y)][sector(site.tile.x)].retain(|&(other, _)| other != id);
        Some(site)
    }

    pub(super) fn get(&self, id: EntityId) -> Option<&Site> {
        self.by_id.get(&id)
    }

    /// Sets the monsters that are left in a dungeon.
    pub(super) fn garrison(&mut self, id: EntityId, monsters: Monsters) {
        self.by_id.entry(id).and_modify(|dungeon| dungeon.monsters = Some(monsters));
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (EntityId, &Site)> {
        self.by_id.iter().map(|(&id, site)| (id, site))
    }

    pub(super) fn within(&self, distance: u32, of: Tile) -> impl Iterator<Item = (EntityId, Tile)> {
        let span = |middle: i32| (sector(middle - distance as i32), sector(middle + distance as i32) + 1);
        let ((left, right), (top, bottom)) = (span(of.x), span(of.y));
        let sectors = self.sectors.iter().take(bottom).skip(top).flat_map(move |row| row.iter().take(right).skip(left));
        sectors.flatten().copied().filter(move |(_, tile)| tile.distance(of) <= distance)
    }
}

fn sector(coordinate: i32) -> usize {
    (coordinate.max(0) / SECTOR) as usize
}
