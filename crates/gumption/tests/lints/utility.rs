//! Options whose scores settle the choice in advance.

use crate::support::{finds, is_clean, told};

/// A utility node over `a`, on line 3, and `b`. Each is its settings and its considerations.
fn options(utility: &str, a: &str, b: &str) -> String {
    format!("utility {utility} | .option a {a} | ..eat | .option b {b} | ..sleep")
}

const FREE: &str = "| ..consider need";

#[test]
fn an_option_that_always_scores_zero_never_wins() {
    finds("never-wins:3", &options("", "weight=0", FREE));
    finds("never-wins:3", &options("", "| ..consider need points=\"0:0 1:0\"", FREE));
    finds("never-wins:3", &options("", "| ..consider (0)", FREE));
    is_clean(&options("", "weight=0.000001", FREE));
}

#[test]
fn nor_does_one_that_is_always_beaten() {
    let beaten = options("", "weight=0.5", &format!("weight=0.4 {FREE}"));
    finds("never-wins:5", &beaten);
    assert!(told(&beaten).contains("`b` can never win: it scores at most 0.4, and `a` at least 0.5"));
    finds("never-wins:3", &options("", "weight=0.5", "| ..consider need points=\"0:0.6 1:1\""));
    is_clean(&options("", "weight=0.5", "| ..consider need points=\"0:0.6 0.5:0.2 1:1\""));
    is_clean(&options("", "weight=0.5", "| ..consider need curve=bell"));
    is_clean(&options("", "each=food into=$meal", "weight=0.4"));
    is_clean(&options("", "weight=<greed>", "weight=0.4"));
}

#[test]
fn the_first_option_wins_a_tie() {
    finds("never-wins:5", &options("", "", FREE));
    finds("never-displaced:6", &options("", FREE, ""));
}

#[test]
fn an_option_that_no_rival_can_lead_by_the_margin_is_never_displaced() {
    finds("never-displaced:3", &options("", "weight=0.95", FREE));
    finds("never-displaced:3", &options("margin=0.5", "| ..consider need points=\"0:0.5 1:1\"", FREE));
    finds("never-displaced:3", &options("", "weight=0.5", &format!("weight=0.55 {FREE}")));
    is_clean(&options("", "weight=0.89", FREE));
    is_clean(&options("margin=0", "weight=0.95", FREE));
    is_clean(&options("margin=1", FREE, FREE));
    is_clean("utility | .option only | ..eat");
}

#[test]
fn compensation_raises_a_floor() {
    let floors = "| ..consider x points=\"0:0.5 1:1\" | ..consider y points=\"0:0.5 1:1\"";
    finds("never-wins:3", &options("", "weight=0.3", floors));
    is_clean(&options("", "weight=0.3", &format!("compensate=false {floors}")));
}
