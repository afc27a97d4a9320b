//! The ground, and the ways across it.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::tile::{TILES, Tile};

/// What fills a tile. Only grass can be walked on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ground {
    /// Open ground.
    Grass,
    /// It can be felled for planks.
    Tree,
    /// It was built of planks.
    Wall,
    /// It can be marked for building, but not built on.
    Water,
    /// Where colonists eat.
    Fire,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Land(Vec<Ground>);

impl Land {
    pub(super) fn meadow() -> Self {
        Self(vec![Ground::Grass; TILES])
    }

    pub(super) fn get(&self, tile: Tile) -> Ground {
        self.0[tile.index()]
    }

    pub(super) fn set(&mut self, tile: Tile, ground: Ground) {
        self.0[tile.index()] = ground;
    }

    pub(super) fn open_sides(&self, tile: Tile) -> impl Iterator<Item = Tile> {
        tile.sides().filter(|&side| self.get(side) == Ground::Grass)
    }

    pub(super) fn ways_from(&self, start: Tile) -> Ways {
        let (mut steps, mut frontier) = (vec![None; TILES], VecDeque::from([(start, 0)]));
        steps[start.index()] = Some(0);
        while let Some((tile, so_far)) = frontier.pop_front() {
            for side in self.open_sides(tile) {
                if steps[side.index()].is_none() {
                    steps[side.index()] = Some(so_far + 1);
                    frontier.push_back((side, so_far + 1));
                }
            }
        }
        Ways(steps)
    }
}

/// The steps from one tile to each that can be walked to.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Ways(Vec<Option<u16>>);

impl Ways {
    /// The steps until `goal` is in range.
    pub(super) fn distance(&self, goal: Tile) -> Option<u16> {
        self.nearest(goal.around()).map(|(steps, _)| steps)
    }

    /// The first of those steps.
    pub(super) fn first_step(&self, goal: Tile) -> Option<Tile> {
        let (mut steps, mut tile) = self.nearest(goal.around())?;
        while steps > 1 {
            (steps, tile) = self.nearest(tile.sides())?;
        }
        Some(tile)
    }

    fn nearest(&self, tiles: impl Iterator<Item = Tile>) -> Option<(u16, Tile)> {
        tiles.filter_map(|tile| Some((self.0[tile.index()]?, tile))).min()
    }
}
