use std::fs;

use serde_json::json;

use crate::{
    editor::{Editor, range},
    manifest,
};

const MAIN: &str = "use \"lib/moves.bt\"\ntree main\n  run travel\n";
const MOVES: &str = "tree travel\n  walk\ntree spare\n  walk\n";

#[test]
fn they_follow_typing_in_utf_16_with_any_line_ends() {
    for (mark, end) in [("", "\n"), ("\u{feff}", "\r\n"), ("", "\r")] {
        let mut editor = Editor::start(&[]);
        editor.open("a.bt", &format!("{mark}tree main{end}  wait \"😀é\" 2s{end}"));
        editor.expect("a.bt", &[]);
        editor.change("a.bt", json!([{ "range": range(1, 14, 15), "text": "" }]));
        let found = editor.expect("a.bt", &["1:13-14 `duration` must be"]);
        assert!(found["diagnostics"][0]["message"].as_str().unwrap().ends_with("help: give it a unit: `2s` or `2ms`"));
        editor.change(
            "a.bt",
            json!([{ "range": range(1, 99, 99), "text": "m" }, { "range": range(1, 15, 15), "text": "s" }]),
        );
        editor.expect("a.bt", &[]);
        editor.change("a.bt", json!([{ "text": format!("{mark}tree main 3{end}  walk") }]));
        editor.expect("a.bt", &[if mark.is_empty() { "0:10-11 a parameter" } else { "0:11-12 a parameter" }]);
    }
}

#[test]
fn a_user_hears_of_unsaved_changes_to_what_it_uses() {
    let mut editor = Editor::start(&[("main.bt", MAIN), ("lib/moves.bt", MOVES)]);
    editor.open("lib/moves.bt", MOVES);
    editor.expect("lib/moves.bt", &[]);
    editor.change("lib/moves.bt", json!([{ "range": range(0, 11, 11), "text": " place" }]));
    editor.expect("main.bt", &["2:6-12 `travel` needs a value for its parameter `place`"]);
    editor.change("lib/moves.bt", json!([{ "text": "tree travel\n  wait" }]));
    editor.expect("main.bt", &["0:4-18 moves.bt has an error on line 2: `wait` needs"]);
    editor.expect("lib/moves.bt", &["1:2-6 `wait` needs"]);
    editor.close("lib/moves.bt");
    editor.expect("main.bt", &[]);
    editor.expect("lib/moves.bt", &[]);
}

#[test]
fn a_used_file_shows_what_only_its_user_brings_out() {
    let mut editor = Editor::start(&[("rest.bt", "tree rest time=1s\n  wait $time\ntree spare\n  nap")]);
    editor.expect("rest.bt", &["2:5-10 the entry, `rest`, never runs"]);
    editor.open("main.bt", "use \"rest.bt\"\ntree main\n  run rest time=long");
    editor.expect("rest.bt", &["1:7-12 `duration` must be"]);
    editor.change("main.bt", json!([{ "range": range(2, 16, 20), "text": "2s" }]));
    editor.expect("rest.bt", &[]);
    editor.close("main.bt");
    editor.expect("rest.bt", &["2:5-10 the entry"]);
}

#[test]
fn the_disk_is_watched_with_no_help_from_the_editor() {
    let mut editor = Editor::start(&[]);
    editor.open("main.bt", MAIN);
    editor.expect("main.bt", &["0:4-18 cannot read"]);
    editor.save("lib/moves.bt", MOVES);
    editor.expect("main.bt", &[]);
    editor.save("lib/moves.bt", "tree travel\n  wait");
    editor.expect("lib/moves.bt", &["1:2-6 `wait` needs"]);
    fs::remove_file(editor.path("lib/moves.bt")).unwrap();
    editor.expect("lib/moves.bt", &[]);
    editor.expect("main.bt", &["0:4-18 cannot read"]);
}

#[test]
fn a_manifest_is_found_followed_and_blamed_for_its_own_errors() {
    let mut editor = Editor::start(&[(".vscode/tasks.json", "{}"), ("level.json", "[")]);
    editor.open("ai/a.bt", "tree main\n  walk");
    editor.expect("ai/a.bt", &[]);
    editor.save("data/guard tasks.json", &manifest(&["stalk"]));
    let found = editor.expect("ai/a.bt", &["1:2-6 the action `walk` is not bound"]);
    assert_eq!(
        (&found["diagnostics"][0]["code"], &found["diagnostics"][0]["severity"]),
        (&json!("unknown-task"), &json!(1))
    );
    editor.save("data/guard tasks.json", &manifest(&["stalk"]).replace("action", "act"));
    editor.expect("data/guard%20tasks.json", &["1:18-23 a task's kind is"]);
    editor.expect("ai/a.bt", &["1:2-6 the action"]);
    editor.save("data/guard tasks.json", &manifest(&["walk", "stalk"]));
    editor.expect("data/guard%20tasks.json", &[]);
    editor.expect("ai/a.bt", &[]);
}

#[test]
fn each_game_in_a_workspace_has_its_own_manifest() {
    let (cats, dogs, tree) = (manifest(&["purr"]), manifest(&["bark"]), "tree main\n  sequence\n    purr\n    bark");
    let mut editor = Editor::connect(
        &[
            ("one/cats/Cargo.toml", ""),
            ("one/cats/out/tasks.json", &cats),
            ("one/cats/ai/a.bt", tree),
            ("one/fish/Cargo.toml", ""),
            ("two/tasks.json", &dogs),
            ("two/ai/a.bt", tree),
        ],
        None,
    );
    let [one, two] = ["one", "two"].map(|name| json!({ "uri": editor.uri(name), "name": name }));
    editor.initialize(json!({ "workspaceFolders": [one] }));
    editor.expect("one/cats/ai/a.bt", &["3:4-8 the action `bark`"]);
    editor.open("one/fish/a.bt", tree);
    editor.expect("one/fish/a.bt", &[]);
    editor.notify("workspace/didChangeWorkspaceFolders", json!({ "event": { "added": [two], "removed": [] } }));
    editor.expect("two/ai/a.bt", &["2:4-8 the action `purr`"]);
    editor.notify("workspace/didChangeWorkspaceFolders", json!({ "event": { "added": [], "removed": [two] } }));
    editor.expect("two/ai/a.bt", &[]);
}

#[test]
fn a_named_manifest_comes_before_one_that_is_found() {
    let [a, b, c] = ["a", "b", "c"].map(|name| manifest(&[name]));
    for (flag, option, task) in
        [(None, None, "a"), (Some("b.txt"), None, "b"), (Some("b.txt"), Some("target/c.json"), "c")]
    {
        let mut editor = Editor::connect(&[("tasks.json", &a), ("b.txt", &b), ("target/c.json", &c)], flag);
        editor.initialize(json!({ "rootUri": editor.uri(""), "initializationOptions": { "tasks": option } }));
        editor.open("main.bt", &format!("tree main\n  sequence\n    {task}\n    unknown"));
        editor.expect("main.bt", &["3:4-11 the action"]);
    }
    let mut editor = Editor::connect(&[], Some("later.json"));
    editor.initialize(json!({ "rootUri": editor.uri("") }));
    editor.expect("later.json", &["0:0-0 cannot read"]);
}

#[test]
fn a_file_with_no_workspace_has_its_neighbours_and_the_manifest_above() {
    let tasks = manifest(&["rest"]);
    let mut editor =
        Editor::connect(&[("tasks.json", &tasks), ("ai/lib/moves.bt", MOVES), ("ai/other.bt", "tree a\n  wait")], None);
    editor.initialize(json!({ "rootUri": null }));
    editor.open("ai/main.bt", MAIN);
    editor.expect("ai/lib/moves.bt", &["1:2-6 the action `walk`"]);
    editor.expect("ai/other.bt", &["1:2-6 `wait` needs"]);
}

#[test]
fn an_untitled_text_uses_the_files_of_the_workspace() {
    let mut editor = Editor::start(&[("lib/moves.bt", MOVES)]);
    editor.open("untitled:Untitled-1", &MAIN.replace("travel", "travle"));
    editor.expect("untitled:Untitled-1", &["2:6-12 there is no tree `travle`"]);
    editor.close("untitled:Untitled-1");
    editor.expect("untitled:Untitled-1", &[]);
}

#[test]
fn a_file_is_one_however_its_uri_is_spelt() {
    for spelling in ["my%20ai/%C3%A9%5B1%5D%25.bt", "my ai/é[1]%.bt", "my%20ai/x/../%c3%a9[1]%25.bt"] {
        let mut editor = Editor::start(&[
            ("main.bt", "use \"my ai/é[1]%.bt\"\ntree main\n  run go"),
            ("my ai/é[1]%.bt", "tree go\n  walk"),
        ]);
        editor.open(spelling, "tree go far\n  walk");
        editor.expect(spelling, &[]);
        editor.expect("main.bt", &["2:6-8 `go` needs a value"]);
        assert_eq!(editor.ask_at("definition", "main.bt", 2, 6)[0]["uri"], editor.uri(spelling));
    }
}

#[test]
fn only_a_plain_file_is_read_for_a_use_line() {
    let mut editor = Editor::start(&[("lib/moves.bt", MOVES)]);
    editor.open("main.bt", "use \"lib\"\nuse \"main.bt\"\ntree main\n  walk");
    editor.expect("main.bt", &["0:4-9 cannot read", "1:4-13 these files use each other in a cycle"]);
}
