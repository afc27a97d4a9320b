//! What tasks can reach, and on which threads.

use std::{
    collections::HashSet,
    sync::{Condvar, Mutex},
    thread::{self, ThreadId},
    time::Duration,
};

use bevy_ecs::{prelude::*, query::QueryData, system::SystemParam};
use bevy_gumption::prelude::*;

use crate::game::*;

#[derive(Component)]
struct Health(u32);

#[derive(Component)]
struct Teeth(u32);

#[derive(QueryData)]
#[query_data(mutable)]
struct Body {
    teeth: &'static mut Teeth,
    name: Option<&'static Name>,
}

#[derive(SystemParam)]
struct Forest<'w, 's> {
    prey: Query<'w, 's, (Entity, &'static mut Health)>,
    heard: ResMut<'w, Heard>,
}

struct Wolf<'a, 'w, 's> {
    body: BodyItem<'a, 'static>,
    forest: &'a mut Forest<'w, 's>,
}

impl Actor for Wolf<'static, 'static, 'static> {
    type Data = Body;
    type Param = Serial<Forest<'static, 'static>>;

    fn context<'a, 'w, 's>(lent: Lent<'a, 'w, 's, Self>) -> Wolf<'a, 'w, 's> {
        Wolf { body: lent.data, forest: lent.param }
    }
}

#[gumption::tasks]
impl Wolf<'_, '_, '_> {
    #[task(targets)]
    fn prey(&self, index: usize) -> Option<EntityValue> {
        self.forest.prey.iter().nth(index).map(|(entity, _)| EntityValue(entity))
    }

    fn weakness(&self, of: EntityValue) -> f32 {
        self.forest.prey.get(of.0).map_or(0.0, |(_, health)| 1.0 / health.0 as f32)
    }

    fn bite(&mut self, whom: EntityValue) -> Result<(), bevy_ecs::query::QueryEntityError> {
        self.forest.prey.get_mut(whom.0)?.1.0 -= self.body.teeth.0;
        Ok(())
    }

    fn say(&mut self, words: &str) {
        self.forest.heard.0.push(format!("{} growls {words}", self.body.name.map_or("a wolf", Name::as_str)));
    }
}

fn with_wolves() -> Game {
    let mut game = Game::new();
    game.app.add_plugins(AgentPlugin::<Wolf>::default());
    game
}

#[test]
fn serial_tasks_write_to_other_entities_which_they_know_by_keys() {
    let mut game = with_wolves();
    let [strong, weak] = [50, 20].map(|health| game.world().spawn(Health(health)).id());
    let tree = game.tree(
        "tree t\n  key $prey entity\n  utility\n    option hunt each=prey into=$prey\n      consider weakness of=$prey\n      bite! $prey",
    );
    let wolf = game.world().spawn((Teeth(3), Agent::<Wolf>::new(tree))).id();
    game.frame();
    assert_eq!([strong, weak].map(|prey| game.world().get::<Health>(prey).unwrap().0), [50, 17]);
    assert_eq!(game.world().get::<Agent<Wolf>>(wolf).unwrap().get("prey"), Some(EntityValue(weak)));
}

#[test]
fn two_actors_run_one_tree_each_with_its_own_tasks() {
    let mut game = with_wolves();
    let tree = game.tree("tree t\n  say! hello");
    let both = game.spawn(Agent::new(tree.clone()));
    game.world().entity_mut(both).insert((Teeth(1), Name::new("Rex"), Agent::<Wolf>::new(tree)));
    game.app.update();
    game.world().resource_mut::<Heard>().0.sort();
    assert_eq!(game.heard(), "Rex growls hello, hello");
}

#[test]
fn a_coroutine_borrows_the_components_afresh_in_each_tick() {
    let mut game = Game::new();
    let guard = game.guard("tree t\n  hop");
    assert_eq!([(); 3].map(|()| game.speed(guard)), [8.0, 8.0, 0.0]);
}

#[test]
fn a_missing_component_is_warned_of_once() {
    let mut game = with_wolves();
    let tree = game.tree("tree t\n  say! hello");
    game.world().spawn(Agent::<Wolf>::new(tree));
    assert_eq!([game.frame(), game.frame()], ["", ""]);
    assert_eq!(logged("needs `app::access::Body`").len(), 1);
}

#[derive(Resource, Default)]
struct Meeting(Mutex<HashSet<ThreadId>>, Condvar);

struct Ant<'a>(&'a Meeting, EntityCommands<'a>);

impl Actor for Ant<'static> {
    type Data = ();
    type Param = Res<'static, Meeting>;

    fn context<'a>(lent: Lent<'a, '_, '_, Self>) -> Ant<'a> {
        Ant(lent.param, lent.commands)
    }
}

#[gumption::tasks]
impl Ant<'_> {
    /// Returns only once another thread has been in it too.
    fn meet(&mut self) {
        let Meeting(threads, changed) = self.0;
        let mut threads = threads.lock().unwrap();
        threads.insert(thread::current().id());
        changed.notify_all();
        let waited = changed.wait_timeout_while(threads, Duration::from_secs(60), |threads| threads.len() < 2);
        assert!(!waited.unwrap().1.timed_out());
        self.1.insert(Sulking);
    }
}

#[test]
fn agents_that_only_read_the_world_tick_in_parallel_and_lose_no_command() {
    let mut game = Game::new();
    game.app.add_plugins(AgentPlugin::<Ant>::default()).init_resource::<Meeting>();
    let tree = game.tree("tree t\n  meet!");
    game.world().spawn_batch((0..1000).map(|_| Agent::<Ant>::new(tree.clone())));
    game.frame();
    assert_eq!(game.world().query::<&Sulking>().iter(game.app.world()).count(), 1000);
}
