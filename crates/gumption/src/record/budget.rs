//! Finds the budget with which this release ends a tick where the recorded one ended, whatever a step cost then.

use super::{
    entry::{Step, Stop},
    tasks::{ReplayContext, ReplayTasks},
};
use crate::{agent::Agent, machine::Unsteady, state::Now, trace::Event};

/// How many times more steps a tick may take than it was allowed, before a replay gives it up as endless.
const SLACK: u32 = 16;

/// Enough for a tick that was not suspended.
pub(super) fn ample(recorded: u32) -> u32 {
    recorded.saturating_add(1).saturating_mul(SLACK)
}

/// For a tick that was suspended, found by running copies of the agent. `None` if no budget stops it there.
pub(super) fn exact(agent: &Agent<ReplayTasks>, context: &mut ReplayContext, step: &Step, now: Now) -> Option<u32> {
    let (_, recorded) = step.tick?;
    let mut search = |first: u32, last: u32| {
        let (mut agent, mut ended) = (agent.clone(), 0_u32);
        let found = (first..=last).find_map(|budget| {
            let mut count = |event: Event<'_>| ended = ended.wrapping_add(Stop::counts(&event).into());
            let ((engine, row), steps) = (agent.parts(), if budget == first { first } else { 1 });
            engine.finish(row, now, Unsteady::Declined, context, steps, &mut count);
            let is_there = context.was_followed()
                && agent.active().map(|place| place.site).eq(step.active.iter().copied())
                && step.stop.as_ref().is_none_or(|stop| *stop == Stop::of(agent.activity(), ended));
            let is_past = !agent.is_suspended() || !context.misses.is_empty();
            if is_past { Some(None) } else { is_there.then_some(Some(budget)) }
        });
        context.restart_step();
        found.flatten()
    };
    search(recorded, recorded).or_else(|| search(0, ample(recorded)))
}
