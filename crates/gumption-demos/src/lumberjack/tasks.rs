//! The tasks of `lumberjack.bt`.

use std::time::Duration;

use gumption::{EntityId, FromValue, Progress, Tick, Value, ValueType};

use super::{clearing::Clearing, weapon::Weapon};
use crate::Point;

const CHOPPING: Duration = Duration::from_millis(800);

pub(super) struct Jack<'a> {
    pub clearing: &'a mut Clearing,
}

#[gumption::tasks]
impl Jack<'_> {
    /// Every wolf that is alive.
    #[task(targets)]
    fn wolves(&self, index: usize) -> Option<EntityId> {
        self.clearing.wolves.keys().nth(index).copied()
    }

    /// The metres to a wolf.
    fn distance(&self, wolf: EntityId) -> f32 {
        self.place(wolf).map_or(f32::INFINITY, Point::length)
    }

    /// How many wolves an attack on this one would hit.
    fn hits(&self, wolf: EntityId, with: Weapon) -> f32 {
        self.place(wolf).map_or(0, |aim| self.clearing.wolves().filter(|&place| with.hits(aim, place)).count()) as f32
    }

    /// Strikes at once, and then takes the weapon's time to recover.
    fn attack(&mut self, tick: &mut Tick, wolf: EntityId, with: Weapon, struck_at: &mut Duration) -> Progress {
        if tick.is_first() {
            let Some(aim) = self.place(wolf) else { return Progress::Failure };
            self.clearing.attack(with, aim);
            *struck_at = tick.elapsed();
        }
        match with.recovery().saturating_sub(tick.elapsed() - *struck_at) {
            Duration::ZERO => Progress::Success,
            left => Progress::Sleep(left),
        }
    }

    /// Splits one log.
    fn chop(&mut self, tick: &mut Tick) -> Progress {
        if tick.elapsed() < CHOPPING {
            return Progress::Sleep(CHOPPING - tick.elapsed());
        }
        self.clearing.split_log();
        Progress::Success
    }

    #[task(skip)]
    fn place(&self, wolf: EntityId) -> Option<Point> {
        Some(self.clearing.wolves.get(&wolf)?.place)
    }
}

impl FromValue for Weapon {
    fn value_type() -> ValueType {
        ValueType::choice(&Self::ALL.map(Self::name))
    }

    fn from_value(value: Value) -> Option<Self> {
        Self::ALL.into_iter().find(|weapon| value.as_text() == Some(weapon.name()))
    }
}
