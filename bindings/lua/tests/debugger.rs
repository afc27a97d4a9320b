//! Debugs the example in a real LÖVE. `test.sh` gives it a screen, and says where a copy of the example is.

use std::{
    env, fs,
    path::PathBuf,
    process::{Child, Command},
    thread,
    time::{Duration, Instant},
};

use gumption_link::{
    Directory,
    message::{Cursor, Run, Search},
};

struct Love(Child);

impl Drop for Love {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[track_caller]
fn until<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(120);
    let mut attempts = std::iter::repeat_with(|| {
        thread::sleep(Duration::from_millis(20));
        attempt()
    });
    attempts.find(|found| found.is_some() || Instant::now() > deadline).flatten().expect("it never came")
}

#[test]
fn the_debugger_finds_pauses_and_reloads_the_example() {
    let given = |name| PathBuf::from(env::var_os(name).expect("run this test with test.sh"));
    let love = Love(Command::new("love").arg(given("EXAMPLE")).arg("--debug").spawn().unwrap());
    let games = || Directory::at(given("GUMPTION_LINKS")).games().into_iter();
    let game = until(|| games().find(|game| game.process == love.0.id() && game.name == "The Pasture"));
    let look = || game.look(Cursor::default()).unwrap();
    let agents = || {
        look();
        game.find(Search { most_listed: 20, ..Search::default() }).unwrap().listed
    };

    // One is of a crowd, and the other alone.
    for (name, file) in [("Ada", "sheep.bt"), ("the wolf", "wolf.bt")] {
        let agent = until(|| agents().into_iter().find(|agent| agent.name == name && agent.position.is_some()));
        game.watch(Some(agent.id)).unwrap();
        game.run(Run::Pause).unwrap();
        until(|| Some(look()).filter(|state| state.is_paused && state.still_for > Duration::from_millis(300)));
        let held = look().watched.unwrap().cursor;
        game.run(Run::Step).unwrap();
        until(|| Some(look()).filter(|state| state.is_paused && state.watched.as_ref().unwrap().cursor != held));
        game.run(Run::Free).unwrap();

        let file = given("EXAMPLE").join(file).canonicalize().unwrap();
        fs::write(&file, "tree main\n  prowl speed=0").unwrap();
        game.reload(agent.behavior, &file).unwrap();
        until(|| agents().into_iter().find(|agent| agent.name == name && agent.doing.starts_with("prowl")));
    }
}
