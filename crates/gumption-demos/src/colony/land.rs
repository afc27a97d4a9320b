//! The ground, and the ways across it.

use std::{collections::VecDeque, fmt};

use gumption::{FromValue, Value, ValueType};
use serde::{Deserialize, Serialize};

pub(super) const WIDTH: u8 = 20;
pub(super) const HEIGHT: u8 = 15;
const TILES: usize = WIDTH as usize * HEIGHT as usize;

/// A square of the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Tile {
    pub(super) x: u8,
    pub(super) y: u8,
}

impl Tile {
    /// The tile so far east and south of the top left one, if the map has it.
    pub fn new(x: i32, y: i32) -> Option<Self> {
        let (x, y) = (x.try_into().ok()?, y.try_into().ok()?);
        (x < WIDTH && y < HEIGHT).then_some(Self { x, y })
    }

    /// Every tile, row by row.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..HEIGHT).flat_map(|y| (0..WIDTH).map(move |x| Self { x, y }))
    }

    /// The tile so far east and south of this one.
    pub fn offset(self, x: i32, y: i32) -> Option<Self> {
        Self::new(i32::from(self.x) + x, i32::from(self.y) + y)
    }

    /// Whether a colonist here can reach `other`: it is this tile or one of the eight around it.
    pub fn touches(self, other: Self) -> bool {
        self.x.abs_diff(other.x) <= 1 && self.y.abs_diff(other.y) <= 1
    }

    /// The tiles that touch it.
    pub(super) fn around(self) -> impl Iterator<Item = Self> {
        (0..9).filter_map(move |index| self.offset(index % 3 - 1, index / 3 - 1))
    }

    /// The tiles that are one step away.
    pub(super) fn sides(self) -> impl Iterator<Item = Self> {
        [(0, 1), (1, 0), (0, -1), (-1, 0)].into_iter().filter_map(move |(x, y)| self.offset(x, y))
    }

    fn index(self) -> usize {
        usize::from(self.y) * usize::from(WIDTH) + usize::from(self.x)
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

impl From<Tile> for [f32; 3] {
    fn from(tile: Tile) -> Self {
        [tile.x.into(), tile.y.into(), 0.0]
    }
}

impl From<Tile> for Value {
    fn from(tile: Tile) -> Self {
        <[f32; 3]>::from(tile).into()
    }
}

impl FromValue for Tile {
    fn value_type() -> ValueType {
        ValueType::Vector
    }

    fn from_value(value: Value) -> Option<Self> {
        let [x, y, _] = <[f32; 3]>::from_value(value)?;
        Self::new(x as i32, y as i32)
    }
}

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
