//! Who guards the compound.

use std::{ops::Range, time::Duration};

use gumption::{EntityId, Value};

use crate::tile::{Tile, WIDTH};

/// The guards are the entities from 1 on.
pub(super) const INTRUDER: EntityId = EntityId(0);

pub(super) const SQUADS: [&str; 2] = ["west", "east"];
const SQUAD_SIZE: usize = 4;

pub(super) struct Recruit {
    pub name: &'static str,
    pub is_veteran: bool,
    posts: [(u8, u8); 4],
}

/// Squad by squad.
pub(super) const ROSTER: [Recruit; SQUADS.len() * SQUAD_SIZE] = [
    Recruit { name: "Ada", is_veteran: true, posts: [(5, 9), (1, 9), (1, 5), (5, 4)] },
    Recruit { name: "Bo", is_veteran: false, posts: [(1, 2), (5, 2), (5, 6), (2, 4)] },
    Recruit { name: "Cy", is_veteran: true, posts: [(1, 13), (6, 13), (6, 10), (2, 9)] },
    Recruit { name: "Dot", is_veteran: false, posts: [(8, 4), (8, 7), (5, 8), (9, 8)] },
    Recruit { name: "Eve", is_veteran: true, posts: [(14, 4), (14, 9), (18, 8), (17, 4)] },
    Recruit { name: "Fin", is_veteran: false, posts: [(18, 2), (12, 2), (14, 6), (17, 5)] },
    Recruit { name: "Gus", is_veteran: true, posts: [(19, 13), (14, 13), (13, 10), (18, 9)] },
    Recruit { name: "Hal", is_veteran: false, posts: [(11, 5), (10, 2), (13, 4), (11, 7)] },
];

impl Recruit {
    /// The posts of their rounds, in order.
    pub(super) fn post(&self, index: usize) -> Option<Tile> {
        self.posts.get(index).map(|&(x, y)| Tile { x, y })
    }
}

/// A veteran's values for the tree's parameters. A rookie has the defaults.
pub(super) fn veteran() -> [(&'static str, Value); 3] {
    let millis = |count| Duration::from_millis(count).into();
    [("reaction", millis(400)), ("recovery", millis(2500)), ("grenadier", true.into())]
}

pub(super) fn squad_of(who: usize) -> usize {
    who / SQUAD_SIZE
}

pub(super) fn members(squad: usize) -> Range<usize> {
    squad * SQUAD_SIZE..(squad + 1) * SQUAD_SIZE
}

/// The squad whose half of the compound has this tile.
pub(super) fn squad_at(tile: Tile) -> usize {
    usize::from(tile.x >= WIDTH / 2)
}

pub(super) fn guard_of(entity: EntityId) -> Option<usize> {
    usize::try_from(entity.0).ok()?.checked_sub(1).filter(|&who| who < ROSTER.len())
}
