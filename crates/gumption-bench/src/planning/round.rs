//! Times one engine's planning. The peers' program has this file too.

use std::time::Duration;

use cpu_time::ProcessTime;

/// Each starts with other keys.
pub(crate) const AGENTS: i32 = 16;

const LEAST_TIME: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Problem {
    Hierarchy,
    Goal,
}

impl Problem {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Hierarchy => "plan",
            Self::Goal => "achieve",
        }
    }
}

pub(crate) trait Planners {
    /// Every agent makes its plan. Only this is timed.
    fn plan(&mut self);
    /// The numbers of each agent's steps. The agents are then as they were before they planned.
    fn take_plans(&mut self) -> Vec<Vec<u32>>;
}

/// The time, the bytes allocated and the allocations for one plan once warm, and the checksum.
/// `allocated` gives the program's bytes and allocations so far.
pub(crate) fn round(
    problem: Problem,
    steps: u32,
    planners: &mut dyn Planners,
    allocated: fn() -> [usize; 2],
) -> (f64, f64, f64, u32) {
    planners.plan();
    let plans = planners.take_plans();
    assert!(plans.iter().all(|plan| plan.len() == steps as usize), "a plan does not have {steps} steps");

    let (mut time, mut bytes, mut allocations, mut count) = (Duration::ZERO, 0, 0, 0.0);
    while time < LEAST_TIME {
        let (before, start) = (allocated(), ProcessTime::now());
        planners.plan();
        time += start.elapsed();
        let after = allocated();
        bytes += after[0] - before[0];
        allocations += after[1] - before[1];
        count += f64::from(AGENTS);
        assert!(planners.take_plans() == plans, "the same keys gave other plans");
    }
    (time.as_nanos() as f64 / count, bytes as f64 / count, allocations as f64 / count, checksum(problem, plans))
}

fn checksum(problem: Problem, mut plans: Vec<Vec<u32>>) -> u32 {
    // The same steps in another order may reach a goal as cheaply, and each engine settles such ties in its own way.
    if problem == Problem::Goal {
        plans.iter_mut().for_each(|plan| plan.sort_unstable());
    }
    plans.into_iter().flatten().fold(0, |sum: u32, step| sum.wrapping_mul(31).wrapping_add(step))
}
