//! Actions that are components.

use bevy_app::Update;
use bevy_asset::Assets;
use bevy_ecs::{prelude::*, system::RunSystemOnce};
use bevy_gumption::prelude::*;
use gumption::Tree;

use crate::game::*;

/// A game that tells when the components come and go.
pub(crate) fn game() -> Game {
    let mut game = Game::new();
    game.app
        .add_observer(|add: On<Insert<Running<Walk>>>, walks: Query<&Running<Walk>>, mut heard: ResMut<Heard>| {
            heard.0.push(format!("+walk {}", walks.get(add.entity).unwrap().0));
        })
        .add_observer(|_: On<Remove<Running<Walk>>>, mut heard: ResMut<Heard>| heard.0.push("-walk".into()))
        .add_observer(|_: On<Add<Running<Sit>>>, mut heard: ResMut<Heard>| heard.0.push("+sit".into()));
    game
}

pub(crate) fn walk_a_metre(mut commands: Commands, mut walkers: Query<(&Running<Walk>, &mut Position)>) {
    for (walk, mut position) in &mut walkers {
        position.0 += walk.0;
        if position.0 >= 1.0 {
            walk.succeed(&mut commands);
        }
    }
}

#[test]
fn a_system_carries_it_out_from_the_frame_in_which_it_starts() {
    let mut game = game();
    game.app.add_systems(Update, walk_a_metre.after(AgentSystems));
    let guard = game.guard("tree t\n  sequence\n    walk speed=0.5\n    say! there\n    sit");
    assert_eq!([game.frame(), game.frame(), game.frame()], ["+walk 0.5", "-walk", "there, +sit"]);
    assert_eq!(game.x(guard), 1.0);
}

#[test]
fn a_failure_has_its_reason() {
    let mut game = game();
    let guard = game.guard("tree t\n  walk speed=1");
    let mut reason = |end: &dyn Fn(&mut World)| {
        game.frame();
        end(game.world());
        game.frame();
        assert_eq!(game.agent(guard).status(), Some(Status::Failure));
        game.agent(guard).inner().unwrap().failure().unwrap().1.to_owned()
    };
    let fail = |mut commands: Commands, walk: Single<&Running<Walk>>| walk.fail(&mut commands, "no path");
    assert_eq!(reason(&|world| world.run_system_once(fail).unwrap()), "no path");
    assert_eq!(reason(&|world| _ = world.entity_mut(guard).remove::<Running<Walk>>()), "its component was removed");
}

#[test]
fn an_abort_removes_it_before_the_next_comes() {
    for (next, coming) in [("sit", "+sit"), ("walk speed=2", "+walk 2")] {
        let mut game = game();
        game.guard(&format!("tree t\n  selector\n    sequence\n      can_see? 4\n      {next}\n    walk speed=1"));
        assert_eq!([game.frame(), game.frame()], ["+walk 1", ""]);
        game.put_player(0.0);
        assert_eq!([game.frame(), game.frame()], [&format!("-walk, {coming}"), ""]);
    }
}

#[test]
fn it_goes_with_its_agent() {
    let mut game = game();
    let guard = game.guard("tree t\n  walk speed=1");
    game.frame();
    game.world().entity_mut(guard).remove::<GuardAgent>();
    assert_eq!(game.heard(), "-walk");
}

#[test]
fn a_run_that_ends_in_its_first_tick_inserts_nothing() {
    let mut game = game();
    game.guard("tree t\n  race\n    walk speed=1\n    say! won");
    assert_eq!(game.frame(), "won");
}

#[test]
fn it_outlasts_a_reload_that_keeps_its_node() {
    let mut game = game();
    let guard = game.guard("tree t\n  sequence\n    walk speed=1\n    wait 1s");
    let tree = game.agent(guard).tree().clone();
    let mut edit = |text| {
        game.world().resource_mut::<Assets<TreeAsset>>().insert(&tree, Tree::parse(text).unwrap().into()).unwrap();
        game.frame()
    };
    assert_eq!(edit("tree t\n  sequence\n    walk speed=1\n    wait 2s"), "+walk 1");
    assert_eq!(edit("tree t\n  sequence\n    walk speed=1\n    wait 3s"), "");
    assert_eq!(edit("tree t\n  sit"), "-walk, +sit");
}

#[test]
fn a_snapshot_does_not_hold_it_and_starts_it_again() {
    let mut game = game();
    let guard = game.guard("tree t\n  selector\n    can_see? 4\n    walk speed=1");
    game.frame();
    let snapshot = game.agent(guard).inner().unwrap().clone();
    game.put_player(0.0);
    assert_eq!(game.frame(), "-walk");
    game.put_player(100.0);
    game.agent(guard).inner_mut().unwrap().clone_from(&snapshot);
    assert_eq!(game.frame(), "+walk 1");
}
