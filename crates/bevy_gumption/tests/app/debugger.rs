//! The debugger, through the client that the editor uses.

use std::time::Duration;

use bevy_app::FixedUpdate;
use bevy_ecs::{
    entity::{EntityGeneration, EntityIndex},
    prelude::*,
};
use bevy_gumption::prelude::*;
use bevy_time::prelude::*;
use gumption::{DebugLink, SharedBlackboard};
use gumption_link::{
    Directory,
    board::SquadSearch,
    message::{AgentInfo, Breakpoint, Cursor, NodeName, Run, Search, Trigger},
};

use crate::game::*;

type Editor = gumption_link::Game;

fn attach(game: &mut Game) -> Editor {
    let folder = game.folder.path().join("links");
    let debugger = DebuggerPlugin::default().with_link(DebugLink::named_in("test", &folder).unwrap());
    game.app.add_plugins(debugger.with_positions(|position: &Position| [position.0, 2.0]));
    Directory::at(&folder).games().remove(0)
}

fn find(game: &mut Game, editor: &Editor, words: &str) -> AgentInfo {
    let listed = || editor.find(Search { words: words.into(), most_listed: 9, ..Search::default() }).unwrap().listed;
    game.until(|_| !listed().is_empty());
    listed().remove(0)
}

/// Watches a guard, with a breakpoint at the start of its chase.
fn watched_guard(game: &mut Game, editor: &Editor) -> Entity {
    let guard = game.guard(GUARD);
    editor.watch(Some(find(game, editor, &guard.to_string()).id)).unwrap();
    let behavior = editor.look(Cursor::default()).unwrap().behaviors.remove(0);
    let chase = NodeName { tree: "guard".into(), index: 3 };
    let breakpoint = Breakpoint { node: chase, trigger: Trigger::Start, any_agent: false, condition: String::new() };
    editor.set_breakpoints(behavior.id, behavior.version, vec![breakpoint]).unwrap();
    game.put_player(game.x(guard) + 3.5);
    guard
}

#[test]
fn agents_go_by_their_names_and_have_positions() {
    let mut game = Game::new();
    let editor = attach(&mut game);
    let tree = game.tree("tree t\n  running");
    game.world().spawn((Name::new("Ann"), Position(5.0), GuardAgent::new(tree)));
    assert_eq!(find(&mut game, &editor, "Ann").position, Some([5.0, 2.0]));
}

/// What the page shows for an entity in a squad's key.
fn shown(game: &mut Game, editor: &Editor, squad: &SharedBlackboard, entity: Entity) -> String {
    squad.set("goal", EntityValue(entity));
    let squads = || editor.squads(SquadSearch { most: 1, ..SquadSearch::default() }).unwrap().squads.rows;
    game.until(|_| !squads().is_empty());
    squads().remove(0).keys.rows.remove(0).1.unwrap()
}

#[test]
fn an_entity_shows_by_its_name_or_else_as_bevy_prints_it() {
    let (mut game, squad) = (Game::new(), SharedBlackboard::new());
    let early = game.world().spawn(Name::new("Old Keep")).id();
    let editor = attach(&mut game);
    let tree = game.tree("tree t\n  key $goal entity shared\n  running");
    let guard = game.spawn(Agent::new(tree));
    game.agent(guard).share(&squad);
    assert_eq!(shown(&mut game, &editor, &squad, early), "Old Keep");

    let late = game.world().spawn(Name::new("Grim Hollow")).id();
    assert_eq!(shown(&mut game, &editor, &squad, late), "Grim Hollow");
    game.world().get_mut::<Name>(late).unwrap().set("Fair Hollow");
    game.frame();
    assert_eq!(shown(&mut game, &editor, &squad, late), "Fair Hollow");
    game.world().despawn(late);
    assert_eq!(shown(&mut game, &editor, &squad, late), late.to_string());

    for (index, generation) in [(12_000, 0), (7, 3), (u32::MAX - 2, u32::MAX)] {
        let generation = EntityGeneration::from_bits(generation);
        let entity = Entity::from_index_and_generation(EntityIndex::from_raw_u32(index).unwrap(), generation);
        assert_eq!(shown(&mut game, &editor, &squad, entity), entity.to_string());
    }
}

#[test]
fn a_breakpoint_for_any_agent_finds_the_one_that_hits_it_and_all_can_then_be_looked_at() {
    let mut game = Game::new();
    let editor = attach(&mut game);
    let tree = game.tree(GUARD);
    for (name, x) in [("Ann", -900.0), ("Bob", 0.0)] {
        let guard = game.spawn(Agent::new(tree.clone()));
        game.world().entity_mut(guard).insert((Name::new(name), Position(x)));
    }
    let ann = find(&mut game, &editor, "Ann");
    let behavior = editor.look(Cursor::default()).unwrap().behaviors.remove(0);
    let node = NodeName { tree: "guard".into(), index: 3 };
    let breakpoint = Breakpoint { node, trigger: Trigger::Start, any_agent: true, condition: String::new() };
    editor.set_breakpoints(behavior.id, behavior.version, vec![breakpoint]).unwrap();
    game.put_player(3.5);
    game.until(|game| {
        editor.look(Cursor::default()).unwrap().is_paused && game.world().resource::<Time<Virtual>>().is_paused()
    });
    assert_eq!(editor.look(Cursor::default()).unwrap().hits[0].agent.name, "Bob");
    assert_eq!(find(&mut game, &editor, "chase").name, "Bob");
    assert!(editor.snapshot(ann.id).unwrap().is_current);
}

#[test]
fn a_page_that_comes_to_a_paused_game_sees_what_its_agents_are_doing() {
    let mut game = Game::new();
    let editor = attach(&mut game);
    let guard = game.guard(GUARD);
    game.frame();
    game.world().resource_mut::<Time<Virtual>>().pause();
    game.frame();
    assert_eq!(find(&mut game, &editor, "patrol").name, guard.to_string());
}

#[test]
fn a_breakpoint_pauses_virtual_time_while_frames_go_on() {
    let mut game = Game::new();
    let editor = attach(&mut game);
    let guard = watched_guard(&mut game, &editor);
    assert_eq!([(); 3].map(|()| game.speed(guard)), [10.0, 0.0, 0.0]);
    assert!(game.world().resource::<Time<Virtual>>().is_paused());
    editor.run(Run::Step).unwrap();
    assert_eq!([(); 2].map(|()| game.speed(guard)), [10.0, 0.0]);
    editor.run(Run::Free).unwrap();
    assert_eq!(game.speed(guard), 10.0);
}

#[test]
fn a_breakpoint_ends_a_frames_fixed_steps() {
    let mut game = Game::with(AgentPlugin::default().in_schedule(FixedUpdate), false);
    game.world().insert_resource(Time::<Fixed>::from_duration(Duration::from_micros(31_250)));
    let editor = attach(&mut game);
    let guard = watched_guard(&mut game, &editor);
    assert_eq!([(); 2].map(|()| game.speed(guard)), [2.5, 0.0]);
}

#[test]
fn the_games_own_pause_outlasts_the_debuggers() {
    let mut game = Game::new();
    let editor = attach(&mut game);
    game.world().resource_mut::<Time<Virtual>>().pause();
    for run in [Run::Pause, Run::Free] {
        editor.run(run).unwrap();
        game.frame();
        assert!(game.world().resource::<Time<Virtual>>().is_paused());
    }
}

#[test]
fn the_editor_finds_the_files_and_reloads_a_game_that_does_not_watch_them() {
    let mut game = Game::new();
    let editor = attach(&mut game);
    game.write("ai/main.bt", "use \"gait.bt\"\ntree main\n  run gait");
    game.write("ai/gait.bt", "tree gait\n  patrol speed=1");
    let guard = game.guard_from("ai/main.bt");
    game.until(|game| game.speed(guard) == 1.0);

    let behavior = editor.look(Cursor::default()).unwrap().behaviors.remove(0);
    game.write("ai/gait.bt", "tree gait\n  patrol speed=2");
    editor.reload(behavior.id, behavior.files[1].as_ref()).unwrap();
    assert_eq!(game.speed(guard), 2.0);
}
