//! A guard walks to and fro, rests at each end, and chases you when you come near.

mod tasks;
mod view;
mod yard;

use std::time::Duration;

use gumption::{Agent, Badge, Behavior, Carryover, DebugLink, Save, Tree};
use serde::{Deserialize, Serialize};

pub use yard::{Event, Post, Yard};

use crate::{AgentId, Error, Game, Observer};
use tasks::Sentry;

const FRAME: Duration = Duration::from_millis(40);

/// The game.
pub struct Guard {
    yard: Yard,
    agent: Agent<Sentry<'static>>,
    clock: Duration,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    yard: Yard,
    agent: Save,
    clock: Duration,
}

impl Guard {
    /// The seed decides where the coins lie.
    pub fn new(seed: u64) -> Result<Self, Error> {
        Self::with_tree(seed, &Self::own_tree())
    }

    /// The same with another tree.
    pub fn with_tree(seed: u64, tree: &Tree) -> Result<Self, Error> {
        Ok(Self { yard: Yard::new(seed), agent: Behavior::new(tree)?.spawn(), clock: Duration::ZERO })
    }

    /// The world.
    pub fn yard(&self) -> &Yard {
        &self.yard
    }

    fn describe_guard(&mut self) {
        self.agent.describe(|| Badge::new("The guard").at(self.yard.guard.x, -self.yard.guard.y));
    }
}

impl Game for Guard {
    type Event = Event;

    const NAME: &str = "guard";
    const TREE: &str = include_str!("../../trees/guard.bt");
    const LENGTH: Duration = Duration::from_secs(60);

    fn step(&mut self, observer: &Observer) -> Vec<Event> {
        self.clock += FRAME;
        self.yard.move_intruder(FRAME.as_secs_f32());
        // A tree with no such key has no use for the distance.
        _ = self.agent.blackboard().set("distance", self.yard.distance());
        self.describe_guard();
        observer.tick(AgentId::of(0), &mut self.agent, FRAME, &mut Sentry { yard: &mut self.yard });
        std::mem::take(&mut self.yard.events)
    }

    fn clock(&self) -> Duration {
        self.clock
    }

    fn summary(&self) -> Vec<(&'static str, String)> {
        let Yard { coins, chases, catches, .. } = self.yard;
        vec![("coins taken", coins.to_string()), ("chases", chases.to_string()), ("caught", catches.to_string())]
    }

    fn reload(&mut self, tree: &Tree, _: &Observer) -> Result<Carryover, Error> {
        self.agent.behavior().clone().reload(tree)?;
        Ok(self.agent.catch_up(&mut Sentry { yard: &mut self.yard }))
    }

    fn attach(&mut self, link: &DebugLink) {
        link.attach(self.agent.behavior());
    }

    fn show(&mut self, _: &DebugLink) {
        self.describe_guard();
    }

    fn save(&self) -> Result<Save, Error> {
        Ok(Save::from_data(&Saved { yard: self.yard.clone(), agent: self.agent.save()?, clock: self.clock })?)
    }

    fn from_save(save: &Save, tree: &Tree) -> Result<(Self, Carryover), Error> {
        let Saved { mut yard, agent, clock } = save.data()?;
        let (mut agent, report) = Agent::from_save(&Behavior::new(tree)?, &agent)?;
        agent.catch_up(&mut Sentry { yard: &mut yard });
        Ok((Self { yard, agent, clock }, report))
    }
}
