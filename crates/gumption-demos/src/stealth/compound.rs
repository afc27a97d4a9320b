//! The world and its rules. Distances are in tiles.

use std::time::Duration;

use fastrand::Rng;
use serde::{Deserialize, Serialize};

use super::{
    body::Body,
    event::Event,
    intruder::{HEALTH, Intruder},
    map::{self, Ground},
    roster::ROSTER,
};
use crate::{Point, tile::Tile};

pub(super) const FLASH_REACH: f32 = 3.0;
pub(super) const FLASH_RECHARGE: Duration = Duration::from_secs(12);
const FLASH_SHOWS: Duration = Duration::from_millis(300);

const SLOW_SCALE: f64 = 0.25;
const SLOW_LASTS: Duration = Duration::from_secs(3);
pub(super) const SLOW_RECHARGE: Duration = Duration::from_secs(20);

pub(super) const BLAST_REACH: f32 = 1.6;
pub(super) const FLIGHT: Duration = Duration::from_millis(500);
pub(super) const FUSE: Duration = Duration::from_millis(1500);
const BLAST_SHOWS: Duration = Duration::from_millis(300);

pub(super) const CRACKING: Duration = Duration::from_millis(2500);
const EARSHOT: f32 = 4.5;
const THROWN_OUT_FOR: Duration = Duration::from_secs(4);

/// A signal of the game's to a guard, with the place that it is about.
pub(super) type Stimulus = (usize, &'static str, Option<Tile>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Grenade {
    pub from: Point,
    pub to: Point,
    pub age: Duration,
}

/// A walled compound with two squads of guards, an intruder, and a safe that is worth cracking.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Compound {
    /// Squad by squad.
    pub guards: Vec<Body>,
    pub(super) intruder: Intruder,
    pub(super) safe: Tile,
    /// The time that the intruder has spent at it.
    pub(super) cracked: Duration,
    pub(super) grenades: Vec<Grenade>,
    pub(super) robberies: u32,
    pub(super) catches: u32,
    pub(super) stuns: u32,
    pub(super) hits: u32,
    /// Keys come between frames, so these wait for the next.
    pub(super) wants_flash: bool,
    pub(super) wants_slow: bool,
    #[serde(skip)]
    pub(super) events: Vec<Event>,
    #[serde(skip)]
    pub(super) stimuli: Vec<Stimulus>,
    #[serde(with = "crate::dice")]
    dice: Rng,
}

impl Compound {
    pub(super) fn new(seed: u64) -> Self {
        let mut dice = Rng::with_seed(seed);
        let guards: Vec<_> = ROSTER.iter().filter_map(|recruit| recruit.post(0)).map(Body::on).collect();
        let gate = quietest_gate(&guards);
        Self {
            guards,
            intruder: Intruder::on(gate),
            safe: another_safe(gate, &mut dice),
            cracked: Duration::ZERO,
            grenades: Vec::new(),
            robberies: 0,
            catches: 0,
            stuns: 0,
            hits: 0,
            wants_flash: false,
            wants_slow: false,
            events: Vec::new(),
            stimuli: Vec::new(),
            dice,
        }
    }

    /// Where the intruder is, unless they have been thrown out.
    pub fn intruder(&self) -> Option<Point> {
        self.intruder.place()
    }

    /// How fast time passes for all but the intruder.
    pub fn time_scale(&self) -> f64 {
        if SLOW_RECHARGE.saturating_sub(self.intruder.slow_in) < SLOW_LASTS { SLOW_SCALE } else { 1.0 }
    }

    pub(super) fn is_flashing(&self) -> bool {
        FLASH_RECHARGE.saturating_sub(self.intruder.flash_in) < FLASH_SHOWS
    }

    /// Moves all but the guards, whose trees do that.
    pub(super) fn pass(&mut self, span: Duration) {
        self.intruder.pass(span, self.safe, &self.guards);
        self.use_gadgets();
        self.crack_safe(span);
        let slowed = span.mul_f64(self.time_scale());
        self.guards.iter_mut().for_each(|guard| guard.pass(slowed));
        self.burn_fuses(slowed);
    }

    /// An unaided intruder stuns those who close in, and slows time when hurt and still hunted.
    fn use_gadgets(&mut self) {
        let (wants_flash, wants_slow) = (std::mem::take(&mut self.wants_flash), std::mem::take(&mut self.wants_slow));
        let Some(place) = self.intruder() else { return };
        let is_pressed = !self.intruder.is_steered
            && self.guards.iter().any(|guard| guard.is_swinging && guard.place().distance(place) < FLASH_REACH);
        if self.intruder.flash_in.is_zero() && (wants_flash || (is_pressed && self.intruder.health < HEALTH)) {
            self.flash(place);
        } else if self.intruder.slow_in.is_zero() && (wants_slow || (is_pressed && self.intruder.health <= HEALTH / 2))
        {
            self.intruder.slow_in = SLOW_RECHARGE;
            self.events.push(Event::SlowsTime);
        }
    }

    fn flash(&mut self, place: Point) {
        let is_dazzled = |&who: &usize| {
            let guard = &self.guards[who];
            let ducks = guard.is_crouching && map::shelters(guard.walker.tile, place);
            guard.place().distance(place) <= FLASH_REACH && map::is_clear(place, guard.place()) && !ducks
        };
        let stunned: Vec<_> = (0..self.guards.len()).filter(is_dazzled).collect();
        self.stimuli.extend(stunned.iter().map(|&who| (who, "flash", None)));
        self.stuns += stunned.len() as u32;
        self.events.push(Event::Flashes(stunned));
        self.intruder.flash_in = FLASH_RECHARGE;
        self.make_noise(place);
    }

    fn crack_safe(&mut self, span: Duration) {
        let Some(place) = self.intruder().filter(|&place| place == self.safe.middle()) else { return };
        self.cracked += span;
        if self.cracked >= CRACKING {
            (self.safe, self.cracked) = (another_safe(self.safe, &mut self.dice), Duration::ZERO);
            self.robberies += 1;
            self.intruder.health = HEALTH.min(self.intruder.health + 1);
            self.events.push(Event::Robs);
            self.make_noise(place);
        }
    }

    fn burn_fuses(&mut self, span: Duration) {
        for mut grenade in std::mem::take(&mut self.grenades) {
            let was_live = grenade.age < FUSE;
            grenade.age += span;
            if was_live && grenade.age >= FUSE {
                let hits = self.is_within(BLAST_REACH, grenade.to);
                self.attack(Event::Explodes(hits), hits);
            }
            self.grenades.extend((grenade.age < FUSE + BLAST_SHOWS).then_some(grenade));
        }
    }

    fn make_noise(&mut self, place: Point) {
        let hearers = self.guards.iter().enumerate().filter(|(_, guard)| guard.place().distance(place) <= EARSHOT);
        self.stimuli.extend(hearers.map(|(who, _)| (who, "noise", Tile::at(place))));
    }

    /// Whether the intruder is so near to a place, with no wall between.
    pub(super) fn is_within(&self, reach: f32, place: Point) -> bool {
        self.intruder().is_some_and(|intruder| place.distance(intruder) <= reach && map::is_clear(place, intruder))
    }

    /// Tells of an attack, and if it hits, hurts the intruder.
    pub(super) fn attack(&mut self, event: Event, hits: bool) {
        self.events.push(event);
        self.hits += u32::from(hits);
        self.intruder.health = self.intruder.health.saturating_sub(hits.into());
        if self.intruder.health > 0 {
            return;
        }
        let (is_steered, gate) = (self.intruder.is_steered, quietest_gate(&self.guards));
        self.intruder = Intruder::on(gate);
        (self.intruder.is_steered, self.intruder.out_for) = (is_steered, THROWN_OUT_FOR);
        self.cracked = Duration::ZERO;
        self.catches += 1;
        self.events.push(Event::Caught);
        self.stimuli.extend((0..self.guards.len()).map(|who| (who, "caught", None)));
    }
}

/// The gate that is farthest from any guard.
fn quietest_gate(guards: &[Body]) -> Tile {
    let room = |gate: &Tile| guards.iter().map(|guard| guard.place().distance(gate.middle())).fold(f32::MAX, f32::min);
    map::all(Ground::Gate).max_by(|a, b| room(a).total_cmp(&room(b))).expect("the map has gates")
}

fn another_safe(last: Tile, dice: &mut Rng) -> Tile {
    let safes: Vec<_> = map::all(Ground::Safe).filter(|&safe| safe != last).collect();
    safes[usize::from(dice.u8(..safes.len() as u8))]
}
