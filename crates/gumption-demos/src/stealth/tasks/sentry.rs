use gumption::Status;

use crate::{
    stealth::{
        body::Body,
        compound::Compound,
        map::{self, STEP},
    },
    tile::Tile,
};

/// One guard's view of the world, for a tick.
pub(in crate::stealth) struct Sentry<'a> {
    pub who: usize,
    pub compound: &'a mut Compound,
}

impl Sentry<'_> {
    pub(super) fn body(&self) -> &Body {
        &self.compound.guards[self.who]
    }

    pub(super) fn body_mut(&mut self) -> &mut Body {
        &mut self.compound.guards[self.who]
    }

    /// Walks until `goal` is `near` and in view, or there is no way on, and says whether that is so now.
    ///
    /// A way round other guards is preferred, so a squad fans out.
    pub(super) fn advance(&mut self, goal: Tile, near: f32, speed: f32, seconds: f32) -> bool {
        let (mut walker, guards) = (self.body().walker, &self.compound.guards);
        let toll = |tile| 3 * STEP * u32::from(guards.iter().any(|guard| guard.walker.tile == tile));
        let has_stopped = walker.walk(speed * seconds, |here| {
            (!is_near(here, goal, near)).then(|| map::first_step(here, goal, toll)).flatten()
        });
        self.body_mut().walker = walker;
        self.body_mut().face(walker.tile.middle(), seconds);
        has_stopped
    }
}

pub(super) fn is_near(here: Tile, goal: Tile, near: f32) -> bool {
    here.middle().distance(goal.middle()) <= near && map::is_clear(here.middle(), goal.middle())
}

/// The status of an action that cannot fail.
pub(super) fn until(is_done: bool) -> Status {
    if is_done { Status::Success } else { Status::Running }
}
