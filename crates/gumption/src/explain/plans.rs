//! Why a planner chose its plan, and not another.

use alloc::{format, string::String, sync::Arc, vec::Vec};

use gumption_nodes::{
    Kind,
    api::{Findings, KeyTable, Obstacle, PlanInWords, Remark, Verdict},
};

use super::{
    memory::Memory,
    words::{held, when},
};
use crate::state::FrameSite;

/// The steps that are named, and the branches that were given up.
const MOST_STEPS: usize = 12;
const MOST_REJECTED: usize = 3;

impl Memory {
    pub(super) fn in_words(&self, findings: &Findings, keys: &KeyTable) -> Arc<PlanInWords> {
        let clause = |Obstacle { site, verdict, values }: &Obstacle| {
            let values: Vec<_> =
                values.iter().map(|(slot, value)| held(&keys.keys[*slot as usize], value.as_ref())).collect();
            let detail = if values.is_empty() { String::new() } else { format!(" ({})", values.join(", ")) };
            let is_goal = self.outline.kind(*site) == Kind::Achieve && *verdict != Verdict::GaveUp;
            let name = if is_goal { "the goal".into() } else { self.outline.name(*site) };
            format!("{name} {}{detail}", verdict.words())
        };
        Arc::new(PlanInWords {
            plan: findings.plan.as_ref().cloned().map_err(clause),
            children: findings.children.clone(),
            cost: findings.cost,
            cause: findings.cause.as_ref().map(clause),
            rejected: findings.rejected.iter().map(|(site, obstacle)| (*site, clause(obstacle))).collect(),
        })
    }

    /// With the tick in which it was made.
    pub(super) fn plan_of(&self, planner: FrameSite) -> Option<(u64, &PlanInWords)> {
        if let (tick, Remark::Planned(plan)) = self.runs.get(&planner)?.remark.as_ref()? {
            Some((*tick, plan))
        } else {
            None
        }
    }

    /// Lines about a planner's last plan, each with its site.
    pub(super) fn about_plan(&self, planner: FrameSite) -> Vec<(u32, String)> {
        let Some((tick, plan @ PlanInWords { plan: Ok(steps), .. })) = self.plan_of(planner) else { return Vec::new() };
        let mut names: Vec<_> =
            steps.iter().take(MOST_STEPS).map(|&step| self.outline.name(self.telling(step))).collect();
        names.extend((steps.len() > MOST_STEPS).then(|| format!("{} more", steps.len() - MOST_STEPS)));
        let steps = if names.is_empty() { "no step".into() } else { names.join(", ") };
        let again = plan.cause.as_ref().map(|cause| format!(" again because {cause}")).unwrap_or_default();
        let why =
            plan.cost.map_or("the first way that works".into(), |cost| format!("the cheapest way, at {}", cost as f32));
        let (name, when) = (self.outline.name(planner.site), when(tick, self.tick));
        let rejected = plan.rejected.iter().take(MOST_REJECTED).map(|(site, clause)| {
            (*site, format!("not {}: looking ahead, {clause}", self.outline.name(self.telling(*site))))
        });
        core::iter::once((planner.site, format!("{name} planned{again}{when}: {steps}, {why}")))
            .chain(rejected)
            .collect()
    }

    /// Why a node under a planner does not run, unless it is in a step that has had its turn.
    pub(super) fn not_in_plan(&self, planner: FrameSite, target: u32) -> Option<String> {
        let ((tick, plan), branch) = (self.plan_of(planner)?, |site| self.outline.branch(site));
        let (name, when) = (self.outline.name(planner.site), when(tick, self.tick));
        let is_with = |&&step: &&u32| branch(step).contains(&target) || branch(target).contains(&step);
        if let Some(&step) = plan.plan.iter().flatten().find(is_with) {
            let is_past = self.child_run(planner, step).is_some() || !self.is_open(planner);
            return (!is_past).then(|| format!("it comes later in the plan of {name}"));
        }
        let rejected = plan.rejected.iter().filter(|(site, _)| branch(*site).contains(&target));
        Some(match (rejected.max_by_key(|(site, _)| site), &plan.plan, plan.cost) {
            (Some((_, clause)), ..) => format!("looking ahead{when}, {clause}"),
            (None, Err(clause), _) => format!("{name} found no plan{when}: {clause}"),
            _ if self.child_run(planner, target).is_some_and(|run| run.ending.is_some()) => return None,
            (None, _, Some(cost)) if !plan.children.iter().any(|&child| branch(child).contains(&target)) => {
                format!("no plan with it is cheaper than the one that {name} made{when}, at {}", cost as f32)
            }
            _ => format!("{name} found a way that works without it{when}"),
        })
    }

    /// A branch is best known by its label, or else by its first task or subtree.
    fn telling(&self, site: u32) -> u32 {
        let is_telling = |&site: &u32| {
            self.outline.node(site).label().is_some()
                || matches!(self.outline.kind(site), Kind::Action | Kind::Instant | Kind::Run)
        };
        self.outline.branch(site).find(is_telling).unwrap_or(site)
    }
}
