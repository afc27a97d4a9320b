//! Why this plan, and not another.

use gumption::{Event, EventKind, Options};

use crate::{
    finding::{AXE, FIRE},
    limits::COUNT,
    world::{DT, Run},
};

fn why_not(run: &Run, label: &str) -> String {
    run.explainer.why_node(run.agent.behavior().tree().find(label).unwrap().id()).to_string()
}

#[test]
fn why_gives_the_plan_and_what_ruled_out_the_others() {
    let mut run = Run::new(FIRE, "gather=R");
    run.tick();
    assert_eq!(
        run.explainer.why().to_string(),
        "doing `go`\n`achieve $warm` planned: `go`, `go`, `go`, the cheapest way, at 8\n\
         not `go`: looking ahead, `$coat` would be false ($coat was false)"
    );
    assert_eq!(
        why_not(&run, "jog"),
        "not `go`: no plan with it is cheaper than the one that `achieve $warm` made, at 8"
    );
    assert_eq!(why_not(&run, "dress"), "not `go`: looking ahead, `$coat` would be false ($coat was false)");
}

#[test]
fn why_not_names_the_check_and_the_values_that_it_would_see() {
    let lines = "key $gold int initial=7 | plan | .sequence | ..selector | ...effect $gold -= 5 | ....go ride @ride | ...go walk
        | ...go swim @swim | ..check $gold >= 3 | ..go eat @eat";
    let mut run = Run::new(lines, "walk=R");
    (0..2).for_each(|_| _ = run.tick());
    assert_eq!(why_not(&run, "ride"), "not `go`: looking ahead at tick 0, `$gold >= 3` would be false ($gold was 2)");
    assert_eq!(why_not(&run, "swim"), "not `go`: `plan` found a way that works without it at tick 0");
    assert_eq!(why_not(&run, "eat"), "not `go`: it comes later in the plan of `plan`");
}

#[test]
fn no_plan_is_explained_also_when_it_is_only_remembered() {
    let mut run = Run::new(AXE, "");
    (0..2).for_each(|_| _ = run.set("gold", 4).tick());
    assert_eq!(why_not(&run, "buy"), "not `go`: `plan` found no plan: `$gold >= 5` would be false ($gold was 4)");
}

#[test]
fn why_says_what_made_it_plan_again_and_that_it_is_thinking() {
    let mut run = Run::new(FIRE, "gather=R");
    [1, 0].into_iter().for_each(|wood| _ = run.set("wood", wood).tick());
    let why = run.explainer.why().to_string();
    assert!(why.contains("planned again because `$wood >= 2` would be false ($wood was 1)"), "{why}");

    let mut run = Run::new(COUNT, "");
    run.tick();
    assert_eq!(run.explainer.why().to_string(), "`achieve $n == 24` is still looking for a plan");
}

#[test]
fn a_trace_has_the_result_of_each_node_that_a_plan_goes_through() {
    let lines = "plan | .sequence | ..if | ...failure | ...failure | ...success | ..invert | ...selector | ....effect $a = 1 | .....failure";
    let (mut run, mut results) = (Run::new(lines, ""), Vec::new());
    let trace = |event: Event<'_>| {
        if let EventKind::Finished(status) = event.kind {
            results.push(format!("{} {status:?}", event.place.node().name()));
        }
    };
    run.agent.tick_with(DT, &mut run.world, Options::new().trace(trace));
    let expected = "failure Failure, success Success, if Success, selector Failure, invert Success, sequence Success, plan Success";
    assert_eq!(results.join(", "), expected);
}
