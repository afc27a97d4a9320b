//! The workloads that run in a whole Bevy app.

mod app;
mod guard;
mod utility;

use bevy_transform::prelude::*;

use self::guard::{CompiledGuard, Dot, GUARDS, Guard};
use crate::{
    engines::Population,
    measure::{self, Benchmark, Clock},
    peers,
    workload::{AGENTS, FRAMES},
};

pub(crate) fn trials(with_peers: bool) -> Vec<Benchmark> {
    let trial = |engine, workload: &str, agents, spawn: fn() -> Box<dyn Population>| {
        let run = Box::new(move || measure::ticks(agents, FRAMES, Clock::Cpu, || Some(spawn())));
        Benchmark { engine, workload: workload.into(), run }
    };
    let mut trials = vec![
        trial("hand", "bevy-guard", GUARDS, guard::by_hand::<Transform>),
        trial("gumption", "bevy-guard", GUARDS, guard::with_agents::<Transform, Guard<Transform>>),
        trial("gumption-compiled", "bevy-guard", GUARDS, guard::with_agents::<Transform, CompiledGuard<Transform>>),
        trial("hand", "bevy-dot", GUARDS, guard::by_hand::<Dot>),
        trial("gumption", "bevy-dot", GUARDS, guard::with_agents::<Dot, Guard<Dot>>),
        trial("gumption-compiled", "bevy-dot", GUARDS, guard::with_agents::<Dot, CompiledGuard<Dot>>),
        trial("hand", "bevy-utility", AGENTS, utility::by_hand),
        trial("gumption", "bevy-utility", AGENTS, utility::with_agents),
    ];
    if with_peers {
        let run = Box::new(|| Some(peers::round("big-brain", &[])));
        trials.push(Benchmark { engine: "big-brain", workload: "bevy-utility".into(), run });
    }
    trials
}
