//! The hierarchical problem on bevy_bae, where each agent has a tree of entities.

use bevy_app::App;
use bevy_bae::prelude::*;
use bevy_ecs::prelude::*;

use crate::{
    problem::{Change, Held, Need, Task, number, woodcutter},
    round::{AGENTS, Planners},
};

pub(crate) struct Agents {
    app: App,
    agents: Vec<Entity>,
}

/// An operator's number in the checksum.
#[derive(Component)]
struct Step(u32);

impl Agents {
    pub(crate) fn new(task: &Task) -> Self {
        let mut app = App::new();
        let world = app.add_plugins(BaePlugin::default()).world_mut();
        let spawn = |agent| {
            let mut entity = world.spawn(Plan::new());
            woodcutter(agent).into_iter().for_each(|(key, held)| _ = entity.set_prop(key, value(held)));
            let entity = entity.id();
            insert(world, entity, task);
            entity
        };
        let agents = (0..AGENTS).map(spawn).collect();
        world.flush();
        Self { app, agents }
    }
}

fn insert(world: &mut World, entity: Entity, task: &Task) {
    let mut own = world.entity_mut(entity);
    let subtasks = match task {
        Task::Do(action) => {
            own.insert((Operator::new(|_: In<OperatorInput>| OperatorStatus::Ongoing), Step(number(action.name))));
            action.needs.iter().for_each(|&need| _ = own.with_related::<ConditionOf>(condition(need)));
            action.changes.iter().for_each(|&change| _ = own.with_related::<EffectOf>(effect(change)));
            return;
        }
        Task::Sequence(tasks) => {
            own.insert(Sequence);
            tasks
        }
        Task::Select(tasks) => {
            own.insert(Select);
            tasks
        }
    };
    for task in subtasks {
        let child = world.spawn(TaskOf(entity)).id();
        insert(world, child, task);
    }
}

fn condition(need: Need) -> Condition {
    match need {
        Need::Is(key, held) => Condition::eq(key, value(held)),
        Need::IsNot(key, held) => Condition::ne(key, value(held)),
        Need::AtLeast(key, least) => Condition::ge(key, least as f32),
        Need::AtMost(key, most) => Condition::le(key, most as f32),
    }
}

fn effect(change: Change) -> Effect {
    match change {
        Change::Set(key, held) => Effect::set(key, value(held)),
        Change::Add(key, count) => Effect::inc::<f32>(key, count as f32),
    }
}

fn value(held: Held) -> Value {
    match held {
        Held::Flag(flag) => flag.into(),
        Held::Count(count) => (count as f32).into(),
    }
}

impl Planners for Agents {
    /// Only the planning, with no frame around it and no operator started.
    fn plan(&mut self) {
        let world = self.app.world_mut();
        self.agents.iter().for_each(|&agent| world.trigger(UpdatePlan::new(agent)));
        world.flush();
    }

    fn take_plans(&mut self) -> Vec<Vec<u32>> {
        let world = self.app.world_mut();
        let take = |&agent| {
            let plan = std::mem::take(&mut *world.get_mut::<Plan>(agent).expect("it was spawned with one"));
            plan.iter().filter_map(|operator| Some(world.get::<Step>(operator.entity)?.0)).collect()
        };
        self.agents.iter().map(take).collect()
    }
}
