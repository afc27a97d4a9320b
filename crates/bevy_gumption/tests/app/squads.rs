//! Claims and shared cooldowns.

use bevy_asset::Handle;
use bevy_ecs::{entity::EntityHashMap, prelude::*};
use bevy_gumption::prelude::*;
use bevy_reflect::PartialReflect;
use gumption::{Explainer, Options, SharedBlackboard};

use crate::{game::*, saves::write_into};

const FIGHTER: &str = "tree t
  key $ready bool initial=true
  selector
    sequence
      check $ready
      claim attack slots=2 @turn
        states
          state attacking
    wait 1000s";

fn squad_of_five(game: &mut Game, tree: &str) -> ([Entity; 5], SharedBlackboard) {
    let (tree, board) = (game.tree(tree), SharedBlackboard::new());
    let guards = [(); 5].map(|()| game.spawn(Agent::new(tree.clone())));
    guards.iter().for_each(|&guard| game.agent(guard).share(&board));
    (guards, board)
}

/// Runs a frame, and gives the indices of those who attack.
fn attackers(game: &mut Game, guards: &[Entity]) -> Vec<usize> {
    game.frame();
    let attacks = |guard| game.app.world().get::<GuardAgent>(guard).is_some_and(|agent| agent.is_in_state("attacking"));
    (0..guards.len()).filter(|&index| attacks(guards[index])).collect()
}

/// The last two hold the places, and the first three would take them at their next turn.
fn with_late_holders(game: &mut Game) -> ([Entity; 5], SharedBlackboard) {
    let (guards, board) = squad_of_five(game, FIGHTER);
    for is_ready in [false, true] {
        guards[..3].iter().for_each(|&guard| game.agent(guard).set("ready", is_ready).unwrap());
        assert_eq!(attackers(game, &guards), [3, 4]);
    }
    (guards, board)
}

#[test]
fn a_place_goes_to_the_next_in_turn_however_its_holder_ends() {
    let ends: [fn(&mut Game, Entity); 4] = [
        |game, guard| _ = game.world().despawn(guard),
        |game, guard| _ = game.world().entity_mut(guard).remove::<GuardAgent>(),
        |game, guard| _ = game.world().entity_mut(guard).remove::<Position>(),
        |game, guard| *game.agent(guard) = Agent::new(Handle::default()),
    ];
    for end in ends {
        let mut game = Game::new();
        let (guards, _) = with_late_holders(&mut game);
        end(&mut game, guards[4]);
        assert_eq!(attackers(&mut game, &guards), [0, 3]);
    }
}

#[test]
fn a_component_that_the_game_keeps_holds_no_place() {
    let mut game = Game::new();
    let (guards, _) = with_late_holders(&mut game);
    let kept = game.world().entity_mut(guards[3]).take::<GuardAgent>().unwrap();
    assert_eq!(attackers(&mut game, &guards), [0, 4]);
    game.world().entity_mut(guards[3]).insert(kept);
    assert_eq!(attackers(&mut game, &guards), [0, 4]);
}

#[test]
fn holders_keep_their_places_through_a_save_even_against_an_earlier_actor() {
    let (mut old, mut game) = (Game::new(), Game::new());
    game.app.add_plugins(AgentPlugin::<Clerk>::default());
    let ((guards, _), board) = (with_late_holders(&mut old), SharedBlackboard::new());
    let tree = game.tree(FIGHTER);
    let [rest @ .., last] = guards.map(|guard| old.agent(guard).save().unwrap());
    let guards = rest.map(|save| game.spawn(Agent::from_save(tree.clone(), &save).unwrap()));
    guards.iter().for_each(|&guard| game.agent(guard).share(&board));
    let mut clerk = Agent::<Clerk>::from_save(tree, &last).unwrap();
    clerk.share(&board);
    let clerk = game.world().spawn(clerk).id();
    assert_eq!(attackers(&mut game, &guards), [3]);
    assert!(game.world().get::<Agent<Clerk>>(clerk).unwrap().is_in_state("attacking"));
}

#[test]
fn a_rollback_gives_the_places_back_to_those_who_had_them() {
    for is_by_reflection in [false, true] {
        let mut game = Game::new();
        let (guards, _) = with_late_holders(&mut game);
        let copies = guards.map(|guard| game.agent(guard).reflect_clone().unwrap());
        let snapshots = guards.map(|guard| game.agent(guard).inner().unwrap().clone());
        for &guard in &guards[3..] {
            game.agent(guard).set("ready", false).unwrap();
            game.agent(guard).reset();
        }
        game.frame();
        assert_eq!(attackers(&mut game, &guards), [0, 1]);
        for (index, &guard) in guards.iter().enumerate() {
            match is_by_reflection {
                true => write_into(&mut game, guard, &*copies[index], &mut EntityHashMap::new()),
                false => game.agent(guard).inner_mut().unwrap().clone_from(&snapshots[index]),
            }
        }
        assert_eq!(attackers(&mut game, &guards), [3, 4]);
    }
}

#[test]
fn a_clone_or_a_copy_of_a_holder_is_no_third_attacker() {
    let mut game = Game::new();
    let (guards, _) = with_late_holders(&mut game);
    let clone = game.world().entity_mut(guards[3]).clone_and_spawn();
    game.world().entity_mut(clone).insert(Position(0.0));
    let (component, copy) = (game.agent(guards[3]).reflect_clone().unwrap(), game.world().spawn(Position(0.0)).id());
    write_into(&mut game, copy, &*component, &mut EntityHashMap::new());
    let all = [&guards[..], &[clone, copy]].concat();
    assert_eq!(attackers(&mut game, &all), [3, 4]);
    assert_eq!(Vec::from_iter(all.iter().filter_map(|&guard| game.agent(guard).number())), [0, 1, 2, 3, 4, 5, 6]);
    guards.iter().for_each(|&guard| _ = game.world().despawn(guard));
    assert_eq!(attackers(&mut game, &all), [5, 6]);
}

#[test]
fn explanations_tell_apart_two_agents_from_one_save() {
    let (mut old, mut game, board) = (Game::new(), Game::new(), SharedBlackboard::new());
    let (guards, _) = with_late_holders(&mut old);
    let (tree, save) = (game.tree(FIGHTER), old.agent(guards[4]).save().unwrap());
    for _ in 0..2 {
        let guard = game.spawn(Agent::from_save(tree.clone(), &save).unwrap());
        game.agent(guard).share(&board);
    }
    game.frame();

    let tree = gumption::Tree::parse(FIGHTER).unwrap();
    let (mut third, mut explainer) = (gumption::Behavior::<Clerk>::new(&tree).unwrap().spawn(), Explainer::new());
    third.share(&board);
    third.tick_with(Default::default(), &mut Clerk, Options::new().trace(&mut explainer));
    let answer = explainer.why_node(tree.find("turn").unwrap().id()).to_string();
    assert!(answer.contains("held by #0 and #1"), "{answer}");
}

#[test]
fn a_shared_cooldown_goes_to_the_first_and_lasts_through_a_save() {
    const SHOUTER: &str = "tree t\n  cooldown 500ms name=shout shared\n    say! $me";
    let (mut old, mut game) = (Game::new(), Game::new());
    let (guards, board) = squad_of_five(&mut old, SHOUTER);
    guards.iter().zip(["a", "b", "c", "d", "e"]).for_each(|(&guard, me)| old.agent(guard).set("me", me).unwrap());
    assert_eq!([old.frame(), old.frame()], ["a", ""]);
    old.world().despawn(guards[0]);

    let (tree, loaded) = (game.tree(SHOUTER), SharedBlackboard::new());
    loaded.load(&board.save().unwrap()).unwrap();
    for &guard in &guards[1..] {
        let guard = game.spawn(Agent::from_save(tree.clone(), &old.agent(guard).save().unwrap()).unwrap());
        game.agent(guard).share(&loaded);
    }
    for game in [&mut old, &mut game] {
        assert_eq!([(); 4].map(|()| game.frame()), ["", "", "b", ""]);
    }
}
