//! How `gumption edit` opens a browser, with scripts that stand in for one.

#![cfg(target_os = "linux")]

use std::{
    fs::{self, File},
    process::Command,
};

use crate::harness::{Folder, Running, eventually};

/// Starts it with only these openers on the path. Each notes its name and its argument in `opened`.
fn edit(folder: &Folder, openers: &[&str], browser: &str) -> Running {
    for name in openers {
        fs::write(folder.path().join("script"), format!("#!/bin/sh\necho {name} \"$1\" >> opened\n")).unwrap();
        // A file that this process wrote cannot be run while another test's fork has it open, so a copy is.
        assert!(Command::new("install").args(["script", name]).current_dir(folder.path()).status().unwrap().success());
    }
    let [stdout, stderr] = ["stdout", "stderr"].map(|name| File::create(folder.path().join(name)).unwrap());
    let mut command = folder.command("edit --port 0");
    Running(command.env("PATH", folder.path()).env("BROWSER", browser).stdout(stdout).stderr(stderr).spawn().unwrap())
}

fn first_line(folder: &Folder, name: &str) -> String {
    eventually(|| Some(fs::read_to_string(folder.path().join(name)).ok()?.split_once('\n')?.0.into()))
}

#[test]
fn the_page_opens_in_the_chosen_browser_or_else_the_desktops() {
    for (browser, opener) in [("mine", "mine"), ("", "xdg-open"), ("missing", "xdg-open")] {
        let folder = Folder::new();
        let _running = edit(&folder, &["mine", "xdg-open"], browser);
        assert_eq!(first_line(&folder, "opened"), first_line(&folder, "stdout").replace("Editing . at", opener));
    }
}

#[test]
fn with_no_browser_it_says_so() {
    let folder = Folder::new();
    let _running = edit(&folder, &[], "");
    assert_eq!(first_line(&folder, "stderr"), "No browser could be started. Open the address yourself.");
    assert!(first_line(&folder, "stdout").starts_with("Editing . at http://127.0.0.1:"));
}
