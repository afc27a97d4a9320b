//! Debugs the example in a real Godot. `test.sh` says where those are.

use std::{
    env, fs,
    path::PathBuf,
    process::{Child, Command},
    thread,
    time::{Duration, Instant},
};

use gumption_link::{
    Directory, Game,
    message::{Cursor, Run, Search},
};

struct Godot(Child);

impl Drop for Godot {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[track_caller]
fn until<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(120);
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(Instant::now() < deadline, "it never came");
        thread::sleep(Duration::from_millis(20));
    }
}

fn given(name: &str) -> PathBuf {
    env::var_os(name).expect("run this test with test.sh").into()
}

fn start(arguments: &[&str]) -> (Godot, Game) {
    let mut command = Command::new(given("GODOT"));
    let godot = Godot(command.arg("--path").arg(given("GODOT_PROJECT")).args(arguments).spawn().unwrap());
    let games = || Directory::at(given("GUMPTION_LINKS")).games().into_iter();
    let game = until(|| games().find(|game| game.process == godot.0.id()));
    assert_eq!(game.name, "The Vault");
    (godot, game)
}

#[test]
fn the_debugger_finds_the_agents_of_a_game_that_has_paused_itself() {
    let (_godot, game) = start(&["--script", "paused.gd"]);
    until(|| {
        game.look(Cursor::default()).unwrap();
        let found = game.find(Search { words: "name:boris".into(), most_listed: 10, ..Search::default() }).unwrap();
        (found.known == 6 && found.listed.first()?.position == Some([500.0, 530.0])).then_some(())
    });
}

#[test]
fn the_debugger_finds_pauses_and_reloads_the_example() {
    let (_godot, game) = start(&[]);
    let look = || game.look(Cursor::default()).unwrap();
    let agents = || {
        look();
        game.find(Search { most_listed: 10, ..Search::default() }).unwrap().listed
    };

    let boris = until(|| agents().into_iter().find(|agent| agent.name == "Boris" && agent.position.is_some()));
    let file = given("GODOT_PROJECT").join("ai/guard.bt").canonicalize().unwrap();
    assert_eq!(look().behaviors[0].files[0], file.to_string_lossy());

    game.watch(Some(boris.id)).unwrap();
    game.run(Run::Pause).unwrap();
    until(|| Some(look()).filter(|state| state.is_paused && state.still_for > Duration::from_millis(300)));
    let held = look().watched.unwrap().cursor;
    game.run(Run::Step).unwrap();
    until(|| Some(look()).filter(|state| state.is_paused && state.watched.as_ref().unwrap().cursor != held));
    game.run(Run::Free).unwrap();

    let text = fs::read_to_string(&file).unwrap();
    fs::write(&file, text.replace("run rounds from=$post to=$beat speed=$pace", "running")).unwrap();
    game.reload(boris.behavior, &file).unwrap();
    until(|| agents().into_iter().find(|agent| agent.name == "Boris" && agent.doing == "running"));
}
