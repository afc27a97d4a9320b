//! A page that is slow, gone or was never there.

use gumption::{Badge, DebugLink};
use gumption_link::{
    Directory,
    message::{Mark, Run},
};

use crate::support::*;

#[test]
fn with_no_page_no_agent_is_asked_anything() {
    let rig = Rig::new(GUARD);
    let mut agent = rig.behavior.spawn();
    agent.describe(|| -> Badge { unreachable!() });
    agent.tick(SECOND, &mut Body::default());
    assert_eq!(rig.find("").known, 0);
}

#[test]
fn a_page_that_goes_away_lets_go_of_the_game() {
    let rig = Rig::new(GUARD);
    let mut agent = rig.watched_and_held();
    rig.mark(&[(SEES, Mark::Result(true))]);
    rig.game.run(Run::Pause).unwrap();
    agent.tick(SECOND, &mut Body::default());

    agent.tick(SECOND, &mut Body::default());
    assert_eq!(doing(&agent), "wait 2s");
    let sight = rig.look();
    assert!(!sight.is_paused && sight.watched.is_none());
}

#[test]
fn a_slow_page_gets_only_the_latest_ticks() {
    let rig = Rig::new(GUARD);
    let mut agent = rig.watched();
    agent.tick(SECOND, &mut Body::default());
    let cursor = rig.look().watched.unwrap().cursor;
    for tick in 0..30_000 {
        agent.tick(SECOND, &mut Body::default());
        if tick % 500 == 0 {
            rig.find("");
        }
    }
    let watched = rig.game.look_since(vec![cursor]).unwrap().watched.unwrap();
    assert!(watched.is_new && watched.recording.len() < 1_100_000, "{}", watched.recording.len());
    let ticks = gumption::record::Recording::from_bytes(&watched.recording).unwrap().ticks();
    assert!(ticks.start > 0 && ticks.end == 30_001, "{ticks:?}");
}

#[test]
fn the_link_stays_open_as_long_as_its_behavior_and_then_leaves_nothing() {
    let Rig { link, behavior, game, folder } = Rig::new(GUARD);
    drop(link);
    assert_eq!(game.look_since(Vec::new()).unwrap().behaviors[0].name, "guard");
    drop(behavior);
    eventually(|| folder.path().read_dir().unwrap().count() == 1);
    assert_eq!(Directory::at(folder.path()).games(), []);
}

#[test]
fn the_files_of_a_game_that_died_are_cleared_away() {
    let (alive, dead) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let _link = DebugLink::named_in("game", alive.path()).unwrap();
    for file in alive.path().read_dir().unwrap().flatten() {
        std::fs::copy(file.path(), dead.path().join(file.file_name())).unwrap();
    }
    assert_eq!(Directory::at(dead.path()).games(), []);
    assert_eq!(dead.path().read_dir().unwrap().count(), 0);
    assert_eq!(Directory::at(alive.path()).games()[0].name, "game");
}

#[test]
fn a_folder_that_cannot_be_written_is_named() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let error = DebugLink::named_in("game", file.path()).unwrap_err().to_string();
    assert!(error.starts_with(&format!("cannot write {}", file.path().display())), "{error}");
}
