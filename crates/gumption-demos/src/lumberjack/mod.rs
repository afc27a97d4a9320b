//! A lumberjack meets endless wolves with a knife, a pistol and a shotgun, each where it is best.

mod clearing;
mod tasks;
mod view;
mod weapon;

use std::time::Duration;

use gumption::{Agent, Badge, Behavior, Carryover, DebugLink, Save, Tree};
use serde::{Deserialize, Serialize};

pub use self::{
    clearing::{Clearing, Event},
    weapon::Weapon,
};
use crate::{AgentId, Choices, Error, Game, Observer};
use tasks::Jack;

const FRAME: Duration = Duration::from_millis(40);

/// The game.
pub struct Lumberjack {
    clearing: Clearing,
    agent: Agent<Jack<'static>>,
    clock: Duration,
    choices: Choices,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    clearing: Clearing,
    agent: Save,
    clock: Duration,
    choices: Choices,
}

impl Lumberjack {
    /// The seed decides when the wolves come, from where, and how many.
    pub fn new(seed: u64) -> Result<Self, Error> {
        Self::with_tree(seed, &Self::own_tree())
    }

    /// The same with another tree.
    pub fn with_tree(seed: u64, tree: &Tree) -> Result<Self, Error> {
        let (clearing, agent) = (Clearing::new(seed), Behavior::new(tree)?.spawn());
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

    const NAME: &str = "lumberjack";
    const TREE: &str = include_str!("../../trees/lumberjack.bt");
    const LENGTH: Duration = Duration::from_secs(120);

    fn step(&mut self, observer: &Observer) -> Vec<Event> {
        self.clock += FRAME;
        self.clearing.pass(FRAME);
        self.agent.describe(|| Badge::new("The lumberjack"));
        observer.tick(AgentId::of(0), &mut self.agent, FRAME, &mut Jack { clearing: &mut self.clearing });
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

    fn reload(&mut self, tree: &Tree, _: &Observer) -> Result<Carryover, Error> {
        self.agent.behavior().clone().reload(tree)?;
        Ok(self.agent.catch_up(&mut Jack { clearing: &mut self.clearing }))
    }

    fn attach(&self, link: &DebugLink) {
        link.attach(self.agent.behavior());
    }

    fn save(&self) -> Result<Save, Error> {
        let (clearing, choices) = (self.clearing.clone(), self.choices.clone());
        Ok(Save::from_data(&Saved { clearing, agent: self.agent.save()?, clock: self.clock, choices })?)
    }

    fn from_save(save: &Save, tree: &Tree) -> Result<(Self, Carryover), Error> {
        let Saved { mut clearing, agent, clock, choices } = save.data()?;
        let (mut agent, report) = Agent::from_save(&Behavior::new(tree)?, &agent)?;
        agent.catch_up(&mut Jack { clearing: &mut clearing });
        Ok((Self { clearing, agent, clock, choices }, report))
    }
}
