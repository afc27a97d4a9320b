//! Looking, and speaking.

use std::time::Duration;

use gumption::{Blackboard, EntityId, KeyError, Output, Status, Tick};

use super::sentry::{Sentry, until};
use crate::{
    stealth::{event::Event, roster::INTRUDER},
    tile::Tile,
};

const SPEECH_SHOWS: Duration = Duration::from_millis(1200);

/// Radians a second.
const SWEEP: f32 = 2.2;

#[gumption::tasks(group = Senses)]
impl Sentry<'_> {
    /// Looks for the intruder. If they are in view, it writes who and where they are.
    fn look(&mut self, blackboard: &mut Blackboard, who: Output<EntityId>, at: Output<Tile>) -> Result<bool, KeyError> {
        let seen = self.compound.intruder().filter(|&place| self.body().can_see(place)).and_then(Tile::at);
        self.body_mut().sees = seen.is_some();
        let Some(tile) = seen else { return Ok(false) };
        self.body_mut().unseen_for = Duration::ZERO;
        blackboard.write(who, INTRUDER)?;
        blackboard.write(at, tile).map(|()| true)
    }

    /// Did the last look find the intruder?
    fn sees(&self) -> bool {
        self.body().sees
    }

    /// Has no look found the intruder for so long?
    fn lost(&self, since: Duration) -> bool {
        self.body().unseen_for >= since
    }

    /// Turns to a place, and keeps an eye on it for a while.
    fn watch(&mut self, tick: &mut Tick, place: Tile, takes: Duration) -> Status {
        self.body_mut().face(place.middle(), tick.seconds());
        until(tick.elapsed() >= takes)
    }

    /// Sweeps the torch to the right, and then twice as far to the left.
    fn look_around(&mut self, tick: &mut Tick, takes: Duration) -> Status {
        let way = if tick.elapsed() < takes / 3 { SWEEP } else { -SWEEP };
        self.body_mut().turn(way * tick.seconds());
        until(tick.elapsed() >= takes)
    }

    /// Says a line, for the player to hear.
    fn say(&mut self, line: &str) {
        self.body_mut().speech = Some((line.into(), SPEECH_SHOWS));
        self.compound.events.push(Event::Says(self.who, line.into()));
    }
}
