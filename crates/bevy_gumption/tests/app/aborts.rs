//! However an agent stops, its action gets one abort, while the entity's components can be read.

use std::mem;

use bevy_app::Update;
use bevy_ecs::{
    entity_disabling::Disabled,
    error::{FallbackErrorHandler, ignore},
    prelude::*,
};
use bevy_gumption::prelude::*;

use crate::game::*;

fn chasing() -> (Game, Entity) {
    let mut game = Game::new();
    let guard = game.guard(GUARD);
    game.put_player(3.0);
    assert_eq!(game.frame(), "halt");
    (game, guard)
}

#[test]
fn the_guard_chases_and_gives_up_in_the_frame_of_the_change() {
    let mut game = Game::new();
    let guard = game.guard(GUARD);
    assert_eq!(game.speed(guard), 1.0);
    game.put_player(-3.0);
    assert_eq!((game.speed(guard), &*game.heard()), (-10.0, "halt"));
    game.put_player(20.0);
    assert_eq!((game.speed(guard), &*game.heard()), (1.0, "gave up at -1.125"));
    assert!(game.world().entity(guard).contains::<Sulking>());
    assert_eq!(game.frame(), "");
}

#[test]
fn on_despawn_even_if_the_handler_inserts_a_component() {
    let (mut game, guard) = chasing();
    game.world().despawn(guard);
    assert_eq!([game.heard(), game.frame()], ["gave up at 1.25", ""]);
}

#[test]
fn a_despawn_leaves_the_games_error_handler_in_place() {
    let (mut game, guard) = chasing();
    game.world().insert_resource(FallbackErrorHandler(|_, _| log::error!("the game's own handler")));
    game.world().despawn(guard);
    assert_eq!(logged("the game's own handler").len(), 0);
    game.world().commands().entity(guard).insert(Sulking);
    game.world().flush();
    assert_eq!(logged("the game's own handler").len(), 1);
}

#[test]
fn on_the_despawn_of_a_parent() {
    let (mut game, guard) = chasing();
    let parent = game.world().spawn_empty().add_child(guard).id();
    game.world().despawn(parent);
    assert_eq!(game.heard(), "gave up at 1.25");
}

#[test]
fn on_a_despawn_by_one_of_its_own_tasks() {
    let mut game = Game::new();
    game.guard("tree t\n  parallel\n    chase speed=8\n    vanish!");
    assert_eq!([game.frame(), game.frame()], ["halt, gave up at 1", ""]);
}

#[test]
fn when_a_branch_that_despawns_displaces_it() {
    let mut game = Game::new();
    game.guard("tree t\n  selector\n    sequence\n      can_see? 4\n      vanish!\n    chase speed=8");
    assert_eq!(game.frame(), "halt");
    game.put_player(0.0);
    assert_eq!([game.frame(), game.frame()], ["gave up at 1", ""]);
}

#[test]
fn its_commands_follow_those_of_a_start_in_the_same_frame() {
    let mut game = Game::new();
    game.guard("tree t\n  sequence\n    vanish!\n    chase speed=8");
    assert_eq!(game.frame(), "halt, gave up at 1");

    // This despawn is queued before the tick, and applies after it.
    let guard = game.guard("tree t\n  chase speed=8");
    let despawn = move |mut commands: Commands| commands.entity(guard).despawn();
    game.app.add_systems(Update, despawn.before_ignore_deferred(AgentSystems));
    assert_eq!(game.frame(), "halt, gave up at 1");
}

#[test]
fn on_removal() {
    let (mut game, guard) = chasing();
    game.world().entity_mut(guard).remove::<GuardAgent>();
    assert_eq!([game.heard(), game.frame()], ["gave up at 1.25", ""]);
    assert!(game.world().entity(guard).contains::<Sulking>());
}

#[test]
fn on_replacement() {
    let (mut game, guard) = chasing();
    let tree = game.tree("tree other\n  say! hello");
    game.world().entity_mut(guard).insert(GuardAgent::new(tree));
    assert_eq!([game.heard(), game.frame()], ["gave up at 1.25", "hello"]);
}

#[test]
fn after_an_assignment_before_the_new_agent_starts() {
    let (mut game, guard) = chasing();
    let tree = game.tree("tree other\n  say! hello");
    *game.agent(guard) = Agent::new(tree);
    assert_eq!([game.frame(), game.frame()], ["gave up at 1.25, hello", "hello"]);
}

#[test]
fn after_an_assignment_even_if_no_tick_follows() {
    let (mut game, guard) = chasing();
    *game.agent(guard) = Agent::new(Default::default());
    game.world().entity_mut(guard).insert(Disabled);
    assert_eq!(game.frame(), "");
    game.world().despawn(guard);
    assert_eq!([game.heard(), game.frame()], ["gave up at 1.25", ""]);
}

#[test]
fn not_for_an_agent_that_is_put_aside_and_back() {
    let (mut game, guard) = chasing();
    let tree = game.tree("tree other\n  walk speed=1");
    let aside = mem::replace(&mut *game.agent(guard), Agent::new(tree));
    game.frame();
    assert!(game.world().entity(guard).contains::<Running<Walk>>());
    *game.agent(guard) = aside;
    assert_eq!((game.speed(guard), &*game.heard()), (10.0, ""));
    assert!(!game.world().entity(guard).contains::<Running<Walk>>());
}

#[test]
fn on_each_entity_that_an_agent_is_moved_to() {
    let (mut game, guard) = chasing();
    let agent = game.world().entity_mut(guard).take().unwrap();
    let heir = game.spawn(agent);
    assert_eq!([game.heard(), game.frame()], ["gave up at 1.25", "halt"]);
    *game.agent(heir) = Agent::new(Default::default());
    assert_eq!(game.frame(), "gave up at 1.25");
    assert!(game.world().entity(heir).contains::<Sulking>());
}

#[test]
fn on_the_loss_of_a_component_that_tasks_need() {
    let (mut game, guard) = chasing();
    game.world().entity_mut(guard).remove::<Position>();
    assert_eq!([game.heard(), game.frame()], ["gave up at 1.25", ""]);
    game.world().entity_mut(guard).insert(Position(1.0));
    assert_eq!(game.frame(), "halt");
    game.world().entity_mut(guard).insert(Position(2.0));
    assert_eq!(game.frame(), "");
}

#[test]
fn on_a_reset_whose_tick_still_hears_a_signal() {
    let mut game = Game::new();
    let guard = game.guard("tree t\n  sequence\n    on go\n    chase speed=8");
    game.agent(guard).signal("go");
    assert_eq!(game.frame(), "halt");
    game.agent(guard).reset();
    game.agent(guard).signal("go");
    assert_eq!([game.frame(), game.frame()], ["gave up at 1, halt", ""]);
}

#[test]
fn a_disabled_agent_is_frozen_and_still_gets_its_abort() {
    let (mut game, guard) = chasing();
    game.world().entity_mut(guard).insert(Disabled);
    assert_eq!((game.speed(guard), &*game.heard()), (0.0, ""));
    game.world().despawn(guard);
    assert_eq!(game.heard(), "gave up at 1.25");
}

#[test]
fn an_abort_that_cannot_be_delivered_is_logged() {
    let (mut game, guard) = chasing();
    game.world().remove_resource::<Player>();
    game.world().despawn(guard);
    assert_eq!((&*game.heard(), logged("stops without an abort").len()), ("", 1));
}

#[derive(Component)]
struct Wings;

#[derive(Component)]
struct Balloon;

struct Flier<'a, 'w>(&'a mut ResMut<'w, Heard>, EntityCommands<'a>);

impl Actor for Flier<'static, 'static> {
    type Data = AnyOf<(&'static Wings, &'static Balloon)>;
    type Param = Serial<ResMut<'static, Heard>>;

    fn context<'a, 'w>(lent: Lent<'a, 'w, '_, Self>) -> Flier<'a, 'w> {
        Flier(lent.param, lent.commands)
    }
}

#[gumption::tasks]
impl Flier<'_, '_> {
    fn fly(&mut self) -> Status {
        Status::Running
    }

    #[abort(fly)]
    fn fall(&mut self) {
        self.0.0.push("fell".into());
        self.1.commands().queue(|_: &mut World| -> Result { Err("a hard landing".into()) });
    }
}

fn flying(game: &mut Game) -> Entity {
    game.app.add_plugins(AgentPlugin::<Flier>::default()).insert_resource(FallbackErrorHandler(ignore));
    let tree = game.tree("tree t\n  fly");
    let flier = game.world().spawn((Wings, Balloon, Agent::<Flier>::new(tree))).id();
    game.frame();
    flier
}

#[test]
fn on_the_loss_of_the_last_component_that_would_do() {
    let mut game = Game::new();
    let flier = flying(&mut game);
    game.world().entity_mut(flier).remove::<Wings>();
    assert_eq!(game.frame(), "");
    game.world().entity_mut(flier).remove::<Balloon>();
    assert_eq!(game.heard(), "fell");
}

#[test]
fn when_a_component_of_the_games_has_disabled_the_entity() {
    let mut game = Game::new();
    game.world().register_disabling_component::<Sulking>();
    let flier = flying(&mut game);
    game.world().entity_mut(flier).insert(Sulking);
    game.world().despawn(flier);
    assert_eq!(game.heard(), "fell");
}

#[test]
fn other_errors_of_its_commands_reach_the_games_handler() {
    let mut game = Game::new();
    let flier = flying(&mut game);
    game.world().insert_resource(FallbackErrorHandler(|error, _| log::error!("the game handles {error}")));
    // The guard's commands despawn it, so one actor's apply inside another's.
    let tree = game.tree("tree t\n  vanish!");
    game.world().entity_mut(flier).insert((Position(0.0), GuardAgent::new(tree)));
    assert_eq!((&*game.frame(), logged("the game handles a hard landing").len()), ("fell", 1));
}
