//! What ordinary systems can do with the component.

use bevy_asset::{Assets, Handle};
use bevy_ecs::prelude::*;
use bevy_gumption::prelude::*;
use gumption::{Registry, SharedBlackboard, Tree};

use crate::game::*;

#[test]
fn keys_and_signals_wait_for_the_tree() {
    let mut game = Game::new();
    let tree: Handle<TreeAsset> = game.world().resource::<Assets<TreeAsset>>().reserve_handle();
    let guard = game.spawn(Agent::new(tree.clone()).with_key("name", "Ann").with_key("no_such_key", 1));
    game.spawn(Agent::new(tree.clone()).with_key("no_such_key", 2));
    game.agent(guard).signal("knock");
    game.agent(guard).set("speed", 8).unwrap();
    assert_eq!(game.speed(guard), 0.0);
    assert_eq!((game.agent(guard).status(), game.agent(guard).get("speed")), (None, Some(8.0)));

    let text =
        "tree t\n  key $name text\n  key $speed float\n  sequence\n    on knock\n    say! $name\n    patrol $speed";
    game.world().resource_mut::<Assets<TreeAsset>>().insert(&tree, Tree::parse(text).unwrap().into()).unwrap();
    assert_eq!((game.speed(guard), &*game.heard()), (8.0, "Ann"));
    assert_eq!(logged("no_such_key").len(), 1);

    game.agent(guard).set("speed", 2).unwrap();
    assert_eq!((game.speed(guard), game.agent(guard).get("speed")), (2.0, Some(2.0)));
    assert!(game.agent(guard).set("speed", "fast").is_err());
}

#[test]
fn a_shared_board() {
    let (mut game, board) = (Game::new(), SharedBlackboard::new());
    let guard = game.guard("tree t\n  key $pace float shared\n  patrol $pace");
    game.agent(guard).share(&board);
    for pace in [3.0, 5.0] {
        board.set("pace", pace);
        assert_eq!(game.speed(guard), pace);
    }
}

#[test]
fn each_entity_draws_for_itself_unless_it_is_given_a_seed() {
    let mut game = Game::new();
    let tree = game.tree("tree t\n  sequence\n    wait 0s..4s\n    patrol speed=1");
    let free = [(); 3].map(|()| game.spawn(Agent::new(tree.clone())));
    let seeded = [7, 7, 8].map(|seed| game.spawn(Agent::new(tree.clone()).with_seed(seed)));
    (0..40).for_each(|_| game.app.update());
    let [[a, b, c], [d, e, f]] = [free, seeded].map(|guards| guards.map(|guard| game.x(guard)));
    assert!(a != b && b != c && d == e && e != f, "{:?}", [a, b, c, d, e, f]);
}

#[test]
fn a_clone_of_the_entity_starts_anew() {
    let mut game = Game::new();
    let guard = game.guard("tree t\n  chase speed=1");
    assert_eq!(game.frame(), "halt");
    let twin = game.world().spawn(Position(0.0)).id();
    game.world().entity_mut(guard).clone_components::<GuardAgent>(twin);
    assert_eq!((game.speed(twin), &*game.heard()), (1.0, "halt"));
}

#[test]
fn a_clone_of_the_entity_stays_on_the_shared_board() {
    let (mut game, board) = (Game::new(), SharedBlackboard::new());
    let guard = game.guard("tree t\n  key $n int shared initial=0\n  set $n += 1");
    game.agent(guard).share(&board);
    game.frame();
    let twin = game.world().spawn(Position(0.0)).id();
    game.world().entity_mut(guard).clone_components::<GuardAgent>(twin);
    game.frame();
    assert_eq!(board.get("n"), Some(3));
}

#[test]
fn a_fault_is_logged_once_with_its_line_and_the_entitys_name() {
    let mut game = Game::new();
    let tree = game.tree("tree t\n  key $never_set float\n  patrol $never_set");
    for _ in 0..3 {
        game.world().spawn((Name::new("Ann"), Position(0.0), GuardAgent::new(tree.clone())));
        game.frame();
    }
    let log = logged("never_set");
    assert!(matches!(&log[..], [one] if one.starts_with("ERROR <text>:3:3") && one.contains("agent Ann")), "{log:?}");
}

#[test]
fn a_registry_adds_tasks() {
    let mut registry = Registry::<Guard>::new();
    registry.bind("jump").instant(|guard, _| guard.position.0 += 1.0);
    let mut game = Game::with(AgentPlugin::default().with_builder(move |builder| builder.registry(&registry)), false);
    let guard = game.guard("tree t\n  jump!");
    assert_eq!((game.speed(guard), game.agent(guard).status()), (8.0, Some(Status::Success)));
}

#[test]
#[should_panic(expected = "add `AgentPlugin` after")]
fn a_plugin_that_comes_before_the_assets_says_so() {
    bevy_app::App::new().add_plugins(AgentPlugin::<Guard>::default());
}

#[test]
fn agents_of_one_tree_have_their_own_parameters() {
    let mut game = Game::with(AgentPlugin::default().with_builder(|builder| builder.per_agent(["pace"])), false);
    let tree = game.tree("tree t pace=1 stride=1\n  patrol speed=($pace * $stride)");
    let rookie = game.spawn(GuardAgent::new(tree.clone()));
    let veteran = game.spawn(GuardAgent::new(tree).with_key("pace", 3).with_key("stride", 2));
    assert_eq!([game.speed(rookie), game.speed(veteran)], [1.0, 3.0]);
    assert_eq!(logged("`stride` is fixed at its default").len(), 1);
}
