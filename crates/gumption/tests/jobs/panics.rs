//! A panic that the game catches ends the work, with all its aborts.

use std::panic::{AssertUnwindSafe, catch_unwind};

use gumption::{
    Tree,
    jobs::{self, RequestId, State},
};

use crate::yard::{ANN, SECOND, Yard, behavior};

const HOLD_THREE: &str = "parallel\n      hold glass\n      hold rope\n      hold glassware";
const DROPS: [&str; 3] = ["1 drops the glass", "1 drops the rope", "1 drops the glassware"];

/// An ability that claims a place and then does this.
fn ability(deed: &str) -> String {
    format!("tree build\n  sequence\n    claim! 7\n    {deed}")
}

fn posted(ability: &str) -> (Yard, RequestId) {
    let mut yard = Yard::new(ability, &[ANN]);
    let id = yard.post();
    (yard, id)
}

/// The message of the panic that the game catches.
fn caught<R>(call: impl FnOnce() -> R) -> String {
    let panic = catch_unwind(AssertUnwindSafe(call)).err().expect("there is a panic");
    panic.downcast_ref::<String>().map_or_else(|| panic.downcast_ref::<&str>().unwrap().to_string(), String::clone)
}

/// The work is over at once, and the worker's own agent has nothing to add when it goes.
#[track_caller]
fn assert_ended(mut yard: Yard, id: RequestId, state: Option<State>, log: &[&str]) {
    assert_eq!((yard.state(id), yard.assignment(ANN), yard.jobs.reservations().count()), (state, None, 0));
    assert_eq!(yard.world.log, log);
    if yard.agents.contains_key(&ANN) {
        yard.despawn(ANN);
    }
    assert_eq!(yard.world.log, log);
}

#[test]
fn in_abort_handlers_however_the_work_ends() {
    type Ending = fn(&mut Yard, RequestId);
    let endings: [(Ending, _); 5] = [
        (|yard, _| jobs::interrupt(&mut yard.hand(ANN)), Some(State::Waiting)),
        (|yard, _| yard.set_hungry(ANN, true), Some(State::Waiting)),
        (|yard, _| yard.jobs.set_job(ANN, "idler").unwrap(), Some(State::Waiting)),
        (|yard, _| yard.despawn(ANN), Some(State::Waiting)),
        (|yard, id| _ = yard.jobs.cancel(id, "no"), None),
    ];
    for (end, state) in endings {
        let (mut yard, id) = posted(&ability(HOLD_THREE));
        yard.frame();
        assert_eq!(caught(|| (end(&mut yard, id), yard.frame())), "the glass broke");
        assert_ended(yard, id, state, &DROPS);
    }
}

#[test]
fn in_an_action() {
    let (mut yard, id) = posted(&ability("parallel\n      hold rope\n      trip"));
    yard.frame();
    assert_eq!(caught(|| yard.frame()), "tripped");
    assert_ended(yard, id, Some(State::Waiting), &["1 drops the rope", "1 stands up"]);
}

#[test]
fn in_a_clean_up() {
    let (mut yard, id) = posted(&ability("parallel\n      finally\n        hold peg\n        faint!\n      hold rope"));
    yard.frame();
    assert_eq!(caught(|| jobs::interrupt(&mut yard.hand(ANN))), "fainted");
    assert_ended(yard, id, Some(State::Waiting), &["1 drops the peg", "1 drops the rope"]);
}

#[test]
fn after_a_task_has_dismissed_the_worker() {
    for (last, message) in [("faint!", "fainted"), ("running", "the glass broke")] {
        let (mut yard, id) = posted(&ability(&format!("{HOLD_THREE}\n      quit!\n      {last}")));
        assert_eq!(caught(|| yard.frame()), message);
        assert_ended(yard, id, Some(State::Waiting), &DROPS);
    }
}

#[test]
fn in_prepare() {
    let (mut yard, id) = posted("tree build\n  key $unready initial=true\n  toil");
    caught(|| jobs::work(&mut yard.hand(ANN), SECOND));
    assert_ended(yard, id, Some(State::Waiting), &[]);
}

#[test]
fn while_a_reload_is_taken_up() {
    let (mut yard, mut porter) = (Yard::default(), behavior(&ability("hold glass")));
    yard.jobs.add_job("porter", [("build", &porter)]).unwrap();
    yard.hire(ANN, "porter");
    let id = yard.post();
    yard.frame();
    porter.reload(&Tree::parse(&ability("running")).unwrap()).unwrap();
    assert_eq!(caught(|| jobs::catch_up(&mut yard.hand(ANN))), "the glass broke");
    assert_ended(yard, id, Some(State::Waiting), &DROPS[..1]);
}

#[test]
fn the_request_can_be_taken_again() {
    let (mut yard, _) = posted(&ability("trip"));
    yard.frame();
    caught(|| yard.frame());
    assert_eq!(yard.run(1), ["#1 build: put back by 1", "#1 build: taken by 1"]);
}
