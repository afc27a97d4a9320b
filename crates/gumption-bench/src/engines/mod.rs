//! The same agents on each engine.

mod bhv;
mod bonsai;
pub(crate) mod gumption;
mod hand;
pub(crate) mod tasks;

use crate::workload::{Body, Workload, checksum};

/// Agents that are ready to run.
pub(crate) trait Population {
    fn frame(&mut self, frame: u32);
    fn checksum(&self) -> u32;
}

pub(crate) struct Engine {
    pub name: &'static str,
    /// `None` if the engine cannot express the workload.
    pub spawn: fn(Workload, u32) -> Option<Box<dyn Population>>,
}

pub(crate) const ENGINES: [Engine; 7] = [
    Engine { name: "hand", spawn: hand::spawn },
    Engine { name: "gumption", spawn: gumption::spawn_crowd },
    Engine { name: "gumption-compiled", spawn: gumption::spawn_compiled },
    Engine { name: "gumption-alone", spawn: gumption::spawn_alone },
    Engine { name: "gumption-registry", spawn: gumption::spawn_registry },
    Engine { name: "bhv", spawn: bhv::spawn },
    Engine { name: "bonsai-bt", spawn: bonsai::spawn },
];

/// Agents in a plain list, each with its engine's state beside it.
struct List<S, F> {
    agents: Vec<(Body, S)>,
    tick: F,
}

fn list<S: 'static>(
    count: u32,
    mut state: impl FnMut() -> S,
    tick: impl Fn(&mut Body, &mut S, u32) + 'static,
) -> Option<Box<dyn Population>> {
    Some(Box::new(List { agents: (0..count).map(|id| (Body::new(id), state())).collect(), tick }))
}

impl<S, F: Fn(&mut Body, &mut S, u32)> Population for List<S, F> {
    fn frame(&mut self, frame: u32) {
        for (body, state) in &mut self.agents {
            body.sense(frame);
            (self.tick)(body, state, frame);
        }
    }

    fn checksum(&self) -> u32 {
        checksum(self.agents.iter().map(|(body, _)| body))
    }
}
