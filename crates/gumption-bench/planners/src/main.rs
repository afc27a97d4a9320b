//! One round of a planning problem on its peer: `plan 10` or `achieve 100`. It prints the time, the bytes, the
//! allocations and the checksum.

mod allocator;
mod bae;
mod goap;
#[path = "../../src/planning/problem.rs"]
mod problem;
#[path = "../../src/planning/round.rs"]
mod round;

use std::{env, error::Error};

use crate::round::{Planners, Problem, round};

fn main() -> Result<(), Box<dyn Error>> {
    let [name, steps] = [1, 2].map(|place| env::args().nth(place).unwrap_or_default());
    let problem = [Problem::Hierarchy, Problem::Goal].into_iter().find(|problem| problem.name() == name);
    let (problem, steps) = problem.zip(steps.parse().ok()).ok_or("give `plan` or `achieve`, and a number of steps")?;
    let mut planners: Box<dyn Planners> = match problem {
        Problem::Hierarchy => Box::new(bae::Agents::new(&problem::hierarchy(steps))),
        Problem::Goal => Box::new(goap::Agents::new(&problem::goal(steps))),
    };
    let (ns, bytes, allocs, checksum) = round(problem, steps, &mut *planners, allocator::allocated);
    println!("[{ns}, {bytes}, {allocs}, {checksum}]");
    Ok(())
}
