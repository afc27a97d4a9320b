//! Scenarios and real files from outside the project, which are kept beside it.

use std::{
    env, fs,
    io::{self, Write},
    path::PathBuf,
};

use crate::harness::{Ran, command_in, workspace};

/// The real files that cannot run, and why.
const REFUSED: [(&str, &str); 3] = [
    ("MaxYari__OpenMWMercyCAO__BehaviourTrees.json", "`maxLoop` of `Repeater` must be a number, but is \"$r(1,3)\""),
    ("pandarayc__behavior3go__customNode.json", "`Error` returns a fourth status"),
    ("pandarayc__behavior3go__project.json", "the decorator `Limiter` has no child"),
];

fn corpus(part: &str) -> Option<PathBuf> {
    let folder = workspace().join("../shared/conformance").join(part);
    if !folder.is_dir() {
        assert!(!env::var("CI").is_ok_and(|ci| ci == "true"), "{} is missing", folder.display());
        // The harness would hide `eprintln!` in a test that passes.
        _ = writeln!(io::stderr(), "skipped: {} is missing", folder.display());
        return None;
    }
    Some(folder)
}

fn all_pass(part: &str, count: usize) {
    let Some(folder) = corpus(part) else { return };
    for line in ["test .", "test . --budget 1"] {
        assert_eq!(Ran::from(&mut command_in(&folder, line)).exits(0).stdout, format!("{count} passed, 0 failed\n"));
    }
}

#[test]
fn native_scenarios_pass() {
    all_pass("native", 164);
}

#[test]
fn behavior3_scenarios_pass() {
    all_pass("behavior3", 194);
}

#[test]
fn real_behavior3_files_run_or_are_refused_for_a_named_reason() {
    let Some(folder) = corpus("behavior3/files") else { return };
    let names: Vec<_> = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    assert_eq!(names.len(), 39);
    for name in names {
        let run = |line| Ran::from(command_in(&folder, line).arg(&name));
        if let Some((_, reason)) = REFUSED.iter().find(|&&(refused, _)| name == refused) {
            run("run").exits(1).says(reason);
            run("check").exits(1).says(reason);
        } else {
            assert_eq!(run("run --json").lines().len(), 60, "{name:?}");
            run("run").exits(0).says("what happened");
            run("run --agents 20").exits(0).says("20 agents");
        }
    }
}
