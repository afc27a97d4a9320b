//! The nodes that read and write keys.

use gumption::{Behavior, Branch, Kind, Tree};

use crate::support::{Run, bt};

#[test]
fn keys_are_typed_and_each_agent_has_its_own() {
    let mut run = Run::new("key $health float initial=100\nset $health -= 1; $target = none");
    let mut other = run.agent.behavior().spawn();
    run.set("target", 3).tick();
    assert_eq!((run.get("health"), run.get("target")), (Some(99.0.into()), None));
    assert_eq!(other.blackboard().get("health"), Some(100.0));

    let mut refusal = |key| other.blackboard().set(key, "x").unwrap_err().to_string();
    assert_eq!(refusal("health"), "`$health` holds a number, but was given text");
    assert_eq!(refusal("helth"), "the tree has no key `$helth`; did you mean `$health`?");
}

#[test]
fn a_switch_follows_its_value_unless_it_has_memory() {
    let cases = "\n  case idle\n    work 1\n  case alert\n    work 2\n  default\n    say! other";
    let mut run = Run::new(&format!("switch $state{cases}"));
    assert_eq!(run.set("state", "idle").tick(), "start 1 -> Running");
    assert_eq!(run.tick(), "-> Running");
    assert_eq!(run.set("state", "alert").tick(), "abort 1, start 2 -> Running");
    assert_eq!(run.set("state", "lost").tick(), "abort 2, other -> Success");

    let mut run = Run::new(&format!("switch $state memory{cases}"));
    run.set("state", "idle").tick();
    assert_eq!(run.set("state", "alert").tick(), "-> Running");
    assert_eq!(Run::new("switch $n\n  case 1\n    success").set("n", 2).tick(), "-> Failure");
}

#[test]
fn ensure_provides_what_is_missing_or_invalid() {
    let mut run = Run::new("ensure $path\n  is_short? $path\n  plan! $steps into=$path");
    assert_eq!(run.set("steps", 9).tick(), "plan -> Success");
    assert_eq!(run.set("steps", 2).tick(), "plan -> Success");
    assert_eq!(run.tick(), "-> Success");

    let mut run = Run::new("ensure $n\n  check $n > 0\n  success");
    assert_eq!(run.set("n", 0).tick(), "-> Failure");
    assert_eq!(run.get("n"), None);
}

#[test]
fn durations_and_counts_read_keys() {
    let mut run = Run::new("sequence\n  repeat ($n + 1)\n    say! x\n  wait ($n * 100ms)");
    assert_eq!(run.set("n", 2).tick(), "x, x, x -> Running");
    assert_eq!(run.tick(), "-> Success");
}

#[test]
fn a_check_under_a_random_takes_a_weight() {
    assert_eq!(Run::new("random\n  check $n == 2 weight=1\n  failure weight=0").set("n", 2).tick(), "-> Success");
}

#[test]
fn a_hook_rewrites_unknown_nodes() {
    let mut tree = bt("twice\n  say! x");
    tree.rewrite(|node| (node.name() == "twice").then(|| Branch::new(Kind::Repeat).with("count", 2)));
    assert_eq!(Run::of(Behavior::new(&tree)).tick(), "x, x -> Success");
}

#[test]
fn a_resolved_input_does_not_print_as_a_scorer() {
    let mut tree = bt("utility\n  option a\n    consider <urge>\n    success");
    tree.resolve(|_| Some(0.5));
    assert_eq!(Run::of(Behavior::new(&Tree::parse(&tree.to_string()).unwrap())).tick(), "-> Success");
}
