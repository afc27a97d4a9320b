//! A lumberjack meets endless wolves with a knife, a pistol and a shotgun, each where it is best.
//! A cook plans his meals.

mod clearing;
mod cook;
mod event;
mod tasks;
mod view;
mod weapon;

use std::{collections::BTreeSet, time::Duration};

use gumption::{Agent, Badge, Behavior, Carryover, DebugLink, EntityId, Reload, Save, Tree};
use serde::{Deserialize, Serialize};

pub use self::{
    clearing::Clearing,
    event::{CampEvent, Dish, Event},
    weapon::Weapon,
};
use crate::{AgentId, Choices, Error, Game, Observer};
use cook::{Cook, SavedCook};
use tasks::Jack;

const FRAME: Duration = Duration::from_millis(40);

/// The game.
pub struct Lumberjack {
    clearing: Clearing,
    agent: Agent<Jack<'static>>,
    cook: Cook,
    clock: Duration,
    choices: Choices,
    /// Whether the cook's tree is the file's.
    has_own_cook: bool,
    /// With the wolves that it has names for.
    link: Option<(DebugLink, BTreeSet<EntityId>)>,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    clearing: Clearing,
    agent: Save,
    /// A save from before the game had a cook gets a new one.
    #[serde(default)]
    cook: Option<SavedCook>,
    clock: Duration,
    choices: Choices,
}

fn has_cook(file: &Tree) -> bool {
    file.subtrees().any(|tree| tree.name() == cook::TREE)
}

/// The cook's tree in the file, or else the one that the game comes with.
fn cook_tree(file: &Tree, is_own: bool) -> Result<Tree, Error> {
    let mut tree = if is_own { file.clone() } else { Lumberjack::own_tree() };
    tree.set_main(cook::TREE)?;
    Ok(tree)
}

impl Lumberjack {
    /// The seed decides when the wolves come, from where and how many, and when it rains.
    pub fn new(seed: u64) -> Result<Self, Error> {
        Self::with_tree(seed, &Self::own_tree())
    }

    /// The same with another tree.
    pub fn with_tree(seed: u64, tree: &Tree) -> Result<Self, Error> {
        let (clearing, agent) = (Clearing::new(seed), Behavior::new(tree)?.spawn());
        let has_own_cook = has_cook(tree);
        let cook = Cook::new(seed, &cook_tree(tree, has_own_cook)?)?;
        Ok(Self { clearing, agent, cook, clock: Duration::ZERO, choices: Choices::default(), has_own_cook, link: None })
    }

    /// The world.
    pub fn clearing(&self) -> &Clearing {
        &self.clearing
    }

    /// The options behind his attacks.
    pub fn choices(&self) -> &Choices {
        &self.choices
    }

    fn name_wolves(&mut self) {
        let (Some((link, named)), wolves) = (&mut self.link, &self.clearing.wolves) else { return };
        named.extract_if(.., |wolf| !wolves.contains_key(wolf)).for_each(|dead| link.forget_name(dead));
        for &wolf in wolves.keys().filter(|&&wolf| named.insert(wolf)) {
            link.name(wolf, format_args!("wolf {}", wolf.0 + 1));
        }
    }

    fn describe_both(&mut self) {
        self.agent.describe(|| Badge::new("The lumberjack"));
        self.cook.describe();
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
        self.name_wolves();
        self.describe_both();
        observer.tick(AgentId::of(0), &mut self.agent, FRAME, &mut Jack { clearing: &mut self.clearing });
        let mut events = std::mem::take(&mut self.clearing.events);
        if events.iter().any(|event| matches!(event, Event::Attacks { .. })) {
            self.choices.count(self.agent.activity());
        }
        events.extend(self.cook.step(FRAME, &self.clearing, observer).into_iter().map(Event::InCamp));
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
            ("meals", self.cook.meals()),
        ]
    }

    fn reload(&mut self, tree: &Tree, _: &Observer) -> Result<Carryover, Error> {
        // A cook who has come from the file must stay in it.
        let (mut reload, has_own_cook) = (Reload::new(), self.has_own_cook || has_cook(tree));
        reload.add(self.agent.behavior(), tree)?;
        reload.add(self.cook.behavior(), &cook_tree(tree, has_own_cook)?)?;
        reload.commit()?;
        self.has_own_cook = has_own_cook;
        let of_cook = self.cook.catch_up(&self.clearing);
        Ok([self.agent.catch_up(&mut Jack { clearing: &mut self.clearing }), of_cook].into_iter().collect())
    }

    fn attach(&mut self, link: &DebugLink) {
        link.attach(self.agent.behavior());
        link.attach(self.cook.behavior());
        self.link = Some((link.clone(), BTreeSet::new()));
    }

    fn show(&mut self, _: &DebugLink) {
        self.describe_both();
    }

    fn save(&self) -> Result<Save, Error> {
        let (clearing, choices) = (self.clearing.clone(), self.choices.clone());
        let (agent, cook) = (self.agent.save()?, Some(self.cook.save()?));
        Ok(Save::from_data(&Saved { clearing, agent, cook, clock: self.clock, choices })?)
    }

    fn from_save(save: &Save, tree: &Tree) -> Result<(Self, Carryover), Error> {
        let Saved { mut clearing, agent, cook, clock, choices } = save.data()?;
        let (mut agent, report) = Agent::from_save(&Behavior::new(tree)?, &agent)?;
        agent.catch_up(&mut Jack { clearing: &mut clearing });
        let has_own_cook = has_cook(tree);
        let (cook, of_cook) = match cook {
            Some(saved) => Cook::from_save(saved, &cook_tree(tree, has_own_cook)?, &clearing)?,
            None => (Cook::new(0, &cook_tree(tree, has_own_cook)?)?, Carryover::default()),
        };
        Ok((
            Self { clearing, agent, cook, clock, choices, has_own_cook, link: None },
            [report, of_cook].into_iter().collect(),
        ))
    }
}
