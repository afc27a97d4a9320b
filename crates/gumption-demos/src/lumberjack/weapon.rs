use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::Point;

/// The cosine of the angle from the shotgun's aim to the edge of its spread.
const SPREAD: f32 = 0.93;

/// What the lumberjack can fight with.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Weapon {
    /// Melee, and very fast.
    Knife,
    /// Ranged, and fast.
    Pistol,
    /// Ranged and slow, and it hits everything in a cone.
    Shotgun,
}

impl Weapon {
    pub(super) const ALL: [Self; 3] = [Self::Knife, Self::Pistol, Self::Shotgun];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Knife => "knife",
            Self::Pistol => "pistol",
            Self::Shotgun => "shotgun",
        }
    }

    /// In metres.
    pub(super) fn range(self) -> f32 {
        match self {
            Self::Knife => 1.6,
            Self::Pistol => 8.0,
            Self::Shotgun => 7.0,
        }
    }

    pub(super) fn damage(self) -> u32 {
        match self {
            Self::Knife | Self::Pistol => 2,
            Self::Shotgun => 4,
        }
    }

    /// The time from one attack to the next.
    pub(super) fn recovery(self) -> Duration {
        Duration::from_millis(match self {
            Self::Knife => 240,
            Self::Pistol => 720,
            Self::Shotgun => 1600,
        })
    }

    /// Whether an attack from the origin that is aimed at `aim` hits what stands at `place`.
    pub(super) fn hits(self, aim: Point, place: Point) -> bool {
        let is_in_line = match self {
            Self::Knife | Self::Pistol => place == aim,
            Self::Shotgun => Point::ZERO.heading(aim).dot(Point::ZERO.heading(place)) >= SPREAD,
        };
        is_in_line && place.length() <= self.range()
    }
}
