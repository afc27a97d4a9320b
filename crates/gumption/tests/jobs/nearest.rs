//! Requests with a position, and searches that take several frames.

use gumption::jobs::{self, Request, RequestId, State};

use crate::{
    properties::seeds,
    yard::{ANN, SECOND, Yard},
};

const SLOW: &str = "tree build\n  key $at float\n  running";
const REFUSED: f32 = 500.0;

/// Ann stands at the origin. A request's `at` is what she says that it costs, and over 100 she refuses it.
fn yard() -> Yard {
    let mut yard = Yard::new(SLOW, &[ANN]);
    yard.world.places.insert(ANN, 0.0);
    yard.world.positions.insert(ANN, [0.0; 3]);
    yard
}

fn request(x: f32, cost: f32) -> Request {
    Request::new("build").with_position([x, 0.0, 0.0]).with("at", cost)
}

/// What Ann takes in one search. She puts it back.
fn choice(yard: &mut Yard) -> Option<RequestId> {
    jobs::work(&mut yard.hand(ANN), SECOND);
    let id = yard.assignment(ANN);
    jobs::interrupt(&mut yard.hand(ANN));
    id
}

#[test]
fn the_nearest_of_a_long_queue_is_found_by_pricing_one() {
    let mut yard = yard();
    let ids: Vec<_> = (0..1000).map(|step| yard.jobs.post(request(1000.0 - step as f32, 0.0)).unwrap()).collect();
    assert_eq!((choice(&mut yard), yard.world.priced.take()), (Some(ids[999]), 1));

    yard.jobs.set_priority(ids[3], 1);
    assert_eq!((choice(&mut yard), yard.world.priced.take()), (Some(ids[3]), 1));
}

#[test]
fn of_those_that_are_as_near_the_earliest_is_taken() {
    let mut yard = yard();
    let ids: Vec<_> = (0..300).map(|step| yard.jobs.post(request([5.0, -5.0][step % 2], 0.0)).unwrap()).collect();
    for id in ids {
        assert_eq!((choice(&mut yard), yard.world.priced.take()), (Some(id), 1));
        yard.jobs.cancel(id, "");
    }
}

#[test]
fn a_long_way_round_loses_to_a_request_that_is_farther_off() {
    let mut yard = yard();
    (0..200).for_each(|_| _ = yard.jobs.post(request(1.0, 90.0)).unwrap());
    let [open, _] = [20.0, 21.0].map(|x| yard.jobs.post(request(x, x)).unwrap());
    assert_eq!((choice(&mut yard), yard.world.priced.take()), (Some(open), 201));
}

#[test]
fn many_requests_with_no_position_do_not_hide_a_near_one() {
    let mut yard = yard();
    (0..200).for_each(|_| _ = yard.post_at(50.0));
    let near = yard.jobs.post(request(3.0, 0.0)).unwrap();
    assert_eq!((choice(&mut yard), yard.world.priced.take()), (Some(near), 65));
}

#[test]
fn a_worker_gets_past_what_it_refuses_while_it_walks_and_more_is_posted() {
    let mut yard = yard();
    (0..640).for_each(|step| _ = yard.jobs.post(request(step as f32 / 100.0, REFUSED)).unwrap());
    let [_, nearest_at_last] = [-20.0, 21.0].map(|x| yard.jobs.post(request(x, 0.0)).unwrap());
    for step in 0..10 {
        yard.world.positions.insert(ANN, [step as f32, 0.0, 0.0]);
        assert_eq!(choice(&mut yard), None);
        assert!(yard.world.priced.take() <= 65);
        yard.jobs.post(request(0.0, REFUSED).with_priority(1)).unwrap();
    }
    assert_eq!(choice(&mut yard), Some(nearest_at_last));
}

#[test]
fn an_urgent_request_is_seen_at_once_in_the_middle_of_a_long_search() {
    for has_position in [false, true] {
        let mut yard = yard();
        yard.world.positions.retain(|_, _| has_position);
        (0..100).for_each(|step| _ = yard.jobs.post(request(step as f32, REFUSED)).unwrap());
        let ordinary = yard.jobs.post(request(200.0, 1.0)).unwrap();
        assert_eq!(choice(&mut yard), None);
        assert!(jobs::find(&mut yard.hand(ANN)));
        assert_eq!(choice(&mut yard.clone()), Some(ordinary));

        let urgent = yard.jobs.post(request(900.0, 99.0).with_priority(1)).unwrap();
        assert_eq!(choice(&mut yard), Some(urgent));
    }
}

#[test]
fn a_position_must_be_finite() {
    let mut yard = yard();
    let error = yard.jobs.post(Request::new("build").with_position([1.0, f32::NAN, 0.0])).unwrap_err();
    assert_eq!(error.to_string(), "the position of `build` is not finite: [1.0, NaN, 0.0]");

    let ids: Vec<_> = (1..40).map(|step| yard.jobs.post(request(f32::MAX / step as f32, 0.0)).unwrap()).collect();
    yard.world.positions.insert(ANN, [f32::MIN, f32::MAX, 0.0]);
    assert_eq!(choice(&mut yard), Some(ids[0]), "all are too far to measure");
    yard.world.positions.insert(ANN, [f32::NAN; 3]);
    assert_eq!(choice(&mut yard), Some(ids[0]), "a worker that is nowhere takes them in order");
}

pub(crate) struct Dice(pub u64);

impl Dice {
    pub(crate) fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound
    }

    /// On a grid, so that there are ties.
    pub(crate) fn position(&mut self, size: [usize; 3]) -> [f32; 3] {
        size.map(|size| self.below(size) as f32 - (size / 2) as f32)
    }
}

/// Prices every request. None has failed, so the order of the ids is that of the queue.
fn brute_force(yard: &Yard) -> Option<RequestId> {
    let here = yard.world.positions[&ANN];
    let waiting = yard.jobs.requests().filter(|&(_, _, state)| state == State::Waiting);
    let prices = waiting.filter_map(|(id, request, _)| {
        let there = request.position()?;
        let distance = (0..3).map(|axis| (here[axis] - there[axis]).powi(2)).sum::<f32>().sqrt();
        let cost = request.get::<f32>("at").filter(|&cost| cost != REFUSED)?;
        Some((-request.priority(), cost.max(distance), id))
    });
    prices.min_by(|one, other| one.partial_cmp(other).unwrap()).map(|(.., id)| id)
}

#[test]
fn a_worker_takes_what_a_search_of_the_whole_board_would() {
    let mut taken = 0;
    for seed in seeds(36) {
        let (mut yard, mut dice) = (yard(), Dice(seed));
        let size = [[200, 1, 1], [30, 30, 1], [12, 12, 12], [2, 1, 2]][seed as usize % 4];
        let (lookahead, refused_in_ten) = ([2, 16, 64][dice.below(3)], [0, 5, 9][dice.below(3)]);
        yard.jobs.set_lookahead(lookahead);
        let post = |yard: &mut Yard, dice: &mut Dice| {
            let cost = if dice.below(10) < refused_in_ten { REFUSED } else { (dice.below(3) * dice.below(20)) as f32 };
            let request = Request::new("build").with_position(dice.position(size)).with("at", cost);
            yard.jobs.post(request.with_priority(dice.below(3) as i32)).unwrap()
        };
        let mut ids: Vec<_> = (0..dice.below(300)).map(|_| post(&mut yard, &mut dice)).collect();
        for _ in 0..120 {
            match dice.below(8) {
                0 | 1 => ids.extend((0..dice.below(5)).map(|_| post(&mut yard, &mut dice))),
                2 => _ = yard.world.positions.insert(ANN, dice.position(size)),
                3 if !ids.is_empty() => _ = yard.jobs.cancel(ids[dice.below(ids.len())], ""),
                4 if !ids.is_empty() => _ = yard.jobs.set_priority(ids[dice.below(ids.len())], dice.below(4) as i32),
                #[cfg(feature = "save")]
                5 if dice.below(8) == 0 => {
                    yard.jobs = jobs::JobBoard::from_save(&yard.jobs, &yard.jobs.save().unwrap()).unwrap().0;
                }
                _ => {}
            }
            let (best, chosen) = (brute_force(&yard), choice(&mut yard));
            let priced = yard.world.priced.take();
            if let Some(id) = chosen {
                assert_eq!(chosen, best);
                yard.jobs.cancel(id, "");
                taken += 1;
            } else {
                assert!(priced <= 2 * lookahead, "an idle worker priced {priced}");
                assert!(best.is_none() || priced >= lookahead, "it gave up after {priced}");
            }
            yard.jobs.tick(SECOND);
        }
    }
    assert!(taken > 0);
}

#[test]
#[cfg(feature = "save")]
fn a_save_and_a_hash_hold_positions_and_a_search_that_is_under_way() {
    let mut yard = yard();
    (0..100).for_each(|step| _ = yard.jobs.post(request(step as f32, REFUSED)).unwrap());
    let far = yard.jobs.post(request(200.5, 0.0)).unwrap();
    assert_eq!(choice(&mut yard), None);

    let (loaded, _) = jobs::JobBoard::from_save(&yard.jobs, &yard.jobs.save().unwrap()).unwrap();
    assert_eq!(loaded.state_hash(), yard.jobs.state_hash());
    assert_eq!(loaded.request(far).unwrap().0.position(), Some([200.5, 0.0, 0.0]));
    yard.jobs = loaded;
    assert_eq!(choice(&mut yard), Some(far));

    let [one, other] = [1.0, 2.0].map(|x| {
        let mut jobs = yard.jobs.clone();
        jobs.post(request(x, 0.0)).unwrap();
        jobs.state_hash()
    });
    assert_ne!(one, other);
}
