//! `gumption convert`

use crate::harness::{Folder, GUARD};

#[test]
fn a_tree_comes_back_from_postfix_and_bytecode() {
    let folder = Folder::with_tree(GUARD);
    let text = folder.run("convert t.bt --to bt").exits(0).stdout;
    for format in ["postfix", "bytecode"] {
        assert_eq!(folder.run(&format!("convert t.bt --to {format} -o copy")).exits(0).stdout, "");
        assert_eq!(folder.run("convert copy --to bt").exits(0).stdout, text);
        let printed = folder.command(&format!("convert t.bt --to {format}")).output().unwrap().stdout;
        assert_eq!(printed, std::fs::read(folder.path().join("copy")).unwrap());
    }
}

#[test]
fn a_used_file_may_be_bytecode() {
    let folder = Folder::with_tree("use \"moves.btb\"\ntree main\n  run moves").with("moves.btp", "Action step");
    folder.run("convert moves.btp --to bytecode -o moves.btb").exits(0);
    folder.run("convert t.bt --to bt").exits(0).says("tree moves\n  step");
}

#[test]
fn the_entry_is_kept_or_the_tree_is_refused() {
    let folder = Folder::with_tree("tree main\n  a\ntree other\n  b");
    folder.run("convert t.bt --to postfix --main other").exits(0).says("Name other\nEntry\n");
    folder.run("convert t.bt --to behavior3 --main other").exits(0).says("\"selectedTree\": \"other\"");
    folder.run("convert t.bt --to bt --main other").exits(1).says("cannot write tree `other`");
}

#[test]
fn nothing_is_written_after_an_error() {
    let folder = Folder::with_tree("tree main\n  race\n    a").with("bad.bt", "tree main\n  invert");
    folder.run("convert t.bt --to behavior3 -o out").exits(1).says("cannot write `race`").says("t.bt:2:3");
    folder.run("convert bad.bt --to bt -o out").exits(1).says("takes one child");
    assert!(!folder.path().join("out").exists());
    folder.run("convert t.bt --to bt -o nowhere/out").exits(1).says("cannot write nowhere/out");
}

#[test]
fn a_wrong_command_line_exits_2() {
    let folder = Folder::with_tree(GUARD);
    folder.run("convert t.bt").exits(2).says("--to");
    folder.run("convert t.bt --to yaml").exits(2).says("behavior3");
}

#[test]
fn no_command_replaces_a_file_that_its_tree_uses() {
    let moves = "tree moor\n  a\n";
    let folder = Folder::with_scenario("use \"lib/all.bt\"\ntree main\n  run moor", r#""script": {"a": "R"}"#)
        .with("lib/all.bt", "use \"moves.bt\"\ntree rest\n  a")
        .with("lib/moves.bt", moves);
    folder.run("run t.bt --record r").exits(0);
    for command in [
        "convert t.bt --to bt -o",
        "draw t.bt --to text -o",
        "run t.bt --record",
        "run --scenario s.json --ticks 1 --record",
        "replay r --to-scenario --tree t.bt -o",
    ] {
        folder.run(&format!("{command} lib/moves.bt")).exits(1).says("would overwrite the tree, lib/moves.bt");
        folder.run(&format!("{command} out")).exits(0);
    }
    assert_eq!(std::fs::read_to_string(folder.path().join("lib/moves.bt")).unwrap(), moves);
}

#[test]
fn the_result_never_replaces_its_source() {
    let folder = Folder::with_tree("tree main # kept\n  a\n");
    folder.run("convert t.bt --to bt -o ./t.bt").exits(1).says("would overwrite the tree");
    assert_eq!(std::fs::read_to_string(folder.path().join("t.bt")).unwrap(), "tree main # kept\n  a\n");
}

#[test]
fn a_b3_file_is_a_saved_project_that_knows_its_path() {
    let folder = Folder::with_tree("tree main\n  doze");
    folder.run("convert t.bt --to behavior3 -o nap.b3").exits(0);
    let saved: serde_json::Value =
        serde_json::from_slice(&std::fs::read(folder.path().join("nap.b3")).unwrap()).unwrap();
    assert_eq!(saved["data"]["trees"][0]["id"], "main");
    let path = std::path::Path::new(saved["path"].as_str().unwrap());
    assert!(path.is_absolute() && path.ends_with("nap.b3") && path.is_file());
    folder.run("convert nap.b3 --to bt").exits(0).says("tree main\n  doze compat.loose");
}
