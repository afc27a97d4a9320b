//! States among budgets, resets and reloads.

use crate::{
    versions::reload,
    world::{Run, ms},
};

#[test]
fn an_enter_that_has_run_out_of_steps_is_finished_before_its_exit() {
    let root = "states\n  state guard\n   enter\n    sequence\n     draw!\n     raise!\n   exit\n    lower!\n   watch";
    let mut run = Run::new(root, "draw=S raise=S lower=S watch=R");
    assert_eq!(run.tick_within(3, 10), "suspended: draw S");
    assert_eq!(run.reset(), "raise S; lower S");

    assert_eq!(run.tick_within(2, 10), "suspended:");
    reload(&mut run.agent.behavior().clone(), "tree main\n watch");
    assert_eq!(run.tick(10), "running: draw S; raise S; lower S; start watch 20ms R");
}

const SENTRY: &str = "
    states
      to dead
        on killed
      to dead after=success
        doomed?
      state alive @alive
        enter
          rise!
        exit
          fall!
        work
      state dead";

#[test]
fn a_state_that_was_reset_has_its_lines_asked_when_it_is_entered_again() {
    let mut run = Run::new(SENTRY, "rise=S fall=S work=R");
    run.tick(10);
    assert_eq!(run.reset_node("alive"), "abort work; fall S");
    run.agent.signal("killed");
    assert_eq!(run.tick(10), "running: rise S; fall S");
    assert!(run.agent.activity().states().eq(["dead"]));
}

#[test]
fn a_state_is_exited_once_wherever_a_suspended_tick_is_when_it_is_reset() {
    for (steps, doomed) in (0..30).flat_map(|steps| [(steps, "S"), (steps, "F")]) {
        let mut run = Run::new(SENTRY, &format!("rise=S fall=S work=S doomed={doomed}"));
        let calls = [run.tick_within(steps, 10), run.reset_node("alive"), run.tick(10), run.reset()].join("; ");
        let hooks: Vec<_> = calls.split(' ').filter(|word| ["rise", "fall"].contains(word)).collect();
        assert!(hooks.chunks(2).all(|pair| pair == ["rise", "fall"]), "after {steps} steps: {calls}");
    }
}

#[test]
fn a_state_that_was_reset_is_not_exited_again_after_a_reload() {
    let mut run = Run::new(SENTRY, "rise=S fall=S work=R");
    run.tick(10);
    run.reset_node("alive");
    reload(&mut run.agent.behavior().clone(), &format!("tree main\n {SENTRY}"));
    run.agent.signal("killed");
    assert_eq!(run.tick(10), "running: rise S; fall S");
}

#[test]
fn a_line_that_has_been_taken_outlasts_a_reload() {
    let root =
        "states\n  state idle\n   to alert\n    receive noise\n   leave\n    yawn!\n   rest\n  state alert\n   search";
    for steps in 0..20 {
        let mut run = Run::new(root, "rest=R yawn=S search=R");
        run.tick(10);
        run.agent.signal("noise");
        let is_taken = run.tick_within(steps, 10).contains("abort rest");
        reload(&mut run.agent.behavior().clone(), &format!("tree main\n {root}"));
        run.tick(10);
        assert!(!is_taken || run.agent.activity().states().eq(["alert"]), "after {steps} steps");
    }
}

#[test]
fn an_uninterrupted_sleeper_wakes_for_an_urgent_line_behind_one_that_is_held_off() {
    let root =
        "states\n  to cast\n  state cast\n   to dazed after=1s urgent\n   uninterrupted\n    wait 5s\n  state dazed";
    let mut run = Run::new(root, "");
    run.tick(0);
    assert_eq!(run.agent.activity().idle_time(), ms(1000));
}

#[test]
fn the_time_that_a_line_has_drawn_outlasts_an_edit_elsewhere() {
    let states = "states\n   state hide\n    to seek after=1s..100s\n   state seek";
    let [mut edited, untouched] = [(); 2].map(|()| {
        let mut run = Run::new(&format!("sequence\n  {states}"), "");
        run.tick(0);
        run
    });
    reload(&mut edited.agent.behavior().clone(), &format!("tree main\n sequence\n  success\n  {states}"));
    edited.tick(0);
    assert_eq!(edited.agent.activity().next_due(), untouched.agent.activity().next_due());
}
