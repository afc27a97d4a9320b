//! The player, and what they do until someone steers them.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{
    body::Body,
    map::{self, Ground, STEP, Walker},
};
use crate::{Point, tile::Tile};

pub(super) const HEALTH: u32 = 4;

/// Tiles a second.
const SPEED: f32 = 2.6;

/// How long an unaided intruder waits for a torch to turn away.
const PATIENCE: Duration = Duration::from_secs(6);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Intruder {
    pub walker: Walker,
    pub health: u32,
    /// The time until they are back in the compound, after being caught.
    pub out_for: Duration,
    /// The time until each gadget can be used again.
    pub flash_in: Duration,
    pub slow_in: Duration,
    /// Until the player first moves, the intruder goes after the safes unaided.
    pub is_steered: bool,
    /// The step that the player has asked for, east and south.
    pub wish: Option<(i32, i32)>,
    waited: Duration,
}

impl Intruder {
    pub(super) fn on(tile: Tile) -> Self {
        Self {
            walker: Walker::on(tile),
            health: HEALTH,
            out_for: Duration::ZERO,
            flash_in: Duration::ZERO,
            slow_in: Duration::ZERO,
            is_steered: false,
            wish: None,
            waited: Duration::ZERO,
        }
    }

    /// Where they are, unless they have been thrown out.
    pub(super) fn place(&self) -> Option<Point> {
        self.out_for.is_zero().then_some(self.walker.place)
    }

    pub(super) fn pass(&mut self, span: Duration, safe: Tile, guards: &[Body]) {
        for timer in [&mut self.out_for, &mut self.flash_in, &mut self.slow_in] {
            *timer = timer.saturating_sub(span);
        }
        if self.place().is_none() {
            return self.wish = None;
        }
        let Self { walker, wish, is_steered, waited, .. } = self;
        let is_still = walker.walk(SPEED * span.as_secs_f32(), |here| match is_steered {
            true => wish.take().and_then(|(x, y)| here.offset(x, y)).filter(|&tile| map::is_open(tile)),
            false => sneak(here, safe, guards, *waited < PATIENCE),
        });
        *waited = if is_still { *waited + span } else { Duration::ZERO };
    }
}

/// The next step toward a safe, or away from a fight, by the way that is least watched.
///
/// One who is patient does not step where a guard is about to look.
fn sneak(here: Tile, safe: Tile, guards: &[Body], is_patient: bool) -> Option<Tile> {
    let away = |tile: Tile, guard: &Body| guard.place().distance(tile.middle());
    let is_seen = |tile: Tile| guards.iter().any(|guard| guard.can_see(tile.middle()));
    let is_risky = |tile: Tile| is_seen(tile) || guards.iter().any(|guard| guard.nearly_sees(tile.middle()));
    let toll = |tile: Tile| {
        let near = guards.iter().filter(|guard| !guard.is_stunned && away(tile, guard) < 2.0).count() as u32;
        // The guards will have moved by the time that a far tile is reached.
        let is_soon = here.middle().distance(tile.middle()) < 6.0;
        STEP * (u32::from(!map::hides(tile)) + if is_soon { 4 * (near + u32::from(is_risky(tile))) } else { 0 })
    };

    let is_hunted = here != safe && guards.iter().any(|guard| guard.is_armed && away(here, guard) < 6.0);
    if is_hunted {
        let is_quiet = |&bush: &Tile| guards.iter().all(|guard| away(bush, guard) > 3.0);
        let distance = |bush: &Tile| here.middle().distance(bush.middle());
        let bush = map::all(Ground::Bush).filter(is_quiet).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        return map::first_step(here, bush.unwrap_or(safe), toll);
    }
    map::first_step(here, safe, toll).filter(|&next| !is_patient || is_risky(here) || !is_risky(next))
}
