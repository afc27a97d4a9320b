//! Lays out a new map.

use fastrand::Rng;

use super::land::{Ground, Land};
use crate::tile::Tile;

pub(super) const FIRE: Tile = Tile { x: 10, y: 7 };
const TREES: usize = 14;

/// A map, and what the player might do with it.
pub(super) struct Plan {
    pub land: Land,
    /// The walls of two huts.
    pub sites: Vec<Tile>,
    pub trees: Vec<Tile>,
    /// Two free tiles for crates.
    pub yards: Vec<Tile>,
}

impl Plan {
    /// Nothing touches anything else, so there is always a way around, however much is built.
    pub(super) fn new(dice: &mut Rng) -> Self {
        let mut taken: Vec<_> = FIRE.around().collect();
        let mut land = Land::meadow();
        land.set(FIRE, Ground::Fire);

        let mut sites = Vec::new();
        for (width, height) in [(5, 4), (4, 4)] {
            let plot = plot(width, height, &mut taken, dice);
            let is_outside = |tile: &Tile| tile.sides().any(|side| !plot.contains(&side));
            let door = plot.iter().rev().nth(1);
            sites.extend(plot.iter().filter(|&tile| is_outside(tile) && Some(tile) != door));
        }
        plot(3, 2, &mut taken, dice).into_iter().for_each(|tile| land.set(tile, Ground::Water));
        let mut spots = |count| (0..count).flat_map(|_| plot(1, 1, &mut taken, dice)).collect::<Vec<_>>();
        let (yards, trees) = (spots(2), spots(TREES));
        trees.iter().for_each(|&tile| land.set(tile, Ground::Tree));
        Self { land, sites, trees, yards }
    }
}

/// Takes a rectangle that touches neither the map's edge nor anything taken. It is empty if there is no room.
fn plot(width: i32, height: i32, taken: &mut Vec<Tile>, dice: &mut Rng) -> Vec<Tile> {
    let rectangle = |corner: Tile| (0..width * height).map(move |index| corner.offset(index % width, index / width));
    let is_free = |tile: Tile| tile.sides().count() == 4 && taken.iter().all(|&other| !tile.touches(other));
    let mut corners: Vec<_> = Tile::all().collect();
    dice.shuffle(&mut corners);
    let corner = corners.into_iter().find(|&corner| rectangle(corner).all(|tile| tile.is_some_and(is_free)));
    let plot: Vec<_> = corner.into_iter().flat_map(rectangle).flatten().collect();
    taken.extend(&plot);
    plot
}
