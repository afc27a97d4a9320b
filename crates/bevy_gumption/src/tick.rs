//! The systems that start and tick one actor's agents.

use std::{any::type_name, time::Duration};

use bevy_asset::Assets;
use bevy_ecs::{
    change_detection::ContiguousRef,
    prelude::*,
    query::{QueryData, QueryEntityError, QueryItem},
    system::{StaticSystemParam, SystemParamItem},
};
use bevy_time::{Time, Virtual};
use gumption::Context;

use crate::{
    access::{Access, Turn, Visitor},
    actor::{Actor, context},
    agent::Agent,
    agent_commands::AgentCommands,
    asset::TreeAsset,
    number::Number,
    runner::{Identity, Runner},
};

type Row<T> = (Entity, &'static Number<T>, &'static mut Agent<T>, <T as Actor>::Data);
type Tables<T> = Query<'static, 'static, Ref<'static, Agent<T>>>;
type ChangedAgents<T> = Query<'static, 'static, (Entity, &'static Number<T>, &'static mut Agent<T>), Changed<Agent<T>>>;
type Queries<'w, 's, T> = ParamSet<'w, 's, (Tables<T>, ChangedAgents<T>, Query<'static, 'static, Row<T>>)>;

/// A tick of no time would still ask conditions, call instants and start actions.
pub(crate) fn time_passes(time: Res<Time<Virtual>>) -> bool {
    time.effective_speed_f64() > 0.0
}

/// Runs for every actor before any agent ticks. Agents that were assigned over give back their places, and those from
/// a save or a copy take theirs, so that nobody finds a place free or taken only because of the order of their turns.
pub(crate) fn prepare_agents<T: Actor>(
    mut agents: Queries<T>,
    mut param: StaticSystemParam<<T::Param as Access>::Param>,
    mut commands: Commands,
    trees: Res<Assets<TreeAsset>>,
    runner: Runner<T>,
    agent_commands: Res<AgentCommands<T>>,
    mut unstarted: Local<Vec<(u64, Entity)>>,
) {
    runner.mail.hold();
    runner.behaviors.versions.refresh(&trees);
    if any_changed(&agents.p0()) {
        agents.p1().iter_mut().for_each(|(entity, number, mut agent)| {
            if agent.state.is_joining_squad() {
                unstarted.push((number.0, entity));
            } else if agent.has_new_tree() {
                agent.bypass_change_detection().state.is_ready = false;
            }
        });
    }
    unstarted.sort_unstable();
    unstarted.dedup();

    let mut agents = agents.p2();
    agent_commands.lend(&mut commands, |commands| {
        abort_orphans(&runner, &mut agents, &mut param, commands);
        unstarted.retain(|&(_, entity)| {
            let Ok((_, number, mut agent, data)) = agents.get_mut(entity) else { return false };
            let context = &mut context::<T>(data, T::Param::lend(&mut param), commands.entity(entity));
            runner.start(agent.bypass_change_detection(), (entity, number.0), &trees, context);
            agent.state.is_joining_squad()
        });
    });
    runner.problems.log(&mut commands);
}

/// Asks each table, where `Changed` would ask each agent. It may err towards yes.
fn any_changed<T: Actor>(agents: &Query<Ref<Agent<T>>>) -> bool {
    let Ok(mut tables) = agents.contiguous_iter() else { return true };
    tables.any(|table| ContiguousRef::split(table).1.summary_tick_is_changed() != Some(false))
}

fn abort_orphans<T: Actor>(
    runner: &Runner<T>,
    agents: &mut Query<Row<T>>,
    param: &mut SystemParamItem<<T::Param as Access>::Param>,
    commands: &mut Commands,
) {
    let mut entities = runner.orphans.entities();
    entities.sort_by_key(|&entity| agents.get(entity).ok().map(|(_, number, ..)| number.0));
    for entity in entities {
        match agents.get_mut(entity) {
            Ok((_, number, _, data)) => {
                let context = &mut context::<T>(data, T::Param::lend(param), commands.entity(entity));
                runner.abort_orphans((entity, number.0), context);
            }
            Err(QueryEntityError::NotSpawned(_)) => drop(runner.orphans.take(entity)),
            // The entity is disabled, so they wait until it is ticked or stopped.
            Err(_) => {}
        }
    }
}

pub(crate) fn tick_agents<T: Actor>(
    mut agents: Query<Row<T>>,
    mut param: StaticSystemParam<<T::Param as Access>::Param>,
    mut commands: Commands,
    time: Res<Time>,
    trees: Res<Assets<TreeAsset>>,
    runner: Runner<T>,
    agent_commands: Res<AgentCommands<T>>,
) {
    let ticker = Ticker { dt: time.delta(), trees: &trees, runner: &runner };
    agent_commands.collect(&mut commands, |commands| {
        // The game may have assigned over more since they were prepared.
        abort_orphans(&runner, &mut agents, &mut param, commands);
        T::Param::visit_all(&ticker, &mut agents, &mut param, commands);
    });
    runner.problems.log(&mut commands);
}

struct Ticker<'a, T: Actor> {
    dt: Duration,
    trees: &'a Assets<TreeAsset>,
    runner: &'a Runner<'a, 'a, T>,
}

impl<T: Actor> Visitor<T::Param> for Ticker<'_, T> {
    type Data = Row<T>;

    #[inline(always)]
    fn turn(&(entity, number, ref agent, _): &QueryItem<'_, '_, Row<T>>) -> Turn {
        Turn { entity, number: number.0, is_sharing: !agent.state.is_ready && agent.state.shared().is_some() }
    }

    #[inline(always)]
    fn visit<'a, 'data: 'a, 'w: 'a, 's: 'a, const IS_INLINED: bool>(
        &self,
        (entity, number, mut agent, data): QueryItem<'data, '_, Row<T>>,
        param: <T::Param as Access>::Lent<'a, 'w, 's>,
        commands: &'a mut Commands,
    ) {
        let context = &mut context::<T>(data, param, commands.entity(entity));
        let (agent, identity) = (agent.bypass_change_detection(), (entity, number.0));
        if IS_INLINED { self.tick(agent, identity, context) } else { self.tick_out_of_line(agent, identity, context) }
    }
}

impl<T: Actor> Ticker<'_, T> {
    #[inline(always)]
    fn tick(&self, agent: &mut Agent<T>, identity: Identity, context: &mut Context<'_, '_, '_, T>) {
        debug_assert!(!agent.state.is_ready || agent.state.needs_only_ticks());
        if agent.state.is_ready || self.runner.make_ready(agent, identity, self.trees, context) {
            self.runner.tick(agent, identity, self.dt, context);
        }
    }

    #[inline(never)]
    fn tick_out_of_line(&self, agent: &mut Agent<T>, identity: Identity, context: &mut Context<'_, '_, '_, T>) {
        self.tick(agent, identity, context);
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
