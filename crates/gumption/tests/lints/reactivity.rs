//! What is tried again on every tick, and what is not.

use gumption::{Severity, lint::Linter};

use crate::support::{finds, is_clean, tree};

#[test]
fn a_memory_sequence_does_not_ask_its_guard_again() {
    let hunt = "sequence | .can_see? | .chase";
    finds("stale-condition:3", hunt);
    assert_eq!(Linter::new().review(&tree(hunt)).worst(), Some(Severity::Hint));
    finds("stale-condition:3", "sequence | .invert | ..tired? | .run a | tree a | timeout 1s | .chase");
    is_clean("sequence reactive | .can_see? | .chase");
    is_clean("sequence | .can_see? | .shout! | .wait 1s");
    is_clean("sequence | .on hit | .flinch");
    is_clean("sequence | .near? | .sequence reactive | ..in_sight? | ..chase");
}

#[test]
fn an_action_before_another_in_a_reactive_sequence_restarts() {
    finds("restarted-action:4", "sequence reactive | .ready? | .aim | .shoot");
    finds("restarted-action:3", "sequence reactive | .wait 1s | .shoot");
    finds("restarted-action:3", "sequence reactive | .cooldown 1s | ..aim | .shoot");
    finds("restarted-action:3", "if reactive | .aim | .shoot");
    is_clean("sequence reactive | .ready? | .sequence | ..aim | ..shoot");
    is_clean("sequence reactive | .aim! | .shoot");
    is_clean("sequence reactive | .aim | .shoot!");
    is_clean("sequence reactive | .selector | ..at_door? | ..walk | .open");
}

#[test]
fn a_parallel_of_conditions_aborts_too_unless_its_parent_is_late() {
    let children = ".parallel | ..a? | ..b? | .shoot";
    finds("restarted-action:3", &format!("sequence reactive | {children}"));
    is_clean(&format!("sequence reactive compat.late | {children}"));
}

#[test]
fn an_action_above_others_in_a_reactive_selector_needs_a_guard() {
    finds("unguarded-action:3", "selector | .attack | .patrol");
    finds("unguarded-action:3", "selector | .sequence | ..attack | ..cheer! | .patrol");
    is_clean("selector | .sequence reactive | ..can_see? | ..attack | .patrol");
    is_clean("selector memory | .attack | .patrol");
    is_clean("selector | .cooldown 1s after=any | ..attack | .patrol");
    is_clean("selector | .attack | .complain!");
}

#[test]
fn an_imported_task_may_be_of_any_kind() {
    is_clean("selector | .attack compat.loose | .patrol");
    is_clean("sequence reactive | .aim compat.loose | .shoot");
    is_clean("sequence reactive | .wait 1s | .shoot compat.loose");
    is_clean("sequence | .can_see? compat.loose | .chase compat.loose");
}
