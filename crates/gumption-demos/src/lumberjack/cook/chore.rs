use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::Point;

pub(super) const HEARTH: Point = Point::new(-4.5, 3.0);
pub(super) const WOODPILE: Point = Point::new(-3.0, -1.5);
pub(super) const THICKET: Point = Point::new(-8.0, -6.0);
pub(super) const ROOT_BED: Point = Point::new(0.5, 8.5);
pub(super) const SPRING: Point = Point::new(-6.5, 8.0);
pub(super) const BRAMBLES: Point = Point::new(7.0, -7.0);

/// Where the cook stands to work at the fire, and to hand over a meal.
pub(super) const KITCHEN: Point = Point::new(-6.2, 3.0);
const BLOCK: Point = Point::new(-1.5, 0.0);

/// A piece of work: the cook walks to its place, and spends its time there.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Chore {
    TakeLogs,
    GatherSticks,
    RigTarp,
    LightFire,
    Butcher,
    DigRoots,
    FetchWater,
    Roast,
    Boil,
    PickBerries,
    Serve,
}

impl Chore {
    /// A carcass may lie anywhere, so butchering has none.
    pub(super) fn place(self, is_raining: bool) -> Option<Point> {
        let beside = |place| Some(place + Point::new(1.8, 0.0));
        match self {
            Self::TakeLogs => Some(WOODPILE + Point::new(0.0, 1.5)),
            Self::GatherSticks => beside(THICKET),
            Self::Butcher => None,
            Self::DigRoots => beside(ROOT_BED),
            Self::FetchWater if !is_raining => beside(SPRING),
            Self::RigTarp | Self::LightFire | Self::FetchWater | Self::Roast | Self::Boil => Some(KITCHEN),
            Self::PickBerries => beside(BRAMBLES),
            Self::Serve => Some(BLOCK),
        }
    }

    pub(super) fn time(self) -> Duration {
        Duration::from_millis(match self {
            Self::Serve => 400,
            Self::TakeLogs | Self::LightFire | Self::FetchWater => 800,
            Self::DigRoots | Self::Butcher => 1200,
            Self::GatherSticks | Self::RigTarp => 1600,
            Self::Roast | Self::Boil => 2000,
            Self::PickBerries => 3000,
        })
    }
}
