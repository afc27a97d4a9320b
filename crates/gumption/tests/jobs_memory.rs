//! What a job board keeps allocated. The one test has this program to itself, so that no other is counted.

use std::{alloc::System, time::Duration};

use gumption::{
    Behavior, EntityId, Plain, Tree,
    jobs::{JobBoard, Request},
};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

#[test]
fn a_long_queue_stays_small_as_requests_come_and_go_and_is_freed_when_they_have_gone() {
    const REQUESTS: usize = 3_000;
    const MOST: usize = if cfg!(feature = "spatial") { 200 } else { 135 };
    let mut jobs = JobBoard::<Plain<()>>::new();
    let fell = Behavior::new(&Tree::parse("tree fell_a_tree trunk\n  wait 2s").unwrap()).unwrap();
    jobs.add_job("woodcutter", [("fell_a_tree", &fell)]).unwrap();
    let mut ids = Vec::with_capacity(REQUESTS);

    let region = Region::new(ALLOCATOR);
    let bytes = || region.change().bytes_allocated - region.change().bytes_deallocated;
    for number in 0..4 * REQUESTS {
        if ids.len() == REQUESTS {
            jobs.cancel(ids.swap_remove(number * 7_919 % REQUESTS), "");
        }
        let request = Request::new("fell_a_tree").with("trunk", EntityId(number as u64));
        ids.push(jobs.post(request.with_position([(number % 97) as f32, (number % 89) as f32, 0.0])).unwrap());
        if (number + 1) % REQUESTS == 0 {
            jobs.tick(Duration::ZERO);
            assert!(bytes() / REQUESTS <= MOST, "{} bytes a request after {number}", bytes() / REQUESTS);
        }
    }

    ids.iter().for_each(|&id| _ = jobs.cancel(id, ""));
    jobs.tick(Duration::ZERO);
    assert!(bytes() / REQUESTS <= 5, "an empty board keeps {} bytes", bytes());
}
