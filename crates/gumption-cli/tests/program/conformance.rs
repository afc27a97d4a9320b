//! Scenarios and real files from outside the project, which are kept beside it.

use std::{
    env, fs,
    io::{self, Write},
    path::PathBuf,
};

use crate::harness::{Folder, Ran, command_in, workspace};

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
fn ordering_scenarios_pass() {
    all_pass("ordering", 58);
}

#[test]
fn state_scenarios_pass() {
    all_pass("states", 89);
    all_pass_converted("states", 89, &["bt", "postfix", "bytecode"]);
}

#[test]
fn interruption_scenarios_pass() {
    all_pass("interruptions", 110);
    all_pass_converted("interruptions", 110, &["bt", "postfix", "bytecode"]);
}

/// Behavior3 has no keys, and so no planning.
#[test]
fn planning_scenarios_pass() {
    all_pass("planning", 40);
    all_pass_converted("planning", 40, &["bt", "postfix", "bytecode"]);
}

#[test]
fn planning_trees_keep_their_meaning_when_formatted() {
    let Some(corpus) = corpus("planning") else { return };
    let mut folder = Folder::new();
    for part in ["cases", "trees"] {
        for entry in fs::read_dir(corpus.join(part)).unwrap().map(Result::unwrap) {
            // Twice the spaces leave `fmt` something to do on every line.
            let text = fs::read_to_string(entry.path()).unwrap();
            let text = if part == "trees" { text.replace(' ', "  ") } else { text };
            folder = folder.with(&format!("{part}/{}", entry.file_name().display()), text);
        }
    }
    folder.run("fmt --check trees").exits(1);
    folder.run("fmt trees").exits(0);
    folder.run("fmt --check trees").exits(0);
    assert_eq!(folder.run("test cases").exits(0).stdout, "40 passed, 0 failed\n");
}

#[test]
fn behavior3_scenarios_pass() {
    all_pass("behavior3", 194);
}

#[test]
fn btcpp_scenarios_pass() {
    all_pass("btcpp/cases", 164);
}

#[test]
fn reported_scenarios_pass() {
    all_pass("reported/cases", 16);
}

#[test]
fn real_xml_files_load_or_are_refused_for_a_named_reason() {
    let Some(folder) = corpus("btcpp/files") else { return };
    let names: Vec<_> = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    let checks = names.iter().map(|name| (name, Ran::from(command_in(&folder, "check").arg(name))));
    let refused: Vec<_> = checks.filter(|(_, check)| check.code != Some(0)).collect();
    assert_eq!((names.len(), refused.len()), (49, 5));
    for (name, check) in refused {
        // The files have lost the names by which they include each other.
        let includes = fs::read_to_string(folder.join(name)).unwrap().contains("<include");
        check.exits(1).says(if includes { "cannot read" } else { "`SetBlackboard` needs a value for `output_key`" });
    }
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

fn all_pass_converted(part: &str, count: usize, formats: &[&str]) {
    let Some(cases) = corpus(&format!("{part}/cases")) else { return };
    for format in formats {
        let mut folder = Folder::new();
        for entry in fs::read_dir(&cases).unwrap().map(Result::unwrap) {
            let mut case: serde_json::Value = serde_json::from_slice(&fs::read(entry.path()).unwrap()).unwrap();
            let tree = cases.join(case["tree"].as_str().unwrap());
            let name = format!("{}.converted", tree.file_name().unwrap().display());
            if !folder.path().join(&name).exists() {
                Ran::from(folder.command(&format!("convert --to {format} -o")).arg(&name).arg(tree)).exits(0);
            }
            case["tree"] = name.into();
            folder = folder.with(entry.file_name().to_str().unwrap(), case.to_string());
        }
        assert_eq!(folder.run("test .").exits(0).stdout, format!("{count} passed, 0 failed\n"), "{format}");
    }
}

#[test]
fn native_scenarios_pass_after_conversion() {
    all_pass_converted("native", 164, &["bt", "postfix", "bytecode"]);
    all_pass_converted("ordering", 58, &["bt", "postfix", "bytecode"]);
}

#[test]
fn behavior3_scenarios_pass_after_conversion() {
    all_pass_converted("behavior3", 194, &["bt", "postfix", "bytecode", "behavior3"]);
}

#[test]
fn btcpp_scenarios_pass_after_conversion() {
    all_pass_converted("btcpp", 164, &["bt", "postfix", "bytecode"]);
}

#[test]
fn reported_scenarios_pass_after_conversion() {
    all_pass_converted("reported", 16, &["bt", "postfix", "bytecode"]);
}

#[test]
fn real_behavior3_files_come_back_as_the_same_tree() {
    let Some(files) = corpus("behavior3/files") else { return };
    let folder = Folder::new();
    let mut usable = 0;
    for entry in fs::read_dir(files).unwrap().map(Result::unwrap) {
        if Ran::from(folder.command("check").arg(entry.path())).code == Some(0) {
            usable += 1;
            let convert = |line| Ran::from(folder.command(line).arg(entry.path())).exits(0).stdout;
            convert("convert --to behavior3 -o copy");
            let copy = folder.run("convert copy --to bt").exits(0).stdout;
            let original = convert("convert --to bt");
            // The entry comes first. The others are in the order that the editor needs.
            let [copy, original] = [&copy, &original].map(|text| {
                let mut trees: Vec<_> = text.trim_end().split("\n\n").collect();
                trees[1..].sort_unstable();
                trees
            });
            assert_eq!(copy, original, "{:?}", entry.file_name());
        }
    }
    // One more than is refused has an error in a tree that its entry never runs.
    assert_eq!(usable, 39 - REFUSED.len() - 1);
}
