//! Finds the agents that a signal is for.

use std::{
    cell::{Cell, RefCell},
    collections::{BTreeMap, HashMap},
    hash::Hash,
};

use gumption::{EntityId, SharedBlackboard};

/// The agents that can send signals to each other. `A` is a weak reference to one.
pub struct Directory<A> {
    pub(crate) by_entity: Groups<EntityId, A>,
    pub(crate) by_squad: Groups<SharedBlackboard, A>,
    spawned: Cell<u64>,
}

/// Each group is in the order of its agents' numbers, so that every run of a game is the same.
pub(crate) struct Groups<K, A>(RefCell<HashMap<K, BTreeMap<u64, A>>>);

impl<A> Default for Directory<A> {
    fn default() -> Self {
        Self { by_entity: Groups(RefCell::default()), by_squad: Groups(RefCell::default()), spawned: Cell::new(0) }
    }
}

impl<A: Clone> Directory<A> {
    /// Every agent, in no order.
    pub fn all(&self) -> Vec<A> {
        self.by_entity.0.borrow().values().flat_map(BTreeMap::values).cloned().collect()
    }

    /// The agents that share this blackboard.
    pub fn squad(&self, board: &SharedBlackboard) -> Vec<A> {
        self.by_squad.members(board)
    }

    pub(crate) fn next_number(&self) -> u64 {
        self.spawned.replace(self.spawned.get() + 1)
    }
}

impl<K: Eq + Hash + Clone, A: Clone> Groups<K, A> {
    /// Puts an agent in a group, or with `None` takes it out.
    pub(crate) fn set(&self, key: &K, number: u64, agent: Option<A>) {
        let mut groups = self.0.borrow_mut();
        if let Some(agent) = agent {
            groups.entry(key.clone()).or_default().insert(number, agent);
        } else if let Some(group) = groups.get_mut(key) {
            group.remove(&number);
            if group.is_empty() {
                groups.remove(key);
            }
        }
    }

    pub(crate) fn members(&self, key: &K) -> Vec<A> {
        self.0.borrow().get(key).into_iter().flat_map(BTreeMap::values).cloned().collect()
    }
}
