//! The squares of a map that fills the world pane of a screen of 80 by 24.

use std::fmt;

use gumption::{FromValue, Value, ValueType};
use serde::{Deserialize, Serialize};

use crate::Point;

pub(crate) const WIDTH: u8 = 20;
pub(crate) const HEIGHT: u8 = 15;
pub(crate) const TILES: usize = WIDTH as usize * HEIGHT as usize;

/// A square of the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Tile {
    pub(crate) x: u8,
    pub(crate) y: u8,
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

    /// Whether someone here can reach `other`: it is this tile or one of the eight around it.
    pub fn touches(self, other: Self) -> bool {
        self.x.abs_diff(other.x) <= 1 && self.y.abs_diff(other.y) <= 1
    }

    /// The tiles that touch it.
    pub(crate) fn around(self) -> impl Iterator<Item = Self> {
        (0..9).filter_map(move |index| self.offset(index % 3 - 1, index / 3 - 1))
    }

    /// The tiles that are one step away.
    pub(crate) fn sides(self) -> impl Iterator<Item = Self> {
        [(0, 1), (1, 0), (0, -1), (-1, 0)].into_iter().filter_map(move |(x, y)| self.offset(x, y))
    }

    /// The tile that a place is on, where a tile is one unit wide.
    pub(crate) fn at(place: Point) -> Option<Self> {
        Self::new(place.x.floor() as i32, place.y.floor() as i32)
    }

    /// The place at its middle.
    pub fn middle(self) -> Point {
        Point::new(f32::from(self.x) + 0.5, f32::from(self.y) + 0.5)
    }

    pub(crate) fn index(self) -> usize {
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
