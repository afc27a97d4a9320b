//! What a search has to say for itself.

use alloc::vec::Vec;

use super::{
    attempts::Search,
    graph::{Act, Graph},
    progress::{Occasion, Progress},
    search::{DeadEnd, further, verdict},
};
use crate::api::*;

impl Search {
    /// Why there is no plan, in the room of an earlier obstacle's values.
    pub(super) fn refusal(&self, graph: &Graph, site: u32, room: Vec<(u32, Option<Value>)>) -> Obstacle {
        // A check that held `achieve` back only for a while is not to blame.
        let of_children = || self.stuck_children(graph).map(|(_, end)| Some(end)).fold(None, further);
        match if graph.has_goal { of_children() } else { self.obstacle } {
            Some(dead_end) => self.obstacle_at(dead_end, graph, room),
            None => Obstacle { site, verdict: Verdict::OutOfReach, values: room },
        }
    }

    /// `plan` is the new plan's steps, or what there is in its place.
    pub(super) fn findings(&self, graph: &Graph, progress: &Progress, plan: Result<Vec<u32>, Obstacle>) -> Findings {
        let obstacle = |dead_end| self.obstacle_at(dead_end, graph, Vec::new());
        let path = if plan.is_ok() { &self.walk.path[..] } else { &[] };
        let of_goal = path.iter().filter(|entry| graph.has_goal && entry.at == graph.choice_of_child());
        let children = of_goal.map(|entry| graph.at(graph.at(entry.at).target(entry.branch)).top).collect();
        let mut taken: Vec<_> = path.iter().map(|entry| graph.at(entry.at).target(entry.branch)).collect();
        taken.sort_unstable();
        let rejected = (0..).zip(&self.walk.rejected).filter_map(|(option, dead_end)| {
            let is_out =
                taken.binary_search(&option).is_err() && self.walk.is_usable.get(option as usize) != Some(&true);
            Some((graph.at(option).top, obstacle(dead_end.filter(|_| is_out)?)))
        });
        let astray = |Occasion { at, .. }| {
            let (own, entry) = (graph.at(at), progress.entry().filter(|entry| entry.at == at)?);
            let has_failed = matches!(own.act, Act::Step { .. });
            let verdict = if has_failed { Verdict::LeftOut } else { verdict(&own.act, (entry.branch == 0).into()) };
            Some(Obstacle { site: own.site, verdict, values: Vec::new() })
        };
        let failure = progress.occasion.filter(|occasion| !occasion.is_review && !occasion.is_running);
        Findings {
            cost: (graph.has_goal && plan.is_ok()).then(|| self.walk.frontier.cost()),
            plan,
            children,
            cause: self.flaw.map(obstacle).or_else(|| failure.and_then(astray)),
            rejected: rejected.collect(),
        }
    }

    fn stuck_children(&self, graph: &Graph) -> impl Iterator<Item = (u32, DeadEnd)> {
        let options =
            if let Act::Choose(options) = &graph.at(graph.choice_of_child()).act { &options[..] } else { &[] };
        let stuck = options.iter().filter(|&&option| self.walk.is_usable.get(option as usize) == Some(&false));
        stuck.filter_map(|&option| Some((option, self.walk.rejected[option as usize]?)))
    }

    fn obstacle_at(&self, dead_end: DeadEnd, graph: &Graph, mut values: Vec<(u32, Option<Value>)>) -> Obstacle {
        let own = graph.at(dead_end.at);
        for (key, id) in own.act.scripts().take(1).flat_map(|script| script.inputs()).zip(dead_end.ids) {
            let slot = graph.keys[key as usize].slot;
            if values.iter().all(|&(known, _)| known != slot) {
                values.push((slot, self.walk.scratch.value(id).clone()));
            }
        }
        Obstacle { site: own.site, verdict: dead_end.verdict, values }
    }
}
