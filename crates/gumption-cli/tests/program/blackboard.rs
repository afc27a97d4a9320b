//! Keys, signals and targets, in scenarios and with stand-ins.

use serde_json::json;

use crate::harness::Folder;

const KEYS: &str = "tree t\n  key $rest duration\n  key $foe entity\n  key $name text\n  key $home\n  set $n += 1";
const HUNTER: &str = "tree t
  selector
    sequence\n      on hit\n      set $health -= 1
    sequence\n      check $health > 1
      utility\n        option attack each=foes into=$foe\n          consider threat\n          strike";

#[test]
fn values_are_read_as_their_keys_need_them() {
    let fields = r#""blackboard": {"n": 1, "rest": "2s", "foe": 7, "name": "2s", "home": [0.1, 0, 2]}"#;
    let folder = Folder::with_scenario(KEYS, fields);
    let expected =
        json!([{"n": 2, "rest": {"duration": "2s"}, "foe": {"entity": 7}, "name": "2s", "home": [0.1, 0.0, 2.0]}]);
    assert_eq!(folder.run("run --scenario s.json --json --ticks 1").column("blackboard"), expected);
    let set = "--set n=1 --set rest=2s --set foe=7 --set name=2s --set home=0.1,0,2";
    assert_eq!(folder.run(&format!("run t.bt --json --ticks 1 {set}")).column("blackboard"), expected);
}

#[test]
fn set_gives_a_parameter_of_the_entry_tree() {
    let folder = Folder::with_scenario("tree t step=2\n  set $n = $step * 10", r#""blackboard": {}"#);
    let keys = folder.run("run t.bt --json --ticks 1 --set step=3").column("blackboard");
    assert_eq!(keys, json!([{"n": 30, "step": 3}]));
}

#[test]
fn mistakes_are_named() {
    let cases = [
        (r#""blackboard": {"helth": 1}"#, "did you mean `$health`?"),
        (r#""blackboard": {"health": [1, 2]}"#, "expected a vector of three numbers"),
        (r#""writes": {"99": {"helth": 1}}"#, "did you mean `$health`?"),
        (r#""writes": {"health": 1}"#, "expected the number of a tick"),
        (r#""signals": {"99": ["hti"]}"#, "did you mean `hit`?"),
        (r#""blackboard": {"health": 2}"#, "`targets` has no entry"),
    ];
    for (fields, message) in cases {
        Folder::with_scenario(HUNTER, fields).run("run --scenario s.json --ticks 1").exits(1).says(message);
    }
    Folder::with_tree(KEYS).run("run t.bt --set rest=soon").exits(1).says("`$rest` holds a duration");
}

#[test]
fn expect_compares_the_keys_that_it_names() {
    let test = |keys| {
        let fields = format!(r#""blackboard": {{"n": 1}}, "expect": [{{"blackboard": {keys}}}]"#);
        Folder::with_scenario(KEYS, &fields).run("test s.json")
    };
    test(r#"{"n": 2.0, "foe": null}"#).exits(0);
    test(r#"{"n": 3}"#).exits(1).says("tick 0 differs in `$n`").says("actual: 2");
    test(r#"{"nmae": 3}"#).exits(1).says("did you mean `name`?");
}

#[test]
fn the_trace_shows_checks_sets_targets_and_faults() {
    let fields = r#""writes": {"1": {"health": 2}}, "signals": {"2": ["hit"]},
        "targets": {"foes": ["orc", "rat"]}, "scores": {"threat": [0.25, 0.5]}, "script": {"strike": "R"}"#;
    let folder = Folder::with_scenario(HUNTER, fields);
    let ran = folder.run("run --scenario s.json --ticks 3").exits(0).says("fault  t.bt:7:7: `$health` has no value");
    ran.says("check  $health > 1 yes").says("offer  attack \"rat\"").says("on hit yes").says("set    $health -= 1");
    let tick = &folder.run("run --scenario s.json --ticks 2 --json").lines()[1];
    assert_eq!((&tick["active"], &tick["blackboard"]["foe"]), (&json!(["strike"]), &json!("rat")));
}

#[test]
fn stand_ins_offer_targets_and_play_custom_nodes() {
    let folder = Folder::with_tree(HUNTER);
    folder.run("run t.bt --set health=2").exits(0).says("foes, strike, threat").says("offer  attack #3");
    assert_eq!(folder.run("run t.bt --set health=2 --agents 5 --json").lines()[0]["faults"], json!({}));
    let active = Folder::with_tree("tree t\n  patiently tries=3\n    act").run("run t.bt --json --ticks 1");
    assert_eq!(active.column("active"), json!([["act"]]));
}
