use std::fmt;

use serde::{Deserialize, Serialize};

use super::weapon::Weapon;

/// Something that happened in the clearing.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// So many wolves came out of the trees.
    WolvesCome(u32),
    /// The lumberjack attacked.
    Attacks {
        /// With what.
        weapon: Weapon,
        /// The metres to the wolf that he aimed at.
        distance: f32,
        /// The wolves that he hit.
        hits: u32,
        /// Those of them that died.
        kills: u32,
    },
    /// He ran out of health. The wolves leave, and he gets up again.
    IsMauled,
    /// Something happened to the cook, the fire or the weather.
    InCamp(CampEvent),
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::WolvesCome(1) => write!(f, "A lone wolf comes"),
            Self::WolvesCome(count) => write!(f, "A pack of {count} comes"),
            Self::Attacks { weapon, distance, hits, kills } => {
                let (verb, count) = if kills > 0 { ("kills", kills) } else { ("wounds", hits) };
                write!(f, "The {} {verb} {count} at {distance:.1} m", weapon.name())
            }
            Self::IsMauled => write!(f, "He is mauled, and the wolves leave"),
            Self::InCamp(ref event) => event.fmt(f),
        }
    }
}

/// What the cook can serve.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Dish {
    /// Of a wolf's meat, over the fire.
    Roast,
    /// Of roots and water, over the fire.
    Soup,
    /// They need no fire.
    Berries,
}

impl Dish {
    pub(super) const ALL: [Self; 3] = [Self::Roast, Self::Soup, Self::Berries];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Roast => "roast",
            Self::Soup => "soup",
            Self::Berries => "berries",
        }
    }
}

/// Something that happened in the cook's camp.
#[derive(Clone, Debug, PartialEq)]
pub enum CampEvent {
    /// The cook made a plan.
    Plans {
        /// Its tasks, in order.
        steps: Vec<String>,
        /// It takes the place of one that was under way.
        is_again: bool,
    },
    /// It began to rain.
    RainStarts,
    /// The rain stopped, and the tarp came down.
    RainStops,
    /// The rain put out a fire that had no tarp over it.
    FireIsDoused,
    /// The fire used up its wood.
    FireBurnsDown,
    /// A wolf came too close to the cook, and the carcass is lost.
    IsDrivenOff,
    /// The lumberjack got a meal.
    Serves(Dish),
}

impl fmt::Display for CampEvent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plans { steps, is_again } => {
                write!(f, "The cook plans{}: {}", if *is_again { " again" } else { "" }, steps.join(", "))
            }
            Self::RainStarts => write!(f, "It starts to rain"),
            Self::RainStops => write!(f, "The rain stops"),
            Self::FireIsDoused => write!(f, "The rain puts out the fire"),
            Self::FireBurnsDown => write!(f, "The fire burns down"),
            Self::IsDrivenOff => write!(f, "A wolf drives the cook off the carcass"),
            Self::Serves(dish) => write!(f, "The cook serves {}", dish.name()),
        }
    }
}
