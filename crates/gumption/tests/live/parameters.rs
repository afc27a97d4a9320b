//! Values for the entry tree's parameters.

use gumption::{Agent, Behavior, Crowd, Error, Tree, Value};

use crate::world::{World, frame_calls, ms};

const SOLDIER: &str = r#"tree soldier cry="help" shots=1 rest=1s
  sequence
    repeat $shots
      say! $cry
    cooldown 1s
      wait $rest"#;

fn build(text: &str, per_agent: &[&str]) -> Result<Behavior<World>, Error> {
    Behavior::builder(&Tree::parse(text)?).per_agent(per_agent).build()
}

fn calls(agent: &mut Agent<World>) -> String {
    let mut world = World::default();
    agent.tick(ms(5000), &mut world);
    world.calls()
}

fn veteran() -> [(&'static str, Value); 2] {
    [("cry", "charge".into()), ("shots", 2.into())]
}

#[test]
fn one_behavior_serves_a_rookie_and_a_veteran() {
    let behavior = build(SOLDIER, &["cry", "shots"]).unwrap();
    assert_eq!(calls(&mut behavior.spawn()), "help");
    assert_eq!(calls(&mut behavior.spawn_with(veteran()).unwrap()), "charge, charge");

    let mut crowd = Crowd::new(&behavior);
    crowd.spawn(World::default());
    crowd.spawn_with(World::default(), veteran()).unwrap();
    assert!(crowd.spawn_with(World::default(), [("cry", Value::from("no")), ("shot", 1.into())]).is_err());
    crowd.spawn(World::default());
    assert_eq!(frame_calls(&mut crowd, 0), ["help", "charge, charge", "help"]);
}

#[test]
fn a_reload_keeps_what_was_given_and_changes_the_defaults() {
    let mut behavior = build(SOLDIER, &["cry", "shots"]).unwrap();
    let mut agents = [behavior.spawn(), behavior.spawn_with(veteran()).unwrap()];
    behavior.reload(&Tree::parse(&SOLDIER.replace("help", "run")).unwrap()).unwrap();
    assert_eq!(agents.each_mut().map(calls), ["run", "charge, charge"]);
}

#[cfg(feature = "save")]
#[test]
fn saves_and_recordings_hold_them() {
    let mut agent = build(SOLDIER, &["cry", "shots"]).unwrap().spawn_with(veteran()).unwrap();
    let (mut loaded, report) =
        Agent::from_save(&build(SOLDIER, &["cry", "shots"]).unwrap(), &agent.save().unwrap()).unwrap();
    assert!(report.is_whole(), "{report}");
    assert_eq!(calls(&mut loaded), "charge, charge");

    let mut recorder = gumption::record::Recorder::new();
    let status = agent.tick_with(ms(1), &mut World::default(), gumption::Options::new().trace(&mut recorder));
    assert_eq!(recorder.recording().unwrap().replay().unwrap().step(()).unwrap().unwrap().status, status);
}

#[test]
fn wrong_values_are_refused() {
    let behavior = build(SOLDIER, &["shots", "rest"]).unwrap();
    for (name, value, words) in [
        ("cry", Value::from("charge"), "`cry` is fixed at its default"),
        ("shot", 2.into(), "did you mean `$shots`?"),
        ("shots", "many".into(), "`shots` must be a number"),
        ("rest", true.into(), "duration"),
    ] {
        let error = behavior.spawn_with([(name, value)]).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn one_that_must_be_fixed_still_works_but_cannot_be_given() {
    for (text, words) in [
        ("tree t n=1\n  parallel success=$n\n    running", "`success` cannot change while the tree runs"),
        ("tree t n=1s..2s\n  wait $n", "needs a fixed value"),
        ("tree t n=1\n  sequence\n    wait 1s\n    run t $n", "the entry tree runs itself"),
    ] {
        assert_eq!(build(text, &["other"]).unwrap().spawn().activity().keys().count(), 0);
        let error = build(text, &["n"]).unwrap_err().to_string();
        assert!(error.contains("`n` cannot be given per agent") && error.contains(words), "{error}");
    }
}
