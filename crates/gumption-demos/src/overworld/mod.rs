//! Parties of heroes roam an island, clear its dungeons, and spend the treasure in its cities.
//!
//! There are no frames: the clock jumps to whatever is due next.

mod event;
mod island;
mod map;
mod monsters;
mod name;
mod party;
mod sites;
mod tasks;
mod view;
mod world;

use std::{collections::BTreeSet, num::NonZeroU16, time::Duration};

use gumption::{Agent, Badge, Behavior, Carryover, DebugLink, Save, Status, Tree};
use serde::{Deserialize, Serialize};

pub use self::{
    event::{Deed, Event},
    monsters::Monsters,
    name::Name,
    party::Party,
};
use self::{map::Path, tasks::Heroes, world::World};
use crate::{AgentId, Choices, Error, Game, Observer};

const MINUTE: Duration = Duration::from_mins(1);
const DAY: Duration = Duration::from_hours(24);

/// The game.
pub struct Overworld {
    world: World,
    behavior: Behavior<Heroes<'static>>,
    /// By party.
    leaders: Vec<Leader>,
    /// Everything that is to come, in order.
    agenda: BTreeSet<(Duration, Turn)>,
    clock: Duration,
    choices: Choices,
    link: Option<DebugLink>,
}

/// A party's agent, and the span of its action.
struct Leader {
    agent: Agent<Heroes<'static>>,
    began: Duration,
    ends: Duration,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Turn {
    ActionEnds(usize),
    MonstersProwl(usize),
    DungeonAppears,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    world: World,
    /// Each party's agent, and when its action began and ends.
    leaders: Vec<(Save, Duration, Duration)>,
    agenda: BTreeSet<(Duration, Turn)>,
    clock: Duration,
    choices: Choices,
}

impl Overworld {
    /// The island grows with the number of parties.
    pub fn new(seed: u64, parties: NonZeroU16) -> Result<Self, Error> {
        Self::with_tree(seed, parties, &Self::own_tree())
    }

    /// The same with another tree.
    pub fn with_tree(seed: u64, parties: NonZeroU16, tree: &Tree) -> Result<Self, Error> {
        let behavior = Self::behavior(tree)?;
        let (parties, start) = (usize::from(parties.get()), Duration::ZERO);
        let turns = (0..parties).flat_map(|party| [Turn::ActionEnds(party), Turn::MonstersProwl(party)]);
        Ok(Self {
            world: World::new(seed, parties),
            leaders: (0..parties).map(|_| Leader { agent: behavior.spawn(), began: start, ends: start }).collect(),
            behavior,
            agenda: turns.chain([Turn::DungeonAppears]).map(|turn| (start, turn)).collect(),
            clock: start,
            choices: Choices::default(),
            link: None,
        })
    }

    fn behavior(tree: &Tree) -> Result<Behavior<Heroes<'static>>, Error> {
        // `$path` holds one.
        Save::register::<Path>("overworld path");
        Ok(Behavior::new(tree)?)
    }

    /// The parties that are alive. One that dies is replaced at its index.
    pub fn parties(&self) -> &[Party] {
        &self.world.parties
    }

    /// The options behind all the parties' actions.
    pub fn choices(&self) -> &Choices {
        &self.choices
    }

    fn raise_dungeon(&mut self) {
        let ((new, name), oldest) = self.world.raise_dungeon();
        if let Some(link) = &self.link {
            link.name(new, name);
            oldest.into_iter().for_each(|gone| link.forget_name(gone));
        }
    }

    /// Moves the party to the newest tree. If that aborts its action, its next turn is now.
    fn catch_up(&mut self, party: usize) -> Carryover {
        let leader = &mut self.leaders[party];
        let was_busy = leader.agent.active().next().is_some();
        let report = leader.agent.catch_up(&mut Heroes { world: &mut self.world, party });
        if was_busy && leader.agent.active().next().is_none() {
            self.agenda.remove(&(leader.ends, Turn::ActionEnds(party)));
            leader.ends = self.clock;
            self.agenda.insert((leader.ends, Turn::ActionEnds(party)));
        }
        report
    }

    /// Hands the party's action the time that it asked for, so that it takes effect.
    fn end_action(&mut self, party: usize, observer: &Observer) {
        let leader = &mut self.leaders[party];
        if leader.agent.active().next().is_some() {
            let heroes = &mut Heroes { world: &mut self.world, party };
            observer.tick(AgentId::of(party), &mut leader.agent, self.clock - leader.began, heroes);
        }
        if self.world.parties[party].health == 0 {
            self.interrupt(party, observer);
            self.world.replace_party(party);
            self.leaders[party].agent = self.behavior.spawn();
        }
    }

    /// Aborts the party's action, which then has no effect, and takes its end off the agenda.
    fn interrupt(&mut self, party: usize, observer: &Observer) {
        let leader = &mut self.leaders[party];
        observer.reset(AgentId::of(party), &mut leader.agent, &mut Heroes { world: &mut self.world, party });
        self.agenda.remove(&(leader.ends, Turn::ActionEnds(party)));
    }

    /// Runs the party's tree from the root, and puts the end of the action that it starts on the agenda.
    fn begin_action(&mut self, party: usize, observer: &Observer) {
        self.describe_party(party);
        let leader = &mut self.leaders[party];
        // A tree with no such key has no use for it.
        _ = leader.agent.blackboard().set("fighting", self.world.foes(party).is_some());
        let heroes = &mut Heroes { world: &mut self.world, party };
        if observer.tick(AgentId::of(party), &mut leader.agent, Duration::ZERO, heroes) == Status::Running {
            self.choices.count(leader.agent.activity());
        }
        // Whatever the tree does, time must pass, and the party must get another turn.
        let length = leader.agent.activity().next_due().clamp(MINUTE, DAY);
        (leader.began, leader.ends) = (self.clock, self.clock + length);
        self.agenda.insert((leader.ends, Turn::ActionEnds(party)));
    }

    fn describe_party(&mut self, party: usize) {
        let Party { name, tile, .. } = &self.world.parties[party];
        self.leaders[party].agent.describe(|| Badge::new(name).at(tile.x as f32, -(tile.y as f32)));
    }
}

impl Game for Overworld {
    type Event = Event;

    const NAME: &str = "overworld";
    const TREE: &str = include_str!("../../trees/overworld.bt");
    const LENGTH: Duration = DAY.saturating_mul(20);

    fn step(&mut self, observer: &Observer) -> Vec<Event> {
        let (now, turn) = self.agenda.pop_first().expect("each turn puts its successor on the agenda");
        self.clock = now;
        match turn {
            Turn::ActionEnds(party) => {
                self.end_action(party, observer);
                self.begin_action(party, observer);
            }
            Turn::MonstersProwl(party) => {
                if self.world.try_ambush(party) {
                    self.interrupt(party, observer);
                    self.begin_action(party, observer);
                }
                self.agenda.insert((now + MINUTE * self.world.dice.u32(240..1200), turn));
            }
            Turn::DungeonAppears => {
                self.raise_dungeon();
                self.agenda.insert((now + self.world.dungeon_interval(), turn));
            }
        }
        std::mem::take(&mut self.world.events)
    }

    fn clock(&self) -> Duration {
        self.clock
    }

    fn time_of_day(&self) -> String {
        let minutes = self.clock.as_secs() / 60;
        format!("day {} {:02}:{:02}", minutes / (24 * 60) + 1, minutes / 60 % 24, minutes % 60)
    }

    fn summary(&self) -> Vec<(&'static str, String)> {
        let tally = &self.world.tally;
        let counts = [
            ("dungeons cleared", tally.cleared),
            ("ambushes", tally.ambushes),
            ("healings", tally.healings),
            ("purchases", tally.purchases),
            ("parties lost", tally.deaths),
        ];
        let counts = counts.map(|(name, count)| (name, count.to_string()));
        counts.into_iter().chain([("choices", self.choices.to_string())]).collect()
    }

    fn reload(&mut self, tree: &Tree, _: &Observer) -> Result<Carryover, Error> {
        self.behavior.reload(tree)?;
        Ok((0..self.leaders.len()).map(|party| self.catch_up(party)).collect())
    }

    fn attach(&mut self, link: &DebugLink) {
        link.attach(&self.behavior);
        link.name_objects(|path: &Path| format!("a path of {} tiles", path.0.len()));
        self.world.sites.iter().for_each(|(id, site)| link.name(id, site.name));
        self.link = Some(link.clone());
    }

    fn show(&mut self, _: &DebugLink) {
        (0..self.leaders.len()).for_each(|party| self.describe_party(party));
    }

    fn save(&self) -> Result<Save, Error> {
        let leaders = self.leaders.iter().map(|leader| Ok((leader.agent.save()?, leader.began, leader.ends)));
        Ok(Save::from_data(&Saved {
            world: self.world.clone(),
            leaders: leaders.collect::<Result<_, Error>>()?,
            agenda: self.agenda.clone(),
            clock: self.clock,
            choices: self.choices.clone(),
        })?)
    }

    fn from_save(save: &Save, tree: &Tree) -> Result<(Self, Carryover), Error> {
        let (Saved { world, leaders, agenda, clock, choices }, behavior) = (save.data()?, Self::behavior(tree)?);
        let load = |(save, began, ends)| {
            Agent::from_save(&behavior, &save).map(|(agent, report)| (Leader { agent, began, ends }, report))
        };
        let (leaders, report) = leaders.into_iter().map(load).collect::<Result<_, _>>()?;
        let mut overworld = Self { world, behavior, leaders, agenda, clock, choices, link: None };
        (0..overworld.leaders.len()).for_each(|party| _ = overworld.catch_up(party));
        Ok((overworld, report))
    }
}
