//! Makes the land, its cities and the roads between them.

use std::collections::HashSet;

use fastnoise_lite::{FastNoiseLite, FractalType};
use fastrand::Rng;
use pathfinding::prelude::bfs_reach;

use super::{
    map::{Map, Terrain, Tile},
    name::Name,
    sites::{Site, Sites},
};

/// The smallest island, and the parties that it has room for.
const SMALLEST: (f32, f32) = (44.0, 32.0);
pub(super) const SMALLEST_ROOM: usize = 5;

/// The tiles from the map's edge over which the land sinks into the sea.
const SHORE: f32 = 9.0;

/// Cities are farther apart than this, and no tile of the mainland is farther from one.
pub(super) const CITY_SPACING: u32 = 14;

pub(super) struct Island {
    pub map: Map,
    /// The tiles that can all be reached from each other. Everything happens on these.
    pub mainland: Vec<Tile>,
    pub cities: Sites,
}

impl Island {
    /// An island with room for so many parties.
    pub(super) fn new(room: usize, dice: &mut Rng) -> Self {
        let scale = (room as f32 / SMALLEST_ROOM as f32).sqrt();
        let (width, height) = ((SMALLEST.0 * scale) as i32, (SMALLEST.1 * scale) as i32);
        loop {
            let map = raise_land(width, height, dice);
            let mainland = largest_region(&map);
            if mainland.len() as i32 > width * height * 2 / 5 {
                let mut island = Self { cities: Sites::new(&map), map, mainland };
                island.found_cities(dice);
                island.lay_roads();
                return island;
            }
        }
    }

    fn found_cities(&mut self, dice: &mut Rng) {
        dice.shuffle(&mut self.mainland);
        let mut name = dice.u32(..);
        for &tile in &self.mainland {
            if self.cities.within(CITY_SPACING, tile).next().is_none() {
                name = name.wrapping_add(1);
                self.cities.add(Site { tile, name: Name::City(name), monsters: None });
                self.map.set(tile, Terrain::City);
            }
        }
    }

    /// Joins each city to its two nearest. Later roads follow earlier ones where that is quicker.
    fn lay_roads(&mut self) {
        for (_, city) in self.cities.iter() {
            let mut others: Vec<_> = self.cities.within(2 * CITY_SPACING, city.tile).map(|(_, tile)| tile).collect();
            others.sort_by_key(|other| other.distance(city.tile));
            for &other in others.iter().skip(1).take(2) {
                for tile in self.map.path(city.tile, other).into_iter().flat_map(|path| path.0) {
                    if self.map.at(tile) != Terrain::City {
                        self.map.set(tile, Terrain::Road);
                    }
                }
            }
        }
    }
}

fn raise_land(width: i32, height: i32, dice: &mut Rng) -> Map {
    let [altitude, rainfall] = [0.06, 0.09].map(|frequency| {
        let mut noise = FastNoiseLite::with_seed(dice.i32(..i32::MAX / 2));
        noise.set_fractal_type(Some(FractalType::FBm));
        noise.set_frequency(Some(frequency));
        move |Tile { x, y }| noise.get_noise_2d(x as f32, y as f32)
    });
    let sinking = |at: i32, extent: i32| {
        let seaward = (1.0 - at.min(extent - 1 - at) as f32 / SHORE).max(0.0);
        1.4 * seaward * seaward * seaward
    };
    Map::new(width, height, |tile| match altitude(tile) - sinking(tile.x, width) - sinking(tile.y, height) {
        ..-0.8 => Terrain::Sea,
        ..-0.48 => Terrain::Shallows,
        ..-0.36 => Terrain::Sand,
        ..0.28 if rainfall(tile) > 0.1 => Terrain::Forest,
        ..0.28 => Terrain::Plain,
        ..0.48 => Terrain::Hills,
        _ => Terrain::Mountains,
    })
}

fn largest_region(map: &Map) -> Vec<Tile> {
    let (mut seen, mut largest) = (HashSet::new(), Vec::new());
    for start in map.tiles().filter(|&tile| map.at(tile).is_passable()) {
        if !seen.contains(&start) {
            let region: Vec<_> = bfs_reach(start, |&tile| map.steps(tile).map(|(tile, _)| tile)).collect();
            seen.extend(region.iter().copied());
            largest = std::cmp::max_by_key(largest, region, Vec::len);
        }
    }
    largest
}
