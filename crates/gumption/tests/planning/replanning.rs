//! Steps that fail, and keys that change.

use crate::{
    finding::{AXE, FIRE},
    world::{Run, ticks},
};

#[test]
fn a_step_that_fails_is_left_out_until_the_node_next_starts() {
    ticks(FIRE, "light=F jog=F", &["gather gather light light! jog jog! F", "light light! jog jog! F"]);
}

#[test]
fn a_failure_that_a_decorator_forgives_repeats_nothing() {
    ticks("plan | .sequence | ..go a | ..force_success | ...go b | ..go c", "b=F", &["a b b! c S"]);
}

#[test]
fn a_check_or_a_goal_that_turns_out_false_is_the_fault_of_the_step_before_it() {
    let ways = "effect $open = true expected | ..go push | .effect $open = true cost=2 | ..go kick";
    ticks(&format!("key $open bool initial=false | achieve $open | .{ways}"), "", &["push kick S"]);
    ticks("plan | .selector | ..sequence | ...go a | ...is? open | ..go b", "open=SF", &["open? a open? b S"]);
}

#[test]
fn a_test_that_comes_out_the_other_way_only_takes_the_other_branch() {
    ticks("plan | .sequence | ..go a | ..if | ...is? wet | ...go b | ...go c", "wet=SF", &["wet? a wet? c S"]);
}

#[test]
fn a_condition_that_keeps_changing_its_answer_cannot_hang_a_tick() {
    let lines = "key $done bool initial=false | achieve $done | .if | ..is? a | ..set $done = true | ..success";
    assert!(Run::new(lines, "a=SF").tick().ends_with("a? F"));
}

#[test]
fn a_change_that_the_plan_can_bear_changes_nothing() {
    let mut run = Run::new(FIRE, "gather=RRS");
    assert_eq!([run.tick(), run.set("coat", true).tick(), run.plan()], ["gather R", "R", "gather gather light"]);
}

#[test]
fn a_running_step_that_the_new_plan_begins_with_goes_on() {
    let mut run = Run::new(FIRE, "gather=R");
    assert_eq!([run.set("wood", 1).tick(), run.plan()], ["gather R", "gather light"]);
    assert_eq!([run.set("wood", 0).tick(), run.plan()], ["R", "gather gather light"]);
    assert_eq!(run.set("wood", -5).tick(), "-gather jog S");
}

#[test]
fn steps_that_are_done_are_not_done_again_because_a_key_moved() {
    let lines =
        "key $dry bool initial=true | plan | .sequence | ..go a | ..go b | ..selector | ...sequence | ....check $dry
        | ....go c | ...go d";
    let mut run = Run::new(lines, "b=RRS");
    assert_eq!([run.tick(), run.set("dry", false).tick(), run.tick()], ["a b R", "R", "d S"]);
}

#[test]
fn a_step_is_done_again_if_what_it_brought_is_lost() {
    let mut run = Run::new(AXE, "walk=R");
    assert_eq!([run.set("gold", 10).tick(), run.set("axe", false).tick()], ["buy walk R", "-walk buy walk R"]);
    assert_eq!(run.set("axe", false).tick(), "-walk F");
}

#[test]
fn with_memory_it_keeps_to_the_plan_until_a_check_fails() {
    let mut run = Run::new(&AXE.replace("plan", "plan memory"), "walk=RRS");
    assert_eq!([run.tick(), run.set("axe", false).tick(), run.tick()], ["buy walk R", "R", "F"]);
}

#[test]
fn an_expected_key_may_be_written_a_tick_late() {
    let mut run = Run::new(&AXE.replace("= true", "= true expected"), "walk=RRS");
    assert_eq!([run.tick(), run.set("axe", true).set("gold", 0).tick(), run.tick()], ["buy walk R", "R", "fell S"]);
}

#[test]
fn a_step_that_does_not_bring_what_was_expected_is_not_done_for_ever() {
    let mut run = Run::new(&AXE.replace("= true", "= true expected"), "walk=R");
    assert_eq!([run.set("gold", 99).tick(), run.set("gold", 94).tick()], ["buy walk R", "-walk F"]);
}

#[test]
fn a_steps_own_effects_do_not_upset_it() {
    let lines = "key $gold int initial=5 | plan | .sequence | ..timeout 1s | ...sequence | ....check $gold >= 5
        | ....effect $gold -= 5 | .....go pay | ....go ride | ..check $gold == 0";
    ticks(lines, "ride=RRS", &["pay ride R", "R", "S"]);
}

#[test]
fn an_uninterrupted_step_is_seen_through() {
    let lines = "key $ok bool initial=true | plan | .selector | ..sequence | ...uninterrupted | ....go a | ...check $ok | ..go b";
    let mut run = Run::new(lines, "a=RRS");
    assert_eq!([run.tick(), run.set("ok", false).tick(), run.tick()], ["a R", "R", "b S"]);
}

#[test]
fn a_planner_stands_in_a_state_and_under_an_option() {
    let lines = "key $n int initial=0 | states | .state work | ..to rest | ...is? tired | ..utility | ...option only
        | ....achieve $n == 2 | .....effect $n += 1 | ......go a | .state rest | ..go b";
    let mut run = Run::new(lines, "tired=FS a=R b=R");
    assert_eq!([run.tick(), run.plan(), run.tick(), run.plan()], ["tired? a R", "a a", "tired? -a b R", ""]);
}

#[test]
fn an_agent_sleeps_through_a_wait_in_its_plan() {
    let mut run = Run::new("key $n int initial=0 | achieve $n == 1 | .effect $n += 1 | ..wait 1s", "");
    run.tick();
    assert_eq!(run.agent.activity().idle_time().as_millis(), 990);
    assert!(run.set("n", -1).agent.activity().idle_time().is_zero());
}

#[test]
fn of_plans_that_cost_the_same_it_takes_one_that_keeps_the_running_step() {
    let lines = "key $logs bool initial=false | key $water bool initial=true
        | achieve $logs and $water | .effect $water = true | ..go water | .effect $logs = true cost=3 | ..go logs";
    let mut run = Run::new(lines, "logs=R");
    assert_eq!([run.tick(), run.set("water", false).tick(), run.plan()], ["logs R", "R", "logs water"]);
}

#[test]
fn while_it_thinks_after_a_failure_it_has_no_plan() {
    let lines =
        "key $n int initial=0 | achieve $n == 24 effort=10 | .effect $n = 24 | ..go a | .effect $n += 1 | ..go b";
    let mut run = Run::new(lines, "a=F");
    assert_eq!([run.tick(), run.plan()], ["a a! R", ""]);
}
