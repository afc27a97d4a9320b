//! `gumption new` and `gumption completions`

use std::{fs, process::Command};

use crate::harness::{Folder, Ran};

#[test]
fn a_new_tree_is_clean_and_passes_its_scenario() {
    for (name, tree) in
        [("ai/guard", "ai/guard.bt"), ("wolf.bt", "wolf.bt"), ("2-böss.v1", "2-böss.v1.bt"), ("if", "if.bt")]
    {
        let folder = Folder::new();
        folder.run(&format!("new {name}")).exits(0).says(&format!("gumption edit {tree}"));
        folder.run("test .").exits(0).says("1 passed");
        assert!(!folder.run(&format!("check {tree}")).exits(0).stdout.contains("warning:"));
        folder.run(&format!("fmt --check {tree}")).exits(0);
    }
}

#[test]
fn the_next_commands_can_be_pasted() {
    Ran::from(Folder::new().command("new").arg("my boat")).exits(0).says("gumption test \"my boat.test.json\"");
}

#[test]
fn a_file_of_the_wrong_kind_is_called_what_it_is() {
    let folder = Folder::new().with("tasks.json", r#"{"gumption_tasks": 1, "tasks": []}"#).with("s", b"\x89BTS\x01\0");
    folder.run("new ai/cat").exits(0);
    folder.run("run ai/cat.bt --record r").exits(0);
    for command in ["test", "run --scenario"] {
        folder.run(&format!("{command} ai/cat.bt")).exits(1).says("ai/cat.bt is a tree, not a scenario");
    }
    for (file, kind) in
        [("ai/cat.test.json", "scenario"), ("tasks.json", "manifest of tasks"), ("r", "recording"), ("s", "save")]
    {
        for command in ["run", "check", "draw"] {
            folder.run(&format!("{command} {file}")).exits(1).says(&format!("this is a {kind}, not a tree"));
        }
    }
    folder.run("run ai").exits(1).says("for a `.bt` tree, name its file");
}

#[test]
fn nothing_is_overwritten_and_a_name_is_needed() {
    let folder = Folder::new().with("guard.test.json", "mine");
    folder.run("new guard").exits(1).says("guard.test.json is there already");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    for nameless in [".", "ai/", ".bt"] {
        folder.run(&format!("new {nameless}")).exits(1).says("has no name for a tree");
    }
}

#[test]
fn each_shell_gets_the_commands_and_their_options() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        Folder::new().run(&format!("completions {shell}")).exits(0).says("replay").says("to-scenario");
    }
}

#[cfg(unix)]
#[test]
fn bash_completes_a_command() {
    let script = Folder::new().run("completions bash").stdout;
    let folder = Folder::new().with("gumption.bash", script);
    let ask = "source gumption.bash; COMP_WORDS=(gumption rep); COMP_CWORD=1; _gumption gumption rep gumption; echo $COMPREPLY";
    assert_eq!(Ran::from(Command::new("bash").current_dir(folder.path()).args(["-c", ask])).stdout, "replay\n");
}
