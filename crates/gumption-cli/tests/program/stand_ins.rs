//! `gumption run FILE`

use serde_json::json;

use crate::harness::{Folder, GUARD, behavior3};

#[test]
fn the_notice_leads_a_trace_and_stays_out_of_json() {
    let folder = Folder::with_tree(GUARD);
    assert!(folder.run("run t.bt").exits(0).stdout.starts_with("No scenario was given, so stand-ins (seed 0)"));
    assert_eq!(folder.run("run t.bt --json").says("can_see?, chase, patrol").lines().len(), 60);
}

#[test]
fn the_seed_decides_the_run() {
    let folder = Folder::with_tree(GUARD);
    let [first, again, other] = [7, 7, 8].map(|seed| folder.run(&format!("run t.bt --json --seed {seed}")).lines());
    assert_eq!(first, again);
    assert_ne!(first, other);
}

#[test]
fn conditions_hold_for_a_while_and_actions_take_a_few_ticks() {
    let statuses = |tree| Folder::with_tree(tree).run("run t.bt --json --ticks 1000").column("status");
    let answers = statuses("tree t\n  ask?");
    let changes = answers.as_array().unwrap().windows(2).filter(|pair| pair[0] != pair[1]).count();
    assert!((20..=100).contains(&changes), "{changes} changes");

    let results = statuses("tree t\n  act");
    let [running, success, failure] = ["running", "success", "failure"]
        .map(|status| results.as_array().unwrap().iter().filter(|&result| result == status).count());
    assert!(running > 3 * success && success > 3 * failure && failure > 0, "{running}, {success}, {failure}");
}

#[test]
fn a_custom_composite_reaches_all_its_children() {
    let folder = Folder::with_tree(&behavior3("Roulette", &["A", "B", "C"]));
    let ran = folder.run("run t.bt --json --ticks 200").exits(0).says("random one on: Roulette");
    ran.says("start A").says("start B").says("start C");
}

#[test]
fn a_misspelt_keyword_gets_no_stand_in() {
    Folder::with_tree("tree t\n  selectr\n    a").run("run t.bt").exits(1).says("did you mean `selector`?");
}

#[test]
fn options_choose_the_tree_its_variables_and_its_time() {
    let folder = Folder::with_tree("tree a\n  failure\ntree b\n  wait <rest>");
    for dt in ["0.5", "500ms", "0.5s"] {
        let ran = folder.run(&format!("run t.bt --json --main b --var rest=1s --ticks 2 --dt {dt}"));
        assert_eq!(ran.column("status"), json!(["running", "success"]));
    }
    folder.run("run t.bt --main b").exits(1).says("--var rest=VALUE");
    folder.run("run t.bt --var rset=1s").exits(1).says("did you mean `rest`?");
}

#[test]
fn a_budget_suspends_ticks() {
    let folder = Folder::with_tree("tree t\n  repeat 5\n    success");
    assert_eq!(folder.run("run t.bt --json --ticks 1 --budget 1").column("suspended"), json!([true]));
}
