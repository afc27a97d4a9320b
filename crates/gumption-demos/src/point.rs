use std::ops::{Add, Mul, Sub};

use serde::{Deserialize, Serialize};

/// A place or a direction on open ground, in metres. `y` grows southward.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    /// Eastward.
    pub x: f32,
    /// Southward.
    pub y: f32,
}

impl Point {
    /// The origin.
    pub const ZERO: Self = Self::new(0.0, 0.0);

    /// The point with these coordinates.
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    /// How far it is to `other`.
    pub fn distance(self, other: Self) -> f32 {
        (other - self).length()
    }

    /// How far it is from the origin.
    pub fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    pub(crate) fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
    }

    /// The way to `goal`, one metre long; zero if this is the goal.
    pub(crate) fn heading(self, goal: Self) -> Self {
        (goal - self) * (1.0 / self.distance(goal).max(f32::EPSILON))
    }

    /// Where a stride toward `goal` ends. It never overshoots, and never backs away.
    pub(crate) fn toward(self, goal: Self, stride: f32) -> Self {
        if self.distance(goal) <= stride { goal } else { self + self.heading(goal) * stride.max(0.0) }
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f32> for Point {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}
