//! The system that ticks one actor's agents.

use std::{any::type_name, collections::BTreeMap, mem, sync::Mutex, time::Duration};

use bevy_asset::{AssetId, Assets};
use bevy_ecs::{
    prelude::*,
    query::{QueryData, QueryEntityError, QueryItem},
    system::{StaticSystemParam, SystemParamItem},
};
use bevy_time::{Time, Virtual};
use gumption::{Context, Fault};

use crate::{
    access::{Access, Turn, Visitor},
    actor::{Actor, context},
    agent::Agent,
    agent_commands::AgentCommands,
    asset::TreeAsset,
    behaviors::Behaviors,
    lock::lock,
    number::Number,
    orphans::Orphans,
};

type Row<T> = (Entity, &'static Number<T>, &'static mut Agent<T>, <T as Actor>::Data);

/// A tick of no time would still ask conditions, call instants and start actions.
pub(crate) fn time_passes(time: Res<Time<Virtual>>) -> bool {
    time.effective_speed_f64() > 0.0
}

pub(crate) fn tick_agents<T: Actor>(
    mut agents: Query<Row<T>>,
    mut param: StaticSystemParam<<T::Param as Access>::Param>,
    mut commands: Commands,
    time: Res<Time>,
    (trees, behaviors): (Res<Assets<TreeAsset>>, Res<Behaviors<T>>),
    orphans: Res<Orphans<T>>,
    agent_commands: Res<AgentCommands<T>>,
) {
    behaviors.refresh(&trees);
    let ticker =
        Ticker { dt: time.delta(), trees: &trees, behaviors: &behaviors, orphans: &orphans, errors: Mutex::default() };
    agent_commands.collect(&mut commands, |commands| {
        abort_orphans(&orphans, &mut agents, &mut param, commands);
        T::Param::visit_all(&ticker, &mut agents, &mut param, commands);
    });
    for ((level, error), entity) in mem::take(&mut *lock(&ticker.errors)) {
        // As a command, since reading `Name` here would clash with an actor that writes to it.
        commands.queue(move |world: &mut World| match world.get::<Name>(entity) {
            Some(name) => log::log!(level, "{error} (agent {name}, {entity})"),
            None => log::log!(level, "{error} (agent {entity})"),
        });
    }
}

fn abort_orphans<T: Actor>(
    orphans: &Orphans<T>,
    agents: &mut Query<Row<T>>,
    param: &mut SystemParamItem<<T::Param as Access>::Param>,
    commands: &mut Commands,
) {
    let mut entities = orphans.entities();
    entities.sort_by_key(|&entity| agents.get(entity).ok().map(|(_, number, ..)| number.0));
    for entity in entities {
        match agents.get_mut(entity) {
            Ok((.., data)) => {
                orphans.abort(entity, &mut context::<T>(data, T::Param::lend(param), commands.entity(entity)));
            }
            Err(QueryEntityError::NotSpawned(_)) => drop(orphans.take(entity)),
            // The entity is disabled, so they wait until it is ticked or stopped.
            Err(_) => {}
        }
    }
}

struct Ticker<'a, T: Actor> {
    dt: Duration,
    trees: &'a Assets<TreeAsset>,
    behaviors: &'a Behaviors<T>,
    orphans: &'a Orphans<T>,
    /// Each with the first agent that had it.
    errors: Mutex<BTreeMap<(log::Level, String), Entity>>,
}

impl<T: Actor> Visitor<T::Param> for Ticker<'_, T> {
    type Data = Row<T>;

    #[inline(always)]
    fn turn(&(entity, number, ref agent, _): &QueryItem<'_, '_, Row<T>>) -> Turn {
        Turn { entity, number: number.0, is_sharing: agent.state.shared().is_some() }
    }

    #[inline(always)]
    fn visit<'a, 'data: 'a, 'w: 'a, 's: 'a>(
        &self,
        (entity, number, mut agent, data): QueryItem<'data, '_, Row<T>>,
        param: <T::Param as Access>::Lent<'a, 'w, 's>,
        commands: &'a mut Commands,
    ) {
        let context = &mut context::<T>(data, param, commands.entity(entity));
        let is_changed = agent.is_changed();
        self.tick(agent.bypass_change_detection(), is_changed, (entity, number.0), context);
    }
}

impl<T: Actor> Ticker<'_, T> {
    /// Out of line, so that Bevy's loop does inline `visit`, and writes each context once and in place.
    #[inline(never)]
    fn tick(
        &self,
        agent: &mut Agent<T>,
        is_changed: bool,
        (entity, number): (Entity, u64),
        context: &mut Context<'_, '_, '_, T>,
    ) {
        if is_changed || agent.state.orphan_slot.is_none() {
            self.start(agent, entity, number, context);
        }
        let state = &mut agent.state;
        let Some(inner) = &mut state.inner else { return };
        if inner.time_scale() == 0.0 {
            // Its status and a wanted reset must wait too.
            return;
        }
        if state.wants_reset {
            state.wants_reset = false;
            inner.reset(context);
        }
        state.status = Some(inner.tick(self.dt, context));
        if let Some(fault) = inner.take_fault() {
            self.report(fault, agent.tree().id(), entity);
        }
    }

    /// Sees that the agent runs its component's tree, if that has loaded.
    #[inline(never)]
    fn start(&self, agent: &mut Agent<T>, entity: Entity, number: u64, context: &mut Context<'_, '_, '_, T>) {
        let (tree, state) = (agent.tree().id(), &mut agent.state);
        match &state.orphan_slot {
            Some(orphan_slot) if orphan_slot.tree == tree => return,
            Some(_) => {
                *state = state.fresh();
                self.orphans.abort(entity, context);
            }
            None => {}
        }
        if state.inner.is_none() {
            let Some(behavior) = self.behaviors.get(tree, self.trees) else { return };
            for error in state.start(&behavior, number, context) {
                lock(&self.errors).entry(error).or_insert(entity);
            }
        }
        state.orphan_slot = Some(Box::new(self.orphans.orphan_slot(entity, tree)));
    }

    #[cold]
    fn report(&self, fault: Fault, tree: AssetId<TreeAsset>, entity: Entity) {
        if self.behaviors.is_first_fault(tree, fault.node().id()) {
            lock(&self.errors).entry((log::Level::Error, fault.to_string())).or_insert(entity);
        }
    }
}

/// A forgotten component would leave a character standing still, with nothing to say why.
pub(crate) fn warn_of_unmatched<T: Actor>(
    all: Query<Entity, With<Agent<T>>>,
    matched: Query<<T::Data as QueryData>::ReadOnly, With<Agent<T>>>,
    mut has_warned: Local<bool>,
) {
    if !*has_warned
        && matched.count() < all.count()
        && let Some(entity) = all.iter().find(|&entity| !matched.contains(entity))
    {
        let (actor, data) = (type_name::<T>(), type_name::<T::Data>());
        log::warn!("agent {entity} is not ticked: `{actor}` needs `{data}`, and the entity lacks some of that");
        *has_warned = true;
    }
}
