//! A lumberjack meets endless wolves with a knife, a pistol and a shotgun, each where it is best.

mod clearing;
mod tasks;
mod view;
mod weapon;

use std::time::Duration;

use gumption::{Agent, Behavior, Error, Tree};

pub use self::{
    clearing::{Clearing, Event},
    weapon::Weapon,
};
use crate::{Choices, Game, MindId, Observer};
use tasks::Jack;

const FRAME: Duration = Duration::from_millis(40);

/// The game.
pub struct Lumberjack {
    clearing: Clearing,
    agent: Agent<Jack<'static>>,
    clock: Duration,
    choices: Choices,
}

impl Lumberjack {
    /// The seed decides when the wolves come, from where, and how many.
    pub fn new(seed: u64) -> Result<Self, Error> {
        let behavior = Behavior::new(&Tree::read("lumberjack.bt", include_bytes!("../../trees/lumberjack.bt")))?;
        let (clearing, agent) = (Clearing::new(seed), behavior.spawn());
        Ok(Self { clearing, agent, clock: Duration::ZERO, choices: Choices::default() })
    }

    /// The world.
    pub fn clearing(&self) -> &Clearing {
        &self.clearing
    }

    /// The options behind his attacks.
    pub fn choices(&self) -> &Choices {
        &self.choices
    }
}

impl Game for Lumberjack {
    type Event = Event;

    const LENGTH: Duration = Duration::from_secs(120);

    fn step(&mut self, observer: &Observer) -> Vec<Event> {
        self.clock += FRAME;
        self.clearing.pass(FRAME);
        observer.tick(MindId::of(0), &mut self.agent, FRAME, &mut Jack { clearing: &mut self.clearing });
        let events = std::mem::take(&mut self.clearing.events);
        if events.iter().any(|event| matches!(event, Event::Attacks { .. })) {
            self.choices.count(self.agent.activity());
        }
        events
    }

    fn clock(&self) -> Duration {
        self.clock
    }

    fn summary(&self) -> Vec<(&'static str, String)> {
        let Clearing { kills, logs, falls, .. } = self.clearing;
        vec![
            ("wolves killed", kills.to_string()),
            ("logs split", logs.to_string()),
            ("times mauled", falls.to_string()),
            ("weapons", self.choices.to_string()),
        ]
    }
}
