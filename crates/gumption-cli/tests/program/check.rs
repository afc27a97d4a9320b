//! `gumption check`

use gumption::{Plain, Registry, Setting};
use serde_json::json;

use crate::harness::{Folder, GUARD, behavior3};

#[test]
fn what_only_the_game_can_supply_is_no_error() {
    let folder = Folder::with_tree(GUARD).with("b3.json", behavior3("Custom", &["A"]));
    let ran = folder
        .run("check t.bt b3.json")
        .exits(0)
        .says("warning[unknown-task]: `Custom` is a composite or decorator of the game's own");
    assert_eq!(ran.stdout, "t.bt: ok\nb3.json: ok, with 1 warning\n");
}

#[test]
fn a_folder_is_searched_for_trees() {
    let folder = Folder::new().with("package.xml", "<package/>");
    folder.run("check .").exits(1).says("the folder . has no `.bt` or XML tree");

    let folder = folder.with("a.bt", GUARD).with("deep/b.bt", GUARD).with(".old/c.bt", "tree");
    assert_eq!(folder.run("check . --json").column("usable"), json!([true, true]));
    let folder = folder.with("broken.xml", "<root BTCPP_format=\"4\"><BehaviorTree");
    folder.run("check .").exits(1).says("broken.xml:1:24");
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

const DOUBTFUL: &str = "tree t\n  sequence\n    ready?\n    repeat\n      work\n    `é\\u{1b}`";

#[test]
fn warnings_fail_only_when_denied_and_hints_never() {
    let folder = Folder::with_tree(DOUBTFUL);
    let ran = folder.run("check t.bt").exits(0).says("t.bt: ok, with 1 warning and 1 hint");
    ran.says("hint[stale-condition]: `ready?`").says("warning[unreachable]").says("meta.allow=stale-condition");
    folder.run("check t.bt --deny-warnings").exits(1).says("t.bt: denied, with 1 warning and 1 hint");
    folder.run("check t.bt --deny-warnings --allow unreachable").exits(0).says("ok, with 1 hint");
    assert_eq!(folder.run("check t.bt --allow unreachable,stale-condition").exits(0).stderr, "");
    folder.run("check t.bt --allow unreachible").exits(2).says("similar value exists: 'unreachable'");
}

#[test]
fn json_has_one_line_for_each_file() {
    let folder = Folder::with_tree(DOUBTFUL);
    let ran = folder.run("check t.bt gone.bt --json --deny-warnings --allow stale-condition").exits(1);
    let lines: Vec<serde_json::Value> = ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let found = json!({
        "severity": "warning",
        "lint": "unreachable",
        "message": "`é\u{1b}` is never reached: the `repeat` before it never ends",
        "help": "move it up, let the branch before it pass control on, or remove it",
        "span": { "file": "t.bt", "line": 6, "column": 5, "end_line": 6, "end_column": 14 },
    });
    let steps = json!({ "most": 11, "unless": null });
    assert_eq!(
        lines[0],
        json!({ "file": "t.bt", "usable": true, "passed": false, "steps": steps, "diagnostics": [found] })
    );
    assert_eq!((lines.len(), &lines[1]["usable"], &lines[1]["steps"]), (2, &json!(false), &json!(null)));
    assert!(ran.stderr.is_empty() && !ran.stdout.contains('\u{1b}'));
}
