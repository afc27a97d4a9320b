//! States that nothing leads to, lines that are never taken, and holds that never end.

use crate::support::{finds, is_clean, told};

#[test]
fn a_state_must_be_reachable_from_the_first() {
    let island = "states | .state a | ..walk | .state b | ..to c | ...ready? | .state c | ..to b after=1s";
    finds("unreached-state:5 unreached-state:8", island);
    assert!(told(island).contains("no line leads to `state b` from `state a`"));
    is_clean("states | .state a | ..to b after=1s | .state b | ..to c after=1s | .state c");
    is_clean("states | .to b | ..hurt? | .state a | .state b");
    finds("unreached-state:6", "states | .to b | ..hurt? | .state a sealed | .state b");
    is_clean("states | .state a | ..to b after=<patience> | .state b");
}

#[test]
fn a_line_is_beaten_by_an_earlier_one_that_applies_whenever_it_does() {
    let lines = |first: &str, second: &str| {
        format!("states | .state a | ..to b {first} | ..to c {second} | ..walk | .state b | .state c")
    };
    for (first, second) in [
        ("", ""),
        ("", "after=1s"),
        ("after=1s", "after=1s"),
        ("after=1s..2s", "after=3s"),
        ("urgent", "urgent"),
        ("after=failure", "after=failure urgent"),
    ] {
        finds("untaken-line:5", &lines(first, second));
    }
    for (first, second) in [
        ("| ...ready?", ""),
        ("after=2s", "after=1s"),
        ("after=1s..4s", "after=3s"),
        ("", "urgent"),
        ("after=success", "after=failure"),
        ("after=1s", "| ...ready?"),
    ] {
        is_clean(&lines(first, second));
    }
    assert!(told(&lines("", "")).contains("`to c` is never taken: `to b` comes first"));
}

#[test]
fn a_line_for_every_state_beats_their_own_unless_they_are_sealed_or_its_target() {
    finds(
        "untaken-line:5",
        "states | .to b after=1s | .state a | ..to c after=2s | .state b | ..to c after=2s | .state c",
    );
    is_clean("states | .to b after=1s | .state a sealed | ..to c after=2s | .state b | .state c");
    is_clean("states | .state a | ..to c after=2s | .to b after=3s | .state b | .state c");
    is_clean("states | .to b after=1s | .to a after=2s | .state a | .state b");
}

#[test]
fn a_line_may_wait_for_a_result_that_never_comes() {
    finds("untaken-line:4", "states | .state a | ..to b after=failure | ..wait 1s | .state b");
    finds("untaken-line:4", "states | .state a | ..to b after=success | .state b");
    is_clean("states | .state a | ..to b after=success | ..wait 1s | .state b");
}

#[test]
fn a_hold_that_never_ends_needs_something_above_it_that_can_end_it() {
    finds("endless-hold:4", "selector | .hurt? | .uninterrupted | ..repeat | ...swing");
    finds("endless-hold:5", "states | .state a | ..to a after=1s | ..leave | ...running");
    is_clean("selector | .hurt? | .repeat | ..uninterrupted | ...swing");
    is_clean("timeout 3s | .uninterrupted | ..repeat | ...swing");
    is_clean("states | .to b urgent | ..dead? | .state a | ..uninterrupted | ...running | .state b");
}

#[test]
fn the_body_of_a_pause_needs_an_interruption_that_can_fail() {
    finds("unreachable:4", "pause | .wait 1s | .walk");
    is_clean("pause | .sequence | ..on stun | ..wait 1s | .walk");
}

#[test]
fn a_sequence_that_resumes_may_spread_its_waits_over_several_timeouts() {
    is_clean("timeout 3s | .sequence resume | ..wait 2s | ..wait 2s");
    is_clean("timeout 1s..3s | .wait 2s");
}
