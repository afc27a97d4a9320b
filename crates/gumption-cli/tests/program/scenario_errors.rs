//! What is said of a scenario that cannot be read or played.

use crate::harness::{Folder, Ran};

#[track_caller]
fn refused(tree: &str, fields: &str) -> Ran {
    Folder::with_scenario(tree, fields).run("run --scenario s.json --json --ticks 2").exits(1)
}

#[test]
fn a_wrong_field_is_pointed_at_and_explained() {
    let cases = [
        (r#""secnds": 1"#, 1, "did you mean `seconds`?"),
        (r#""expect": [{"call": []}]"#, 13, "did you mean `calls`?"),
        (r#""expect": [{"status": "Running"}]"#, 23, "did you mean `running`?"),
        (r#""seconds": -0.5"#, 12, "time cannot be negative"),
        (r#""seconds": [1, 1e10]"#, 16, "the clock cannot pass 292 years"),
        (r#""seconds": 1e999"#, 12, "expected a number of seconds"),
        (r#""seconds": null"#, 12, "expected a number of seconds"),
        (r#""seconds": NaN"#, 12, "not valid JSON"),
        (r#""seconds": 1, "#, 13, "not valid JSON: remove this trailing comma"),
        (r#""seconds": [1,]"#, 14, "not valid JSON: remove this trailing comma"),
        (r#""seconds": 1, // long"#, 15, "JSON has no comments"),
        (r#""seconds": []"#, 12, "at least one number"),
        (r#""scores": {"a": []}"#, 17, "at least one number"),
        (r#""script": {"é": ""}"#, 17, "at least one letter"),
        (r#""script": {"a": "SX"}"#, 17, "`X` is not a result"),
        (r#""script": {"a": "S", "a": "F"}"#, 22, "`a` is given twice"),
        (r#""conditions": ["a"], "instant": ["a"]"#, 34, "in both `conditions` and `instant`"),
        (r#""budget": 0"#, 11, "at least 1 step"),
        (r#""resets": [-1]"#, 12, "expected a whole number"),
        (r#""variables": {"a": []}"#, 20, "expected text, a number, true or false"),
        (r#""blackboard": {"ammo": 3}"#, 16, "the tree has no key `$ammo`"),
    ];
    for (fields, column, message) in cases {
        refused("tree t\n  success", fields).says(message).says(&format!("s.json:2:{column}\n"));
    }
}

#[test]
fn a_file_that_is_no_scenario_is_refused() {
    let deep = format!("{{\"tree\": {}", "[".repeat(100_000));
    let cases: [(&[u8], _); 6] = [
        (b"", "not valid JSON"),
        (deep.as_bytes(), "not valid JSON"),
        (b"[]", "expected an object"),
        (b"{}", "needs the field `tree`"),
        (b"{\"tree\": \"caf\xe9.bt\"}", "not UTF-8 or UTF-16"),
        (b"{\"tree\": \"gone.bt\", \"main\": \"x\", \"expect\": []}", "cannot read gone.bt"),
    ];
    for (contents, message) in cases {
        Folder::new().with("s.json", contents).run("run --scenario s.json").exits(1).says(message);
    }
}

#[test]
fn a_call_that_the_script_cannot_answer_ends_the_run() {
    let ran = refused("tree t\n  ask?", r#""script": {"ask": "SR"}"#);
    assert_eq!(ran.stdout.lines().count(), 1);
    ran.says("the condition `ask` cannot return R").says("s.json:2:19").says("in tick 1");

    refused("tree t\n  fire!", r#""script": {"fire": "R"}"#).says("the instant `fire` cannot return R");
    refused("tree t\n  ask?", r#""script": {"ask?": "S"}"#).says("`script` has no entry").says(r#"write "ask", not"#);
    refused("tree t\n  utility\n    option x\n      consider want\n      success", r#""seed": 1"#)
        .says("the scorer `want` was called, but `scores` has no entry");
}

#[test]
fn a_tick_that_never_settles_is_given_up() {
    for fields in [r#""settle": true"#, r#""budget": 99999999999"#] {
        refused("tree t\n  repeat compat.eager\n    success", fields).says("still not decided after 10000000 steps");
    }
}

#[test]
fn what_the_scenario_leaves_open_is_asked_for() {
    refused("tree t\n  wait <rest>", r#""seed": 1"#).says(r#""variables": {"rest": VALUE}"#);
    refused("tree guard\n  success", r#""main": "gaurd""#).says("did you mean `guard`?");
    Folder::with_scenario("tree t\n  success", r#""seed": 1"#).run("run --scenario s.json").exits(1).says("--ticks N");
}
