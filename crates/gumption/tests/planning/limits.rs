//! Long searches, and those with no end.

use gumption::{FaultKind, Options, Status};

use crate::world::{DT, Run, ticks};

pub(crate) const COUNT: &str = "key $n int initial=0 | achieve $n == 24 effort=10 | .effect $n += 1 | ..go a";

#[test]
fn the_guards_above_keep_their_turn_while_it_thinks() {
    let lines = "key $n int initial=0 | selector | .sequence | ..is? hurt | ..go flee | .achieve $n == 24 effort=10
        | ..effect $n += 1 | ...go a";
    ticks(lines, "hurt=F a=R", &["hurt? R", "hurt? R", "hurt? a R"]);
    ticks(lines, "hurt=FSFFF a=R", &["hurt? R", "hurt? flee S", "hurt? R", "hurt? R", "hurt? a R"]);
}

#[test]
fn a_plan_that_has_been_overtaken_while_it_was_made_is_made_again() {
    let mut run = Run::new(COUNT, "");
    assert_eq!([run.tick(), run.set("n", 22).tick(), run.tick()], ["R", "R", "a a S"]);
}

#[test]
fn a_step_runs_on_while_the_next_plan_is_made() {
    let mut run = Run::new(COUNT, "a=R");
    assert_eq!([run.set("n", 22).tick(), run.set("n", 0).tick(), run.tick(), run.tick()], ["a R", "R", "R", "R"]);
    assert_eq!(run.agent.activity().plan().count(), 24);
}

#[test]
fn a_search_is_held_to_the_budget() {
    let mut run = Run::new(&COUNT.replace(" effort=10", ""), "a=R");
    let is_thinking = |_: &u32| {
        run.agent.tick_with(DT, &mut run.world, Options::new().budget(5));
        run.agent.activity().plan().count() == 0
    };
    assert_eq!((0..99).take_while(is_thinking).count(), 5);
}

#[test]
fn an_endless_search_ends_at_the_limit_with_one_fault_that_names_the_node() {
    for (lines, node) in [
        ("key $n int initial=0 | achieve $n < 0 limit=2500 effort=1000 | .effect $n += 1 | ..go a", "achieve $n < 0"),
        ("plan limit=2500 effort=1000 | .run loop | tree loop | sequence | .go a | .run loop", "plan"),
    ] {
        let mut run = Run::new(lines, "");
        assert_eq!([run.tick(), run.tick(), run.tick()], ["R", "R", "F"]);
        let fault = run.agent.take_fault().unwrap();
        assert_eq!(fault.kind(), FaultKind::SearchLimit);
        assert!(
            fault.to_string().contains(&format!("in `{node}")) && fault.to_string().contains("2500 states"),
            "{fault}"
        );
        assert_eq!((run.tick(), run.agent.take_fault().is_none()), ("F".into(), true));
    }
}

#[test]
fn a_search_does_not_gather_for_ever_for_a_child_that_is_blocked() {
    for (need, reason) in [("check $match", "`$match` would be false"), ("is? dry", "`is` would be false")] {
        let lines = format!(
            "key $wood int initial=0 | key $match bool initial=false | key $warm bool initial=false | achieve $warm
            | .sequence | ..check $wood >= 2 | ..{need} | ..set $warm = true | .set $wood += 1"
        );
        let mut run = Run::new(&lines, "dry=F");
        assert!(run.tick().ends_with('F') && run.agent.take_fault().is_none());
        assert_eq!(run.agent.failure().unwrap().1, format!("no plan: {reason}"));
    }
}

#[test]
fn by_default_that_is_a_million_states_in_a_hundred_ticks() {
    let mut run = Run::new("plan | .run loop | tree loop | run loop", "");
    assert_eq!((0..200).take_while(|_| run.agent.tick(DT, &mut run.world) == Status::Running).count(), 99);
}

#[test]
fn a_search_that_makes_ever_more_text_ends_at_the_limit_on_memory() {
    let text = "x".repeat(60_000);
    let mut run = Run::new(
        &format!(
            "key $n int initial=0 | key $s initial=a | achieve $s == \"b\" | .set $n += 1; $s = text($n) .. \"{text}\""
        ),
        "",
    );
    assert_eq!(run.tick(), "F");
    assert!(run.agent.take_fault().unwrap().to_string().contains("within 256 MB"));
}

#[test]
fn children_that_cannot_help_and_choices_that_only_ask_do_not_multiply_the_states() {
    let idle: String = (0..30).map(|key| format!(" | .set $k{key} = true")).collect();
    ticks(&format!("key $n int initial=0 | achieve $n == 9 | .set $n += 1{idle}"), "", &["S"]);
    ticks(&format!("plan | .sequence{} | ..failure", " | ..selector | ...success | ...success".repeat(40)), "", &["F"]);
}
