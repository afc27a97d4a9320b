//! Agents tick on many threads, and the outcome is as if they had ticked in the order in which they were added.

use std::sync::Arc;

use bevy_asset::Assets;
use bevy_ecs::prelude::*;
use bevy_gumption::prelude::*;
use gumption::{SharedBlackboard, Tree};

use crate::game::*;

const COUNT: usize = 2000;

#[derive(Component)]
struct Rare;

/// Each has its index in `$me`. They are of three archetypes, so that no query has them in order.
fn crowd(game: &mut Game, tree: &str) -> Vec<Entity> {
    let tree = game.tree(tree);
    let spawn = |index: usize| {
        let mut guard =
            game.world().spawn((Position(0.0), GuardAgent::new(tree.clone()).with_key("me", index.to_string())));
        match index % 300 {
            1 => guard.insert(Rare).id(),
            rest if rest.is_multiple_of(3) => guard.insert(Sulking).id(),
            _ => guard.id(),
        }
    };
    (0..COUNT).map(spawn).collect()
}

fn up_to(end: usize) -> String {
    Vec::from_iter((0..end).map(|index| index.to_string())).join(", ")
}

#[test]
fn commands_apply_in_order_whoever_shares_a_board() {
    let (mut game, board) = (Game::new(), SharedBlackboard::new());
    let guards = crowd(&mut game, "tree t\n  key $n int shared initial=0\n  sequence\n    set $n += 1\n    say! $me");
    guards.iter().step_by(7).for_each(|&guard| game.agent(guard).share(&board));
    (0..5).for_each(|_| assert_eq!(game.frame(), up_to(COUNT)));
}

#[test]
fn that_holds_for_too_few_agents_to_wake_a_thread() {
    let (mut game, board) = (Game::new(), SharedBlackboard::new());
    let guards = crowd(&mut game, "tree t\n  say! $me");
    guards[20..].iter().for_each(|&guard| _ = game.world().despawn(guard));
    guards[..20].iter().step_by(7).for_each(|&guard| game.agent(guard).share(&board));
    (0..5).for_each(|_| assert_eq!(game.frame(), up_to(20)));
}

#[test]
fn the_components_of_ended_actions_go_in_order() {
    let mut game = Game::new();
    let guards = crowd(&mut game, "tree t\n  key $me text\n  selector\n    can_see? range=4\n    sit");
    game.app.add_observer(|event: On<Remove<Running<Sit>>>, mut heard: ResMut<Heard>| {
        heard.0.push(event.entity.to_string())
    });
    game.frame();
    game.put_player(0.0);
    assert_eq!(game.frame(), Vec::from_iter(guards.iter().map(Entity::to_string)).join(", "));
}

const TOKENS: &str = "tree t
  key $n int shared initial=0
  key $tokens int shared initial=2
  sequence
    set $n += 1
    check $tokens > 0
    set $tokens -= 1
    say! $me";

#[test]
fn agents_that_share_a_board_lose_no_update_and_the_first_get_the_tokens() {
    let (mut game, board) = (Game::new(), SharedBlackboard::new());
    crowd(&mut game, TOKENS).into_iter().for_each(|guard| game.agent(guard).share(&board));
    for frame in 1..=5 {
        assert_eq!((&*game.frame(), board.get("n")), ("0, 1", Some(frame * COUNT)));
        board.set("tokens", 2);
    }
}

#[test]
fn agents_that_have_been_ticking_alone_take_turns_once_they_share() {
    let (mut game, board) = (Game::new(), SharedBlackboard::new());
    let guards = crowd(&mut game, TOKENS);
    (0..3).for_each(|_| game.app.update());
    game.heard();
    guards.into_iter().for_each(|guard| game.agent(guard).share(&board));
    board.set("n", 0);
    board.set("tokens", 2);
    assert_eq!((&*game.frame(), board.get("n")), ("0, 1", Some(COUNT)));
}

#[test]
fn actors_take_turns_in_the_order_of_their_plugins() {
    let (mut game, board) = (Game::new(), SharedBlackboard::new());
    game.app.add_plugins(AgentPlugin::<Clerk>::default());
    let mut clerk = Agent::<Clerk>::new(game.tree("tree t\n  key $n int shared\n  set $n = -$n"));
    clerk.share(&board);
    game.world().spawn(clerk);
    let guards = crowd(&mut game, "tree t\n  key $me text\n  key $n int shared\n  set $n += 1");
    guards.into_iter().for_each(|guard| game.agent(guard).share(&board));
    for _ in 0..5 {
        board.set("n", 0);
        game.frame();
        assert_eq!(board.get("n"), Some(-(COUNT as i64)));
    }
}

#[test]
fn agents_are_seeded_by_their_numbers_even_if_threads_spawn_them() {
    let draws = |is_by_hand: bool| {
        let mut game = Game::new();
        let tree = game.tree("tree t\n  sequence\n    wait 0s..125ms\n    patrol speed=1");
        if is_by_hand {
            (COUNT..2 * COUNT).for_each(|seed| _ = game.spawn(Agent::new(tree.clone()).with_seed(seed as u64)));
        } else {
            let guards = crowd(&mut game, "tree t\n  key $me text\n  sequence\n    enlist! $tree\n    vanish!");
            guards.into_iter().for_each(|guard| game.agent(guard).set("tree", Arc::new(tree.clone())).unwrap());
            game.frame();
        }
        game.frame();
        Vec::from_iter(game.world().query::<&Position>().iter(game.app.world()).map(|at| at.0.to_bits()))
    };
    let [mut by_hand, mut by_threads] = [true, false].map(draws);
    assert_eq!(draws(false), by_threads);
    by_hand.sort();
    by_threads.sort();
    assert_eq!(by_hand, by_threads);
    by_hand.dedup();
    assert!(by_hand.len() > COUNT * 9 / 10);
}
#[test]
fn that_holds_for_a_board_that_their_tree_has_only_now_come_to_use() {
    let (mut game, board) = (Game::new(), SharedBlackboard::new());
    let guards = crowd(&mut game, "tree t\n  key $me text\n  running");
    game.frame();
    guards.iter().for_each(|&guard| game.agent(guard).inner_mut().unwrap().share(&board));
    let tree = game.agent(guards[0]).tree().clone();
    game.world().resource_mut::<Assets<TreeAsset>>().insert(&tree, Tree::parse(TOKENS).unwrap().into()).unwrap();
    assert_eq!((&*game.frame(), board.get("n")), ("0, 1", Some(COUNT)));
}
