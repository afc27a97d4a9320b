//! Running out of steps, and what becomes of the time handed in meanwhile.

use crate::world::Run;

const GUARDED: &str = "
    selector
      sequence
        a?
        flee
      sequence
        b?
        hide
      work";

#[test]
fn a_failed_guard_costs_one_step_and_so_does_an_abort() {
    let mut run = Run::new(GUARDED, "a=F b=FFS work=R hide=R");
    assert_eq!(run.tick_within(3, 10), "running: a F; b F; start work 10ms R");
    assert_eq!(run.tick_within(3, 10), "running: a F; b F; tick work 10ms R");
    assert_eq!(run.tick_within(3, 10), "suspended: a F; b S; abort work");
    assert!(run.active().is_empty());
    assert_eq!(run.tick_within(3, 10), "running: start hide 20ms R");
}

#[test]
fn the_action_that_is_reached_gets_all_the_time() {
    let mut run = Run::new(GUARDED, "a=F b=F work=R");
    assert_eq!(run.tick_within(0, 1), "suspended:");
    assert_eq!(run.tick_within(1, 10), "suspended: a F");
    assert_eq!(run.tick_within(1, 20), "suspended: b F");
    assert_eq!(run.tick_within(1, 30), "running: start work 61ms R");
}

#[test]
fn time_handed_in_inside_a_parallel_is_held_for_the_next_tick() {
    let mut run = Run::new("parallel\n  a\n  b", "a=R b=R");
    assert_eq!(run.tick_within(3, 10), "suspended: start a 10ms R");
    assert_eq!(run.tick(20), "running: start b 10ms R");
    assert_eq!(run.tick(30), "running: tick a 50ms R; tick b 50ms R");
}

#[test]
fn time_handed_in_inside_a_timeout_is_held_for_the_next_tick() {
    let mut run = Run::new("timeout 45ms\n  sequence\n   ready?\n   work", "ready=S work=R");
    assert_eq!(run.tick_within(2, 10), "suspended: ready S");
    assert_eq!(run.tick(20), "running: start work 10ms R");
    assert_eq!(run.tick(30), "failure: tick work 35ms R; abort work");
}

#[test]
fn the_default_budget_grows_with_the_tree() {
    assert_eq!(Run::new(GUARDED, "").agent.behavior().budget(), 64);
    let mut run = Run::new(&format!("selector\n{}  work", "  no?\n".repeat(500)), "no=F work=R");
    assert!(run.tick(10).ends_with("no F; start work 10ms R"));
    assert!(run.tick(10).ends_with("no F; tick work 10ms R"));
}
