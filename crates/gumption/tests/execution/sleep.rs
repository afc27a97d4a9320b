//! Sleepers miss nothing.

use std::cell::Cell;

use gumption::{Crowd, SharedBlackboard, Value};

use crate::{
    generate::Stream,
    properties::{active_actions, for_samples, frame_time},
    world::{World, behavior},
};

#[test]
fn a_sleeping_crowd_makes_the_same_calls_in_the_same_frames() {
    let (turns, skipped) = (Cell::new(0), Cell::new(0));
    for_samples(500, |seed, sample| {
        let is_shared = seed % 3 == 0;
        let behavior = behavior(
            &sample.text().replace("initial=0 global", if is_shared { "initial=0 shared" } else { "initial=0 global" }),
        );
        let mut crowds = [false, true].map(|sleeps| {
            let (mut crowd, board) = (Crowd::new(&behavior), SharedBlackboard::new());
            crowd.set_sleeping(sleeps);
            for seed in 0..5 {
                let handle = crowd.spawn(World::seeded(seed));
                crowd.share(handle, &board);
            }
            (crowd, board)
        });
        let (handles, mut stream): (Vec<_>, _) =
            (crowds[0].0.iter().map(|(handle, ..)| handle).collect(), Stream(seed));
        for frame in 0..40 {
            let (dt, handle, news, k) =
                (frame_time(&mut stream) / 3, stream.pick(&handles), stream.below(8), stream.below(3) as i64);
            let [awake, sleepy] = crowds.each_mut().map(|(crowd, board)| {
                match news {
                    0 => _ = crowd.get_mut(handle).unwrap().0.signal("hit"),
                    1 => crowd.get_mut(handle).unwrap().0.blackboard().set("k", k).unwrap(),
                    3 => _ = crowd.get_mut(handle).unwrap().0.signal_with("call", Value::from(k)),
                    2 => board.set("k", k),
                    _ => {}
                }
                let turns = crowd.tick(dt, |member, world| _ = member.tick(world)).turns;
                let logs: Vec<_> = handles.iter().map(|&handle| crowd.data_mut(handle).unwrap().take_log()).collect();
                let active: Vec<_> = crowd.iter().map(|(_, activity, _)| active_actions(activity.active())).collect();
                let states = crowd.iter().map(|(_, activity, _)| activity.states().collect::<Vec<_>>().join(" "));
                (turns, (logs, active, states.collect::<Vec<_>>()))
            });
            assert_eq!(sleepy.1, awake.1, "frame {frame}");
            turns.set(turns.get() + awake.0);
            skipped.set(skipped.get() + awake.0 - sleepy.0);
        }
    });
    assert!(skipped.get() * 20 > turns.get(), "only {} of {} turns were skipped", skipped.get(), turns.get());
}
