//! Logs what goes wrong with agents, with the entity's name.

use std::{collections::BTreeMap, sync::Mutex};

use bevy_ecs::prelude::*;

use crate::lock::lock;

/// Those of one run of a system, each with the first agent that had it.
#[derive(Default)]
pub(crate) struct Problems(Mutex<BTreeMap<(log::Level, String), Entity>>);

impl Problems {
    pub(crate) fn add(&self, problem: (log::Level, String), entity: Entity) {
        lock(&self.0).entry(problem).or_insert(entity);
    }

    /// As commands, since reading `Name` in the system would clash with an actor that writes to it.
    pub(crate) fn log(&self, commands: &mut Commands) {
        for ((level, problem), entity) in std::mem::take(&mut *lock(&self.0)) {
            commands.queue(move |world: &mut World| log_problem(world, level, &problem, entity));
        }
    }
}

pub(crate) fn log_problem(world: &World, level: log::Level, problem: &str, entity: Entity) {
    match world.get::<Name>(entity) {
        Some(name) => log::log!(level, "{problem} (agent {name}, {entity})"),
        None => log::log!(level, "{problem} (agent {entity})"),
    }
}
