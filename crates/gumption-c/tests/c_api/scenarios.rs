//! Scenario files, played through the C API by `programs/scenarios.c`.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    path::{Path, PathBuf},
    process::Command,
};

use gumption::Tree;
use serde_json::{Value, json};

use crate::compiler::{Language, Program, output_of, package, skip};

const FIELDS: [&str; 10] =
    ["tree", "seconds", "script", "sure", "scores", "targets", "blackboard", "signals", "resets", "expect"];

struct Scenario {
    path: PathBuf,
    json: Value,
}

fn scenarios_in(folder: &Path) -> Vec<Scenario> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = paths.filter(|path| path.extension().is_some_and(|extension| extension == "json"));
    files.map(|path| Scenario { json: serde_json::from_slice(&fs::read(&path).unwrap()).unwrap(), path }).collect()
}

fn own() -> Vec<Scenario> {
    let mut scenarios = scenarios_in(&package().join("../../examples"));
    scenarios.retain(|scenario| scenario.json.get("expect").is_some());
    assert!(scenarios.len() >= 2);
    scenarios
}

fn native() -> Vec<Scenario> {
    let folder = package().join("../../../shared/conformance");
    if !folder.is_dir() {
        skip(&folder.display().to_string());
        return Vec::new();
    }
    let scenarios: Vec<_> =
        ["native/cases", "ordering/cases"].iter().flat_map(|part| scenarios_in(&folder.join(part))).collect();
    assert!(scenarios.len() >= 164 + 58);
    scenarios
}

/// A list's items, a lone value, or nothing for null.
fn items(json: &Value) -> &[Value] {
    json.as_array().map_or(if json.is_null() { &[] } else { std::slice::from_ref(json) }, Vec::as_slice)
}

fn entries(json: &Value) -> impl Iterator<Item = (&String, &Value)> {
    json.as_object().into_iter().flatten()
}

fn word(json: &Value) -> String {
    json.as_str().map_or_else(|| json.to_string(), Into::into)
}

impl Scenario {
    fn commands(&self) -> String {
        let json = &self.json;
        assert!(entries(json).all(|(field, _)| FIELDS.contains(&&**field)), "{:?} has another field", self.path);
        let path = self.path.with_file_name("").join(word(&json["tree"]));
        let (tree, mut commands) = (Tree::load(&path).unwrap(), vec![format!("tree {}", path.display())]);
        let mut kinds = BTreeMap::<_, Vec<_>>::new();
        tree.tasks().for_each(|(name, kind)| kinds.entry(name).or_default().push(kind));
        for (name, kinds) in kinds {
            let letters = json["script"][name].as_str().unwrap_or_default().chars().map(String::from);
            let others = ["scores", "targets"].into_iter().flat_map(|field| items(&json[field][name])).map(word);
            let answers: Vec<_> = letters.chain(others).collect();
            commands.push(format!("script {name} {} {}", answers.len(), answers.join(" ")));
            let is_sure = items(&json["sure"]).contains(&name.into());
            commands.extend(kinds.iter().map(|kind| if is_sure { "bind sure".into() } else { format!("bind {kind}") }));
        }
        commands.push("start".into());
        commands.extend(entries(&json["blackboard"]).map(|(key, value)| format!("set {key} {value}")));
        for (tick, (expected, seconds)) in self.ticks().iter().zip(items(&json["seconds"]).iter().cycle()).enumerate() {
            commands.extend(items(&json["resets"]).contains(&tick.into()).then(|| "reset".into()));
            commands
                .extend(items(&json["signals"][tick.to_string()]).iter().map(|name| format!("signal {}", word(name))));
            commands.push(format!("tick {seconds}"));
            commands.extend(entries(&expected["blackboard"]).map(|(key, _)| format!("show {key}")));
            commands.push("line".into());
        }
        commands.join("\n") + "\nend\n"
    }

    fn ticks(&self) -> &[Value] {
        items(&self.json["expect"])
    }
}

/// A tick's line, with the fields that a scenario can expect.
fn observed(line: &str) -> Value {
    let parts: Vec<Vec<_>> = line.split('|').map(|part| part.split_terminator(';').collect()).collect();
    let [events, status, active, keys] = &parts[..] else { panic!("`{line}` is not a tick") };
    let (mut calls, mut aborts) = (Vec::new(), Vec::new());
    for event in events {
        match event.split(' ').collect::<Vec<_>>()[..] {
            ["abort", name] => aborts.push(name),
            ["test" | "do" | "start" | "tick", name, .., letter] => calls.push(format!("{name}={letter}")),
            _ => {}
        }
    }
    aborts.sort();
    let keys = keys.iter().filter_map(|key| key.split_once('='));
    let keys: BTreeMap<_, Value> = keys.map(|(key, value)| (key, value.parse().unwrap())).collect();
    json!({
        "events": events, "status": status[0], "active": active, "calls": calls, "aborts": aborts, "blackboard": keys,
    })
}

fn all_pass(scenarios: &[Scenario], program: &Program, mut command: Command, mode: &str) {
    let input = program.folder.path().join("commands");
    fs::write(&input, scenarios.iter().map(Scenario::commands).collect::<String>()).unwrap();
    let output = output_of(command.arg(mode).stdin(File::open(input).unwrap()));
    let mut ticks = output.lines().map(observed);
    for scenario in scenarios {
        for (number, expected) in scenario.ticks().iter().enumerate() {
            let (tick, place) = (ticks.next().unwrap(), format!("{:?}, {mode}, tick {number}", scenario.path));
            entries(expected).for_each(|(field, value)| assert_eq!(&tick[field], value, "{field} in {place}"));
            if expected["aborts"].is_null() && !expected["calls"].is_null() {
                assert_eq!(tick["aborts"], json!([]), "{place}");
            }
        }
    }
    assert_eq!(ticks.next(), None);
}

fn all_pass_in_every_way(scenarios: &[Scenario]) {
    for program in Language::all().into_iter().map(|language| Program::named("scenarios", language)) {
        for mode in ["alone", "stepwise", "crowd", "saved"] {
            all_pass(scenarios, &program, program.command(), mode);
        }
    }
}

#[test]
fn the_examples_scenarios_pass() {
    all_pass_in_every_way(&own());
}

#[test]
fn native_scenarios_pass() {
    all_pass_in_every_way(&native());
}

#[test]
#[ignore = "needs valgrind"]
fn scenarios_are_clean_under_valgrind() {
    let (scenarios, program) = ([own(), native()], Program::named("scenarios", Language::C99));
    all_pass(&scenarios[0], &program, program.under_valgrind(), "saved");
    all_pass(&scenarios[1], &program, program.under_valgrind(), "alone");
}
