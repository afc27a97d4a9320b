//! Events speak of the tree's nodes, those that compile to nothing included.

use gumption::{Event, EventKind, Options};

use crate::world::{Run, ms};

fn events(run: &mut Run, budget: u32) -> Vec<String> {
    let mut lines = Vec::new();
    let trace = |event: Event<'_>| {
        let what = match event.kind {
            EventKind::Tested { status, .. } => format!("tested {status}"),
            EventKind::Did { status, .. } => format!("did {status}"),
            EventKind::Ticked { first, dt, status, .. } => format!("ticked first={first} {dt:?} {status}"),
            EventKind::Aborted { by, .. } => format!("aborted by {}", by.unwrap().node().name()),
            other => format!("{other:?}"),
        };
        lines.push(format!("{} {what}", event.place.node().name()));
    };
    run.agent.tick_with(ms(100), &mut run.world, Options::new().budget(budget).trace(trace));
    lines
}

#[test]
fn results_pass_up_through_composites_and_decorators() {
    let mut run = Run::new("selector\n  sequence\n   invert\n    safe?\n   shout!\n  work", "safe=SF shout=S work=R");
    assert_eq!(
        events(&mut run, 64),
        [
            "safe tested success",
            "invert Finished(Failure)",
            "sequence Finished(Failure)",
            "work ticked first=true 100ms running"
        ]
    );
    assert_eq!(
        events(&mut run, 64),
        [
            "safe tested failure",
            "invert Finished(Success)",
            "shout did success",
            "sequence Finished(Success)",
            "selector Finished(Success)",
            "work aborted by selector",
        ]
    );
}

#[test]
fn a_utility_node_shows_its_scores_and_choices() {
    let mut run = Run::new(
        "utility hold=0s\n  option eat\n   consider hunger\n   eat\n  option nap weight=0.5\n   wait 1s",
        "hunger=0.25,0.75 eat=R",
    );
    assert_eq!(events(&mut run, 64), ["hunger Scored(0.25)", "nap Chosen(0.5)", "wait Began"]);
    assert_eq!(
        events(&mut run, 64),
        ["hunger Scored(0.75)", "eat Chosen(0.75)", "wait aborted by eat", "eat ticked first=true 100ms running"]
    );
}

#[test]
fn timeouts_yields_and_suspensions_show() {
    let mut run = Run::new("repeat\n  timeout 100ms\n   running", "");
    assert_eq!(
        events(&mut run, 64),
        ["running Began", "running aborted by timeout", "timeout Finished(Failure)", "repeat Yielded"]
    );
    assert_eq!(events(&mut run, 2), ["timeout Suspended"]);
}
