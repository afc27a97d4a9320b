//! Queues long enough that the board's indexes split and merge, against a plain list.

use gumption::{
    Value,
    jobs::{self, Request, RequestId},
};

use crate::{
    nearest::Dice,
    properties::seeds,
    yard::{ANN, SECOND, Yard},
};

/// Ann refuses an `at` of over 100, so one of these numbers each request.
const FIRST: usize = 1_000;

fn position(layout: u64, number: usize, dice: &mut Dice) -> Option<[f32; 3]> {
    match layout % 5 {
        0 => Some([number as f32, 0.0, 0.0]),
        1 => Some(dice.position([2, 2, 1])),
        2 => Some(dice.position([90, 90, 4])),
        3 => (dice.below(2) == 0).then(|| dice.position([30, 1, 30])),
        _ => None,
    }
}

/// What Ann is asked to price in as many searches as it takes to refuse `count` requests.
fn refused(yard: &mut Yard, count: usize) -> Vec<f32> {
    yard.world.refused.take();
    for _ in 0..count.div_ceil(64) {
        assert!(!jobs::find(&mut yard.hand(ANN)));
    }
    yard.world.refused.take()
}

#[test]
fn a_worker_meets_each_request_once_and_in_order_as_the_queue_swells_and_drains() {
    for seed in seeds(10) {
        let (mut yard, mut dice) = (Yard::new("tree build at\n  running", &[ANN]), Dice(seed));
        yard.world.places.insert(ANN, 0.0);
        let (mut posted, mut numbers) = (Vec::<(RequestId, Request)>::new(), FIRST..);
        for length in [700, 300, 900, 40, 0, 200] {
            for number in numbers.by_ref().take(length + 100 - posted.len().min(length)) {
                let mut request = Request::new("build").with("at", number as f32);
                if let Some(position) = position(seed, number, &mut dice) {
                    request = request.with_position(position);
                }
                posted.push((yard.jobs.post(request.clone()).unwrap(), request));
            }
            while posted.len() > length {
                let index = [0, dice.below(posted.len())][dice.below(2)];
                let (id, _) = posted.remove(index);
                assert!(yard.jobs.cancel(id, "") && yard.jobs.request(id).is_none());
            }
            for _ in 0..length / 2 {
                let ((id, request), priority) = (&mut posted[dice.below(length)], dice.below(2) as i32);
                assert!(yard.jobs.set_priority(*id, priority));
                *request = request.clone().with_priority(priority);
            }
            yard.jobs.tick(SECOND);
            yard = yard.clone();
            assert_eq!(yard.jobs.requests().len(), length);
            assert!(yard.jobs.requests().map(|(id, request, _)| (id, request.clone())).eq(posted.iter().cloned()));

            for here in [Some(dice.position([100, 100, 1])), None] {
                yard.world.positions = here.map(|here| (ANN, here)).into_iter().collect();
                let mut expected: Vec<_> = posted.iter().map(|(_, request)| request).collect();
                expected.sort_by_cached_key(|request| {
                    let distance = here.zip(request.position()).map(|(here, there)| {
                        (0..3).map(|axis| (here[axis] - there[axis]).powi(2)).sum::<f32>().sqrt().to_bits()
                    });
                    (-request.priority(), distance)
                });
                let expected: Vec<f32> = expected.iter().map(|request| request.get("at").unwrap()).collect();
                assert_eq!(refused(&mut yard, length), expected, "seed {seed}");
            }
        }
    }
}

#[test]
fn requests_at_the_ends_of_the_number_line_are_met_in_order_and_can_be_cancelled() {
    const COORDINATES: [f32; 9] = [f32::MIN, -1e30, -1.0, -0.0, 0.0, f32::MIN_POSITIVE, 5e3, 1e20, f32::MAX];
    let (mut yard, mut dice) = (Yard::new("tree build at\n  running", &[ANN]), Dice(1));
    yard.world.places.insert(ANN, 0.0);
    yard.world.positions = [(ANN, [0.0; 3])].into_iter().collect();
    let mut posted = Vec::new();
    for number in FIRST..FIRST + 600 {
        let position = [(); 3].map(|()| COORDINATES[dice.below(COORDINATES.len())]);
        let id = yard.jobs.post(Request::new("build").with("at", number as f32).with_position(position)).unwrap();
        let distance = position.iter().map(|&coordinate| f64::from(coordinate).powi(2)).sum::<f64>().sqrt() as f32;
        posted.push((distance.to_bits(), number, id));
    }
    for _ in 0..300 {
        assert!(yard.jobs.cancel(posted.swap_remove(dice.below(posted.len())).2, ""));
    }
    posted.sort();
    let expected: Vec<_> = posted.iter().map(|&(_, number, _)| number as f32).collect();
    assert_eq!(refused(&mut yard, posted.len()), expected);
}

#[test]
fn requests_that_share_a_kind_and_keys_keep_their_own_data() {
    let mut yard = Yard::new("tree build\n  key $a int\n  key $b int\n  key $c int\n  running", &[]);
    let first = yard.jobs.post(Request::new("build").with("a", 1)).unwrap();
    let copy = yard.jobs.request(first).unwrap().0.clone();
    let changed = [
        copy.clone().with("a", 2),
        copy.clone().with_position([0.0; 3]),
        copy.clone().with("b", 2).with("c", 3).with("a", 4),
        Request::new("build").with("b", 1),
    ];
    for request in &changed {
        assert_ne!(*request, copy);
        yard.jobs.post(request.clone()).unwrap();
    }
    let listed = yard.jobs.requests().map(|(_, request, _)| format!("{request} {:?}", request.position()));
    let expected = ["a=1 None", "a=2 None", "a=1 Some([0.0, 0.0, 0.0])", "b=2 c=3 a=4 None", "b=1 None"];
    assert_eq!(listed.collect::<Vec<_>>(), expected.map(|rest| format!("build {rest}")));
    assert_eq!(changed[2].data().last(), Some(("a", &Value::Int(4))));
}
