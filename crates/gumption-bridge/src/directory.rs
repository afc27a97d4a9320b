//! Finds the agents that a signal is for.

use std::collections::BTreeSet;

/// An agent's or a crowd's number, and the member's or 0.
pub(crate) type Address = (u32, u32);

/// Agents by their entity, or by the number of their shared blackboard.
#[derive(Default)]
pub(crate) struct Directory(BTreeSet<(u64, Address)>);

impl Directory {
    pub(crate) fn insert(&mut self, key: u64, agent: Address) {
        self.0.insert((key, agent));
    }

    pub(crate) fn remove(&mut self, key: u64, agent: Address) {
        self.0.remove(&(key, agent));
    }

    pub(crate) fn find(&self, key: u64) -> Vec<Address> {
        self.0.range((key, (0, 0))..=(key, (u32::MAX, u32::MAX))).map(|&(_, agent)| agent).collect()
    }
}
