//! Aborts what an agent runs at the last moment at which its entity is whole.

use bevy_ecs::{
    entity_disabling::Disabled,
    error::{self, ErrorContext, FallbackErrorHandler},
    prelude::*,
    system::{StaticSystemParam, SystemParam, SystemParamValidationError},
    world::{CommandQueue, error::EntityMutableFetchError},
};

use crate::{
    access::Access,
    actor::{Actor, context},
    agent::Agent,
    running::remove_ended,
};

pub(crate) fn observe<T: Actor>(world: &mut World) {
    world.add_observer(|event: On<Discard<Agent<T>>>, mut stopper: Stopper<T>| stopper.stop(event.entity));

    // Without one of these there could be no context for an abort later.
    let needed: Vec<_> = world.query::<T::Data>().component_access().required().iter().collect();
    if !needed.is_empty() {
        let stop = |event: On<Remove<()>>, mut stopper: Stopper<T>| stopper.stop(event.entity);
        world.spawn(Observer::new(stop).with_components(needed));
    }
}

type Param<'w, 's, T> = StaticSystemParam<'w, 's, <<T as Actor>::Param as Access>::Param>;

#[derive(SystemParam)]
struct Stopper<'w, 's, T: Actor> {
    agents: Query<'w, 's, (&'static mut Agent<T>, <T as Actor>::Data), Allow<Disabled>>,
    param: Result<Param<'w, 's, T>, SystemParamValidationError>,
    commands: Commands<'w, 's>,
}

impl<T: Actor> Stopper<'_, '_, T> {
    fn stop(&mut self, entity: Entity) {
        let Ok((mut agent, data)) = self.agents.get_mut(entity) else { return };
        let Agent { inner: Some(inner), wants_reset, .. } = &mut *agent else { return };
        match &mut self.param {
            Ok(param) => {
                let mut queue = CommandQueue::default();
                let mut commands = self.commands.rebound_to(&mut queue);
                inner.reset(&mut context::<T>(data, T::Param::lend(param), commands.entity(entity)));
                self.commands.queue(move |world: &mut World| apply_last_commands(world, entity, queue));
            }
            Err(error) if !*wants_reset && inner.active().next().is_some() => {
                // It may yet be ticked again.
                *wants_reset = true;
                log::warn!("agent {entity} stops without an abort, as its actor's `Param` cannot be had: {error}");
            }
            Err(_) => {}
        }
    }
}

/// An abort handler cannot know that its entity is being despawned, and an `insert` on that would panic.
fn apply_last_commands(world: &mut World, entity: Entity, mut queue: CommandQueue) {
    fn forgive(error: BevyError, context: ErrorContext) {
        if !error.is::<EntityMutableFetchError>() {
            error::error(error, context);
        }
    }

    remove_ended(world);
    if queue.is_empty() || world.get_entity(entity).is_ok() {
        return queue.apply(world);
    }
    let usual = FallbackErrorHandler(world.fallback_error_handler());
    world.insert_resource(FallbackErrorHandler(forgive));
    queue.apply(world);
    world.insert_resource(usual);
}
