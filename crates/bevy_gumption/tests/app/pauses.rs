//! Actions under a `pause`.

use bevy_app::Update;
use bevy_ecs::prelude::*;
use bevy_gumption::{Paused, prelude::*};

use crate::{
    components::{game, walk_a_metre},
    game::*,
};

/// The signal `stun` starts `reaction`, which lasts through two frames.
fn stunnable(reaction: &str, body: &str) -> String {
    format!("tree t\n  pause\n    sequence\n      on stun\n      timeout 375ms\n        {reaction}\n    {body}")
}

fn paused(game: &mut Game, guard: Entity) -> Option<Vec<f32>> {
    game.world().get::<Paused<Walk>>(guard).map(|paused| paused.iter().map(|walk| walk.0).collect())
}

#[test]
fn an_action_hears_of_a_pause_once_and_knows_afterwards() {
    let mut game = Game::new();
    let guard = game.guard(&stunnable("running", "chase speed=1"));
    assert_eq!(game.frame(), "halt");
    game.agent(guard).signal("stun");
    assert_eq!([(); 4].map(|()| game.frame()), ["oof", "", "where was I", ""]);
}

#[test]
fn a_system_stops_moving_a_stunned_character_and_goes_on_with_the_same_component() {
    let mut game = game();
    game.app.add_systems(Update, walk_a_metre.after(AgentSystems));
    let guard = game.guard(&stunnable("sit", "walk speed=0.125"));
    assert_eq!(game.frame(), "+walk 0.125");
    game.world().get_mut::<Running<Walk>>(guard).unwrap().0 = 0.25;
    game.agent(guard).signal("stun");
    assert_eq!([game.frame(), game.frame()], ["-walk, +sit", ""]);
    assert_eq!((game.x(guard), paused(&mut game, guard)), (0.125, Some(vec![0.25])));
    assert_eq!(game.frame(), "+walk 0.25");
    assert_eq!((game.x(guard), paused(&mut game, guard)), (0.375, None));
    game.until(|game| game.agent(guard).status() == Some(Status::Success));
}

#[test]
fn interruptions_can_run_the_action_that_they_pause() {
    let mut game = game();
    let guard = game.guard(
        "tree t
  pause
    sequence
      on outer
      timeout 250ms
        walk speed=3
    pause
      sequence
        on inner
        timeout 250ms
          walk speed=2
      walk speed=1",
    );
    assert_eq!(game.frame(), "+walk 1");
    for (signal, heard) in [("inner", "-walk, +walk 2"), ("outer", "-walk, +walk 3")] {
        game.agent(guard).signal(signal);
        assert_eq!(game.frame(), heard);
    }
    assert_eq!(paused(&mut game, guard), Some(vec![1.0, 2.0]));
    assert_eq!([game.frame(), game.frame()], ["-walk, +walk 2", "-walk, +walk 1"]);
    assert_eq!(paused(&mut game, guard), None);
}

#[test]
fn an_action_that_ends_while_it_stands_still_leaves_nothing_behind() {
    let ends: [fn(&mut Game, Entity); 2] = [
        |game, guard| game.agent(guard).reset(),
        |game, guard| _ = game.world().entity_mut(guard).remove::<GuardAgent>(),
    ];
    for end in ends {
        let mut game = game();
        let guard = game.guard(&stunnable("running", "walk speed=1"));
        game.frame();
        game.agent(guard).signal("stun");
        game.frame();
        assert!(paused(&mut game, guard).is_some());
        end(&mut game, guard);
        game.frame();
        assert_eq!(paused(&mut game, guard), None);
    }
}

#[test]
fn a_result_from_just_before_the_pause_is_kept() {
    let mut game = game();
    game.app.add_systems(Update, walk_a_metre.after(AgentSystems));
    let guard = game.guard(&stunnable("running", "walk speed=1"));
    assert_eq!(game.frame(), "+walk 1, -walk");
    game.agent(guard).signal("stun");
    assert_eq!([(); 3].map(|()| game.frame()), [""; 3]);
    assert_eq!((game.agent(guard).status(), paused(&mut game, guard)), (Some(Status::Success), None));
}

#[test]
fn an_observer_can_tell_a_pause_from_an_end_and_may_despawn() {
    let mut game = Game::new();
    game.app.add_observer(|end: On<Remove<Running<Walk>>>, paused: Query<&Paused<Walk>>, mut commands: Commands| {
        if paused.contains(end.entity) {
            commands.entity(end.entity).despawn();
        }
    });
    let [stunned, reset] = [(); 2].map(|()| game.guard(&stunnable("sit", "walk speed=1")));
    game.frame();
    game.agent(stunned).signal("stun");
    game.agent(reset).reset();
    game.frame();
    assert_eq!([stunned, reset].map(|guard| game.world().get_entity(guard).is_ok()), [false, true]);
}
