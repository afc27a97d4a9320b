//! Finds the agents of one actor that signals are for.

use bevy_ecs::prelude::*;

use crate::{
    actor::Actor,
    agent::Agent,
    mail::{Letter, Squads},
};

/// It uses no query, so that it also finds entities that are disabled.
#[allow(clippy::mutable_key_type, reason = "a blackboard is hashed by its address")]
pub(crate) fn hand_out<T: Actor>(world: &mut World, letters: &mut [Letter], squads: &Squads) {
    let addressed = letters.iter().enumerate().filter_map(|(index, letter)| Some((index, letter.sent.to?)));
    let mut deliveries: Vec<_> = addressed.collect();
    if let Some(id) = world.component_id::<Agent<T>>().filter(|_| !squads.is_empty()) {
        let archetypes = world.archetypes().iter().filter(|archetype| archetype.contains(id));
        for entity in archetypes.flat_map(|archetype| archetype.entities()).map(|entity| entity.id()) {
            let indices = world.get::<Agent<T>>(entity).and_then(|agent| squads.get(agent.state.shared()?));
            deliveries.extend(indices.into_iter().flatten().map(|&index| (index, entity)));
        }
    }
    deliveries.sort_unstable_by_key(|&(index, _)| index);
    for (index, entity) in deliveries {
        if let Some(mut agent) = world.get_mut::<Agent<T>>(entity) {
            let sent = &mut letters[index].sent;
            agent.bypass_change_detection().state.signal(sent.signal.name(), sent.signal.value().cloned());
            sent.is_delivered = true;
        }
    }
}
