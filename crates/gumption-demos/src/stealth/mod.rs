//! You rob a compound, and two squads patrol it, call each other, search, take cover and take turns to attack.

mod body;
mod compound;
mod event;
mod intruder;
mod map;
mod roster;
mod tasks;
mod view;

use std::{mem, time::Duration};

use gumption::{
    Activity, Agent, Badge, Behavior, Carryover, DebugLink, EntityId, Recipient, Save, SharedBlackboard, Tree, Value,
};
use serde::{Deserialize, Serialize};

pub use body::Body;
pub use compound::Compound;
pub use event::Event;

use crate::{AgentId, Error, Game, Observer};
use roster::{INTRUDER, ROSTER, SQUADS, squad_of};
use tasks::Sentry;

const FRAME: Duration = Duration::from_millis(40);

/// The game.
pub struct Stealth {
    compound: Compound,
    behavior: Behavior<Sentry<'static>>,
    agents: Vec<Agent<Sentry<'static>>>,
    /// Each squad's claims and shared cooldowns are on its own.
    boards: [SharedBlackboard; SQUADS.len()],
    clock: Duration,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    compound: Compound,
    agents: Vec<Save>,
    boards: Vec<Save>,
    clock: Duration,
}

fn build(tree: &Tree) -> Result<Behavior<Sentry<'static>>, gumption::Error> {
    Behavior::builder(tree).per_agent(roster::veteran().map(|(name, _)| name)).build()
}

impl Stealth {
    /// The seed decides the order of the safes, and the guards' own draws.
    pub fn new(seed: u64) -> Result<Self, Error> {
        Self::with_tree(seed, &Self::own_tree())
    }

    /// The same with another tree.
    pub fn with_tree(seed: u64, tree: &Tree) -> Result<Self, Error> {
        let (behavior, boards) = (build(tree)?, SQUADS.map(|_| SharedBlackboard::new()));
        let mut agents = Vec::new();
        for (who, recruit) in ROSTER.iter().enumerate() {
            let mut agent = behavior.spawn_seeded(seed.wrapping_mul(ROSTER.len() as u64).wrapping_add(who as u64 + 1));
            agent.set_number(who as u64 + 1);
            for (name, value) in roster::veteran().into_iter().filter(|_| recruit.is_veteran) {
                // A tree with no such parameter has no use for the value.
                if let Some(why) = agent.set_parameter(name, value).err().filter(|why| !why.is_unknown_key()) {
                    return Err(Error::Game(format!("the tree does not suit a veteran: {why}")));
                }
            }
            agent.share(&boards[squad_of(who)]);
            agents.push(agent);
        }
        Ok(Self { compound: Compound::new(seed), behavior, agents, boards, clock: Duration::ZERO })
    }

    /// The world.
    pub fn compound(&self) -> &Compound {
        &self.compound
    }

    /// What a guard is doing.
    pub fn activity(&self, who: usize) -> Activity<'_> {
        self.agents[who].activity()
    }

    fn tick(&mut self, who: usize, observer: &Observer) {
        self.describe_guard(who);
        let (agent, compound) = (&mut self.agents[who], &mut self.compound);
        agent.set_time_scale(compound.time_scale()).expect("the scale is from 0 to 1");

        let (before, told) = (agent.activity().states().last().map(String::from), compound.events.len());
        observer.tick(AgentId::of(who), agent, FRAME, &mut Sentry { who, compound });
        let state = agent.activity().states().last();
        if let Some((state, _)) = state.zip(before).filter(|(state, before)| state != before) {
            compound.events.insert(told, Event::Enters(who, state.into()));
        }
    }

    /// Hands on what a guard has sent, and what the world has done to anyone.
    fn deliver(&mut self, sender: usize) {
        while let Some(signal) = self.agents[sender].take_sent() {
            let receivers = match signal.to() {
                Recipient::Entity(entity) => roster::guard_of(entity).map(|who| who..who + 1),
                _ => Some(roster::members(squad_of(sender))),
            };
            match receivers {
                Some(all) => {
                    all.for_each(|who| _ = self.agents[who].signal_with(signal.name(), signal.value().cloned()))
                }
                None => self.agents[sender].report_undelivered(&signal),
            }
        }
        self.stimulate();
    }

    fn stimulate(&mut self) {
        for (who, name, place) in self.compound.stimuli.drain(..) {
            self.agents[who].signal_with(name, place.map(Value::from));
        }
    }

    fn catch_up(&mut self) -> Carryover {
        let Self { agents, compound, .. } = self;
        agents.iter_mut().enumerate().map(|(who, agent)| agent.catch_up(&mut Sentry { who, compound })).collect()
    }

    fn describe_guard(&mut self, who: usize) {
        let place = self.compound.guards[who].place();
        self.agents[who].describe(|| Badge::new(ROSTER[who].name).at(place.x, -place.y));
    }
}

impl Game for Stealth {
    type Event = Event;

    const NAME: &str = "stealth";
    const TREE: &str = include_str!("../../trees/stealth.bt");
    const LENGTH: Duration = Duration::from_secs(90);

    fn step(&mut self, observer: &Observer) -> Vec<Event> {
        self.clock += FRAME;
        self.compound.pass(FRAME);
        self.stimulate();
        for who in 0..self.agents.len() {
            self.tick(who, observer);
            self.deliver(who);
        }
        mem::take(&mut self.compound.events)
    }

    fn clock(&self) -> Duration {
        self.clock
    }

    fn summary(&self) -> Vec<(&'static str, String)> {
        let Compound { robberies, stuns, hits, catches, .. } = self.compound;
        let figures =
            [("safes emptied", robberies), ("guards stunned", stuns), ("hits taken", hits), ("caught", catches)];
        figures.map(|(name, figure)| (name, figure.to_string())).into()
    }

    fn reload(&mut self, tree: &Tree, _: &Observer) -> Result<Carryover, Error> {
        self.behavior.reload(tree)?;
        Ok(self.catch_up())
    }

    fn attach(&mut self, link: &DebugLink) {
        link.attach(&self.behavior);
        link.name(INTRUDER, "the intruder");
        (1..).zip(&ROSTER).for_each(|(number, recruit)| link.name(EntityId(number), recruit.name));
        self.boards.iter().zip(SQUADS).for_each(|(board, side)| link.name_squad(board, format!("The {side} squad")));
    }

    fn show(&mut self, _: &DebugLink) {
        (0..self.agents.len()).for_each(|who| self.describe_guard(who));
    }

    fn save(&self) -> Result<Save, Error> {
        let agents = self.agents.iter().map(Agent::save).collect::<Result<_, _>>()?;
        let boards = self.boards.iter().map(SharedBlackboard::save).collect::<Result<_, _>>()?;
        Ok(Save::from_data(&Saved { compound: self.compound.clone(), agents, boards, clock: self.clock })?)
    }

    fn from_save(save: &Save, tree: &Tree) -> Result<(Self, Carryover), Error> {
        let Saved { compound, agents, boards, clock } = save.data()?;
        let mut game = Self { compound, clock, ..Self::with_tree(0, tree)? };
        let mut reports = Vec::new();
        // Loading over an agent keeps it in its squad.
        for (who, (agent, save)) in game.agents.iter_mut().zip(&agents).enumerate() {
            reports.push(agent.load(save, &mut Sentry { who, compound: &mut game.compound })?);
        }
        for (board, save) in game.boards.iter().zip(&boards) {
            reports.push(board.load(save)?);
        }
        game.catch_up();
        Ok((game, reports.into_iter().collect()))
    }
}
