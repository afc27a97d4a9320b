//! A clock that runs faster or slower than the game's.

use core::fmt;

use crate::limits;

/// Scales and fractions of a nanosecond are whole billionths, so that 0.1 is exact and no platform rounds otherwise.
const BILLION: u64 = 1_000_000_000;

/// The highest scale. It keeps every product within 128 bits.
const FASTEST: u64 = 1_000_000_000;

/// A time scale in billionths.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct TimeScale(pub u64);

impl TimeScale {
    pub(crate) const FROZEN: Self = Self(0);
    pub(crate) const NORMAL: Self = Self(BILLION);

    pub(crate) fn new(scale: f64) -> Result<Self, TimeScaleError> {
        if !(0.0..=FASTEST as f64).contains(&scale) {
            return Err(TimeScaleError(scale));
        }
        // Only zero freezes.
        Ok(Self(((scale * BILLION as f64 + 0.5) as u64).max((scale > 0.0).into())))
    }

    pub(crate) fn get(self) -> f64 {
        self.0 as f64 / BILLION as f64
    }
}

/// When the game's clock showed `game`, the agent's showed `own` and `fraction`.
#[derive(Clone, Copy)]
pub(crate) struct ScaledClock {
    pub scale: TimeScale,
    pub game: u64,
    pub own: u64,
    /// It is carried from tick to tick, so that the agent's time does not depend on the frame rate.
    pub fraction: u64,
}

impl ScaledClock {
    /// For an agent that has never had a scale.
    pub(crate) const UNSCALED: Self = Self { scale: TimeScale::NORMAL, game: 0, own: 0, fraction: 0 };

    /// Whether a save could have held it.
    #[cfg(feature = "save")]
    pub(crate) fn is_valid(self) -> bool {
        self.scale.0 <= FASTEST * BILLION && self.fraction < BILLION
    }

    /// The same clock, read at a later time of the game's.
    pub(crate) fn at(self, game: u64) -> Self {
        let passed = u128::from(game.saturating_sub(self.game)) * u128::from(self.scale.0) + u128::from(self.fraction);
        let own = self.own.saturating_add((passed / u128::from(BILLION)).try_into().unwrap_or(u64::MAX));
        Self { game: game.max(self.game), own, fraction: (passed % u128::from(BILLION)) as u64, ..self }
    }

    /// The same clock, going on at another scale from the game's time `game`.
    pub(crate) fn rescaled(self, scale: TimeScale, game: u64) -> Self {
        Self { scale, fraction: 0, ..self.at(game) }
    }

    /// The game's time that must pass for it to show `own`. `u64::MAX` is never.
    pub(crate) fn time_until(self, own: u64) -> u64 {
        let needed = u128::from(own.saturating_sub(self.own)) * u128::from(BILLION);
        match needed.saturating_sub(self.fraction.into()) {
            0 => 0,
            _ if self.scale == TimeScale::FROZEN => u64::MAX,
            needed => needed.div_ceil(self.scale.0.into()).try_into().unwrap_or(u64::MAX),
        }
    }

    /// The game's clock at which it shows `own`, or overflows if that comes first.
    pub(crate) fn game_clock_at(self, own: u64) -> u64 {
        self.game.saturating_add(self.time_until(own.min(limits::TIME + 1)))
    }
}

/// A time scale was refused: it is negative, NaN, infinite or above a billion.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimeScaleError(f64);

impl TimeScaleError {
    /// Refuses what [`Agent::set_time_scale`](crate::Agent::set_time_scale) would, before there is an agent.
    pub fn check(scale: f64) -> Result<(), Self> {
        TimeScale::new(scale).map(drop)
    }
}

impl fmt::Display for TimeScaleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a time scale must be from 0 to {FASTEST}, but this is {:?}", self.0)
    }
}

impl core::error::Error for TimeScaleError {}
