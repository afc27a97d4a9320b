use crate::yard::{ANN, BOB, Yard};

fn both_at_work() -> Yard {
    let mut yard = Yard::new("tree build\n  running", &[ANN, BOB]);
    yard.post();
    yard.post();
    yard.frame();
    yard
}

#[test]
fn amounts_share_a_stock_and_asking_again_replaces_them() {
    let mut jobs = both_at_work().jobs;
    assert_eq!([jobs.reserve(ANN, 0, 6, 10), jobs.reserve(ANN, 0, 6, 10), jobs.reserve(BOB, 0, 6, 10)], [6, 6, 4]);
    assert_eq!([jobs.available(ANN, &0, 10), jobs.available(BOB, &0, 10), jobs.available(BOB, &1, 10)], [6, 4, 10]);
    assert_eq!(jobs.reservations().collect::<Vec<_>>(), [(ANN, &0, 6), (BOB, &0, 4)]);

    // Most of the pile burns.
    assert_eq!([jobs.reserve(BOB, 0, 6, 3), jobs.reserve(ANN, 0, 6, 3)], [0, 3]);
    jobs.release(ANN, &0);
    assert_eq!((jobs.reservations().count(), jobs.available(BOB, &0, 3)), (0, 3));
}

#[test]
fn a_claim_shuts_others_out_and_is_refused_while_they_hold_any() {
    let mut jobs = both_at_work().jobs;
    assert!(jobs.claim(ANN, 0) && jobs.claim(ANN, 0));
    assert_eq!((jobs.claim(BOB, 0), jobs.reserve(BOB, 0, u32::MAX, u32::MAX)), (false, 0));

    jobs.reserve(BOB, 1, 1, 10);
    assert_eq!((jobs.claim(ANN, 1), jobs.held(ANN, &1)), (false, 0));
    assert!(jobs.claim(BOB, 1));
}

#[test]
fn only_work_can_reserve() {
    let mut jobs = Yard::new("tree build\n  running", &[ANN]).jobs;
    assert_eq!((jobs.reserve(ANN, 0, 1, 1), jobs.claim(ANN, 0), jobs.claim(BOB, 0)), (0, false, false));
    assert_eq!(jobs.available(BOB, &0, 1), 1);
}

#[test]
fn a_failure_releases_what_was_reserved() {
    let mut yard = Yard::new("tree build\n  sequence\n    claim! 7\n    reserve! 0 1", &[ANN]);
    yard.post();
    assert_eq!(yard.run(1)[1], "#1 build: postponed for 1s by 1: no material");
    assert_eq!(yard.jobs.available(BOB, &7, 1), 1);
}
