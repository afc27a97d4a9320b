//! `trooper.bt` by hand.

use super::choice::{Choice, MS, scaled, times};
use crate::workload::Body;

const SHOOT: u8 = 0;
const RELOAD: u8 = 1;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Patrol,
    Fight,
    Search,
    Hurt,
    Down,
}

pub(super) struct Trooper {
    state: State,
    /// How far the state's branch has got. Zero is before a pass.
    step: u8,
    is_shooting: bool,
    /// Each does the same damage, so a count is all the queue that it needs.
    hits: u8,
    ammo: u8,
    threat: u8,
    health: i16,
    choice: Choice,
    /// When the state's wait or timed line is due.
    due: u64,
    looks_at: u64,
    throws_from: u64,
}

impl Trooper {
    pub(super) fn new() -> Self {
        let (step, is_shooting, hits, threat, choice, due, looks_at, throws_from) = Default::default();
        Self {
            state: State::Patrol,
            step,
            is_shooting,
            hits,
            ammo: 6,
            threat,
            health: 100,
            choice,
            due,
            looks_at,
            throws_from,
        }
    }

    #[inline(always)]
    pub(super) fn tick(&mut self, body: &mut Body, frame: u32) {
        let (start, now) = times(frame);
        self.hits += u8::from(body.hit(frame).is_some());
        if now >= self.looks_at {
            (self.looks_at, self.threat) =
                (now + 250 * MS, if body.alarm() < 24 { self.threat.saturating_add(1) } else { 0 });
        }
        if let Some(next) = self.line(now) {
            self.change(next, body, (start, now));
        }
        match self.state {
            State::Patrol => self.patrol(body, now),
            State::Fight => self.fight(body, now),
            // A pass that ends in the tick in which it began yields.
            State::Search => {
                let goes_round = self.step == 1;
                self.step = u8::from(!body.work(6) || (goes_round && !body.work(6)));
            }
            State::Hurt if self.due <= now => {
                self.change(State::Fight, body, (start, now));
                self.fight(body, now);
            }
            State::Hurt | State::Down => {}
        }
    }

    #[inline(always)]
    fn line(&self, now: u64) -> Option<State> {
        match self.state {
            State::Down => (self.due <= now).then_some(State::Patrol),
            _ if self.health <= 0 => Some(State::Down),
            _ if self.is_shooting => None,
            State::Patrol | State::Fight if self.hits > 0 => Some(State::Hurt),
            State::Patrol if self.threat >= 2 => Some(State::Fight),
            State::Fight if self.threat == 0 => Some(State::Search),
            State::Search if self.threat >= 1 => Some(State::Fight),
            State::Search if self.due <= now => Some(State::Patrol),
            _ => None,
        }
    }

    fn change(&mut self, next: State, body: &Body, (start, now): (u64, u64)) {
        match self.state {
            State::Fight if self.step != 0 => self.choice.option = None,
            State::Down => self.health = 100,
            _ => {}
        }
        (self.state, self.step, self.is_shooting) = (next, 0, false);
        match next {
            State::Search => self.due = now + 1000 * MS,
            State::Hurt => {
                (self.due, self.hits, self.health) =
                    (start + 100 * MS, self.hits - 1, self.health - body.damage() as i16)
            }
            State::Down => self.due = now + 500 * MS,
            State::Patrol | State::Fight => {}
        }
    }

    #[inline(always)]
    fn patrol(&mut self, body: &mut Body, now: u64) {
        loop {
            self.step = match self.step {
                0 if body.work(1) => {
                    self.due = now + 200 * MS;
                    1
                }
                1 if self.due <= now => 2,
                2 if body.work(2) => 0,
                _ => return,
            };
        }
    }

    #[inline(always)]
    fn fight(&mut self, body: &mut Body, now: u64) {
        let mut has_truce = false;
        loop {
            let (goes_round, was_shooting) = (self.step == 1, self.is_shooting);
            let option = if was_shooting { SHOOT } else { self.choose(body, now) };
            let has_succeeded = !(option == SHOOT && has_truce) && body.work(3 + u32::from(option));
            self.is_shooting = option == SHOOT && !has_truce && !has_succeeded;
            self.step = u8::from(!has_succeeded);
            self.choice.adopt(option, has_succeeded, now);
            match option {
                _ if !has_succeeded => return,
                SHOOT => (self.ammo, has_truce) = (self.ammo - 2, was_shooting),
                RELOAD => self.ammo = 6,
                _ => self.throws_from = now + 2000 * MS,
            }
            if !goes_round {
                return;
            }
        }
    }

    /// Shooting and reloading never both score zero.
    #[inline(always)]
    fn choose(&mut self, body: &Body, now: u64) -> u8 {
        let mut scores =
            [scaled(self.ammo, 0.0, 6.0), 0.5 * scaled(self.ammo, 6.0, 0.0), 0.9 * scaled(body.alarm(), 24.0, 0.0)];
        loop {
            let option = self.choice.weigh(&scores, now).unwrap_or(SHOOT);
            if option <= RELOAD || now >= self.throws_from {
                return option;
            }
            self.choice.strike_out(option, &mut scores);
        }
    }
}
