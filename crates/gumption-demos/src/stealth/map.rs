//! The compound's ground: what can be walked on, seen through and hidden behind.

use pathfinding::directed::astar::astar;
use serde::{Deserialize, Serialize};

use crate::{
    Point,
    tile::{HEIGHT, Tile},
};

/// `#` is a wall, `x` a crate, `*` a bush, `$` a safe and `>` a gate.
const PLAN: [&[u8; 20]; HEIGHT as usize] = [
    b"$..#...*>**..**.#..$",
    b"...#..x......x..#...",
    b"....................",
    b"##.#...###.##..##.##",
    b"*......#...$#......*",
    b"*..x...#....#..x...*",
    b".......#*...#.......",
    b"...**....x......**..",
    b".x.....#....*.......",
    b".......##.###...x...",
    b"*..##..........##...",
    b"*..#$..x....x..$#..*",
    b"...##....**....##.x.",
    b".......#....#.......",
    b"**..x..#*>**#...**..",
];

/// The cost of a step to the next tile, and of one across a corner.
pub(super) const STEP: u32 = 10;
const DIAGONAL: u32 = 14;

/// What fills a tile.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ground {
    Floor,
    Wall,
    /// Low enough to see over, and high enough to duck behind.
    Crate,
    /// Whoever is in it can be seen only from close by.
    Bush,
    Safe,
    Gate,
}

pub(super) fn ground(tile: Tile) -> Ground {
    match PLAN[usize::from(tile.y)][usize::from(tile.x)] {
        b'#' => Ground::Wall,
        b'x' => Ground::Crate,
        b'*' => Ground::Bush,
        b'$' => Ground::Safe,
        b'>' => Ground::Gate,
        _ => Ground::Floor,
    }
}

pub(super) fn all(kind: Ground) -> impl Iterator<Item = Tile> {
    Tile::all().filter(move |&tile| ground(tile) == kind)
}

pub(super) fn is_open(tile: Tile) -> bool {
    !matches!(ground(tile), Ground::Wall | Ground::Crate)
}

pub(super) fn hides(tile: Tile) -> bool {
    matches!(ground(tile), Ground::Bush | Ground::Gate)
}

/// Whether no wall stands between two places.
pub(super) fn is_clear(from: Point, to: Point) -> bool {
    let samples = (from.distance(to) * 4.0) as u16 + 1;
    let sample = |index: u16| Tile::at(from + (to - from) * (f32::from(index) / f32::from(samples)));
    (1..=samples).all(|index| sample(index).is_some_and(|tile| ground(tile) != Ground::Wall))
}

/// Whether a crate beside `spot` lies toward a threat that is too far off to reach round it.
pub(super) fn shelters(spot: Tile, threat: Point) -> bool {
    let here = spot.middle();
    let is_between = |side: Tile| here.heading(side.middle()).dot(here.heading(threat)) > 0.5;
    here.distance(threat) >= 2.0 && spot.sides().any(|side| ground(side) == Ground::Crate && is_between(side))
}

/// The first step of the cheapest way, where `toll` is added for each tile. No way cuts a corner.
pub(super) fn first_step(from: Tile, to: Tile, toll: impl Fn(Tile) -> u32) -> Option<Tile> {
    let toll = &toll;
    let steps = |&here: &Tile| {
        let is_free = move |next: &Tile| {
            *next != here && [*next, Tile { x: here.x, ..*next }, Tile { y: here.y, ..*next }].into_iter().all(is_open)
        };
        let length = move |next: Tile| if next.x == here.x || next.y == here.y { STEP } else { DIAGONAL };
        here.around().filter(is_free).map(move |next| (next, length(next) + toll(next)))
    };
    let at_least = |tile: &Tile| STEP * u32::from(tile.x.abs_diff(to.x).max(tile.y.abs_diff(to.y)));
    astar(&from, steps, at_least, |&tile| tile == to)?.0.get(1).copied()
}

/// Someone who goes from the middle of one tile to that of the next.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Walker {
    pub place: Point,
    /// The tile that they are on, or are stepping to.
    pub tile: Tile,
}

impl Walker {
    pub(super) fn on(tile: Tile) -> Self {
        Self { place: tile.middle(), tile }
    }

    pub(super) fn is_between_tiles(self) -> bool {
        self.place != self.tile.middle()
    }

    /// Walks `stride` far, and asks `next` for a step at the middle of each tile. Says whether it had none to give.
    pub(super) fn walk(&mut self, mut stride: f32, mut next: impl FnMut(Tile) -> Option<Tile>) -> bool {
        loop {
            let left = self.place.distance(self.tile.middle());
            self.place = self.place.toward(self.tile.middle(), stride);
            if self.is_between_tiles() {
                return false;
            }
            let Some(tile) = next(self.tile) else { return true };
            (self.tile, stride) = (tile, stride - left);
        }
    }
}
