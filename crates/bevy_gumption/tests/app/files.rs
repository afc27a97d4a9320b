//! Trees from files, and changes to them while the game runs.

use std::{
    fs,
    pin::pin,
    task::{Context, Poll, Waker},
};

use bevy_asset::prelude::*;
use bevy_ecs::prelude::*;
use bevy_gumption::prelude::*;
use gumption::{Format, Tree};

use crate::game::*;

#[track_caller]
fn until_speed(game: &mut Game, guard: Entity, speed: f32) {
    game.until(|game| game.speed(guard) == speed);
}

#[track_caller]
fn until_logged(game: &mut Game, words: &str) -> String {
    game.until(|_| !logged(words).is_empty());
    logged(words).remove(0)
}

#[test]
fn an_edit_reaches_a_running_action_without_an_abort() {
    let mut game = Game::watching();
    game.write("guard.bt", "tree t\n  chase speed=1");
    let guard = game.guard_from("guard.bt");
    until_speed(&mut game, guard, 1.0);
    game.write("guard.bt", "tree t\n  chase speed=2");
    until_speed(&mut game, guard, 2.0);
    assert_eq!(game.heard(), "halt");

    game.write("guard.bt", "tree t\n  patrol speed=3");
    until_speed(&mut game, guard, 3.0);
    assert!(game.heard().starts_with("gave up"));
}

#[test]
fn after_a_broken_edit_the_old_tree_runs_for_old_agents_and_new() {
    let mut game = Game::watching();
    game.write("edited.bt", "tree t\n  chase speed=1");
    let guard = game.guard_from("edited.bt");
    until_speed(&mut game, guard, 1.0);

    for (text, place, cause) in [
        ("tree t\n  chase speed=\"2", "edited.bt:2:", "ERROR"),
        ("tree t\n\n  chaze speed=2", "edited.bt:3:3", "did you mean `chase`"),
    ] {
        game.write("edited.bt", text);
        let entry = until_logged(&mut game, place);
        assert!(entry.contains(cause), "{entry}");
        let late = game.guard_from("edited.bt");
        assert_eq!([game.speed(guard), game.speed(late)], [1.0, 1.0]);
    }
    game.write("edited.bt", "tree t\n  chase speed=2");
    until_speed(&mut game, guard, 2.0);
    assert_eq!(game.heard(), "halt, halt, halt");
}

#[test]
fn an_agent_waits_until_its_tree_first_builds() {
    let mut game = Game::watching();
    game.write("first.bt", "tree t\n  patrol sped=1");
    let guard = game.guard_from("first.bt");
    until_logged(&mut game, "first.bt:2:10");
    assert_eq!(game.speed(guard), 0.0);
    game.write("first.bt", "tree t\n  patrol speed=1");
    until_speed(&mut game, guard, 1.0);
}

#[test]
fn without_its_asset_an_agent_runs_on_and_a_new_one_waits() {
    let mut game = Game::new();
    let tree = game.tree("tree t\n  patrol speed=1");
    let guard = game.spawn(Agent::new(tree.clone()));
    game.frame();
    game.world().resource_mut::<Assets<TreeAsset>>().remove(&tree);
    let late = game.spawn(Agent::new(tree.clone()));
    assert_eq!([game.speed(guard), game.speed(late)], [1.0, 0.0]);
    let next = Tree::parse("tree t\n  patrol speed=2").unwrap();
    game.world().resource_mut::<Assets<TreeAsset>>().insert(&tree, next.into()).unwrap();
    assert_eq!([game.speed(guard), game.speed(late)], [2.0, 2.0]);
}

#[test]
fn an_edit_of_a_used_file_reaches_every_tree_that_uses_it() {
    let mut game = Game::watching();
    game.write("common/gait.bt", "tree gait\n  patrol speed=1");
    game.write("common/legs.bt", "use \"gait.bt\"\ntree legs\n  run gait");
    game.write("ai/near.bt", "use \"../common/gait.bt\"\ntree main\n  run gait");
    game.write("ai/far.bt", "use \"../common/legs.bt\"\nuse \"../common/gait.bt\"\ntree main\n  run legs");
    let guards = ["ai/near.bt", "ai/far.bt"].map(|path| game.guard_from(path));
    for speed in [1.0, 2.0, 3.0] {
        game.write("common/gait.bt", format!("tree gait\n  patrol speed={speed}"));
        guards.into_iter().for_each(|guard| until_speed(&mut game, guard, speed));
    }
}

#[test]
fn a_used_file_can_be_written_and_mended_after_it_failed_the_load() {
    let mut game = Game::watching();
    game.write("hopeful.bt", "use \"later.bt\"\ntree main\n  run later");
    let guard = game.guard_from("hopeful.bt");
    assert!(until_logged(&mut game, "hopeful.bt:1:5").contains("cannot read"));
    game.write("later.bt", "tree later\n  patrol speed=\"");
    until_logged(&mut game, "later.bt:2:");
    game.write("later.bt", "tree later\n  patrol speed=1");
    until_speed(&mut game, guard, 1.0);
}

#[test]
fn two_files_can_swap_which_uses_which() {
    let mut game = Game::watching();
    game.write("a.bt", "use \"b.bt\"\ntree a\n  run b");
    game.write("b.bt", "tree b\n  patrol speed=1");
    let guards = ["a.bt", "b.bt"].map(|path| game.guard_from(path));
    guards.into_iter().for_each(|guard| until_speed(&mut game, guard, 1.0));
    game.write("b.bt", "use \"a.bt\"\ntree b\n  run a");
    for speed in [2.0, 3.0] {
        game.write("a.bt", format!("tree a\n  patrol speed={speed}"));
        guards.into_iter().for_each(|guard| until_speed(&mut game, guard, speed));
    }
}

#[test]
fn a_tree_cannot_use_a_file_outside_the_assets() {
    let mut game = Game::new();
    game.write("../private.bt", "tree private\n  patrol speed=1");
    game.write("nosy.bt", "use \"../private.bt\"\ntree main\n  run private");
    let tree: Handle<TreeAsset> = game.server().load("nosy.bt");
    game.until(|game| game.server().load_state(&tree).is_failed());
    assert!(until_logged(&mut game, "nosy.bt:1:5").contains("outside the asset folder"));
}

const XML: &str = r#"<root BTCPP_format="4"><BehaviorTree ID="t"><patrol speed="2"/></BehaviorTree></root>"#;

#[test]
fn every_format_loads_from_a_file_of_any_name() {
    let (mut game, tree) = (Game::new(), Tree::parse("tree t\n  patrol speed=2").unwrap());
    game.write("t.xml", XML);
    game.write("t.btproj", r#"<root BTCPP_format="4" main_tree_to_execute="t"><include path="t.xml"/></root>"#);
    for (path, format) in [("t.json", Format::Behavior3), ("t.btp", Format::Postfix), ("t.btb", Format::Bytecode)] {
        game.write(path, tree.to_bytes(format).unwrap());
    }
    for path in ["t.xml", "t.btproj", "t.json", "t.btp", "t.btb"] {
        let guard = game.guard_from(path);
        until_speed(&mut game, guard, 2.0);
    }
}

#[test]
fn json_and_xml_at_large_are_left_to_other_loaders() {
    let game = Game::new();
    let is_claimed = |path: &'static str| {
        let loader = pin!(game.server().get_path_asset_loader(path));
        matches!(loader.poll(&mut Context::from_waker(Waker::noop())), Poll::Ready(Ok(_)))
    };
    assert_eq!(["a.bt", "a.bt.json", "a.bt.xml"].map(is_claimed), [true; 3]);
    assert_eq!(["level.json", "map.xml"].map(is_claimed), [false; 2]);
}

const META: &str =
    r#"(meta_format_version: "1.0", asset: Load(loader: "bevy_gumption::asset::TreeLoader", settings: ()))"#;

#[test]
fn an_edit_of_a_used_file_that_has_a_meta_file_reaches_its_users() {
    let mut game = Game::watching();
    game.write("user.bt", "use \"with_meta.bt\"\ntree main\n  run gait");
    game.write("user.bt.meta", META);
    game.write("with_meta.bt", "tree gait\n  patrol speed=1");
    game.write("with_meta.bt.meta", META);
    let guard = game.guard_from("user.bt");
    until_speed(&mut game, guard, 1.0);
    game.write("with_meta.bt", "tree gait\n  patrol speed=2");
    until_speed(&mut game, guard, 2.0);
    assert_eq!(logged("with_meta.bt"), [""; 0]);
}

fn processed(has_processor: bool, files: &[(&str, &str)]) -> Game {
    let assets = AssetPlugin {
        mode: AssetMode::Processed,
        use_asset_processor_override: Some(has_processor),
        watch_for_changes_override: Some(has_processor),
        ..Default::default()
    };
    Game::of(AgentPlugin::default(), assets, files)
}

#[test]
fn processed_trees_find_the_files_that_they_use_also_once_the_game_is_shipped() {
    let main = "use \"lib/stride.bt\"\nuse \"lib/t.xml\"\ntree main\n  parallel\n    run stride\n    run t";
    let stride = "tree stride\n  patrol speed=1";
    let files = [("main.bt", main), ("lib/stride.bt", stride), ("lib/t.xml", XML), ("lib/level.json", "[]")];
    let mut game = processed(true, &files);
    let guard = game.guard_from("main.bt");
    until_speed(&mut game, guard, 3.0);
    game.write("lib/stride.bt", stride.replace('1', "2"));
    until_speed(&mut game, guard, 4.0);
    game.write("lib/t.xml", XML.replace('2', "3"));
    until_speed(&mut game, guard, 5.0);

    let mut shipped = processed(false, &[]);
    for path in files.iter().flat_map(|(path, _)| [path.to_string(), format!("{path}.meta")]) {
        let path = format!("../processed/{path}");
        shipped.write(&path, fs::read(game.folder.path().join("assets").join(&path)).unwrap());
    }
    let (guard, folder) = (shipped.guard_from("main.bt"), shipped.server().load_folder("lib"));
    until_speed(&mut shipped, guard, 5.0);
    shipped.until(|game| game.server().is_loaded_with_dependencies(&folder));
}

#[test]
fn a_used_file_that_the_processor_passes_over_is_an_error() {
    let mut game =
        processed(true, &[("odd.bt", "use \"odd.txt\"\ntree main\n  running"), ("odd.txt", "tree a\n  running")]);
    game.guard_from("odd.bt");
    assert!(until_logged(&mut game, "odd.bt:1:5").contains("passes over files with this ending"));
}

/// A tree that shows its version in `$version`. Only a guard can run one that has `task`.
fn version(number: i32, task: &str) -> String {
    format!("tree common\n  key $version int global\n  sequence\n    set $version = {number}\n    {task}")
}

fn game_with_clerks() -> Game {
    let mut game = Game::watching();
    game.app.add_plugins(AgentPlugin::<Clerk>::default());
    game
}

fn clerk_from(game: &mut Game, path: &'static str) -> Entity {
    let agent = Agent::<Clerk>::new(game.server().load(path));
    game.world().spawn(agent).id()
}

fn versions(game: &mut Game, guard: Entity, clerk: Entity) -> [Option<i32>; 2] {
    game.frame();
    [game.agent(guard).get("version"), game.world().get::<Agent<Clerk>>(clerk).unwrap().get("version")]
}

/// Fails if the two differ in any frame on the way.
#[track_caller]
fn until_both_have(game: &mut Game, guard: Entity, clerk: Entity, number: i32) {
    game.until(|game| {
        let [of_guard, of_clerk] = versions(game, guard, clerk);
        assert!(of_guard == of_clerk || of_guard.is_none() || of_clerk.is_none(), "{of_guard:?} and {of_clerk:?}");
        [of_guard, of_clerk] == [Some(number); 2]
    });
}

#[test]
fn an_edit_goes_live_for_all_actors_or_for_none() {
    let mut game = game_with_clerks();
    game.write("both.bt", version(1, "success"));
    let (guard, clerk) = (game.guard_from("both.bt"), clerk_from(&mut game, "both.bt"));
    until_both_have(&mut game, guard, clerk, 1);

    game.write("both.bt", version(2, "say! hello"));
    let entry = until_logged(&mut game, "both.bt:5:5");
    assert!(entry.contains("Clerk`, so all agents go on with the old one"), "{entry}");
    assert_eq!(versions(&mut game, guard, clerk), [Some(1); 2]);

    game.write("both.bt", version(3, "success"));
    until_both_have(&mut game, guard, clerk, 3);
    let late = (game.guard_from("both.bt"), clerk_from(&mut game, "both.bt"));
    assert_eq!(versions(&mut game, late.0, late.1), [Some(3); 2]);
    assert_eq!(game.heard(), "");
}

#[test]
fn an_actor_that_comes_after_a_refused_edit_gets_the_live_tree() {
    let mut game = game_with_clerks();
    game.write("late.bt", version(1, "success"));
    let clerk = clerk_from(&mut game, "late.bt");
    game.until(|game| game.world().get::<Agent<Clerk>>(clerk).unwrap().status().is_some());
    game.write("late.bt", version(2, "say! hello"));
    until_logged(&mut game, "late.bt:5:5");
    let guard = game.guard_from("late.bt");
    assert_eq!(versions(&mut game, guard, clerk), [Some(1); 2]);
}

#[test]
fn an_actor_that_never_ran_a_tree_holds_up_no_edit() {
    let mut game = game_with_clerks();
    game.write("guards.bt", version(1, "say! hello"));
    let (guard, clerk) = (game.guard_from("guards.bt"), clerk_from(&mut game, "guards.bt"));
    game.until(|game| versions(game, guard, clerk) == [Some(1), None]);
    game.write("guards.bt", version(2, "say! hello"));
    game.until(|game| versions(game, guard, clerk) == [Some(2), None]);
    game.write("guards.bt", version(3, "success"));
    until_both_have(&mut game, guard, clerk, 3);
}

fn user_of(path: &str) -> String {
    format!("use \"{path}\"\ntree main\n  key $version int\n  run common")
}

#[test]
fn an_edit_of_a_used_file_goes_live_in_all_its_users_or_in_none() {
    let mut game = game_with_clerks();
    game.write("library.bt", version(1, "success"));
    game.write("clerk.bt", user_of("library.bt"));
    // Bevy reloads the guard's file, and the plugin the clerk's, at different times.
    let (guard, clerk) = (game.guard_from("library.bt"), clerk_from(&mut game, "clerk.bt"));
    until_both_have(&mut game, guard, clerk, 1);

    game.write("library.bt", version(2, "say! hello"));
    until_logged(&mut game, "library.bt:5:5");
    assert_eq!(versions(&mut game, guard, clerk), [Some(1); 2]);
    game.write("library.bt", version(3, "success"));
    until_both_have(&mut game, guard, clerk, 3);
    assert_eq!(game.heard(), "");
}

#[test]
fn a_refused_edit_goes_live_once_the_tree_that_refused_it_is_unloaded() {
    let mut game = game_with_clerks();
    game.write("refused.bt", version(1, "success"));
    game.write("guard.bt", user_of("refused.bt"));
    game.write("clerk.bt", user_of("refused.bt"));
    let (guard, clerk) = (game.guard_from("guard.bt"), clerk_from(&mut game, "clerk.bt"));
    until_both_have(&mut game, guard, clerk, 1);
    game.write("refused.bt", version(2, "say! hello"));
    until_logged(&mut game, "refused.bt:5:5");
    assert_eq!(versions(&mut game, guard, clerk), [Some(1); 2]);

    game.world().despawn(clerk);
    game.until(|game| game.agent(guard).get("version") == Some(2));
}
