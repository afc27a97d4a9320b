use gumption::{Badge, Crowd};
use gumption_link::message::{Mark, Search};

use crate::support::*;

fn frame(crowd: &mut Crowd<Mind, Body>) {
    crowd.tick(SECOND, |agent, body| {
        let index = agent.handle().index();
        agent.describe(|| Badge::new(format_args!("Guard {index}")).at(index as f32, 1.0));
        agent.tick(body);
    });
}

fn crowd(rig: &Rig, size: usize) -> Crowd<Mind, Body> {
    let mut crowd = Crowd::new(&rig.behavior);
    (0..size).for_each(|index| _ = crowd.spawn(Body { sees: index % 4 == 0, ..Body::default() }));
    crowd
}

#[test]
fn a_large_crowd_is_known_after_one_frame_and_can_be_searched() {
    let rig = Rig::new(GUARD);
    let mut crowd = crowd(&rig, 25_000);
    let known = [(); 2].map(|()| {
        let known = rig.find("").known;
        frame(&mut crowd);
        known
    });
    assert_eq!(known, [0, 25_000]);

    let found = rig.find("GUARD chase");
    assert_eq!((found.matching, found.listed.len(), found.mapped.len()), (6250, 10, 10));
    assert_eq!(found.bounds, Some([[0.0, 1.0], [24_999.0, 1.0]]));
    assert_eq!(rig.find("Guard 24999").listed[0].position, Some([24_999.0, 1.0]));

    let search = Search { most_mapped: 100, area: Some([[5.0, 0.0], [7.0, 2.0]]), ..Search::default() };
    let names: Vec<_> = rig.game.find(search).unwrap().mapped.into_iter().map(|agent| agent.name).collect();
    assert_eq!(names, ["Guard 5", "Guard 6", "Guard 7"]);
}

#[test]
fn an_exact_name_comes_first_and_a_bad_position_is_none() {
    let rig = Rig::new(GUARD);
    rig.find("");
    let _agents = ["Bob 2", "Bob"].map(|name| {
        let mut agent = rig.behavior.spawn();
        agent.describe(|| Badge::new(name).at(f32::NAN, 0.0));
        agent
    });
    let found = rig.find("Bob");
    assert_eq!((&*found.listed[0].name, found.matching, found.bounds), ("Bob", 2, None));
}

#[test]
fn an_agent_between_two_actions_is_listed_with_the_next() {
    let rig = Rig::new("tree main\n  wait 1s");
    let mut agent = rig.behavior.spawn();
    rig.find("");
    agent.tick(SECOND, &mut Body::default());
    agent.tick(SECOND / 2, &mut Body::default());
    assert_eq!(rig.find("").listed[0].doing, "wait");
}

#[test]
fn agents_leave_the_list_when_they_go_and_stay_through_a_rollback() {
    let rig = Rig::new(GUARD);
    let mut crowd = crowd(&rig, 2);
    let (snapshot, third) = (crowd.clone(), crowd.spawn(Body::default()));
    let ids = || rig.find("").listed.iter().map(|agent| agent.id).collect::<Vec<_>>();
    ids();
    frame(&mut crowd);
    assert_eq!(ids(), [1, 2, 3]);
    rig.game.watch(Some(3)).unwrap();
    crowd.despawn(third, |agent, body| agent.abort(body));
    assert!(rig.look().watched.unwrap().is_gone);
    crowd.spawn(Body::default());
    frame(&mut crowd);
    assert_eq!(ids(), [1, 2, 4]);
    crowd.clone_from(&snapshot);
    assert_eq!(ids(), [1, 2]);
    assert_eq!(rig.game.watch(Some(4)).unwrap_err().to_string(), "that agent is gone");
}

#[test]
fn a_lone_agent_is_the_same_one_after_a_rollback_and_a_load() {
    let rig = Rig::new(GUARD);
    let (mut agent, mut body) = (rig.watched(), Body::default());
    let (snapshot, save) = (agent.clone(), agent.save().unwrap());
    agent.tick(SECOND, &mut body);
    agent.clone_from(&snapshot);
    agent.tick(SECOND, &mut body);
    agent.load(&save, &mut body).unwrap();
    agent.tick(SECOND, &mut body);
    rig.recording().replay().unwrap().seek(3).unwrap();
    drop(agent);
    assert!(rig.look().watched.unwrap().is_gone);
}

#[test]
fn sleepers_are_listed_and_wake_only_for_a_forced_result() {
    let rig = Rig::new("tree main\n  doze");
    let mut crowd = crowd(&rig, 3);
    crowd.set_sleeping(true);
    frame(&mut crowd);
    let mut turns = || crowd.tick(SECOND, |agent, body| _ = agent.tick(body)).turns;
    rig.find("");
    assert_eq!((turns(), rig.find("doze").matching), (0, 3));
    rig.game.watch(Some(2)).unwrap();
    assert_eq!((turns(), rig.game.snapshot(2).unwrap().is_current), (0, true));
    rig.mark(&[(0, Mark::Result(false))]);
    assert_eq!((turns(), rig.recording().ticks()), (1, 0..1));
}
