//! Scores, curves, steady choices and targets.

use gumption::{
    Event, EventKind, Options,
    utility::{Selector, SelectorError},
};

use crate::support::{DT, Run};

/// The score of an option with these settings and considerations, when `$x` is `input`.
fn score(settings: &str, considerations: &[&str], input: f64) -> f64 {
    let considerations: String = considerations.iter().map(|line| format!("    consider {line}\n")).collect();
    let mut run = Run::new(&format!("utility\n  option a {settings}\n{considerations}    success"));
    run.set("x", input);
    let mut chosen = 0.0;
    let trace = |event: Event<'_>| {
        if let EventKind::Chosen(score) = event.kind {
            chosen = score;
        }
    };
    run.agent.tick_with(DT, &mut run.world, Options::new().trace(trace));
    (chosen * 1000.0).round() / 1000.0
}

#[test]
fn compensation_makes_up_for_many_considerations() {
    assert_eq!(score("", &["$x"; 3], 0.5), 0.296);
    assert_eq!(score("compensate=false", &["$x"; 3], 0.5), 0.125);
    assert_eq!(score("weight=0.5", &["$x"], 0.5), 0.25);
}

#[test]
fn a_curve_never_gives_minus_zero() {
    assert_eq!(gumption::utility::Curve::Linear.at(-0.0).to_string(), "0");
}

#[test]
fn curves() {
    let cases = [
        ("", [0.0, 0.25, 0.5, 1.0]),
        ("from=1 to=0", [1.0, 0.75, 0.5, 0.0]),
        ("to=0.5", [0.0, 0.5, 1.0, 1.0]),
        ("curve=polynomial exponent=3", [0.0, 0.016, 0.125, 1.0]),
        ("curve=logistic", [0.0, 0.07, 0.5, 1.0]),
        ("curve=logit", [0.0, 0.392, 0.5, 1.0]),
        ("curve=bell width=0.25", [0.135, 0.607, 1.0, 0.135]),
        ("curve=sine", [0.0, 0.146, 0.5, 1.0]),
        ("curve=step", [0.0, 0.0, 1.0, 1.0]),
        ("points=\"0:0.2 0.5:1 0.75:0.4\"", [0.2, 0.6, 1.0, 0.4]),
    ];
    for (curve, expected) in cases {
        assert_eq!([0.0, 0.25, 0.5, 1.0].map(|x| score("", &[&format!("$x {curve}")], x)), expected, "{curve}");
    }
}

/// Gives a node and a selector the same seeded scores, on which they must agree, and counts the changes of choice.
fn swaps(score: fn(f64) -> f64) -> usize {
    let mut run = Run::new("utility\n  option a\n    consider $a\n    work a\n  option b\n    consider $b\n    work b");
    let mut selector = Selector::builder().option("a").option("b").build().unwrap();
    let mut seed = 1_u64;
    let choices = (0..10_000).map(|_| {
        let scores = [(); 2].map(|()| {
            seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            score((seed >> 40) as f64 / f64::from(1 << 24))
        });
        run.set("a", scores[0]).set("b", scores[1]).tick();
        let choice = selector.update(DT, &scores).unwrap().map(|choice| choice.name().to_owned());
        let running = run.agent.active().next().map(|place| place.node().parent().unwrap().name());
        assert_eq!(running, choice.as_deref());
        choice
    });
    choices.collect::<Vec<_>>().windows(2).filter(|pair| pair[0] != pair[1]).count()
}

#[test]
fn wobbling_scores_never_swap() {
    assert_eq!(swaps(|draw| 0.45 + draw * 0.1), 0);
}

#[test]
fn the_node_and_the_selector_agree() {
    assert!(swaps(|draw| if draw < 0.2 { 0.0 } else { draw }) > 1000);
}

#[test]
fn a_selector_refuses_bad_settings_and_scores() {
    let one = || Selector::builder().option("a");
    assert_eq!(one().option("a").build().unwrap_err(), SelectorError::RepeatedName("a".into()));
    assert_eq!(one().margin(2.0).build().unwrap_err(), SelectorError::BadMargin(2.0));
    let error = one().build().unwrap().update(DT, &[1.5]).unwrap_err();
    assert_eq!(error.to_string(), "option `a` got the score 1.5, but scores are from 0 to 1");
}

#[test]
fn a_committed_plan_that_clears_its_trigger_runs_to_its_end() {
    for (flag, second) in [("commit", "fed -> Success"), ("", "start 0 -> Running")] {
        let plan = "sequence\n      set $hungry = false\n      wait 200ms\n      say! fed";
        let idle = "option idle weight=0.1\n    work 0";
        let mut run = Run::new(&format!("utility\n  option eat {flag}\n    consider $hungry\n    {plan}\n  {idle}"));
        assert_eq!([run.set("hungry", true).tick(), run.tick()], ["-> Running", second]);
    }
}

#[test]
fn only_a_clearly_better_target_restarts_the_action() {
    let mut run =
        Run::new("utility hold=0\n  option hit each=enemies into=$foe\n    consider threat $foe\n    work $foe");
    let mut tick = |threats: &[f64]| {
        run.world.threats = threats.into();
        run.tick()
    };
    assert_eq!(tick(&[0.5, 0.4]), "start (entity(0)) -> Running");
    assert_eq!(tick(&[0.5, 0.55]), "-> Running");
    assert_eq!(tick(&[0.5, 0.9]), "abort (entity(0)), start (entity(1)) -> Running");
    assert_eq!(tick(&[0.5, 0.9]), "-> Running");
    assert_eq!(tick(&[0.1]), "abort (entity(1)), start (entity(0)) -> Running");
    assert_eq!(tick(&[]), "abort (entity(0)) -> Failure");
}
