//! `gumption demo --debug`, as far as it needs no browser.

use std::{
    io::{BufRead, BufReader},
    process::Stdio,
    thread,
    time::Duration,
};

use gumption::record::Recording;
use gumption_link::{
    Directory,
    message::{Cursor, Run, Search},
};

use crate::harness::{Folder, Ran, Running, eventually};

#[test]
fn each_game_shows_its_characters_and_stands_still_after_a_step() {
    for name in ["guard", "overworld", "lumberjack", "colony", "stealth"] {
        let folder = Folder::new();
        let mut command = folder.command(&format!("demo {name} --debug --no-open --port 0"));
        command.env("GUMPTION_LINKS", folder.path()).env("TMPDIR", folder.path()).stdout(Stdio::piped());
        let mut running = Running(command.spawn().unwrap());
        let mut lines = BufReader::new(running.0.stdout.take().unwrap()).lines();
        let first = lines.next().unwrap().unwrap();
        assert!(first.contains(&format!("{name}.bt at http://127.0.0.1:")), "{first}");
        thread::spawn(|| lines.count());

        let game = Directory::at(folder.path()).games().remove(0);
        assert_eq!(game.name, name);
        // The lumberjack's last character is the cook, who has a plan under way.
        let most_listed = if name == "lumberjack" { 2 } else { 1 };
        let listed = || Some(game.find(Search { most_listed, ..Search::default() }).unwrap().listed);
        let agent = eventually(|| listed().filter(|listed| listed.len() == most_listed)?.pop());
        game.watch(Some(agent.id)).unwrap();
        game.run(Run::Step).unwrap();
        let paused = || Some(game.look(Cursor::default()).unwrap()).filter(|sight| sight.is_paused)?.watched;
        let watched = eventually(paused);
        assert!(!watched.agent.name.is_empty());
        assert_eq!(watched.agent.name == "The cook", name == "lumberjack");
        let recording = Recording::from_bytes(&watched.recording).unwrap();
        recording.replay().unwrap().seek(recording.ticks().end).unwrap();

        // The step in which it paused may hold another tick.
        let ends = [(); 3].map(|()| {
            thread::sleep(Duration::from_millis(150));
            paused().unwrap().cursor
        });
        assert_eq!(ends[1], ends[2], "{name}");
    }
}

#[test]
fn a_debugged_game_tells_the_same_story() {
    let folder = Folder::new();
    let mut command = folder.command("demo overworld --time 1h --debug --no-open --port 0 --trees ai");
    let debugged = Ran::from(command.env("GUMPTION_LINKS", folder.path()).env("TMPDIR", folder.path())).exits(0);
    let story = debugged.stdout.split_once("stop.\n").unwrap().1;
    assert_eq!(story, folder.run("demo overworld --time 1h").stdout);
}

#[test]
fn options_that_would_do_nothing_are_refused() {
    Folder::new().run("demo guard --no-open").exits(2).says("--debug");
    Folder::new().run("demo guard --debug --record a.rec").says("never ends").says("add --time");
}
