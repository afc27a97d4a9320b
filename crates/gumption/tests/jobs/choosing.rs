//! Who takes which request, and when.

use std::time::Duration;

use gumption::{
    Behavior, EntityId, Plain, Registry, Status, Tree,
    jobs::{self, EventKind, JobBoard, Request, RequestId, State, Worker},
};

use crate::yard::{ANN, BOB, SECOND, Yard, behavior};

const QUICK: &str = "tree build\n  key $at float\n  success";
const SLOW: &str = "tree build\n  key $at float\n  running";
const IMPOSSIBLE: &str = "tree build\n  reserve! 0 1";

fn done(yard: &mut Yard, frames: usize) -> Vec<RequestId> {
    let events = (0..frames).flat_map(|_| yard.frame());
    events.filter(|event| matches!(event.kind, EventKind::Done { .. })).map(|event| event.id).collect()
}

#[test]
fn a_worker_takes_the_first_request_that_its_job_serves() {
    let mut yard = Yard::new(QUICK, &[ANN]);
    yard.jobs.add_job("cook", [("bake", &behavior(QUICK))]).unwrap();
    let [bake, first, second] = ["bake", "build", "build"].map(|kind| yard.jobs.post(Request::new(kind)).unwrap());
    assert_eq!(done(&mut yard, 5), [first, second]);

    yard.jobs.set_job(ANN, "cook").unwrap();
    assert_eq!((done(&mut yard, 1), yard.jobs.job(ANN)), (vec![bake], Some("cook")));

    yard.jobs.set_job(ANN, None).unwrap();
    yard.post();
    assert_eq!((done(&mut yard, 3), yard.jobs.job(ANN)), (vec![], None));
}

#[test]
fn a_job_added_later_serves_waiting_requests_with_its_own_ability() {
    let mut yard = Yard::new(SLOW, &[ANN]);
    let [held, waiting] = [yard.post(), yard.post()];
    yard.frame();
    yard.jobs.add_job("wizard", [("build", &behavior(QUICK))]).unwrap();
    yard.hire(BOB, "wizard");
    assert_eq!(done(&mut yard, 3), [waiting]);
    assert_eq!(yard.state(held), Some(State::Taken(ANN)));
}

#[test]
fn priority_comes_first_then_cost_then_age() {
    let mut yard = Yard::new(QUICK, &[ANN]);
    yard.world.places.insert(ANN, 0.0);
    let [far, near, as_near, raised, refused] = [9.0, 2.0, -2.0, 50.0, 500.0].map(|at| yard.post_at(at));
    let [urgent, last] = [(90, 1), (1, -1)]
        .map(|(at, priority)| yard.jobs.post(Request::new("build").with("at", at).with_priority(priority)).unwrap());
    assert!(yard.jobs.set_priority(raised, 2) && yard.jobs.set_priority(refused, 3));
    assert_eq!(done(&mut yard, 9), [raised, urgent, near, as_near, far, last]);
}

#[test]
fn a_cost_that_is_nan_is_a_refusal() {
    let mut yard = Yard::new(QUICK, &[ANN]);
    yard.world.places.insert(ANN, f32::NAN);
    yard.post_at(1.0);
    assert_eq!(done(&mut yard, 2), []);
}

#[test]
fn the_lookahead_bounds_a_search_and_each_request_is_priced_once() {
    for (lookahead, priced) in [(0, 1), (4, 4), (usize::MAX, 10)] {
        let mut yard = Yard::new(SLOW, &[ANN]);
        yard.world.places.insert(ANN, 0.0);
        yard.jobs.set_lookahead(lookahead);
        let ever_nearer: Vec<_> = (0..10).map(|step| yard.post_at(20.0 - step as f32)).collect();
        yard.frame();
        assert_eq!((yard.world.priced.get(), yard.assignment(ANN)), (priced, Some(ever_nearer[priced - 1])));
    }
}

#[test]
fn a_worker_gets_past_what_it_refuses_a_little_in_each_frame() {
    let mut yard = Yard::new(SLOW, &[ANN]);
    yard.world.places.insert(ANN, 0.0);
    let out_of_reach: Vec<_> = (0..640).map(|_| yard.post_at(500.0)).collect();
    let in_reach = yard.post_at(1.0);
    for _ in 0..10 {
        yard.frame();
        assert_eq!((yard.world.priced.take(), yard.assignment(ANN)), (64, None));
    }
    yard.frame();
    assert_eq!(yard.assignment(ANN), Some(in_reach));

    yard.jobs.cancel(in_reach, "");
    yard.run(5);
    yard.world.places.insert(ANN, 500.0);
    yard.run(10);
    assert!(out_of_reach.contains(&yard.assignment(ANN).unwrap()), "a refusal is not for ever");
}

#[test]
fn an_idle_worker_prices_nothing_that_is_taken_postponed_or_for_another_job() {
    let mut yard = Yard::new("tree build\n  key $at float\n  if\n    check has($at)\n    running", &[ANN, BOB]);
    yard.jobs.add_job("cook", [("bake", &behavior(QUICK))]).unwrap();
    yard.jobs.set_back_off(SECOND * 100, SECOND * 100);
    yard.post_at(0.0);
    yard.post();
    yard.jobs.post(Request::new("bake")).unwrap();
    yard.run(2);
    yard.world.priced.take();
    yard.world.log.clear();
    yard.run(20);
    assert_eq!((yard.world.priced.get(), yard.world.log.len()), (0, 0));
}

#[test]
fn a_request_that_fails_backs_off_longer_each_time_until_a_retry() {
    let mut yard = Yard::new(IMPOSSIBLE, &[ANN]);
    let id = yard.post();
    let mut tries = Vec::new();
    for second in 0..60 {
        tries.extend(yard.frame().into_iter().filter_map(|event| match event.kind {
            EventKind::Postponed { pause, .. } => Some((second, pause.as_secs())),
            _ => None,
        }));
    }
    assert_eq!(tries, [(0, 1), (2, 2), (5, 4), (10, 8), (19, 16), (36, 16), (53, 16)]);

    yard.jobs.retry("bake");
    assert_eq!(yard.state(id), Some(State::Postponed(SECOND * 69)));
    yard.jobs.retry("build");
    assert_eq!(yard.run(1), ["#1 build: taken by 1", "#1 build: postponed for 1s by 1: no material"]);
}

#[test]
fn a_request_that_fails_goes_to_the_back_and_not_to_the_next_worker() {
    let mut yard = Yard::new(IMPOSSIBLE, &[ANN, BOB]);
    yard.jobs.set_back_off(Duration::ZERO, Duration::ZERO);
    let failed = yard.post();
    assert_eq!(jobs::work(&mut yard.hand(ANN), SECOND), Status::Failure);
    assert!(!jobs::find(&mut yard.hand(BOB)));

    let newer = yard.post();
    yard.despawn(BOB);
    yard.jobs.tick(Duration::ZERO);
    yard.jobs.tick(Duration::ZERO);
    yard.world.piles[0] = 1;
    assert_eq!(done(&mut yard, 2), [newer, failed]);
}

#[test]
fn workers_that_fail_at_a_request_do_not_keep_it_from_one_that_can_do_it() {
    let mut yard = Yard::new("tree build\n  check $me == entity(3)", &[ANN, BOB, EntityId(3)]);
    let id = yard.post();
    assert_eq!(done(&mut yard, 4), [id]);
}

#[test]
fn once_all_have_failed_at_a_request_each_has_another_turn() {
    let only_the_last = "tree build\n  sequence\n    reserve! 0 1\n    check $me == entity(3)";
    let mut yard = Yard::new(only_the_last, &[ANN, BOB, EntityId(3)]);
    yard.jobs.set_back_off(SECOND, SECOND);
    let id = yard.post();
    yard.run(20);
    yard.world.piles[0] = 1;
    assert_eq!(done(&mut yard, 5), [id]);
}

#[test]
fn each_ability_has_a_random_stream_that_follows_from_the_seed() {
    let results = |seed| {
        let mut yard = Yard { jobs: JobBoard::seeded(seed), ..Yard::default() };
        yard.jobs.add_job("gambler", [("build", &behavior("tree build\n  random\n    success\n    failure"))]).unwrap();
        yard.hire(ANN, "gambler");
        (0..20).for_each(|_| _ = yard.post());
        done(&mut yard, 20)
    };
    assert!((3..17).contains(&results(1).len()));
    assert_eq!(results(1), results(1));
    assert_ne!(results(1), results(2));
}

#[test]
fn a_plain_context_with_a_registry_can_work_a_board_that_it_owns() {
    struct Robot(JobBoard<Plain<Robot>>);

    impl Worker for Robot {
        type Tasks = Plain<Self>;
        type Resource = EntityId;

        fn id(&self) -> EntityId {
            ANN
        }

        fn jobs(&self) -> &JobBoard<Plain<Self>> {
            &self.0
        }

        fn jobs_mut(&mut self) -> &mut JobBoard<Plain<Self>> {
            &mut self.0
        }
    }

    let mut registry = Registry::<Plain<Robot>>::new();
    registry.bind("work").action(|robot, tick| jobs::work(robot, tick.dt())).on_abort(jobs::interrupt);
    let build = |text| Behavior::builder(&Tree::parse(text).unwrap()).registry(&registry).build().unwrap();
    let (mut robot, mut agent) = (Robot(JobBoard::new()), build("tree robot\n  work").spawn());
    robot.0.add_job("welder", [("weld", &build("tree weld\n  wait 2s"))]).unwrap();
    robot.0.set_job(ANN, "welder").unwrap();
    robot.0.post(Request::new("weld")).unwrap();
    let statuses = [(); 3].map(|()| agent.tick(SECOND, &mut robot));
    assert_eq!(statuses, [Status::Running, Status::Success, Status::Failure]);

    fn crosses_threads(_: impl Send + Sync) {}
    crosses_threads(robot);
}
