//! A guard walks to and fro, rests at each end, and chases you when you come near.

mod tasks;
mod view;
mod yard;

use std::time::Duration;

use gumption::{Agent, Behavior, Error, Tree};

pub use yard::{Event, Post, Yard};

use crate::{Game, MindId, Observer};
use tasks::Sentry;

const FRAME: Duration = Duration::from_millis(40);

/// The game.
pub struct Guard {
    yard: Yard,
    agent: Agent<Sentry<'static>>,
    clock: Duration,
}

impl Guard {
    /// The seed decides where the coins lie.
    pub fn new(seed: u64) -> Result<Self, Error> {
        let behavior = Behavior::new(&Tree::read("guard.bt", include_bytes!("../../trees/guard.bt")))?;
        Ok(Self { yard: Yard::new(seed), agent: behavior.spawn(), clock: Duration::ZERO })
    }

    /// The world.
    pub fn yard(&self) -> &Yard {
        &self.yard
    }
}

impl Game for Guard {
    type Event = Event;

    const LENGTH: Duration = Duration::from_secs(60);

    fn step(&mut self, observer: &Observer) -> Vec<Event> {
        self.clock += FRAME;
        self.yard.move_intruder(FRAME.as_secs_f32());
        // A tree with no such key has no use for the distance.
        _ = self.agent.board().set("distance", self.yard.distance());
        observer.tick(MindId::of(0), &mut self.agent, FRAME, &mut Sentry { yard: &mut self.yard });
        std::mem::take(&mut self.yard.events)
    }

    fn clock(&self) -> Duration {
        self.clock
    }

    fn summary(&self) -> Vec<(&'static str, String)> {
        let Yard { coins, chases, catches, .. } = self.yard;
        vec![("coins taken", coins.to_string()), ("chases", chases.to_string()), ("caught", catches.to_string())]
    }
}
