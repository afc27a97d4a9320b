//! A cook who plans the lumberjack's meals, from the logs that he splits and the wolves that he kills.

mod camp;
mod chore;
mod tasks;
pub(super) mod view;

use std::{mem, time::Duration};

use gumption::{Agent, Badge, Behavior, Carryover, NodeId, Save, Tree};
use serde::{Deserialize, Serialize};

use super::{
    clearing::Clearing,
    event::{CampEvent, Dish},
};
use crate::{AgentId, Error, Observer};
use camp::{Basket, Camp};
use chore::HEARTH;
use tasks::Hands;

/// Its place among the characters.
pub(super) const COOK: usize = 1;
/// The name of its tree.
pub(super) const TREE: &str = "cook";

pub(super) struct Cook {
    pub camp: Camp,
    agent: Agent<Hands<'static>>,
    /// The steps that were left before the tick. It is kept for its room.
    old_plan: Vec<NodeId>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedCook {
    camp: Camp,
    agent: Save,
}

impl Cook {
    pub(super) fn new(seed: u64, tree: &Tree) -> Result<Self, Error> {
        Ok(Self { camp: Camp::new(seed), agent: Behavior::new(tree)?.spawn(), old_plan: Vec::new() })
    }

    pub(super) fn describe(&mut self) {
        self.agent.describe(|| Badge::new("The cook").at(self.camp.cook.x, -self.camp.cook.y));
    }

    pub(super) fn step(&mut self, dt: Duration, clearing: &Clearing, observer: &Observer) -> Vec<CampEvent> {
        self.camp.pass(dt, clearing);
        self.write_keys(clearing);
        let Self { camp, agent, old_plan } = self;
        old_plan.clear();
        old_plan.extend(agent.activity().plan().map(|step| step.node().id()));
        observer.tick(AgentId::of(COOK), agent, dt, &mut Hands { camp, clearing });

        // A plan that is being followed only gets shorter.
        let plan = || agent.activity().plan().map(|step| step.node());
        let done = old_plan.len().saturating_sub(plan().count());
        if !plan().map(|step| step.id()).eq(old_plan[done..].iter().copied()) {
            let steps = plan().map(|step| step.name().into()).collect();
            camp.events.push(CampEvent::Plans { steps, is_again: !old_plan.is_empty() });
        }
        mem::take(&mut camp.events)
    }

    /// A tree with no such key has no use for its value.
    fn write_keys(&mut self, clearing: &Clearing) {
        let (camp, mut keys) = (&self.camp, self.agent.blackboard());
        _ = keys.set("logs", camp.logs(clearing));
        _ = match camp.carcasses.first() {
            Some(carcass) => keys.set("carcass", carcass.place.distance(HEARTH)),
            None => keys.clear("carcass"),
        };
        let Basket { wood, meat, roots, water, meal } = camp.basket;
        let around = [("rain", camp.is_raining), ("tarp", camp.has_tarp), ("fire", camp.has_fire())];
        let in_hand = [("wood", wood), ("meat", meat), ("roots", roots), ("water", water), ("meal", meal.is_some())];
        around.into_iter().chain(in_hand).for_each(|(key, value)| _ = keys.set(key, value));
    }

    /// `roast 4, soup 3, berries 1`
    pub(super) fn meals(&self) -> String {
        Dish::ALL.map(|dish| format!("{} {}", dish.name(), self.camp.served[dish as usize])).join(", ")
    }

    pub(super) fn behavior(&self) -> &Behavior<Hands<'static>> {
        self.agent.behavior()
    }

    pub(super) fn catch_up(&mut self, clearing: &Clearing) -> Carryover {
        self.agent.catch_up(&mut Hands { camp: &mut self.camp, clearing })
    }

    pub(super) fn save(&self) -> Result<SavedCook, Error> {
        Ok(SavedCook { camp: self.camp.clone(), agent: self.agent.save()? })
    }

    pub(super) fn from_save(saved: SavedCook, tree: &Tree, clearing: &Clearing) -> Result<(Self, Carryover), Error> {
        let SavedCook { mut camp, agent } = saved;
        let (mut agent, report) = Agent::from_save(&Behavior::new(tree)?, &agent)?;
        agent.catch_up(&mut Hands { camp: &mut camp, clearing });
        Ok((Self { camp, agent, old_plan: Vec::new() }, report))
    }
}
