//! Signals that are lost or never heard, and claims that block each other.

use crate::support::{finds, is_clean, told};

#[test]
fn an_on_can_be_held_off() {
    let flinch = |guard: &str| format!("selector | .sequence | ..{guard} hit | ..flinch | .uninterrupted | ..swing");
    finds("lost-signal:4", &flinch("on"));
    assert!(told(&flinch("on")).contains("`on hit` is not asked while the `uninterrupted` runs"));
    is_clean(&flinch("receive"));
    is_clean("selector | .sequence | ..on hit | ..uninterrupted | ...flinch | .walk");
    is_clean("pause | .sequence | ..on hit | ..flinch | .uninterrupted | ..swing");

    let states = |line: &str, part: &str| {
        format!("states | .to b {line} | ..on hit | .state a | ..{part} | ...swing | .state b")
    };
    finds("lost-signal:4", &states("", "uninterrupted"));
    finds("lost-signal:4", &states("", "leave"));
    is_clean(&states("urgent", "leave"));
    is_clean(&states("", "invert"));
}

#[test]
fn a_guard_after_a_receive_loses_its_signal() {
    finds("lost-signal:3", "sequence | .receive hit | .awake? | .flinch");
    finds("lost-signal:3", "sequence | .receive hit | .cooldown 1s | ..flinch");
    finds("lost-signal:4", "sequence | .sequence | ..receive hit | .awake? | .flinch!");
    is_clean("sequence | .awake? | .receive hit | .flinch!");
    is_clean("sequence | .receive hit | .flinch | .awake?");
    is_clean("sequence | .receive hit into=$damage | .check $damage > 5 | .flinch");
}

#[test]
fn so_does_asking_it_again() {
    finds("lost-signal:3", "sequence reactive | .receive hit | .flinch");
    finds("lost-signal:3", "if reactive | .receive hit | .flinch");
    is_clean("sequence reactive | .receive hit | .flinch!");
    is_clean("sequence reactive | .invert | ..receive halt | .walk");
}

#[test]
fn a_signal_needs_a_listener() {
    finds("unheard-signal:2", "send alarm");
    finds("outgoing-signal:2", "send alarm to=squad");
    let slip = "selector | .receive alarm | .send alram to=squad";
    finds("unheard-signal:4", slip);
    assert!(told(slip).contains("did you mean `alarm`?"));
    for listener in ["on alarm", "receive alarm", "receive <name>"] {
        is_clean(&format!("selector | .{listener} | .send alarm"));
    }
}

#[test]
fn claims_in_opposite_orders_can_deadlock() {
    let both = |outer: &str, inner: &str| {
        format!("selector memory | .claim a | ..claim b | ...go | .claim {outer} | ..claim {inner} | ...go")
    };
    finds("claim-deadlock:4 claim-deadlock:7", &both("b", "a"));
    is_clean(&both("a", "b"));
    is_clean(&both("b", "c"));
    finds("claim-deadlock:3", "tree main left right | .claim fork of=$left | ..claim fork of=$right | ...eat");
    is_clean("tree main left | .claim fork of=$left | ..claim fork of=$left | ...eat");
    is_clean("claim door | .claim door | ..go");
}
