//! Rules that random trees seldom reach, and values that must never change.

use std::time::Duration;

use gumption::{Behavior, FaultKind, Status, Tree};

use crate::world::{Run, World, behavior, ms, registry};

#[test]
fn the_textbook_guard_reacts_at_once_and_rests_on_time() {
    let mut run = Run::new(
        "selector
           sequence
             can_see?
             chase
           sequence @rounds
             patrol
             wait 2s",
        "can_see=FFFFS patrol=S chase=R",
    );
    assert_eq!(run.tick(500), "running: can_see F; start patrol 500ms S");
    assert_eq!(run.active(), ["selector/@rounds/wait[1]"]);
    assert_eq!(run.tick(1999), "running: can_see F");
    assert_eq!(run.tick(1), "success: can_see F");
    assert_eq!(run.tick(500), "running: can_see F; start patrol 500ms S");
    assert_eq!(run.tick(500), "running: can_see S; start chase 500ms R");
    assert_eq!(run.active(), ["selector/sequence[0]/chase[1]"]);
}

#[test]
fn a_loop_of_tiny_waits_yields_after_its_passes() {
    let tree = Tree::parse("tree main\n repeat\n  sequence\n   wait 1ms\n   beat!").unwrap();
    let registry = registry(&tree);
    for (builder, passes) in [(Behavior::builder(&tree), 64), (Behavior::builder(&tree).loop_passes(5), 5)] {
        let mut run = Run { agent: builder.registry(&registry).build().unwrap().spawn(), world: World::default() };
        run.world.scripts.insert("beat".into(), "S".into());
        assert_eq!(run.tick_within(1000, 1000), format!("running: {}", vec!["beat S"; passes].join("; ")));
        assert_eq!(run.tick(2), "running: beat S; beat S");
    }
}

#[test]
fn an_eager_loop_is_bounded_by_the_budget_alone() {
    let mut run = Run::new("repeat compat.eager\n  spin!", "spin=S");
    assert_eq!(run.tick(10), format!("suspended: {}", vec!["spin S"; 32].join("; ")));
}

#[test]
fn a_loop_of_no_passes_never_runs_its_child() {
    assert_eq!(Run::new("repeat 0\n  work", "").tick(10), "success:");
    assert_eq!(Run::new("repeat 0 until=success\n  work", "").tick(10), "failure:");
}

#[test]
fn draws_are_the_same_in_every_release() {
    let behavior =
        behavior("tree main\n sequence\n  random\n   a! weight=3\n   b!\n  sequence shuffle\n   x!\n   y!\n   z!");
    let mut world = World::default();
    world.scripts.extend(["a", "b", "x", "y", "z"].map(|name| (name.into(), "S".into())));
    let mut agent = behavior.spawn_seeded(0);
    agent.tick(ms(0), &mut world);
    // SplitMix64 from 0 gives e220a839…, 6e789e6a… and 06c45d18…: 0.88 of 4, then 1 of 3, then 0 of 2.
    assert_eq!(world.take_log(), "b S; z S; x S; y S");
}

#[test]
fn weights_share_out_the_draws() {
    let mut run = Run::new("random\n  never! weight=0\n  often! weight=3\n  seldom!\n  nor_this! weight=0", "");
    let log: String = (0..4000).map(|_| run.tick(0)).collect();
    assert!((2900..3100).contains(&log.matches("often").count()));
    assert_eq!(log.matches("often").count() + log.matches("seldom").count(), 4000);
}

#[test]
fn a_bad_score_counts_as_zero_and_is_kept_as_a_fault() {
    for bad in ["NaN", "1.5", "-0.1", "inf"] {
        let mut run = Run::new(
            "utility\n  option flee\n   consider fear\n   flee\n  option idle weight=0.05\n   rest",
            &format!("fear={bad} rest=R"),
        );
        assert_eq!(run.tick(10), "running: score fear; start rest 10ms R");
        run.reset();
        let fault = run.agent.take_fault().unwrap();
        assert_eq!(
            fault.to_string(),
            format!("<text>:4:13: option `flee` got the score {bad} from `fear`, but scores are from 0 to 1")
        );
        assert!(run.agent.take_fault().is_none());
    }
}

#[test]
fn any_positive_score_is_available() {
    let mut run = Run::new("utility\n  option faint\n   consider a\n   consider b\n   go", "a=1e-200 b=1e-200 go=R");
    assert_eq!(run.tick(10), "running: score a; score b; start go 10ms R");
}

#[test]
fn overflow_of_time_is_a_fault() {
    let mut run = Run::new("work", "work=R");
    run.tick(10);
    assert_eq!(run.agent.tick(Duration::MAX, &mut run.world), Status::Failure);
    assert_eq!(run.world.take_log(), "abort work");
    assert_eq!(run.tick(10), "running: start work 10ms R");
    assert_eq!(run.agent.take_fault().unwrap().kind(), FaultKind::TimeOverflow);
    assert!(run.agent.take_fault().is_none());
}

#[test]
fn the_longest_wait_on_the_latest_clock_does_not_wrap() {
    let mut run = Run::new("sequence\n  work\n  timeout 2560000h compat.tick_end\n   wait 2560000h", "work=S");
    assert_eq!(run.agent.tick(Duration::from_hours(2_560_000), &mut run.world), Status::Running);
    assert_eq!(run.agent.tick(Duration::from_hours(1), &mut run.world), Status::Running);
    assert!(run.agent.take_fault().is_none());
}

#[test]
fn each_call_of_a_subtree_has_its_own_state() {
    let mut run =
        Run::new("sequence\n  run once\n  run once\ntree once\n limit 1\n  sequence\n   shout!\n   wait 1s", "shout=S");
    assert_eq!(run.tick(1500), "running: shout S; shout S");
    assert_eq!(run.active(), ["sequence/once[1]/limit/sequence[0]/wait[1]"]);
    assert_eq!(run.tick(500), "success:");
    assert_eq!(run.tick(500), "failure:");
}

#[test]
fn a_sleeper_can_be_woken_before_any_time_has_passed() {
    let mut run = Run::new("zzz", "zzz=R");
    while run.agent.activity().idle_time() != Duration::MAX {
        run.reset();
        run.tick(0);
    }
    assert_eq!(run.tick(0), "running:");
    run.agent.wake();
    assert_eq!(run.tick(0), "running: tick zzz 0ns R");
}
