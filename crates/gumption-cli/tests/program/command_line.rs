//! What holds for every command.

use std::io;

use crate::harness::{Folder, GUARD, Ran, behavior3};

#[test]
fn a_wrong_command_line_exits_2() {
    let folder = Folder::with_tree(GUARD);
    let lines = [
        "",
        "fly",
        "run",
        "test",
        "check",
        "test . --budget 0",
        "run t.bt --scenario s.json",
        "run --scenario s.json --agents 3",
        "run t.bt --ticks many",
        "run t.bt --dt -1",
        "run t.bt --dt NaN",
        "run t.bt --dt 2parsecs",
        "run t.bt --dt 1e30",
        "run t.bt --var rest",
        "run t.bt --agents 0",
        "run t.bt --threads 2",
    ];
    for line in lines {
        assert_eq!(folder.run(line).code, Some(2), "gumption {line}");
    }
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let folder = Folder::with_scenario("tree t\n  success", r#""expect": [{}]"#);
    let cases = [
        ("run t.bt", 0),
        ("run t.bt --agents 1", 0),
        ("run --scenario s.json --json", 0),
        ("demo guard", 0),
        ("test .", 1),
        ("check t.bt", 1),
    ];
    for (line, code) in cases {
        let (_, closed) = io::pipe().unwrap();
        assert_eq!(Ran::from(folder.command(line).stdout(closed)).exits(code).stderr, "");
    }
    let (_, closed) = io::pipe().unwrap();
    Ran::from(folder.command("check gone.bt").stderr(closed)).exits(1);
}

#[test]
fn colour_is_off_in_a_pipe_unless_it_is_forced() {
    let folder = Folder::with_tree(GUARD);
    assert!(!folder.run("run t.bt").stdout.contains('\x1b'));
    assert!(Ran::from(folder.command("run t.bt").env("CLICOLOR_FORCE", "1")).stdout.contains("\x1b[36m"));
}

#[test]
fn text_from_files_never_reaches_the_terminal_as_control_characters() {
    let name = "a\x1b]0;x\x07\u{9b}";
    let mut tree: serde_json::Value = serde_json::from_str(&behavior3("Sequence", &[name])).unwrap();
    tree["title"] = name.into();
    tree["nodes"]["root"]["title"] = name.into();
    let folder = Folder::with_scenario(&tree.to_string(), r#""expect": [{}]"#)
        .with("field.json", serde_json::json!({ name: 1 }).to_string());
    for line in ["run t.bt", "run t.bt --json", "run t.bt --agents 9", "run --scenario s.json", "test ."] {
        let ran = Ran::from(folder.command(line).env("CLICOLOR_FORCE", "1")).says("]0;x");
        let said = ran.stdout + &ran.stderr;
        assert!(!said.contains("\x1b]") && !said.contains(['\x07', '\u{9b}']), "gumption {line}: {said:?}");
    }
}
