//! The cook's part of the world. It lives off the clearing, and changes nothing there.

use std::{mem, time::Duration};

use fastrand::Rng;
use gumption::Status;
use serde::{Deserialize, Serialize};

use super::chore::{Chore, HEARTH, KITCHEN};
use crate::{
    Point,
    lumberjack::{
        clearing::Clearing,
        event::{CampEvent, Dish},
        weapon::Weapon,
    },
};

/// In metres a second.
const SPEED: f32 = 6.0;
/// The metres from which a wolf drives the cook off a carcass.
const TOO_CLOSE: f32 = 2.5;
/// The logs that make a fire.
const ARMFUL: u32 = 3;
const FIRE_LASTS: Duration = Duration::from_secs(12);
/// Then the crows have had it, unless the cook is after it.
const CARCASS_LASTS: Duration = Duration::from_secs(5);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Carcass {
    pub place: Point,
    age: Duration,
}

/// What the cook has in hand.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Basket {
    pub wood: bool,
    pub meat: bool,
    pub roots: bool,
    pub water: bool,
    pub meal: Option<Dish>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::lumberjack) struct Camp {
    pub(super) cook: Point,
    pub(super) basket: Basket,
    /// What the cook did in this frame, and the time spent on it at its place.
    pub(super) chore: Option<(Chore, Duration)>,
    /// The nearest to the fire comes first.
    pub(super) carcasses: Vec<Carcass>,
    pub(super) is_raining: bool,
    pub(super) has_tarp: bool,
    /// How much longer it burns.
    pub(super) fire: Duration,
    /// By dish.
    pub(super) served: [u32; Dish::ALL.len()],
    #[serde(skip)]
    pub(super) events: Vec<CampEvent>,
    logs_taken: u32,
    until_weather: Duration,
    #[serde(with = "crate::dice")]
    dice: Rng,
}

impl Camp {
    pub(super) fn new(seed: u64) -> Self {
        // Dice of its own, so that the weather does not follow the wolves.
        let mut dice = Rng::with_seed(seed).fork();
        Self {
            cook: KITCHEN,
            basket: Basket::default(),
            chore: None,
            carcasses: Vec::new(),
            is_raining: false,
            has_tarp: false,
            fire: Duration::ZERO,
            served: Default::default(),
            events: Vec::new(),
            logs_taken: 0,
            until_weather: Duration::from_millis(dice.u64(14_000..26_000)),
            dice,
        }
    }

    /// The logs on the woodpile.
    pub(super) fn logs(&self, clearing: &Clearing) -> u32 {
        clearing.logs.saturating_sub(self.logs_taken)
    }

    pub(super) fn has_fire(&self) -> bool {
        !self.fire.is_zero()
    }

    /// The part of a frame that is not the cook's doing. It comes after the lumberjack's.
    pub(super) fn pass(&mut self, dt: Duration, clearing: &Clearing) {
        self.until_weather = self.until_weather.saturating_sub(dt);
        if self.until_weather.is_zero() {
            self.change_weather();
        }
        let chore = self.chore.take().map(|(chore, _)| chore);
        if self.has_fire() {
            // The cook keeps it going under a pot or a spit.
            let burnt = if matches!(chore, Some(Chore::Roast | Chore::Boil)) { Duration::ZERO } else { dt };
            let is_doused = !self.is_hearth_dry();
            self.fire = if is_doused { Duration::ZERO } else { self.fire.saturating_sub(burnt) };
            if !self.has_fire() {
                self.events.push(if is_doused { CampEvent::FireIsDoused } else { CampEvent::FireBurnsDown });
            }
        }

        let is_butchering = chore == Some(Chore::Butcher);
        self.carcasses.iter_mut().skip(is_butchering.into()).for_each(|carcass| carcass.age += dt);
        self.carcasses.retain(|carcass| carcass.age < CARCASS_LASTS);
        // The shotgun leaves nothing fit to eat.
        let blow = clearing.blow.iter().filter(|blow| blow.age.is_zero() && blow.weapon != Weapon::Shotgun);
        self.carcasses.extend(blow.flat_map(|blow| &blow.fallen).map(|&place| Carcass { place, age: Duration::ZERO }));
        if !is_butchering {
            self.carcasses.sort_by(|a, b| a.place.distance(HEARTH).total_cmp(&b.place.distance(HEARTH)));
        }
    }

    pub(in crate::lumberjack) fn change_weather(&mut self) {
        (self.is_raining, self.has_tarp) = (!self.is_raining, false);
        let (millis, event) = if self.is_raining {
            (9_000..16_000, CampEvent::RainStarts)
        } else {
            (14_000..26_000, CampEvent::RainStops)
        };
        self.until_weather = Duration::from_millis(self.dice.u64(millis));
        self.events.push(event);
    }

    fn is_hearth_dry(&self) -> bool {
        self.has_tarp || !self.is_raining
    }

    /// Takes a step toward a place, and says whether the cook is there.
    pub(super) fn walk(&mut self, to: Point, dt: Duration) -> bool {
        self.cook = self.cook.toward(to, SPEED * dt.as_secs_f32());
        self.cook == to
    }

    /// A frame of a chore, on which `spent` has been spent. It fails as soon as what it needs is gone.
    pub(super) fn work(&mut self, chore: Chore, spent: &mut Duration, dt: Duration, clearing: &Clearing) -> Status {
        let place = chore.place(self.is_raining).or(self.carcasses.first().map(|carcass| carcass.place));
        let Some(place) = place.filter(|_| self.allows(chore, clearing)) else { return Status::Failure };
        if self.walk(place, dt) {
            if chore == Chore::Butcher && clearing.wolves().any(|wolf| wolf.distance(place) < TOO_CLOSE) {
                self.carcasses.remove(0);
                self.events.push(CampEvent::IsDrivenOff);
                return Status::Failure;
            }
            *spent += dt;
        }
        if *spent < chore.time() {
            self.chore = Some((chore, *spent));
            return Status::Running;
        }
        self.finish(chore);
        Status::Success
    }

    fn allows(&self, chore: Chore, clearing: &Clearing) -> bool {
        let basket = &self.basket;
        match chore {
            Chore::TakeLogs => self.logs(clearing) >= ARMFUL,
            Chore::GatherSticks => !self.is_raining,
            Chore::LightFire => basket.wood && self.is_hearth_dry(),
            Chore::Roast => self.has_fire() && basket.meat,
            Chore::Boil => self.has_fire() && basket.roots && basket.water,
            Chore::Serve => basket.meal.is_some(),
            Chore::RigTarp | Chore::Butcher | Chore::DigRoots | Chore::FetchWater | Chore::PickBerries => true,
        }
    }

    fn finish(&mut self, chore: Chore) {
        let basket = &mut self.basket;
        match chore {
            Chore::TakeLogs => (basket.wood, self.logs_taken) = (true, self.logs_taken + ARMFUL),
            Chore::GatherSticks => basket.wood = true,
            Chore::RigTarp => self.has_tarp = true,
            Chore::LightFire => (basket.wood, self.fire) = (false, FIRE_LASTS),
            Chore::Butcher => {
                self.carcasses.remove(0);
                basket.meat = true;
            }
            Chore::DigRoots => basket.roots = true,
            Chore::FetchWater => basket.water = true,
            Chore::Roast => (basket.meat, basket.meal) = (false, Some(Dish::Roast)),
            Chore::Boil => (basket.roots, basket.water, basket.meal) = (false, false, Some(Dish::Soup)),
            Chore::PickBerries => basket.meal = Some(Dish::Berries),
            Chore::Serve => {
                if let Some(dish) = mem::take(&mut basket.meal) {
                    self.served[dish as usize] += 1;
                    self.events.push(CampEvent::Serves(dish));
                }
            }
        }
    }
}
