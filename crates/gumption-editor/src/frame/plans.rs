//! The plans that an agent is following.

use gumption::{Activity, Place};
use serde::Serialize;

use super::name;
use crate::places::Places;

/// Of a longer plan, only so many steps around the present one are sent.
const MOST_STEPS: usize = 200;

#[derive(Serialize)]
pub(super) struct Plan {
    /// The planner.
    pub place: String,
    name: String,
    /// The place and the name of each, from the one with the index `first`.
    pub steps: Vec<(String, String)>,
    first: usize,
    done: usize,
    count: usize,
}

pub(super) fn of(activity: Activity<'_>, places: &Places) -> Vec<Plan> {
    let plan = |(planner, done, left): (Place<'_>, Vec<Place<'_>>, Vec<Place<'_>>)| {
        let first = done.len().saturating_sub(MOST_STEPS / 2);
        let steps = done[first..].iter().chain(&left).take(MOST_STEPS);
        let steps = steps.map(|&step| (places.of(step), name(step.node()))).collect();
        let (place, name) = (places.of(planner), name(planner.node()));
        Plan { place, name, steps, first, done: done.len(), count: done.len() + left.len() }
    };
    activity.whole_plans().map(plan).collect()
}
