//! Debugs the example in a real Godot. `test.sh` says where those are.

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

#[test]
fn the_debugger_finds_pauses_and_reloads_the_example() {
    let given = |name| PathBuf::from(env::var_os(name).expect("run this test with test.sh"));
    let project = given("GODOT_PROJECT");
    let _godot = Godot(Command::new(given("GODOT")).arg("--path").arg(&project).spawn().unwrap());
    let game =
        until(|| Directory::at(given("GUMPTION_LINKS")).games().into_iter().find(|game| game.name == "The Vault"));
    let look = || game.look(Cursor::default()).unwrap();
    let agents = || {
        look();
        game.find(Search { most_listed: 10, ..Search::default() }).unwrap().listed
    };

    let boris = until(|| agents().into_iter().find(|agent| agent.name == "Boris" && agent.position.is_some()));
    let file = project.join("ai/guard.bt").canonicalize().unwrap();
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
