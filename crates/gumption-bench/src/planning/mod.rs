//! A hierarchical problem and a goal problem, with plans of several lengths.

mod problem;
mod round;
mod text;

use gumption::{Agent, Place};

pub(crate) use self::round::Problem;
use self::{
    problem::Held,
    round::{AGENTS, Planners, round},
};
use crate::{
    engines::{gumption::behavior, tasks::Worker},
    measure::{self, Benchmark},
    peers,
    workload::{Body, DT},
};

/// Each with its peer.
pub(crate) const PROBLEMS: [(Problem, &str); 2] = [(Problem::Hierarchy, "bevy_bae"), (Problem::Goal, "dogoap")];
pub(crate) const STEPS: [u32; 3] = [10, 30, 100];

/// What the peers reach, by problem and length.
const CHECKSUMS: [[u32; 3]; 2] =
    [[2_623_424_238, 1_840_955_330, 61_601_216], [34_451_392, 1_514_689_984, 2_017_993_424]];

pub(crate) fn workload(problem: Problem, steps: u32) -> String {
    format!("{}-{steps}", problem.name())
}

pub(crate) fn checksum(name: &str) -> Option<u32> {
    let names = PROBLEMS.into_iter().flat_map(|(problem, _)| STEPS.map(|steps| workload(problem, steps)));
    names.zip(CHECKSUMS.into_iter().flatten()).find_map(|(own, checksum)| (own == name).then_some(checksum))
}

pub(crate) fn trials(with_peers: bool) -> Vec<Benchmark> {
    let mut trials = Vec::new();
    for (problem, peer) in PROBLEMS {
        for steps in STEPS {
            let run = Box::new(move || Some(round(problem, steps, &mut agents(problem, steps), measure::allocated)));
            trials.push(Benchmark { engine: "gumption", workload: workload(problem, steps), run });
            if with_peers {
                let run = Box::new(move || Some(peers::round("planners", &[problem.name(), &steps.to_string()])));
                trials.push(Benchmark { engine: peer, workload: workload(problem, steps), run });
            }
        }
    }
    trials
}

struct Agents(Vec<(Agent<Worker<'static>>, Body)>);

fn agents(problem: Problem, steps: u32) -> Agents {
    let keys = if problem == Problem::Goal { problem::builder } else { problem::woodcutter };
    let behavior = behavior(match problem {
        Problem::Hierarchy => text::plan(&problem::hierarchy(steps), &keys(0)),
        Problem::Goal => text::achieve(&problem::goal(steps), &keys(0)),
    });
    let spawn = |number| {
        let mut agent = behavior.spawn();
        for (key, held) in keys(number) {
            let written = match held {
                Held::Flag(flag) => agent.blackboard().set(key, flag),
                Held::Count(count) => agent.blackboard().set(key, count),
            };
            written.expect("the tree declares it");
        }
        (agent, Body::new(0))
    };
    Agents((0..AGENTS).map(spawn).collect())
}

impl Planners for Agents {
    /// The tick makes the plan and starts its first step, which runs on, so no key changes.
    fn plan(&mut self) {
        self.0.iter_mut().for_each(|(agent, body)| _ = agent.tick(DT, &mut Worker(body)));
    }

    fn take_plans(&mut self) -> Vec<Vec<u32>> {
        let number = |step: Place<'_>| step.node().settings().find_map(|(_, value)| value.get::<u32>());
        let take = |(agent, body): &mut (Agent<Worker<'static>>, Body)| {
            let plan = agent.activity().plan().filter_map(number).collect();
            agent.blackboard().set("is_off", true).expect("the tree declares it");
            agent.tick(DT, &mut Worker(body));
            agent.blackboard().set("is_off", false).expect("the tree declares it");
            *body = Body::new(0);
            plan
        };
        self.0.iter_mut().map(take).collect()
    }
}
