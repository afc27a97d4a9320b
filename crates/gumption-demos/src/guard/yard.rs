//! The world, and the intruder in it.

use std::fmt;

use fastrand::Rng;
use serde::{Deserialize, Serialize};

use crate::Point;

pub(super) const SIZE: Point = Point::new(26.0, 20.0);
pub(super) const GATES: [Point; 2] = [Point::new(2.5, 18.5), Point::new(23.5, 18.5)];

/// The metres a second of an intruder whom nobody steers: strolling, and with the guard behind.
const STROLL: f32 = 2.5;
const SPRINT: f32 = 5.5;

/// An end of the guard's beat.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Post {
    /// The left one.
    West,
    /// The right one.
    East,
}

impl Post {
    /// Where it is.
    pub fn place(self) -> Point {
        Point::new(if self == Self::West { 6.5 } else { 19.5 }, 9.5)
    }

    pub(super) fn name(self) -> &'static str {
        if self == Self::West { "west" } else { "east" }
    }
}

/// A walled yard with a guard, an intruder and a coin.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Yard {
    /// Where the guard is.
    pub guard: Point,
    /// Where the intruder is.
    pub intruder: Point,
    pub(super) coin: Point,
    pub(super) is_alarmed: bool,
    /// Until the player first moves, the intruder goes after the coins unaided.
    pub(super) is_steered: bool,
    pub(super) coins: u32,
    pub(super) chases: u32,
    pub(super) catches: u32,
    #[serde(skip)]
    pub(super) events: Vec<Event>,
    #[serde(with = "crate::dice")]
    dice: Rng,
}

impl Yard {
    pub(super) fn new(seed: u64) -> Self {
        let mut dice = Rng::with_seed(seed);
        Self {
            guard: Post::West.place(),
            intruder: GATES[1],
            coin: hide_coin(&mut dice, GATES[1]),
            is_alarmed: false,
            is_steered: false,
            coins: 0,
            chases: 0,
            catches: 0,
            events: Vec::new(),
            dice,
        }
    }

    /// From the guard to the intruder.
    pub fn distance(&self) -> f32 {
        self.guard.distance(self.intruder)
    }

    /// The player's move.
    pub(super) fn steer(&mut self, stride: Point) {
        self.is_steered = true;
        self.walk_to(self.intruder + stride);
    }

    pub(super) fn move_intruder(&mut self, seconds: f32) {
        match (self.is_steered, self.is_alarmed) {
            (true, _) => {}
            (false, false) => self.walk_to(self.intruder.toward(self.coin, STROLL * seconds)),
            (false, true) => self.walk_to(self.intruder + self.guard.heading(self.intruder) * (SPRINT * seconds)),
        }
    }

    fn walk_to(&mut self, place: Point) {
        self.intruder = Point::new(place.x.clamp(0.5, SIZE.x - 0.5), place.y.clamp(0.5, SIZE.y - 0.5));
        if self.intruder.distance(self.coin) < 1.2 {
            self.coin = hide_coin(&mut self.dice, self.intruder);
            self.coins += 1;
            self.events.push(Event::TakesCoin);
        }
    }

    pub(super) fn raise_alarm(&mut self) {
        self.is_alarmed = true;
        self.chases += 1;
        self.events.push(Event::Chases { distance: self.distance() });
    }

    /// Puts the intruder out at the farther gate.
    pub(super) fn throw_out(&mut self) {
        self.intruder = GATES[usize::from(self.guard.x < SIZE.x / 2.0)];
        self.is_alarmed = false;
        self.catches += 1;
        self.events.push(Event::Catches);
    }
}

/// Somewhere across the guard's beat from the intruder.
fn hide_coin(dice: &mut Rng, intruder: Point) -> Point {
    let rows = if intruder.y > SIZE.y / 2.0 { 2..7 } else { 13..18 };
    Point::new(f32::from(dice.u8(3..23)) + 0.5, f32::from(dice.u8(rows)) + 0.5)
}

/// Something that happened in the yard.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// The guard reached a post.
    Rests(Post),
    /// The guard started a chase.
    Chases {
        /// From how far.
        distance: f32,
    },
    /// The guard gave one up.
    GivesUp {
        /// From how far.
        distance: f32,
    },
    /// The guard caught the intruder.
    Catches,
    /// The intruder took the coin.
    TakesCoin,
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rests(post) => write!(f, "The guard rests at the {} post", post.name()),
            Self::Chases { distance } => write!(f, "\"Halt!\" A chase starts at {distance:.1} m"),
            Self::GivesUp { distance } => write!(f, "The guard gives up at {distance:.1} m"),
            Self::Catches => write!(f, "You are caught and thrown out"),
            Self::TakesCoin => write!(f, "You take a coin"),
        }
    }
}
