//! What a board can say of a request that does not get done.

use gumption::jobs::RequestId;

use crate::yard::*;

fn last_failure(yard: &Yard, id: RequestId) -> Option<(u64, Option<&str>, u32)> {
    yard.jobs.last_failure(id).map(|failure| (failure.worker().0, failure.reason(), failure.count()))
}

#[test]
fn a_request_keeps_its_last_failure_until_it_leaves_the_board() {
    let mut yard = Yard::new("tree build\n  sequence\n    reserve! 0 1\n    wait 3s", &[ANN]);
    let id = yard.post();
    assert_eq!(last_failure(&yard, id), None);
    yard.run(3);
    assert_eq!(last_failure(&yard, id), Some((ANN.0, Some("no material"), 2)));

    yard.world.piles[0] = 1;
    yard.jobs.retry("build");
    yard.run(1);
    assert_eq!((yard.assignment(ANN), last_failure(&yard, id)), (Some(id), Some((ANN.0, Some("no material"), 2))));
    yard.run(3);
    assert_eq!((yard.state(id), last_failure(&yard, id)), (None, None));
}

#[test]
fn a_fault_is_the_reason_where_no_task_gives_one() {
    let mut yard = Yard::new("tree build\n  key $span duration\n  wait $span", &[ANN]);
    let id = yard.post();
    yard.run(1);
    let reason = last_failure(&yard, id).unwrap().1.unwrap();
    assert!(reason.contains("$span"), "{reason}");
}

#[cfg(feature = "save")]
#[test]
fn a_save_keeps_the_last_failure() {
    let mut yard = Yard::new("tree build\n  reserve! 0 1", &[ANN]);
    let id = yard.post();
    yard.run(1);
    yard.jobs = Jobs::from_save(&yard.jobs, &yard.jobs.save().unwrap()).unwrap().0;
    assert_eq!(last_failure(&yard, id), Some((ANN.0, Some("no material"), 1)));
}

#[test]
fn only_those_who_have_turned_a_request_down_have_refused_it() {
    let mut yard = Yard::new("tree build\n  key $at float\n  running", &[ANN, BOB]);
    yard.world.places.extend([(ANN, 0.0), (BOB, 0.0)]);
    yard.set_hungry(BOB, true);
    let refusers = |yard: &Yard, id| yard.jobs.refused_by(id).collect::<Vec<_>>();
    let far = yard.post_at(1e9);
    assert_eq!(refusers(&yard, far), []);
    yard.run(1);
    let later = yard.post_at(1e9);
    assert_eq!([refusers(&yard, far), refusers(&yard, later)], [vec![ANN], vec![]]);

    yard.set_hungry(BOB, false);
    yard.run(1);
    assert_eq!(refusers(&yard, later), [ANN, BOB]);
    yard.jobs.set_job(ANN, "idler").unwrap();
    assert_eq!(refusers(&yard, later), [BOB]);
}
