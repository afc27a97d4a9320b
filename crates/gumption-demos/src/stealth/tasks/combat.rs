//! Fighting, taking cover and being stunned.

use std::time::Duration;

use gumption::{Status, Tick};

use super::sentry::{Sentry, until};
use crate::{
    stealth::{
        body::REACH,
        compound::Grenade,
        event::Event,
        map::{self, Ground},
        roster::{squad_at, squad_of},
    },
    tile::Tile,
};

/// A swing starts from here, and follows the intruder at this speed.
const STRIKING_DISTANCE: f32 = 1.1;
const LUNGE: f32 = 1.8;

/// Cover that is farther than this from the threat is out of the fight.
const COVER_RANGE: f32 = 6.5;

#[gumption::tasks(group = Combat)]
impl Sentry<'_> {
    /// With a drawn baton, a guard is alert and sees all round.
    fn draw_baton(&mut self) {
        self.body_mut().is_armed = true;
    }

    /// Ends that.
    fn put_baton_away(&mut self) {
        self.body_mut().is_armed = false;
    }

    /// Runs at the intruder until they are in reach. While they are out of sight, it runs to `lead`.
    fn charge(&mut self, tick: &mut Tick, lead: Tile, speed: f32) -> Status {
        let goal = if self.body().sees { self.compound.intruder.walker.tile } else { lead };
        self.advance(goal, 0.0, speed, tick.seconds());
        until(self.compound.is_within(STRIKING_DISTANCE, self.body().place()))
    }

    /// Raises the baton, and after `windup` hits the intruder if they are still in reach.
    fn swing(&mut self, tick: &mut Tick, raised_for: &mut Duration, windup: Duration) -> Status {
        *raised_for += tick.dt();
        if let Some(place) = self.compound.intruder() {
            self.advance(self.compound.intruder.walker.tile, 1.0, LUNGE, tick.seconds());
            self.body_mut().face(place, tick.seconds());
        }
        self.body_mut().is_swinging = *raised_for < windup;
        if self.body().is_swinging {
            return Status::Running;
        }
        let hits = self.compound.is_within(REACH, self.body().place());
        self.compound.attack(Event::Swings(self.who, hits), hits);
        Status::Success
    }

    #[abort(swing)]
    fn lower_baton(&mut self) {
        self.body_mut().is_swinging = false;
    }

    /// The swing goes on after the stun, but must be wound up again, so that the player is warned.
    #[pause(swing)]
    fn stagger(&mut self, raised_for: &mut Duration) {
        *raised_for = Duration::ZERO;
        self.lower_baton();
        self.compound.events.push(Event::Staggers(self.who));
    }

    /// The spots beside the crates in the squad's half of the compound, the nearest first.
    #[task(targets)]
    fn cover(&self, index: usize) -> Option<Tile> {
        let is_ours = |&spot: &Tile| map::is_open(spot) && squad_at(spot) == squad_of(self.who);
        let mut spots: Vec<_> = map::all(Ground::Crate).flat_map(Tile::sides).filter(is_ours).collect();
        let distance = |spot: &Tile| self.body().place().distance(spot.middle());
        spots.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        spots.get(index).copied()
    }

    /// Is there a crate between this spot and a threat, and a view of that over it?
    fn shelters(&self, spot: Tile, from: Tile) -> bool {
        let (here, threat) = (spot.middle(), from.middle());
        here.distance(threat) <= COVER_RANGE && map::shelters(spot, threat) && map::is_clear(here, threat)
    }

    /// Stays down, where a flash from beyond the crate does nothing.
    fn crouch(&mut self, tick: &mut Tick, facing: Tile) -> Status {
        self.body_mut().is_crouching = true;
        self.body_mut().face(facing.middle(), tick.seconds());
        Status::Running
    }

    #[abort(crouch)]
    #[pause(crouch)]
    fn stand_up(&mut self) {
        self.body_mut().is_crouching = false;
    }

    /// Throws a grenade, which hurts only the intruder.
    fn throw_grenade(&mut self, at: Tile) {
        self.compound.grenades.push(Grenade { from: self.body().place(), to: at.middle(), age: Duration::ZERO });
        self.compound.events.push(Event::Throws(self.who));
    }

    /// Is blind and helpless for a while.
    fn reel(&mut self, tick: &mut Tick, takes: Duration) -> Status {
        self.body_mut().is_stunned = tick.elapsed() < takes;
        until(!self.body().is_stunned)
    }

    #[abort(reel)]
    fn come_to(&mut self) {
        self.body_mut().is_stunned = false;
    }
}
