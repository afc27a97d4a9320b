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
