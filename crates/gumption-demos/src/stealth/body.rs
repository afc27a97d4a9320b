//! A guard in the world. Distances are in tiles.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::map::{self, Walker};
use crate::{Point, tile::Tile};

const SIGHT: f32 = 4.0;
/// The cosine of half the angle of view.
const CONE: f32 = 0.72;
/// In a fight a guard sees all round, and this far.
const SIGHT_IN_FIGHT: f32 = 6.5;
/// From here even a bush is no help.
const CLOSE_BY: f32 = 1.6;

/// How far a baton reaches.
pub(super) const REACH: f32 = 1.5;

/// Radians a second.
const TURNING: f32 = 7.0;

/// A guard's body and senses.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Body {
    pub(super) walker: Walker,
    /// One tile long.
    pub(super) facing: Point,
    /// Whether the last look found the intruder, and the guard's own time since one did.
    pub(super) sees: bool,
    pub(super) unseen_for: Duration,
    pub(super) is_armed: bool,
    pub(super) is_swinging: bool,
    pub(super) is_crouching: bool,
    pub(super) is_stunned: bool,
    /// With the time for which it still shows.
    pub(super) speech: Option<(String, Duration)>,
}

impl Body {
    pub(super) fn on(tile: Tile) -> Self {
        Self {
            walker: Walker::on(tile),
            facing: Point::new(0.0, 1.0),
            sees: false,
            unseen_for: Duration::ZERO,
            is_armed: false,
            is_swinging: false,
            is_crouching: false,
            is_stunned: false,
            speech: None,
        }
    }

    /// Where the guard is.
    pub fn place(&self) -> Point {
        self.walker.place
    }

    /// Whether the guard reels from a flash.
    pub fn is_stunned(&self) -> bool {
        self.is_stunned
    }

    /// Whether the guard's baton is raised.
    pub fn is_swinging(&self) -> bool {
        self.is_swinging
    }

    pub(super) fn pass(&mut self, span: Duration) {
        self.unseen_for += span;
        self.speech = self.speech.take().and_then(|(line, left)| Some((line, left.checked_sub(span)?)));
    }

    /// Whether the guard's torch shines on a place.
    pub(super) fn lights(&self, place: Point) -> bool {
        let (way, eye) = (place - self.place(), self.place());
        let is_ahead = way.dot(way) <= SIGHT * SIGHT && way.dot(self.facing) >= CONE * way.length();
        is_ahead && !self.is_stunned && map::is_clear(eye, place)
    }

    /// Whether the guard would see someone there.
    pub(super) fn can_see(&self, place: Point) -> bool {
        let distance = self.place().distance(place);
        if distance > SIGHT_IN_FIGHT || (distance > CLOSE_BY && Tile::at(place).is_some_and(map::hides)) {
            return false;
        }
        self.lights(place) || (self.is_armed && !self.is_stunned && map::is_clear(self.place(), place))
    }

    /// Whether a step or a glance would bring the place into view.
    pub(super) fn nearly_sees(&self, place: Point) -> bool {
        let way = place - self.place();
        let reach = if Tile::at(place).is_some_and(map::hides) { CLOSE_BY } else { SIGHT + 1.5 };
        way.length() <= reach && way.dot(self.facing) > 0.0 && !self.is_stunned && map::is_clear(self.place(), place)
    }

    /// Turns toward a place, by the shorter way.
    pub(super) fn face(&mut self, place: Point, seconds: f32) {
        let (wanted, angle) = (self.place().heading(place), TURNING * seconds);
        if wanted == Point::ZERO {
            return;
        }
        if self.facing.distance(wanted) <= angle {
            return self.facing = wanted;
        }
        self.turn(angle.copysign(self.right().dot(wanted)));
    }

    /// Turns clockwise by a small angle. It uses no sine, whose last digit differs between platforms.
    pub(super) fn turn(&mut self, angle: f32) {
        self.facing = Point::ZERO.heading(self.facing + self.right() * angle);
    }

    fn right(&self) -> Point {
        Point::new(-self.facing.y, self.facing.x)
    }
}
