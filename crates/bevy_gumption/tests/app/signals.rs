//! Signals from the game and between agents.

use std::sync::Arc;

use bevy_asset::{Assets, Handle};
use bevy_ecs::{
    entity::{EntityHashMap, MapEntities},
    entity_disabling::Disabled,
    prelude::*,
};
use bevy_gumption::{SignalSent, prelude::*};
use gumption::{SharedBlackboard, Tree};

use crate::game::*;

/// Tells of every `news` that it gets, in one frame.
const LISTENER: &str = "tree t
  key $me text initial=got
  repeat 5000 until=failure
    sequence
      receive news into=$news
      tell! $me $news";

fn sent(game: &mut Game) -> Vec<SignalSent> {
    game.world().resource_mut::<Messages<SignalSent>>().drain().collect()
}

fn member(game: &mut Game, tree: &str, squad: &SharedBlackboard) -> Entity {
    let guard = game.guard(tree);
    game.agent(guard).share(squad);
    guard
}

#[test]
fn values_wait_in_order_for_a_tree_and_through_a_save() {
    let mut game = Game::new();
    let tree = game.world().resource::<Assets<TreeAsset>>().reserve_handle();
    let [old, new] = [(); 2].map(|()| game.world().spawn_empty().id());
    let mut agent = GuardAgent::new(tree.clone());
    (1..=11).for_each(|count| agent.signal_with("news", count));
    agent.signal("other");
    agent.signal_with("news", EntityValue(old));
    let mut agent = GuardAgent::from_save(tree.clone(), &agent.save().unwrap()).unwrap();
    MapEntities::map_entities(&mut agent, &mut EntityHashMap::from([(old, new)]));
    let guard = game.spawn(agent);
    assert_eq!(game.frame(), "");
    game.world().resource_mut::<Assets<TreeAsset>>().insert(&tree, Tree::parse(LISTENER).unwrap().into()).unwrap();
    let counts: String = (1..=11).map(|count| format!("got {count}, ")).collect();
    assert_eq!(game.frame(), format!("{counts}got (entity({}))", new.to_bits()));
    game.agent(guard).signal_with("news", 12);
    assert_eq!(game.frame(), "got 12");
}

#[test]
fn a_reset_drops_only_the_signals_from_before_it() {
    let mut game = Game::new();
    let guard = game.guard(LISTENER);
    game.frame();
    game.agent(guard).signal_with("news", 1);
    game.agent(guard).reset();
    game.agent(guard).signal_with("news", 2);
    assert_eq!(game.frame(), "got 2");
}

#[test]
fn the_limit_can_be_set_and_passing_it_is_logged() {
    let mut game = Game::with(AgentPlugin::default().with_builder(|builder| builder.signal_limit(3)), false);
    let guard = game.guard(LISTENER);
    (1..=5).for_each(|count| game.agent(guard).signal_with("news", count));
    assert_eq!(game.frame(), "got 3, got 4, got 5");
    assert_eq!(logged("more than 3 signals").len(), 1);
}

#[test]
fn an_agent_whose_tree_never_loads_does_not_hoard_signals() {
    let mut agent = GuardAgent::new(Handle::default());
    let sizes = [(); 2].map(|()| {
        (0..1100).for_each(|_| agent.signal("hoarded"));
        agent.save().unwrap().as_bytes().len()
    });
    assert_eq!((sizes[0], logged("`hoarded`").len()), (sizes[1], 1));
}

#[test]
fn a_squad_spans_actors_and_trees_and_hears_in_the_next_frame() {
    let (mut game, [squad, others]) = (Game::new(), [(); 2].map(|()| SharedBlackboard::new()));
    game.app.add_plugins(AgentPlugin::<Clerk>::default());
    let caller = "tree t\n  sequence\n    send news value=1 to=squad\n    await news into=$news\n    tell! self $news\n    running";
    member(&mut game, caller, &squad);
    member(&mut game, LISTENER, &squad);
    member(&mut game, LISTENER, &others);
    game.guard(LISTENER);
    let echo = "tree t\n  sequence\n    await news into=$n\n    send news value=($n + 1) to=squad\n    running";
    let mut clerk = Agent::<Clerk>::new(game.tree(echo));
    clerk.share(&squad);
    game.world().spawn(clerk);
    assert_eq!([(); 4].map(|()| game.frame()), ["", "self 1, got 1", "got 2", ""]);
}

#[test]
fn an_agent_with_no_blackboard_is_its_own_squad() {
    let mut game = Game::new();
    game.guard("tree t\n  sequence\n    send news to=squad\n    await news\n    say! heard\n    running");
    game.guard(LISTENER);
    assert_eq!([game.frame(), game.frame()], ["", "heard"]);
}

#[test]
fn signals_from_many_threads_arrive_in_the_order_of_their_senders() {
    #[derive(Component)]
    struct Odd;

    let mut game =
        Game::with(AgentPlugin::default().with_builder(|builder| builder.signal_limit(5000).budget(10_000)), false);
    let squad = SharedBlackboard::new();
    let listener = member(&mut game, LISTENER, &squad);
    let [direct, to_squad] =
        ["$boss", "squad"].map(|to| game.tree(&format!("tree t\n  key $boss entity\n  send news value=$n to={to}")));
    for index in 0..1000 {
        let tree = if index % 7 == 0 { &to_squad } else { &direct };
        let guard = game.spawn(Agent::new(tree.clone()).with_key("n", index).with_key("boss", EntityValue(listener)));
        if index % 7 == 0 {
            game.agent(guard).share(&squad);
        }
        if index % 2 == 1 {
            game.world().entity_mut(guard).insert(Odd);
        }
    }
    game.frame();
    let all = Vec::from_iter((0..1000).map(|index| format!("got {index}"))).join(", ");
    (0..3).for_each(|_| assert_eq!(game.frame(), all));
}

#[test]
fn a_signal_finds_a_disabled_agent_and_one_that_has_just_been_spawned() {
    let (mut game, squad) = (Game::new(), SharedBlackboard::new());
    let sleeper = member(&mut game, LISTENER, &squad);
    game.world().entity_mut(sleeper).insert(Disabled);
    let boss = "tree t\n  sequence\n    recruit! $tree\n    send news value=1 to=$recruit\n    send news value=2 to=squad\n    running";
    let (boss, tree) = (member(&mut game, boss, &squad), game.tree(LISTENER));
    game.agent(boss).set("tree", Arc::new(tree)).unwrap();
    assert_eq!([game.frame(), game.frame()], ["", "got 1"]);
    game.world().entity_mut(sleeper).remove::<Disabled>();
    assert_eq!(game.frame(), "got 2");
}

#[test]
fn what_an_exit_sends_arrives_however_the_agent_ends() {
    const LEAVER: &str = "tree t
  selector
    sequence
      on vanish
      vanish!
      failure
    states
      state here
        exit
          send news value=7 to=squad";
    type End = fn(&mut Game, Entity);
    let at_once: [End; 4] = [
        |game, guard| _ = game.world().despawn(guard),
        |game, guard| _ = game.world().entity_mut(guard).remove::<GuardAgent>(),
        |game, guard| _ = game.world().entity_mut(guard).remove::<Position>(),
        |game, guard| _ = game.world().entity_mut(guard).insert(GuardAgent::new(Handle::default())),
    ];
    let at_its_tick: [End; 4] = [
        |game, guard| game.agent(guard).reset(),
        |game, guard| game.agent(guard).signal("vanish"),
        |game, guard| *game.agent(guard) = Agent::new(Handle::default()),
        |game, guard| {
            let (tree, edited) = (game.agent(guard).tree().clone(), Tree::parse("tree t\n  running").unwrap());
            game.world().resource_mut::<Assets<TreeAsset>>().insert(&tree, edited.into()).unwrap();
        },
    ];
    for (ends, heard) in [(at_once, ["got 7", "", ""]), (at_its_tick, ["", "got 7", ""])] {
        for (index, end) in ends.into_iter().enumerate() {
            let (mut game, squad) = (Game::new(), SharedBlackboard::new());
            let leaver = member(&mut game, LEAVER, &squad);
            member(&mut game, LISTENER, &squad);
            game.frame();
            end(&mut game, leaver);
            assert_eq!([(); 3].map(|()| game.frame()), heard, "{index}");
        }
    }
}

#[test]
fn a_signal_to_an_entity_with_no_agent_is_a_fault_even_from_one_that_is_despawned() {
    let mut game = Game::new();
    let [rock, gone] = [(); 2].map(|()| game.world().spawn_empty().id());
    game.world().despawn(gone);
    let tree = game.tree("tree t\n  finally\n    repeat\n      send psst to=$first\n    send adieu to=$second");
    let guard = game.spawn(Agent::new(tree).with_key("first", EntityValue(rock)).with_key("second", EntityValue(gone)));
    game.world().entity_mut(guard).insert(Name::new("Bo"));
    game.frame();
    game.frame();
    game.world().despawn(guard);
    for (name, line, to, agent) in [("psst", 4, rock, format!("Bo, {guard}")), ("adieu", 5, gone, guard.to_string())] {
        let [entry] = &logged(name)[..] else { panic!("{:?}", logged(name)) };
        assert!(entry.starts_with("ERROR") && entry.contains(&format!("{line}:")), "{entry}");
        assert!(entry.ends_with(&format!("`{name}` was sent to {to}, which has no agent (agent {agent})")), "{entry}");
    }
    let last = sent(&mut game).pop().unwrap();
    assert_eq!((last.sender, last.signal.name(), last.to, last.is_delivered), (guard, "adieu", Some(gone), false));
}

#[test]
fn the_game_can_read_what_was_sent() {
    let mut game = Game::new();
    let (listener, tree) =
        (game.guard(LISTENER), game.tree("tree t\n  sequence\n    send news value=3 to=$to\n    send go to=squad"));
    let guard = game.spawn(Agent::new(tree).with_key("to", EntityValue(listener)));
    game.frame();
    let sent = sent(&mut game);
    let seen = sent.iter().map(|it| (it.sender, it.signal.name(), it.signal.value().cloned(), it.to, it.is_delivered));
    assert_eq!(
        Vec::from_iter(seen),
        [(guard, "news", Some(3.into()), Some(listener), true), (guard, "go", None, None, true)]
    );
}

#[test]
fn tasks_draw_from_their_own_agents_streams() {
    let rolls = || {
        let mut game = Game::new();
        let [first, _] = [(); 2].map(|()| game.guard("tree t\n  roll!"));
        game.frame();
        let (tree, save) = (game.agent(first).tree().clone(), game.agent(first).save().unwrap());
        game.spawn(Agent::from_save(tree, &save).unwrap());
        Vec::from_iter(game.frame().split(", ").map(String::from))
    };
    let found = rolls();
    assert!(found[0] != found[1] && found[0] == found[2], "{found:?}");
    assert_eq!(found, rolls());
}
