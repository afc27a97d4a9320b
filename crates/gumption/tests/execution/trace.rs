//! Events speak of the tree's nodes, those that compile to nothing included.

use gumption::{Event, EventKind, Kind, Options};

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

#[test]
fn a_state_appears_in_a_path_by_its_name() {
    let root = "states\n  state outer\n   states\n    state inner\n     sequence\n      work\n    state other @spare";
    let mut run = Run::new(root, "work=R");
    run.agent.tick(ms(100), &mut run.world);
    assert_eq!(run.agent.active().next().unwrap().to_string(), "states/outer/states[0]/inner/sequence[0]/work[0]");
}

#[test]
fn a_line_is_what_aborts_and_a_state_has_a_result_only_if_its_branch_had() {
    let root = "states\n  state a\n   to b @never\n    failure\n   to b @seen\n    can_see?\n   leave\n    holster\n   work\n  \
                state b\n   to c after=failure\n   leave\n    holster\n   chase\n  state c";
    for budget in [1, 64] {
        let (mut run, mut lines) = (Run::new(root, "can_see=FS work=R holster=RS chase=F"), Vec::new());
        let mut trace = |Event { place, kind, .. }: Event<'_>| match kind {
            EventKind::Aborted { by, .. } => lines.push(format!("{place} aborted by {}", by.unwrap())),
            EventKind::Left | EventKind::Finished(_) if place.node().kind() == Kind::State => {
                lines.push(format!("{place} {kind:?}"))
            }
            _ => {}
        };
        for _ in 0..4 {
            let mut dt = Some(ms(100));
            while dt.is_some() || run.agent.is_suspended() {
                let options = Options::new().budget(budget).trace(&mut trace);
                run.agent.tick_with(dt.take().unwrap_or_default(), &mut run.world, options);
            }
        }
        assert_eq!(
            lines,
            ["states/a/work[3] aborted by states/a/@seen", "states/a Left", "states/b Finished(Failure)"]
        );
    }
}
