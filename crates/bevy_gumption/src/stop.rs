//! Aborts what an agent runs at the last moment at which its entity is whole.

use bevy_ecs::{
    entity_disabling::DefaultQueryFilters,
    prelude::*,
    query::WorldQuery,
    system::{
        ParamBuilder, QueryParamBuilder, StaticSystemParam, SystemParam, SystemParamValidationError, SystemState,
    },
};

use crate::{
    access::Access,
    actor::{Actor, context},
    agent::Agent,
    agent_commands::AgentCommands,
    mail::deliver,
    number::Number,
    runner::Runner,
};

pub(crate) fn observe<T: Actor>(world: &mut World) {
    let on_discard = |event: On<Discard<Agent<T>>>, mut agents: Agents<T>, mut stopper: Stopper<T>| {
        stopper.stop(&mut agents, event.entity);
    };
    let on_discard = params::<T>(world).build_system_with_input(on_discard);
    world.add_observer(on_discard);

    // Once the entity no longer matches, there can be no context for an abort.
    let wanted: Vec<_> = world.query::<T::Data>().component_access().with_filters().collect();
    let data = T::Data::init_state(world);
    let on_remove = move |event: On<Remove<()>>, mut agents: Agents<T>, mut stopper: Stopper<T>| {
        let rest = event.trigger().new_archetype;
        if rest.is_some_and(|rest| !T::Data::matches_component_set(&data, &|id| rest.contains(id))) {
            stopper.stop(&mut agents, event.entity);
        }
    };
    if !wanted.is_empty() {
        let on_remove = params::<T>(world).build_system_with_input(on_remove);
        world.spawn(Observer::new(on_remove).with_components(wanted));
    }
}

type Row<T> = (&'static mut Agent<T>, Option<&'static Number<T>>, <T as Actor>::Data);
type Agents<'w, 's, T> = Query<'w, 's, Row<T>>;
type Param<'w, 's, T> = StaticSystemParam<'w, 's, <<T as Actor>::Param as Access>::Param>;

/// Its query finds entities that are disabled, by Bevy's component or by one of the game's.
fn params<T: Actor>(world: &mut World) -> SystemState<(Agents<'static, 'static, T>, Stopper<'static, 'static, T>)> {
    let disabling: Vec<_> = world.resource::<DefaultQueryFilters>().disabling_ids().collect();
    let agents = QueryParamBuilder::new::<Row<T>, ()>(|query| {
        for id in disabling {
            query.or(|either| _ = either.with_id(id).without_id(id));
        }
    });
    (agents, ParamBuilder).build_state(world)
}

#[derive(SystemParam)]
struct Stopper<'w, 's, T: Actor> {
    param: Result<Param<'w, 's, T>, SystemParamValidationError>,
    runner: Runner<'w, 's, T>,
    agent_commands: Res<'w, AgentCommands<T>>,
    commands: Commands<'w, 's>,
}

impl<T: Actor> Stopper<'_, '_, T> {
    fn stop(&mut self, agents: &mut Agents<T>, entity: Entity) {
        let Ok((mut agent, number, data)) = agents.get_mut(entity) else { return };
        (agent.state.orphan_slot, agent.state.is_ready) = (None, false);
        match &mut self.param {
            Ok(param) => self.agent_commands.collect(&mut self.commands, |commands| {
                let context = &mut context::<T>(data, T::Param::lend(param), commands.entity(entity));
                self.runner.stop(&mut agent, (entity, number.map_or(u64::MAX, |number| number.0)), context);
            }),
            Err(error) => {
                let orphans = self.runner.orphans.take(entity);
                let mut agents = orphans.iter().map(|(_, orphan)| orphan).chain(&agent.state.inner);
                if agents.any(|inner| inner.active().next().is_some()) {
                    log::warn!("agent {entity} stops without an abort, as its actor's `Param` cannot be had: {error}");
                }
                // It may yet be ticked again.
                agent.reset();
            }
        }
        self.runner.problems.log(&mut self.commands);
        self.commands.queue(deliver);
    }
}
