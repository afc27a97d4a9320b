//! Edits to a tree whose agents are planning.

use crate::{
    finding::{AXE, FIRE},
    limits::COUNT,
    recursion::HANOI,
    world::Run,
};

#[test]
fn an_edit_elsewhere_leaves_a_search_where_it_is() {
    let mut run = Run::new(COUNT, "a=R");
    let edited = format!("key $other int | {COUNT}");
    assert_eq!([run.tick(), run.tick(), run.reload(&edited).tick()], ["R", "R", "a R"]);
}

#[test]
fn after_an_edit_under_it_the_running_step_goes_on_and_the_rest_is_new() {
    let mut run = Run::new(AXE, "walk=RRS");
    assert_eq!([run.tick(), run.reload(&format!("{AXE} | ..go stack")).tick()], ["buy walk R", "R"]);
    assert_eq!([run.plan(), run.tick()], ["walk fell stack", "fell stack S"]);

    let mut run = Run::new(FIRE, "gather=RRS");
    assert_eq!(
        [run.tick(), run.reload(&FIRE.replace(">= 2", ">= 1")).tick(), run.tick()],
        ["gather R", "R", "light S"]
    );
}

#[test]
fn with_memory_too() {
    let lines = AXE.replace("plan", "plan memory");
    let mut run = Run::new(&lines, "buy=RS");
    assert_eq!([run.tick(), run.reload(&format!("{lines} | ..go stack")).tick()], ["buy R", "walk fell stack S"]);
}

#[test]
fn and_deep_in_a_recursion() {
    let mut run = Run::new(HANOI, "BA=RS");
    let edited = HANOI.replace("..selector", "..go bow | ..selector");
    assert_eq!([run.tick(), run.reload(&edited).tick()], ["AC AB CB AC BA R", "BC AC bow S"]);
}

#[test]
fn a_running_step_that_is_removed_is_aborted() {
    let mut run = Run::new(AXE, "walk=R");
    assert_eq!(
        [run.tick(), run.reload(&AXE.replace(" | ..go walk", "").replace("\n    | ..go walk", "")).tick()],
        ["buy walk R", "-walk fell S"]
    );
}
