//! Every way in which work ends.

use gumption::{
    Event, EventKind, Options, Status,
    jobs::{self, Request, State},
};

use crate::yard::{ANN, BOB, SECOND, Yard};

const BUILD: &str = "tree build\n  sequence\n    claim! 7\n    toil";

/// Ann has claimed a place and toiled for one second of three.
fn at_work() -> (Yard, jobs::RequestId) {
    let mut yard = Yard::new(BUILD, &[ANN]);
    let id = yard.post();
    assert_eq!(yard.run(1), ["#1 build: taken by 1"]);
    assert_eq!((yard.state(id), yard.jobs.reservations().count()), (Some(State::Taken(ANN)), 1));
    (yard, id)
}

#[track_caller]
fn assert_aborted_once(yard: &mut Yard) {
    yard.run(3);
    assert_eq!(yard.world.log, ["1 starts", "1 is aborted holding 1"]);
    assert_eq!((yard.assignment(ANN), yard.jobs.reservations().count()), (None, 0));
}

#[test]
fn a_request_that_is_done_is_removed() {
    let (mut yard, id) = at_work();
    assert_eq!(yard.run(2), ["#1 build: done by 1"]);
    assert_eq!((yard.state(id), yard.jobs.reservations().count()), (None, 0));
    assert_eq!(yard.world.log, ["1 starts", "1 finishes"]);
    assert!(!yard.jobs.cancel(id, "too late") && !yard.jobs.set_priority(id, 1));
}

#[test]
fn a_pause_reaches_the_ability_and_ends_nothing() {
    let (mut yard, id) = at_work();
    jobs::pause(&mut yard.hand(ANN));
    assert_eq!((yard.state(id), yard.jobs.reservations().count()), (Some(State::Taken(ANN)), 1));
    assert_eq!(yard.run(2), ["#1 build: done by 1"]);
    assert_eq!(yard.world.log, ["1 starts", "1 pauses", "1 finishes"]);
}

#[test]
fn a_request_can_give_a_parameter_that_is_per_agent() {
    let mut yard = Yard::new(BUILD, &[ANN]);
    let tree = gumption::Tree::parse("tree dig seconds=9\n  toil $seconds").unwrap();
    let ability = gumption::Behavior::builder(&tree).per_agent(["seconds"]).build().unwrap();
    yard.jobs.add_job("digger", [("dig", &ability)]).unwrap();
    yard.jobs.set_job(ANN, "digger").unwrap();
    yard.jobs.post(Request::new("dig").with("seconds", 2)).unwrap();
    assert_eq!(yard.run(2), ["#1 dig seconds=2: taken by 1", "#1 dig seconds=2: done by 1"]);
}

#[test]
fn an_ability_finds_the_data_in_its_keys_and_can_be_signalled() {
    let mut yard = Yard::new("tree build seconds\n  selector\n    on stop\n    toil $seconds", &[ANN]);
    yard.jobs.post(Request::new("build").with("seconds", 1).with("seconds", 9)).unwrap();
    assert_eq!(yard.run(5), ["#1 build seconds=9: taken by 1"]);
    assert_eq!(yard.jobs.ability(ANN).unwrap().active().next().unwrap().node().name(), "toil");
    yard.jobs.ability_mut(ANN).unwrap().signal("stop");
    assert_eq!(yard.run(1), ["#1 build seconds=9: done by 1"]);
}

#[test]
fn hunger_interrupts_and_the_request_keeps_its_place() {
    let (mut yard, id) = at_work();
    yard.post();
    yard.set_hungry(ANN, true);
    assert_eq!(yard.run(1), ["#1 build: put back by 1"]);
    assert_aborted_once(&mut yard);
    yard.set_hungry(ANN, false);
    yard.frame();
    assert_eq!(yard.assignment(ANN), Some(id));
}

#[test]
fn a_cancelled_request_goes_at_once_and_its_work_at_the_next_turn() {
    let (mut yard, id) = at_work();
    assert!(yard.jobs.cancel(id, "a change of plan"));
    assert_eq!((yard.state(id), yard.assignment(ANN), yard.jobs.held(ANN, &7)), (None, Some(id), u32::MAX));
    assert_eq!(yard.run(1), ["#1 build: cancelled: a change of plan"]);
    assert_aborted_once(&mut yard);
}

#[test]
fn after_a_change_of_job_nobody_takes_over_before_the_abort() {
    let (mut yard, id) = at_work();
    yard.jobs.set_job(ANN, "idler").unwrap();
    yard.hire(BOB, "builder");
    assert!(!jobs::find(&mut yard.hand(BOB)));
    yard.frame();
    assert_eq!(yard.world.log, ["1 starts", "1 is aborted holding 1", "2 starts"]);
    assert_eq!(yard.state(id), Some(State::Taken(BOB)));
}

#[test]
fn being_given_the_same_job_changes_nothing() {
    let (mut yard, _) = at_work();
    yard.jobs.set_job(ANN, "builder").unwrap();
    assert_eq!(yard.run(2), ["#1 build: done by 1"]);
}

#[test]
fn a_despawn_aborts_and_puts_the_request_back() {
    let (mut yard, id) = at_work();
    yard.despawn(ANN);
    assert_eq!((yard.state(id), yard.jobs.job(ANN)), (Some(State::Waiting), None));
    assert_aborted_once(&mut yard);
}

#[test]
fn a_dismissal_with_no_context_still_releases_everything() {
    let (mut yard, id) = at_work();
    yard.jobs.dismiss(ANN);
    assert_eq!((yard.state(id), yard.jobs.available(BOB, &7, 1)), (Some(State::Waiting), 1));
    assert_eq!(yard.run(2), ["#1 build: put back by 1"]);
}

#[test]
fn an_ability_can_end_its_own_work() {
    for (task, event) in
        [("abandon", "abandoned by 1: flooded"), ("quit", "put back by 1"), ("knock_off", "put back by 1")]
    {
        let mut yard = Yard::new(&format!("tree build\n  sequence\n    claim! 7\n    {task}!\n    toil"), &[ANN]);
        yard.post();
        assert_eq!(yard.run(2), ["#1 build: taken by 1".into(), format!("#1 build: {event}")]);
        assert_eq!(yard.world.log.iter().filter(|line| line.contains("aborted")).count(), 1, "{task}");
        assert_eq!(yard.jobs.reservations().count(), 0, "{task}");
    }
}

#[test]
fn work_fails_when_its_ability_dismisses_the_worker() {
    let mut yard = Yard::new("tree build\n  sequence\n    quit!\n    toil", &[ANN]);
    yard.post();
    assert_eq!(jobs::work(&mut yard.hand(ANN), SECOND), Status::Failure);
}

#[test]
fn an_abandoned_request_is_not_also_done() {
    let mut yard = Yard::new("tree build\n  abandon!", &[ANN]);
    yard.post();
    assert_eq!(jobs::work(&mut yard.hand(ANN), SECOND), Status::Failure);
    assert_eq!(yard.run(1), ["#1 build: taken by 1", "#1 build: abandoned by 1: flooded"]);
    assert!(!yard.jobs.abandon(ANN, "again"));
}

#[test]
fn an_ability_that_works_the_board_itself_fails() {
    let mut yard = Yard::new("tree build\n  work", &[ANN]);
    yard.post();
    assert_eq!(yard.run(1), ["#1 build: taken by 1", "#1 build: postponed for 1s by 1"]);
}

#[test]
fn a_trace_and_a_budget_reach_the_ability() {
    let mut yard = Yard::new(BUILD, &[ANN]);
    yard.post();
    let mut seen = Vec::new();
    let mut trace = |event: Event<'_>| {
        seen.push(format!("{} {}", event.place.node().name(), matches!(event.kind, EventKind::Aborted { .. })));
    };
    jobs::work_with(&mut yard.hand(ANN), SECOND, Options::new().budget(1));
    assert!(yard.jobs.ability(ANN).unwrap().is_suspended());
    jobs::work_with(&mut yard.hand(ANN), SECOND, Options::new().trace(&mut trace));
    jobs::interrupt_with(&mut yard.hand(ANN), Options::new().trace(&mut trace));
    assert_eq!(seen[..2], ["toil false", "toil true"]);
}
