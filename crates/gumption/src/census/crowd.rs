//! The census of a crowd that its caller has in hand, as `gumption run` does.

use alloc::{string::String, vec::Vec};
use core::time::Duration;

use super::{
    layout::Layout,
    shares::{Count, NodeShare, Shares},
    suspicion::{Durations, Suspicion},
    trail::Trail,
};
use crate::state::Activity;

/// Follows a fixed list of agents of one version of a behavior.
pub struct Census<'a> {
    /// It stands for the behavior.
    model: Activity<'a>,
    layout: Layout,
    trails: Vec<Trail>,
    durations: Durations,
    count: Count,
    shares: Shares,
    ticks: u32,
}

impl<'a> Census<'a> {
    /// What it keeps for each agent of a tree with no parallel.
    pub const BYTES_PER_AGENT: usize = size_of::<Trail>();

    /// For agents with the behavior of this one.
    pub fn new(model: Activity<'a>) -> Self {
        let (program, (trails, shares, ticks)) = (model.program, Default::default());
        let (layout, durations, count) = (Layout::new(program), Durations::new(program), Count::new(program));
        Self { model, layout, trails, durations, count, shares, ticks }
    }

    /// Looks at all the agents, always in the same order, after a frame that ends at this time.
    pub fn observe<'b>(&mut self, agents: impl Iterator<Item = Activity<'b>>, time: Duration) {
        let program = self.model.program;
        (self.count, self.ticks) = (Count::new(program), self.ticks.wrapping_add(1));
        for (index, agent) in agents.enumerate() {
            self.trails.resize_with(self.trails.len().max(index + 1), Trail::default);
            let trail = &mut self.trails[index];
            trail.follow(agent, (agent.core.clock, self.ticks), &self.layout, &mut self.durations);
            trail.look_for_fault(agent);
            self.count.add(program, trail.sites());
        }
        self.shares.add(program, &self.count, time.as_secs_f32());
    }

    /// Each node that has had an agent or has a series, in document order.
    pub fn nodes(&self) -> Vec<NodeShare<'_>> {
        self.shares.nodes(self.model.program, &self.count)
    }

    /// The second at which each point of a series ends.
    pub fn times(&self) -> &[f32] {
        self.shares.times()
    }

    /// How many are under a suspicion now, and the index of the worst with its facts.
    pub fn suspects(&self, suspicion: Suspicion) -> (usize, Option<(usize, String)>) {
        let signs = |index: usize| self.trails[index].signs(self.model.program, &self.durations);
        let cases = (0..self.trails.len()).rev().filter_map(|index| Some((index, signs(index).severity(suspicion)?)));
        let worst = cases.clone().max_by_key(|&(_, severity)| severity);
        (cases.count(), worst.and_then(|(index, _)| Some((index, signs(index).describe(suspicion)?))))
    }
}
