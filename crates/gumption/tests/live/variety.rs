//! `for`, `refresh`, and the nodes and tasks that draw.

use std::collections::BTreeSet;

use gumption::{Options, Status, Value};

use crate::world::{Run, behavior, behavior_with, ms};

fn calls(body: &str, ticks: usize, millis: u64) -> Vec<String> {
    let mut run = Run::new(&behavior(body));
    (0..ticks).map(|_| run.calls(millis)).collect()
}

#[test]
fn for_goes_through_its_targets_until_a_pass_decides() {
    for (settings, test, result) in [
        ("", "< 9", ("1, 2, 3", Status::Success)),
        ("", "< 2", ("1, 2", Status::Failure)),
        ("until=success", "== 2", ("1, 2", Status::Success)),
        ("until=success", "== 9", ("1, 2, 3", Status::Failure)),
    ] {
        let mut run = Run::new(&behavior(&format!(
            "for $post each=posts {settings}\n  sequence\n    show! $post\n    check $post {test}"
        )));
        let status = run.tick(0);
        assert_eq!((&*run.world.calls(), status), result);
    }
}

#[test]
fn with_resume_it_goes_on_at_the_same_target() {
    for (flag, again) in [("", "1"), ("resume", "2")] {
        let mut run = Run::new(&behavior(&format!(
            "selector\n  alarm?\n  for $post each=posts {flag}\n    sequence\n      show! $post\n      wait 1s"
        )));
        assert_eq!(run.calls(1500), "1, 2");
        let calls = [true, false].map(|alarm| {
            run.world.alarm = alarm;
            run.calls(0)
        });
        assert_eq!(calls, ["", again]);
    }
}

#[test]
fn refresh_clears_the_node_with_its_label() {
    for gate in ["cooldown 9s", "cooldown 9s name=dash", "limit 1"] {
        let mut run = Run::new(&behavior(&format!(
            "selector\n  sequence\n    alarm?\n    refresh @dash\n  {gate} @dash\n    say! dash"
        )));
        let calls = [false, false, true, false, false].map(|alarm| {
            run.world.alarm = alarm;
            run.calls(10)
        });
        assert_eq!(calls, ["dash", "", "", "dash", ""], "{gate}");
    }
}

#[test]
fn random_avoids_its_last_picks() {
    let picks = calls("random avoid=2\n  say! a\n  say! b\n  say! c\n  say! d", 200, 0);
    assert!(picks.windows(3).all(|last| last.iter().collect::<BTreeSet<_>>().len() == 3));
    assert_eq!(picks.windows(3).collect::<BTreeSet<_>>().len(), 4 * 3 * 2);
}

#[test]
fn a_range_is_drawn_each_time() {
    for body in [
        "cooldown 2s..4s\n  say! now",
        "service 2s..4s\n  say! now\n  running",
        "repeat\n  timeout 2s..4s\n    sequence\n      say! now\n      running",
        "states\n  state a\n    to a after=2s..4s\n    enter\n      say! now",
    ] {
        let ticks: Vec<_> =
            (0..).zip(calls(body, 2000, 500)).filter(|(_, calls)| !calls.is_empty()).map(|(tick, _)| tick).collect();
        let gaps: BTreeSet<i32> = ticks.windows(2).map(|pair| pair[1] - pair[0]).collect();
        assert!(gaps.is_superset(&(5..=8).collect()) && gaps.is_subset(&(4..=8).collect()), "{body}: {gaps:?}");
    }
}

#[test]
fn a_weighted_pick_draws_by_score_among_those_near_the_best() {
    let option = |name, weight| format!("\n  option {name} weight={weight}\n    say! {name}");
    let pet = behavior(&format!(
        "utility pick=weighted within=0.6{}{}{}",
        option("a", 0.9),
        option("b", 0.45),
        option("c", 0.2)
    ));
    let picks: Vec<_> = (0..900).map(|_| Run::new(&pet).calls(0)).collect();
    let [a, b, c] = ["a", "b", "c"].map(|name| picks.iter().filter(|pick| *pick == name).count());
    assert!((560..640).contains(&a) && a + b == 900 && c == 0, "{a} {b} {c}");
}

#[test]
fn an_option_can_have_a_hold_of_its_own() {
    let mut run = Run::new(&behavior(
        "key $fear initial=0.1\nutility hold=0s\n  option flee\n    consider $fear\n    work f\n  option eat weight=0.5 hold=2s\n    work e",
    ));
    let calls = [0.1, 1.0, 1.0, 0.1].map(|fear| {
        run.agent.blackboard().set("fear", Value::Float(fear)).unwrap();
        run.calls(1000)
    });
    assert_eq!(calls, ["e1", "e2", "abort e, f1", "abort f, e1"]);
}

#[test]
fn a_task_draws_from_its_agents_stream() {
    let dice = behavior_with("sequence\n  roll!\n  toss!", |registry| {
        registry
            .bind("toss")
            .dynamic([])
            .draws()
            .instant(|world, call| world.say(&call.random().unwrap().below(1000).to_string()));
    });
    for dice in [dice, behavior("roll!")] {
        let rolls = |run: &mut Run| [(); 3].map(|()| run.calls(0));
        let (mut run, mut other) = (Run::new(&dice), Run::new(&dice));
        let (mut copy, mut traced, first) = (run.clone(), run.clone(), rolls(&mut run));
        assert_eq!(first, rolls(&mut copy));
        assert!(first != rolls(&mut other) && first != rolls(&mut run) && first[0] != first[1]);
        traced.agent.tick_with(ms(0), &mut traced.world, Options::new().trace(|_: gumption::Event<'_>| {}));
        assert_eq!(traced.world.calls(), first[0]);
    }
}
