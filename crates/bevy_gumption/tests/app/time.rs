use std::time::Duration;

use bevy_app::FixedUpdate;
use bevy_gumption::prelude::*;
use bevy_time::prelude::*;

use crate::game::*;

#[test]
fn nothing_is_called_during_a_pause_and_no_time_is_made_up() {
    let mut game = Game::new();
    game.guard("tree t\n  sequence reactive\n    say! asked\n    wait 375ms\n    say! done");
    assert_eq!(game.frame(), "asked");
    game.world().resource_mut::<Time<Virtual>>().pause();
    assert_eq!([(); 5].map(|()| game.frame()), [""; 5]);
    game.world().resource_mut::<Time<Virtual>>().unpause();
    assert_eq!([game.frame(), game.frame()], ["asked", "asked, done"]);
}

#[test]
fn slow_motion() {
    let mut game = Game::new();
    let guard = game.guard(GUARD);
    game.world().resource_mut::<Time<Virtual>>().set_relative_speed(0.25);
    assert_eq!(game.speed(guard), 0.25);
}

#[test]
fn fixed_steps() {
    let mut game = Game::with(AgentPlugin::default().in_schedule(FixedUpdate), false);
    game.world().insert_resource(Time::<Fixed>::from_duration(Duration::from_micros(62_500)));
    let guard = game.guard("tree t\n  sequence reactive\n    say! step\n    patrol speed=1");
    assert_eq!((game.speed(guard), &*game.heard()), (1.0, "step, step"));
    game.world().resource_mut::<Time<Virtual>>().pause();
    assert_eq!((game.speed(guard), &*game.heard()), (0.0, ""));
}

#[test]
fn an_agents_time_scale_multiplies_virtual_time() {
    let mut game = Game::new();
    let [slow, usual] = [(); 2].map(|()| game.guard(GUARD));
    assert!(game.agent(slow).set_time_scale(-1.0).is_err());
    game.agent(slow).set_time_scale(0.5).unwrap();
    game.world().resource_mut::<Time<Virtual>>().set_relative_speed(0.5);
    assert_eq!([game.speed(slow), game.speed(usual)], [0.25, 0.5]);
}

#[test]
fn a_frozen_agent_stays_so_through_a_save_and_its_reset_waits() {
    let mut game = Game::new();
    let guard = game.guard("tree t\n  sequence reactive\n    say! asked\n    wait 375ms\n    say! done");
    assert_eq!(game.frame(), "asked");
    game.agent(guard).set_time_scale(0.0).unwrap();
    let (tree, save) = (game.agent(guard).tree().clone(), game.agent(guard).save().unwrap());
    let copy = game.spawn(GuardAgent::from_save(tree, &save).unwrap());
    assert_eq!(game.agent(copy).time_scale(), 0.0);
    game.agent(guard).reset();
    assert_eq!([(); 5].map(|()| game.frame()), [""; 5]);
    assert_eq!(game.agent(guard).inner().unwrap().active().count(), 1);
    game.agent(copy).set_time_scale(1.0).unwrap();
    assert_eq!([game.frame(), game.frame()], ["asked", "asked, done"]);
}

#[test]
fn the_time_in_a_state_is_virtual_time() {
    let mut game = Game::new();
    let guard = game.guard("tree t\n  states\n    state search\n      to rest after=250ms\n    state rest");
    assert_eq!(game.agent(guard).states().count(), 0);
    game.frame();
    let mut frames_in_search = |speed, most| {
        game.world().resource_mut::<Time<Virtual>>().set_relative_speed(speed);
        (0..most).take_while(|_| game.frame().is_empty() && game.agent(guard).is_in_state("search")).count()
    };
    assert_eq!([frames_in_search(0.0, 20), frames_in_search(0.25, 20)], [20, 7]);
    assert_eq!(Vec::from_iter(game.agent(guard).states()), ["rest"]);
}
