//! The land, and ways across it.

use std::time::Duration;

use pathfinding::prelude::astar;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Tile {
    pub x: i32,
    pub y: i32,
}

impl Tile {
    /// In steps, if nothing is in the way.
    pub(super) fn distance(self, other: Self) -> u32 {
        self.x.abs_diff(other.x) + self.y.abs_diff(other.y)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Terrain {
    Sea,
    Shallows,
    Sand,
    Plain,
    Forest,
    Hills,
    Mountains,
    Road,
    City,
}

impl Terrain {
    /// The hours that a step onto it takes, if it can be walked on.
    fn hours(self) -> Option<u32> {
        match self {
            Self::Road | Self::City => Some(1),
            Self::Sand | Self::Plain => Some(2),
            Self::Forest | Self::Hills => Some(3),
            Self::Sea | Self::Shallows | Self::Mountains => None,
        }
    }

    pub(super) fn is_passable(self) -> bool {
        self.hours().is_some()
    }

    /// The chance that prowling monsters fall on a party here.
    pub(super) fn ambush_chance(self) -> f32 {
        match self {
            Self::City => 0.0,
            Self::Road => 0.05,
            Self::Forest | Self::Hills => 0.3,
            _ => 0.12,
        }
    }
}

/// The tiles from a start to a goal, both included.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Path(pub Vec<Tile>);

impl Path {
    /// What is left after `tile`, if that is on the path.
    pub(super) fn after(&self, tile: Tile) -> Option<&[Tile]> {
        Some(&self.0[self.0.iter().position(|&step| step == tile)? + 1..])
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Map {
    pub width: i32,
    pub height: i32,
    /// Row by row.
    terrain: Vec<Terrain>,
}

impl Map {
    pub(super) fn new(width: i32, height: i32, terrain_at: impl Fn(Tile) -> Terrain) -> Self {
        let mut map = Self { width, height, terrain: Vec::new() };
        map.terrain = map.tiles().map(terrain_at).collect();
        map
    }

    pub(super) fn tiles(&self) -> impl Iterator<Item = Tile> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |y| (0..width).map(move |x| Tile { x, y }))
    }

    /// Beyond the edges is the sea.
    pub(super) fn at(&self, Tile { x, y }: Tile) -> Terrain {
        let is_inside = x >= 0 && x < self.width && y >= 0 && y < self.height;
        if is_inside { self.terrain[(y * self.width + x) as usize] } else { Terrain::Sea }
    }

    pub(super) fn set(&mut self, Tile { x, y }: Tile, terrain: Terrain) {
        self.terrain[(y * self.width + x) as usize] = terrain;
    }

    /// The tiles that are one step from this one, each with the hours that the step takes.
    pub(super) fn steps(&self, Tile { x, y }: Tile) -> impl Iterator<Item = (Tile, u32)> {
        let around = [Tile { x: x + 1, y }, Tile { x: x - 1, y }, Tile { x, y: y + 1 }, Tile { x, y: y - 1 }];
        around.into_iter().filter_map(|tile| Some((tile, self.at(tile).hours()?)))
    }

    pub(super) fn time_to_enter(&self, tile: Tile) -> Option<Duration> {
        self.at(tile).hours().map(|hours| Duration::from_hours(hours.into()))
    }

    /// The quickest way.
    pub(super) fn path(&self, start: Tile, goal: Tile) -> Option<Path> {
        let (tiles, _) = astar(&start, |&tile| self.steps(tile), |tile| tile.distance(goal), |&tile| tile == goal)?;
        Some(Path(tiles))
    }
}
