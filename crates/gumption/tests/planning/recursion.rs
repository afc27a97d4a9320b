//! Trees that call themselves under a planner, and their parameters.

use crate::world::{Run, ticks};

pub(crate) const HANOI: &str = "key $open bool initial=true | plan | .sequence | ..run hanoi 3 A C B | ..selector | ...check $open | ...go knock
    | tree hanoi n from to via | selector | .check $n == 0 | .sequence | ..check $n > 0 | ..run hanoi ($n - 1) $from $via $to
    | ..go ($from .. $to) | ..run hanoi ($n - 1) $via $to $from";

#[test]
fn each_call_has_its_own_parameters() {
    ticks(HANOI, "", &["AC AB CB AC BA BC AC S"]);
}

#[test]
fn planning_again_deep_in_a_recursion_goes_on_from_there() {
    let mut run = Run::new(HANOI, "BA=RRS");
    assert_eq!([run.tick(), run.set("open", false).tick(), run.tick()], ["AC AB CB AC BA R", "R", "BC AC knock S"]);
}

#[test]
fn a_key_that_is_passed_down_is_the_games_key() {
    let lines = "key $wood int initial=0 | plan | .run fill $wood 3
        | tree fill pile goal | selector | .check $pile >= $goal | .sequence | ..effect $pile += 1 | ...go chop | ..run fill $pile $goal";
    let mut run = Run::new(lines, "chop=SRS");
    assert_eq!((run.tick(), run.get("wood")), ("chop chop R".into(), 1));
    assert_eq!((run.set("wood", 0).tick(), run.tick(), run.get("wood")), ("chop chop R".into(), "S".into(), 3));
}

#[test]
fn a_call_writes_through_to_its_callers_own_key() {
    let lines = "key $out int | plan | .sequence | ..run factorial 5 $out | ..check $out == 120
        | tree factorial n result | key $rest | if | .check $n <= 1 | .set $result = 1 | .sequence
        | ..run factorial ($n - 1) $rest | ..set $result = $n * $rest";
    let mut run = Run::new(lines, "");
    assert_eq!((run.tick(), run.get("out")), ("S".into(), 120));
}

#[test]
fn it_goes_back_into_a_call_that_has_returned() {
    let lines = "key $n int initial=0 global | plan | .sequence | ..run some | ..check $n == 3
        | tree some | key $n int global | selector | .success | .sequence | ..effect $n += 1 | ...go a | ..run some";
    ticks(lines, "", &["a a a S"]);
}

#[test]
fn a_recursion_may_go_through_the_planner_and_past_the_limit_on_calls() {
    let lines = "key $n int initial=0 global | plan | .selector | ..check $n == 1000 | ..sequence | ...set $n += 1 | ...run main";
    let mut run = Run::new(lines, "");
    assert_eq!((run.tick(), run.get("n")), ("S".into(), 1000));
}

#[test]
fn a_planner_works_inside_an_ordinary_recursive_call() {
    let lines = "run down 2 | tree down depth | key $n int initial=0 | sequence | .force_success | ..sequence | ...check $depth > 0
        | ...run down ($depth - 1) | .achieve $n == $depth | ..effect $n += 1 | ...go $depth";
    let mut run = Run::new(lines, "1=RS");
    assert_eq!([run.tick(), run.plan(), run.tick()], ["1 R", "$depth", "2 2 S"]);
}

#[test]
fn a_call_whose_success_leads_nowhere_is_a_dead_end() {
    let lines = "plan | .sequence | ..run down 1 | ..go first | ..selector | ...invert | ....run down 1 | ...go second
        | tree down n | if | .check $n > 0 | .run down ($n - 1) | .success";
    ticks(lines, "", &["first second S"]);
}
