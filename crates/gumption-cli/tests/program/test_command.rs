//! `gumption test`

use crate::harness::{Folder, Ran, behavior3, command_in, workspace};

const PASSES: &str = r#"{"tree": "../t.bt", "expect": [{"status": "success"}]}"#;
const FAILS: &str = r#"{"tree": "../t.bt", "expect": [{"status": "failure"}]}"#;

/// In tick 1, `flee` displaces `work`.
fn expecting(entry: &str) -> Ran {
    let tree = "tree t\n  selector\n    sequence\n      danger?\n      flee\n    work";
    let script = r#""seconds": 1, "script": {"danger": "FS", "flee": "R", "work": "R"}"#;
    Folder::with_scenario(tree, &format!("{script}, \"expect\": [{{}},\n{entry}]")).run("test s.json")
}

#[test]
fn the_examples_pass() {
    Ran::from(&mut command_in(&workspace(), "test examples")).exits(0).says(" passed, 0 failed\n");
}

#[test]
fn right_expectations_pass() {
    let entry = r#"{"status": "running", "suspended": false, "active": ["flee"], "calls": ["danger=S", "flee=R"],
        "aborts": ["work"], "events": ["test danger S", "abort work", "start flee 1000ms R"]}"#;
    assert_eq!(expecting(entry).exits(0).stdout, "1 passed, 0 failed\n");
}

#[test]
fn each_field_can_fail_a_scenario() {
    let cases = [
        (r#"{"status": "success"}"#, "status", "success", "running"),
        (r#"{"suspended": true}"#, "suspended", "true", "false"),
        (r#"{"active": []}"#, "active", "[]", r#"["flee"]"#),
        (r#"{"calls": ["danger=S"]}"#, "calls", r#"["danger=S"]"#, r#"["danger=S", "flee=R"]"#),
        (r#"{"calls": ["danger=S", "flee=R"]}"#, "aborts", "[]", r#"["work"]"#),
        (r#"{"aborts": ["flee"]}"#, "aborts", r#"["flee"]"#, r#"["work"]"#),
        (r#"{"events": []}"#, "events", "[]", r#"["test danger S", "abort work", "start flee 1000ms R"]"#),
    ];
    for (entry, field, expected, actual) in cases {
        let ran = expecting(entry).exits(1).says(&format!("tick 1 differs in `{field}`")).says("s.json:3:1");
        ran.says(&format!("expected: {expected}\n")).says(&format!("actual: {actual}\n\n0 passed, 1 failed\n"));
    }
}

#[test]
fn folders_are_searched_in_order_and_other_json_is_passed_over() {
    let folder = Folder::with_tree("tree t\n  success")
        .with("b/fails.json", FAILS)
        .with("a/passes.JSON", PASSES)
        .with("a/broken.json", "{")
        .with(".editor/settings.json", "{}")
        .with("tree.json", behavior3("Sequence", &["A"]))
        .with("tasks.json", r#"{"gumption_tasks": 1, "tasks": []}"#);
    #[cfg(unix)]
    std::os::unix::fs::symlink(folder.path(), folder.path().join("a/loop")).unwrap();

    let ran = folder.run("test .").exits(1).says("1 passed, 2 failed\n");
    let failures: Vec<_> = ran.stdout.lines().filter(|line| line.starts_with("FAIL")).collect();
    assert_eq!(failures.join(" ").replace('\\', "/"), "FAIL ./a/broken.json FAIL ./b/fails.json");
    folder.run("test tree.json").exits(1).says("a scenario has no field");
}

#[test]
fn testing_nothing_is_a_failure() {
    Folder::new().run("test .").exits(1).says("no scenario was found").says("0 passed, 0 failed");
    Folder::new().run("test gone").exits(1).says("cannot read gone").says("0 passed, 1 failed");
    Folder::with_scenario("tree t\n  success", r#""expect": []"#).run("test .").exits(1).says("expects nothing");
}

#[test]
fn a_budget_replaces_the_scenarios_own_and_settles() {
    let fields = r#""script": {"a": "S"}, "budget": 1, "expect": [{"status": "success"}]"#;
    let folder = Folder::with_scenario("tree t\n  repeat 9\n    a?", fields);
    folder.run("test s.json").exits(1).says("actual: running");
    folder.run("test s.json --budget 2").exits(0);
}
