//! What `run --scenario --json` prints.

use serde_json::{Value, json};

use crate::harness::{Folder, GUARD, Ran, behavior3};

const ACT: &str = "tree t\n  act";

fn play(tree: &str, fields: &str, ticks: u32) -> Ran {
    Folder::with_scenario(tree, fields).run(&format!("run --scenario s.json --json --ticks {ticks}"))
}

#[test]
fn prints_every_field_for_each_entry_whatever_it_expects() {
    let fields = r#""seconds": 0.125, "script": {"can_see": "FS", "patrol": "R", "chase": "R", "extra": "S"},
        "expect": [{"status": "failure"}, {}]"#;
    let ran = Folder::with_scenario(GUARD, fields).run("run --scenario s.json --json").exits(0);
    let expected = [
        r#"{"status":"running","suspended":false,"active":["patrol"],"calls":["can_see=F","patrol=R"],"aborts":[],"#,
        r#""events":["test can_see F","start patrol 125ms R"],"#,
        "\"settings\":{\"can_see\":[{\"range\":4}],\"patrol\":[{\"speed\":1}]}}\n",
        r#"{"status":"running","suspended":false,"active":["chase"],"calls":["can_see=S","chase=R"],"#,
        r#""aborts":["patrol"],"events":["test can_see S","abort patrol","start chase 125ms R"],"#,
        "\"settings\":{\"can_see\":[{\"range\":4}],\"chase\":[{\"speed\":3}]}}\n",
    ];
    assert_eq!(ran.stdout, expected.concat());
}

#[test]
fn a_sure_instant_comes_after_the_abort_that_it_makes_certain_and_cannot_fail() {
    let tree = "tree t\n  selector\n    sequence\n      hurt?\n      flinch!\n    walk";
    let events = |fields: &str| play(tree, &format!(r#""script": {{"hurt": "FS", "walk": "R"{fields}"#), 2);
    assert_eq!(
        events(r#"}, "sure": ["flinch"]"#).column("events")[1],
        json!(["test hurt S", "abort walk", "do flinch S"])
    );
    assert_eq!(events(r#", "flinch": "S"}"#).column("events")[1], json!(["test hurt S", "do flinch S", "abort walk"]));
    events(r#", "flinch": "F"}, "sure": ["flinch"]"#).exits(1).says("`flinch` is `sure`, so it cannot return F");
    events(r#"}, "sure": ["flinsh"]"#).exits(1).says("did you mean `flinch`?");
}

#[test]
fn times_are_cycled_rounded_to_nanoseconds_and_printed_in_milliseconds() {
    let events = play(ACT, r#""seconds": [0.1875, 0.0000000006, 10, 0], "script": {"act": "R"}"#, 5).column("events");
    let expected = json!([
        ["start act 187.5ms R"],
        ["tick act 0.000001ms R"],
        ["tick act 10000ms R"],
        ["tick act 0ms R"],
        ["tick act 187.5ms R"]
    ]);
    assert_eq!(events, expected);
}

#[test]
fn calls_are_counted_by_name_over_nodes_and_kinds() {
    let tree = "tree t\n  sequence\n    `wait`?\n    invert\n      `wait`! 3 hard=true\n    `wait`";
    let events = play(tree, r#""seconds": 1, "script": {"wait": "SFR"}"#, 1).column("events");
    assert_eq!(events, json!([["test wait S", "do wait F", "start wait 1000ms R"]]));
}

#[test]
fn a_task_that_is_never_called_needs_no_script() {
    assert_eq!(
        play("tree t\n  selector\n    a\n    b", r#""script": {"a": "S"}"#, 1).column("calls"),
        json!([["a=S"]])
    );
}

#[test]
fn a_reset_opens_its_tick_with_aborts_and_waits_are_in_no_list() {
    let tree = "tree t\n  parallel\n    b\n    wait 9s\n    a";
    let ticks = play(tree, r#""seconds": 1, "script": {"a": "R", "b": "R"}, "resets": [1]"#, 2).lines();
    assert_eq!(ticks[1]["events"], json!(["abort b", "abort a", "start b 1000ms R", "start a 1000ms R"]));
    assert_eq!(ticks[1]["aborts"], json!(["a", "b"]));
    assert_eq!(ticks[1]["active"], json!(["b", "a"]));
}

#[test]
fn a_small_budget_suspends_unless_the_scenario_settles() {
    let tree = "tree t\n  sequence\n    a?\n    a?\n    act";
    let fields = r#""seconds": 1, "script": {"a": "S", "act": "S"}, "budget": 1"#;
    let cut = &play(tree, fields, 1).lines()[0];
    assert_eq!((&cut["status"], &cut["suspended"]), (&json!("running"), &json!(true)));
    let settled = &play(tree, &format!("{fields}, \"settle\": true"), 1).lines()[0];
    assert_eq!((&settled["status"], &settled["suspended"]), (&json!("success"), &json!(false)));
    assert_eq!(settled["events"], json!(["test a S", "test a S", "start act 1000ms S"]));
}

#[test]
fn scores_are_cycled_and_a_bad_one_is_told_as_a_fault() {
    let tree = "tree t\n  utility\n    option x\n      consider want\n      a\n    option y weight=0.5\n      b";
    let ran = play(tree, r#""seconds": 1, "scores": {"want": [0.9, 7]}, "script": {"a": "R", "b": "R"}"#, 2);
    let events = ran.says("option `x` got the score 7").column("events");
    assert_eq!(events, json!([["score want", "start a 1000ms R"], ["score want", "abort a", "start b 1000ms R"]]));
}

#[test]
fn imported_tasks_take_their_kind_from_the_scenario() {
    let tree = behavior3("MemSequence", &["Ask", "Do", "Declared"]);
    let fields = r#""seconds": 1, "conditions": ["Ask"], "instant": ["Do"], "blackboard": {},
        "script": {"Ask": "S", "Do": "S", "Declared": "R"}"#;
    assert_eq!(play(&tree, fields, 1).column("events"), json!([["test Ask S", "do Do S", "start Declared 1000ms R"]]));
}

#[test]
fn main_and_variables_shape_the_tree() {
    let tree = "tree first\n  failure\ntree second\n  repeat <times>\n    wait <rest>";
    let fields = r#""main": "second", "seconds": 1, "variables": {"rest": "1500ms", "times": 2}"#;
    assert_eq!(play(tree, fields, 3).column("status"), json!(["running", "running", "success"]));
}

#[test]
fn the_seed_decides_random_nodes() {
    let draws = |seed: Value| {
        let fields = format!(r#""seed": {seed}, "script": {{"a": "S", "b": "S"}}"#);
        play("tree t\n  random\n    a\n    b", &fields, 32).column("calls")
    };
    assert_eq!(draws(json!(0)), draws(Value::Null));
    assert_ne!(draws(json!(0)), draws(json!(u64::MAX)));
}

#[test]
fn files_from_windows_read_the_same() {
    let text = "{\r\n\"tree\": \"trees\\\\é.bt\",\r\n\"script\": {\"act\": \"F\"}, \"expect\": [{}]\r\n}\r\n";
    let marked = format!("\u{feff}{text}");
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let files = [
        marked.clone().into_bytes(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
    ];
    for bytes in files {
        let folder = Folder::new().with("in/trees/é.bt", ACT).with("in/s.json", bytes);
        assert_eq!(folder.run("run --scenario in/s.json --json").column("calls"), json!([["act=F"]]));
    }
}
