use std::sync::Arc;

use gumption::{
    __private::ReplaySnapshot,
    Activity, EntityId,
    record::{Names, Recording},
};
use gumption_link::message::Run;

use super::squads::{SENTRY, frame, member, squad};
use crate::support::*;

const TRAVELLER: &str = "tree traveller
  key $goal entity
  key $path
  selector
    check $goal == entity(0)
    running
";

struct Path(u32);

fn named_keys(agent: Activity<'_>, names: &Names) -> Vec<Option<String>> {
    agent.keys().map(|(_, value)| names.of(value?).map(Into::into)).collect()
}

/// In each tick, the names of the keys' values.
fn story(recording: &Recording) -> Vec<String> {
    let mut replay = recording.replay().unwrap();
    let tick = |_| {
        replay.step(()).unwrap();
        let names = named_keys(replay.activity(), replay.names());
        names.iter().map(|name| name.as_deref().unwrap_or("?")).collect::<Vec<_>>().join(", ")
    };
    recording.ticks().map(tick).collect()
}

#[test]
fn each_tick_has_the_names_of_its_time() {
    let rig = Rig::new(TRAVELLER);
    let (mut agent, hollow) = (rig.watched(), EntityId(24));
    rig.link.name_objects(|path: &Path| format!("{} steps", path.0));
    let mut tick = |path: Option<gumption::Value>| {
        path.into_iter().for_each(|path| agent.blackboard().set("path", path).unwrap());
        agent.blackboard().set("goal", hollow).unwrap();
        rig.look();
        agent.tick(SECOND, &mut Body::default());
    };
    tick(None);
    rig.link.name(hollow, "Grim Hollow");
    (1..=3).for_each(|steps| tick(Some(Arc::new(Path(steps)).into())));
    rig.link.name(hollow, "Fair Hollow");
    (0..2).for_each(|_| tick(Some(Arc::new(7_u32).into())));
    rig.link.forget_name(hollow);
    tick(None);
    let expected = [
        "?, ?",
        "Grim Hollow, 1 steps",
        "Grim Hollow, 2 steps",
        "Grim Hollow, 3 steps",
        "Fair Hollow, ?",
        "Fair Hollow, ?",
        "Fair Hollow, ?",
    ];
    assert_eq!(story(&rig.recording()), expected);
}

#[test]
fn names_are_in_reasons_and_snapshots_and_outlast_a_gap() {
    let rig = Rig::new(TRAVELLER);
    let mut agent = rig.watched();
    rig.link.name(EntityId(24), "(entity(24)) `Hollow`");
    agent.blackboard().set("goal", EntityId(24)).unwrap();
    let start = agent.clone();
    for _ in 0..2 {
        agent.tick(SECOND, &mut Body::default());
        agent.clone_from(&start);
    }
    agent.tick(SECOND, &mut Body::default());
    let mut replay = rig.recording().replay().unwrap();
    let why = replay.explain(2).unwrap().why().to_string();
    assert!(replay.names().in_line(&why).contains("($goal was (entity(24)) `Hollow`)"), "{why}");

    let state = rig.game.snapshot(rig.find("watched").listed[0].id).unwrap().state;
    let snapshot = ReplaySnapshot::from_bytes(&state).unwrap();
    assert_eq!(named_keys(snapshot.activity(), snapshot.names()), [Some("(entity(24)) `Hollow`".into()), None]);
}

#[test]
fn a_refused_claim_names_its_holders() {
    let (rig, board) = (Rig::new(SENTRY), squad(7));
    let mut agents = ["Ada #1", "Bo", "Cy"].map(|name| member(&rig, name, &board));
    frame(&rig, &mut agents);
    rig.game.watch(Some(rig.find("Cy").listed[0].id)).unwrap();
    eventually(|| {
        frame(&rig, &mut agents);
        let recording = rig.recording();
        let mut replay = recording.replay().unwrap();
        let why = replay.explain(recording.ticks().end - 1).unwrap().why().to_string();
        replay.names().in_line(&why).contains("held by Ada #1 and Bo")
    });
}

#[test]
fn a_long_name_is_cut_and_an_empty_one_is_none() {
    let rig = Rig::new(TRAVELLER);
    let mut agent = rig.watched();
    for (id, name) in [(1, "é".repeat(5_000)), (2, String::new())] {
        rig.link.name(EntityId(id), name);
        agent.blackboard().set("goal", EntityId(id)).unwrap();
        agent.tick(SECOND, &mut Body::default());
    }
    assert_eq!(story(&rig.recording()), [format!("{}…, ?", "é".repeat(200)), "?, ?".into()]);
}

#[test]
fn the_one_tick_that_a_large_game_keeps_at_a_pause_has_its_names() {
    let rig = Rig::new(TRAVELLER);
    rig.link.name(EntityId(24), "Grim Hollow");
    rig.link.name_objects(|path: &Path| format!("{} steps", path.0));
    let mut agents: Vec<_> =
        (0..2_000).map(|index| (if index == 1_500 { "Ada" } else { "" }, rig.behavior.spawn())).collect();
    agents[1_500].1.blackboard().set("goal", EntityId(24)).unwrap();
    agents[1_500].1.blackboard().set("path", Arc::new(Path(5))).unwrap();
    (0..3).for_each(|_| frame(&rig, &mut agents));
    rig.game.run(Run::Pause).unwrap();
    eventually(|| {
        rig.link.is_paused() || {
            frame(&rig, &mut agents);
            false
        }
    });
    rig.game.watch(Some(rig.find("Ada").listed[0].id)).unwrap();
    assert_eq!(story(&rig.recording()), ["Grim Hollow, 5 steps"]);
}
