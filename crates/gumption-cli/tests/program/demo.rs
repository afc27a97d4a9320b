use crate::harness::Folder;

#[test]
fn with_no_terminal_a_game_prints_its_story_and_a_summary() {
    let folder = Folder::new();
    folder.run("demo guard").exits(0).says("A chase starts").says("coins taken");
    folder.run("demo colony").exits(0).says("no material").says("requests left  0");
    folder.run("demo lumberjack --headless").exits(0).says("The shotgun kills").says("wolves killed");
    folder.run("demo overworld").exits(0).says("day 20").says("dungeons cleared");
    folder.run("demo stealth").exits(0).says("Over here!").says("safes emptied");
}

#[test]
fn the_options_shape_the_run_wherever_they_stand() {
    let story = |line| Folder::new().run(line).exits(0).stdout;
    let run = story("demo overworld --seed 3 --time 48h");
    assert_eq!(story("demo --seed 3 --time 48h overworld"), run);
    assert_ne!(story("demo overworld --seed 4 --time 48h"), run);
    assert!(run.contains("day 2") && !run.contains("day 4"));
    assert!(story("demo overworld --seed 3 --time 48h --parties 50").len() > 5 * run.len());
}

#[test]
fn a_wrong_game_or_option_is_named() {
    let folder = Folder::new();
    folder.run("demo").exits(2).says("overworld").says("lumberjack");
    folder.run("demo overwrld").exits(2).says("similar").says("overworld");
    folder.run("demo guard --parties 2").exits(2).says("--parties");
    folder.run("demo guard --time -1").exits(2).says("negative");
    folder.run("demo guard --seed -1").exits(2).says("invalid value '-1' for '--seed");
    for count in ["0", "-1", "10001", "many"] {
        folder.run(&format!("demo overworld --parties {count}")).exits(2).says("from 1 to 10000");
    }
}

#[test]
fn each_game_can_be_recorded_and_does_what_its_tree_file_does() {
    for (game, time, character) in
        [("guard", "20s", 1), ("lumberjack", "30s", 1), ("colony", "20s", 2), ("overworld", "96h", 3)]
    {
        let (folder, demo) = (Folder::new(), format!("demo {game} --trees . --time {time}"));
        let story =
            folder.run(&format!("{demo} --record r --character {character}")).exits(0).says("Recorded ticks 0 to");
        assert_eq!(story.stdout, folder.run(&demo).stdout);
        folder.run("replay r").exits(0).says("The replay made the recorded decisions");
        folder.run(&format!("replay r --tree {game}.bt")).exits(0).says("does the same");
        // From tick 7 it needs a saved agent, and the overworld's holds an object.
        for (from, notice) in [(0, ""), (7, "The scenario's tick 0 is the recording's tick 7.\n")] {
            let made = folder.run(&format!("replay r --to-scenario --from {from} --tree {game}.bt -o s.json")).exits(0);
            assert_eq!(made.stderr, notice, "{game}");
            folder.run("test s.json").exits(0);
        }
    }
    Folder::new().run("demo guard --record r --character 2").exits(1).says("there is no character 2: this game has 1");
}

#[test]
fn a_recording_of_the_cook_replays_and_says_why_it_has_its_plan() {
    let folder = Folder::new();
    folder.run("demo lumberjack --trees . --time 60s --record r --character 2").exits(0).says("The cook plans again");
    folder.run("why r --tick 9").exits(0).says("`achieve $meal` planned").says("the cheapest way, at 13");
    folder.run("why r take_logs --tick 0").exits(0).says("`$logs >= 3` would be false ($logs was 0)");
    folder.run("replay r").exits(0).says("The replay made the recorded decisions");
    folder.run("replay r --tree lumberjack.bt --main cook").exits(0).says("does the same");
    for from in [0, 7] {
        folder
            .run(&format!("replay r --to-scenario --from {from} --tree lumberjack.bt --main cook -o s.json"))
            .exits(0);
        folder.run("test s.json").exits(0);
    }
}

/// The others' claims and shouts, a stun and slow motion are all in its recording.
#[test]
fn one_guard_of_a_squad_can_be_replayed_alone() {
    let folder = Folder::new();
    folder.run("demo stealth --trees . --time 30s --record r --character 3").exits(0).says("You stun Cy");
    folder.run("replay r").exits(0).says("The replay made the recorded decisions");
    folder.run("replay r --tree stealth.bt").exits(0).says("does the same");
    folder.run("why r --tick 180").exits(0).says("in `combat` because").says("`swing` was paused");
    // `pick_corner!` draws from the stream that later gives a cooldown its length.
    for character in 1..=2 {
        folder.run(&format!("demo stealth --time 30s --record r --character {character}")).exits(0);
        assert_eq!(folder.run("replay r --to-scenario -o s.json").exits(0).stderr, "");
        folder.run("test s.json").exits(0);
    }
}
