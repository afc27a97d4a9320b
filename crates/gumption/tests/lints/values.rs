//! Tests for a value that never comes.

use crate::support::{finds, is_clean, told};

/// A tree with this heading that runs `first`, and then has a case for `value` on its line 5 after the heading's.
fn switch(heading: &str, first: &str, value: &str) -> String {
    format!("{heading} sequence | .{first} | .switch $mode | ..case {value} | ...success")
}

const TWO_MODES: &str = "set $mode = 1 > 2 ? 'idle' : 'alert'";

#[test]
fn a_misspelt_value_is_named() {
    assert_eq!(
        told(&switch("key $mode text initial=idle |", "set $mode = 'alert'", "alret")),
        "warning[impossible-value]: the tree never gives `$mode` the value \"alret\", only \"alert\", \"idle\"
 --> <text>:6:7
6 |       case alret
  |       ^^^^
  = help: did you mean \"alert\"?"
    );
    finds("impossible-value:6", &switch("key $mode initial=idle |", "success", "Idle"));
    finds("impossible-value:3", "key $mode initial=idle | check $mode == 'idel'");
    finds("impossible-value:3", "key $mode initial=idle | check true and 'idel' != $mode");
}

#[test]
fn a_key_has_only_the_values_that_the_tree_gives_it() {
    finds("impossible-value:5", &switch("", TWO_MODES, "flee"));
    finds("impossible-value:5", &switch("", "set $mode = 1", "2"));
    finds("impossible-value:8", &switch("run a | tree a | key $mode initial=1 |", "success", "2"));
    finds("impossible-value:6", &switch("key $mode int |", "success", "2.5"));
    is_clean(&switch("", TWO_MODES, "idle"));
    is_clean(&switch("", TWO_MODES, "alert"));
    is_clean(&switch("", "set $mode = 2", "2.0"));
    is_clean(&switch("key $mode int |", "success", "2.0"));
}

#[test]
fn the_game_may_give_a_declared_key_any_value() {
    finds("unwritten-value:6", &switch("key $mode |", TWO_MODES, "flee"));
    is_clean(&switch("key $mode |", "success", "flee"));
    is_clean(&switch("key $mode initial=idle |", "set $mode = 'idle'", "flee"));
    is_clean(&switch("key $mode shared |", TWO_MODES, "flee"));
    is_clean("sequence | .check $order == 'attack' | .set $order = 'none'");
}

#[test]
fn what_is_computed_or_written_by_a_task_may_be_anything() {
    for write in ["set $mode += 1", "set $mode = <first>", "pick! into=$mode", "set $mode = true ? $mode : 1"] {
        is_clean(&switch("run a | tree a | key $mode initial=1 |", write, "2"));
    }
    is_clean(&switch("key $n | run a ($n + 1) | tree a mode |", "set $mode = 1", "2"));
    is_clean("key $mode initial=idle | check (true ? 'idel' : $mode) == 'idel'");
}

#[test]
fn a_case_may_be_for_only_some_callers() {
    let callers = "sequence | .set $a = 1; $b = 2 | .run pick $a | .run pick $b | tree pick mode |";
    is_clean(&switch(callers, "success", "2"));
    finds("impossible-value:10", &switch(callers, "success", "3"));
}
