//! An agent whose clock is not the game's.
//!
//! [`Control::SCALED`] keeps it out of the inlined steady tick, so other agents pay nothing. Out of line, the game's
//! time is turned into its own, and it is then ticked like any other.

use super::{activity::Activity, core::Control, row::Row};
use crate::{
    limits,
    time_scale::{ScaledClock, TimeScale},
};

impl Activity<'_> {
    /// How fast its time passes beside the game's: 1 by default, and 0 if it is frozen.
    #[inline]
    pub fn time_scale(self) -> f64 {
        self.scaled_clock().map_or(1.0, |clock| clock.scale.get())
    }

    #[inline]
    pub(crate) fn scaled_clock(self) -> Option<ScaledClock> {
        self.core.control.has(Control::SCALED).then(|| self.store?.scaled_clock(self.index)).flatten()
    }

    pub(crate) fn is_frozen(self) -> bool {
        self.scaled_clock().is_some_and(|clock| clock.scale == TimeScale::FROZEN)
    }

    /// Its own clock at this time of its crowd's.
    #[inline]
    pub(crate) fn clock_at(self, game: u64) -> u64 {
        self.scaled_clock().map_or(game, |clock| clock.at(game).own)
    }

    /// Its crowd's clock when it next needs a tick. `None` if that is the very next.
    #[inline]
    pub(crate) fn wake_time_in_crowd(self) -> Option<u64> {
        let own = self.wake_time(true)?;
        Some(self.scaled_clock().map_or(own, |clock| clock.game_clock_at(own)))
    }
}

impl Row<'_> {
    #[inline]
    fn scaled_clock(&self) -> Option<ScaledClock> {
        self.core.control.has(Control::SCALED).then(|| self.store.as_ref()?.scaled_clock(self.index)).flatten()
    }

    /// Does nothing for a lone agent that has no store.
    pub(crate) fn set_scaled_clock(&mut self, clock: ScaledClock) {
        if let Some(store) = &mut self.store {
            store.set_scaled_clock(self.index, clock);
            self.core.control.0 |= Control::SCALED;
        }
    }

    /// Lets a sleeper's time pass, up to this time of its crowd's.
    #[inline]
    pub(crate) fn skip_to(&mut self, game: u64) {
        let scaled = self.scaled_clock().map(|clock| clock.at(game));
        self.core.skip_to(scaled.map_or(game, |clock| clock.own));
        scaled.into_iter().for_each(|clock| self.set_scaled_clock(clock));
    }

    /// Moves `clock` on to the game's time, and calls `tick` with the agent's own. The agent then looks unscaled.
    pub(crate) fn tick_scaled<V>(mut self, clock: ScaledClock, game: u64, tick: impl FnOnce(Row<'_>, u64) -> V) -> V {
        let mut own = game;
        // Time that overflows is refused, and the tick reports that.
        if game <= limits::TIME {
            let later = clock.at(game);
            own = later.own;
            self.set_scaled_clock(if own > limits::TIME {
                ScaledClock { own: self.core.clock, ..later }
            } else {
                later
            });
        }
        self.core.control.0 &= !Control::SCALED;
        tick(RestoreFlag(self).0.reborrow(), own)
    }
}

/// Marks the agent as scaled again, after a panic too.
struct RestoreFlag<'a>(Row<'a>);

impl Drop for RestoreFlag<'_> {
    fn drop(&mut self) {
        self.0.core.control.0 |= Control::SCALED;
    }
}
