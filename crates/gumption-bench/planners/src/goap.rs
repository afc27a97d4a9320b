//! The goal problem on dogoap, with no Bevy app around it.

use dogoap::prelude::*;

use crate::{
    problem::{self, Change, Held, Key, Need, builder, number},
    round::{AGENTS, Planners},
};

pub(crate) struct Agents {
    actions: Vec<Action>,
    goal: Goal,
    states: Vec<LocalState>,
    plans: Vec<Vec<Node>>,
}

impl Agents {
    pub(crate) fn new(goal: &problem::Goal) -> Self {
        let state = |agent| {
            builder(agent).into_iter().fold(LocalState::new(), |state, (key, held)| state.with_datum(key, datum(held)))
        };
        let (key, compare) = comparison(goal.need);
        Self {
            actions: goal.actions.iter().map(|(own, cost)| action(own).set_cost(*cost as usize)).collect(),
            goal: Goal::new().with_req(key, compare),
            states: (0..AGENTS).map(state).collect(),
            plans: Vec::new(),
        }
    }
}

fn action(own: &problem::Action) -> Action {
    let needs = own.needs.iter().copied().map(comparison);
    let action = needs.fold(Action::new(own.name), |action, (key, compare)| action.with_precondition(key, compare));
    own.changes.iter().copied().map(mutator).fold(action, Action::add_mutator)
}

fn comparison(need: Need) -> (Key, Compare) {
    match need {
        Need::Is(key, held) => (key, Compare::Equals(datum(held))),
        Need::IsNot(key, held) => (key, Compare::NotEquals(datum(held))),
        Need::AtLeast(key, least) => (key, Compare::GreaterThanEquals(Datum::I64(least.into()))),
        Need::AtMost(key, most) => (key, Compare::LessThanEquals(Datum::I64(most.into()))),
    }
}

fn mutator(change: Change) -> Mutator {
    match change {
        Change::Set(key, held) => Mutator::Set(key.into(), datum(held)),
        Change::Add(key, count) => Mutator::Increment(key.into(), Datum::I64(count.into())),
    }
}

fn datum(held: Held) -> Datum {
    match held {
        Held::Flag(flag) => Datum::Bool(flag),
        Held::Count(count) => Datum::I64(count.into()),
    }
}

impl Planners for Agents {
    fn plan(&mut self) {
        let plan = |state| make_plan(state, &self.actions, &self.goal).unwrap_or_default().0;
        self.plans.extend(self.states.iter().map(plan));
    }

    fn take_plans(&mut self) -> Vec<Vec<u32>> {
        let numbers = |plan| get_effects_from_plan(plan).iter().map(|effect| number(&effect.action)).collect();
        self.plans.drain(..).map(numbers).collect()
    }
}
