//! `--save`, `--load` and `--trees`. Each run is a process of its own.

use std::{fs, process::Stdio};

use gumption::Save;

use crate::harness::Folder;

/// Runs a game in legs that end at `times`, each from the save of the last, and again without a break.
fn assert_cuts_change_nothing(game: &str, times: &[&str]) {
    let (folder, end) = (Folder::new(), times[times.len() - 1]);
    let bytes = |name| fs::read(folder.path().join(name)).unwrap();
    for seed in 0..3 {
        let unbroken = folder.run(&format!("demo {game} --seed {seed} --time {end} --save unbroken")).exits(0).stdout;
        let (mut story, mut summary) = (String::new(), String::new());
        for (leg, time) in times.iter().enumerate() {
            let start = if leg == 0 { format!("--seed {seed}") } else { "--load cut".into() };
            let ran = folder.run(&format!("demo {game} {start} --time {time} --save cut")).exits(0);
            assert_eq!(ran.stderr, "", "{game} {seed} lost something before {time}");
            let (events, figures) = ran.stdout.split_at(ran.stdout.rfind("\n\n").map_or(0, |gap| gap + 1));
            story += events;
            summary = figures.into();
        }
        assert!(story.lines().count() > 10, "{story}");
        assert_eq!(story + &summary, unbroken, "{game} {seed}");
        assert!(bytes("cut") == bytes("unbroken"), "{game} {seed} ends in another state");
    }
}

#[test]
fn the_overworld_ends_as_an_unbroken_run_does() {
    assert_cuts_change_nothing("overworld", &["0s", "5h", "31h", "100h", "237h", "400h", "480h"]);
}

/// The cuts fall while planks are reserved, requests back off, colonists eat, and the cart is about to come.
#[test]
fn the_colony_ends_as_an_unbroken_run_does() {
    assert_cuts_change_nothing("colony", &["0s", "1.3s", "6.55s", "11s", "21.7s", "33s", "39.95s", "47s", "70s"]);
}

#[test]
fn the_guard_and_the_lumberjack_end_as_unbroken_runs_do() {
    assert_cuts_change_nothing("guard", &["3s", "7.4s", "20s", "41s", "60s"]);
    assert_cuts_change_nothing("lumberjack", &["0.4s", "4s", "9.3s", "22s", "31.3s", "40s", "57s"]);
}

#[test]
fn the_squads_end_as_unbroken_runs_do() {
    assert_cuts_change_nothing("stealth", &["0s", "3.04s", "7.4s", "12s", "17.6s", "23s", "30s"]);
}

#[test]
fn a_file_that_is_not_a_whole_save_of_this_game_is_refused() {
    #[derive(serde::Serialize, serde::Deserialize)]
    struct File {
        game: String,
        version: u32,
        state: Save,
    }

    let folder = Folder::new();
    folder.run("demo guard --time 5s --save good").exits(0);
    let good = Save::read(folder.path().join("good")).unwrap();
    let (bytes, file) = (good.as_bytes(), good.data::<File>().unwrap());
    let mut flipped = bytes.to_vec();
    flipped[bytes.len() / 2] ^= 1;
    let folder = folder
        .with("flipped", flipped)
        .with("short", &bytes[..bytes.len() - 1])
        .with("empty", "")
        .with("foreign", Save::from_data(&7).unwrap().as_bytes())
        .with("newer", Save::from_data(&File { version: file.version + 1, ..file }).unwrap().as_bytes());
    for (name, error) in [
        ("flipped", "flipped: the save is damaged"),
        ("short", "short: the save is damaged or cut short"),
        ("empty", "empty: this is not a gumption save"),
        ("foreign", "foreign: this is a gumption save, but not of a demo"),
        ("newer", "newer: the save is from version 2 of the game"),
        ("absent", "cannot read absent"),
    ] {
        folder.run(&format!("demo guard --load {name} --save good")).exits(1).says(error);
    }
    assert_eq!(Save::read(folder.path().join("good")).unwrap(), good);
    folder.run("demo colony --load good").exits(1).says("good: this is a save of `guard`, not of `colony`");
    folder.run("demo --seed 1 guard --load good").exits(1).says("cannot go with --load");
    folder.run("demo overworld --parties 2 --load good").exits(1).says("cannot go with --load");
    folder.run("demo guard --load good --time 2s").exits(0).says("at 5.0s already");
    folder.run("demo guard --time 1s --save no/folder").exits(1).says("cannot write no/folder");
}

#[test]
fn a_reader_that_leaves_does_not_cut_the_save_short() {
    let folder = Folder::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert!(folder.command("demo guard --save end").stdout(Stdio::from(writer)).status().unwrap().success());
    folder.run("demo guard --load end").exits(0).says("at 60.0s already");
}

#[test]
fn a_missing_tree_is_written_and_an_edited_one_is_used() {
    let folder = Folder::new();
    let usual = folder.run("demo guard").exits(0).says("A chase starts").stdout;
    assert_eq!(folder.run("demo guard --trees my/trees").exits(0).stdout, usual);

    let tree = fs::read_to_string(folder.path().join("my/trees/guard.bt")).unwrap();
    let folder = folder.with("my/trees/guard.bt", tree.replace("initial=4", "initial=0"));
    folder.run("demo guard --trees my/trees").exits(0).says("chases  0");
    let folder = folder.with("my/trees/guard.bt", tree.replace("chase speed", "chace speed"));
    folder.run("demo guard --trees my/trees").exits(1).says("guard.bt:14").says("did you mean `chase`?");
    folder.run("demo guard --trees my/trees/guard.bt").exits(1).says("cannot write my/trees/guard.bt");
}

#[test]
fn a_save_goes_on_with_an_edited_tree_and_says_what_it_lost() {
    let folder = Folder::new().with("trees/guard.bt", "tree guard\n  walk to=west speed=1");
    folder.run("demo guard --time 1s --save early").exits(0);
    folder.run("demo guard --load early --trees trees").exits(0).says("dropped: `$post`").says("chases  0");
}
