//! However an agent stops, its action gets one abort, while the entity's components can be read.

use bevy_ecs::{entity_disabling::Disabled, error::FallbackErrorHandler, prelude::*};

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
