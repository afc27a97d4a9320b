//! `gumption check`

use gumption::{Plain, Registry, Setting};

use crate::harness::{Folder, GUARD, behavior3};

#[test]
fn what_only_the_game_can_supply_is_no_error() {
    let folder = Folder::with_tree(GUARD).with("b3.json", behavior3("Custom", &["A"]));
    let ran = folder
        .run("check t.bt b3.json")
        .exits(0)
        .says("warning: `Custom` is a composite or decorator of the game's own");
    assert_eq!(ran.stdout, "t.bt: ok\nb3.json: ok, with 1 warning\n");
}

#[test]
fn every_error_of_every_file_comes_at_once() {
    let folder = Folder::with_tree("tree t\n  sequence reactiv\n    wait 2x\n    invert").with("good.bt", GUARD);
    let ran = folder.run("check t.bt gone.bt good.bt").exits(1);
    assert_eq!(ran.stdout, "t.bt: not usable\ngone.bt: not usable\ngood.bt: ok\n");
    ran.says("did you mean `reactive`?").says("t.bt:3:10").says("t.bt:4:5").says("cannot read gone.bt");
}

#[test]
fn a_manifest_checks_tasks_and_their_settings() {
    let mut registry = Registry::<Plain<()>>::new();
    registry.bind("can_see").with(Setting::<f32>::new("range")).condition(|(), _| true);
    let folder = Folder::with_tree("tree t\n  sequence\n    can_se? range=1\n    can_see? range=far")
        .with("good.bt", "tree t\n  can_see? range=4")
        .with("tasks.json", registry.manifest().to_json());
    folder.run("check t.bt").exits(0);
    folder.run("check good.bt --tasks tasks.json").exits(0);
    folder.run("check t.bt --tasks tasks.json").exits(1).says("did you mean `can_see`?").says("`range` must be");
    folder.run("check good.bt --tasks gone.json").exits(1).says("cannot read gone.json");
}
