//! Agents and actions that are not ticked in every frame, and lose no time by it.

use std::time::Duration;

use gumption::SharedBlackboard;

use crate::world::{Run, behavior, crowd_of, frame, frame_calls, ms};

#[test]
fn a_sleeping_action_is_handed_all_its_time() {
    let mut run = Run::new(&behavior("nap a 25ms"));
    assert_eq!([(); 5].map(|()| run.calls(10)), ["a+10", "", "", "a+30", ""]);
    run.agent.wake();
    assert_eq!([run.calls(1), run.calls(24), run.calls(1)], ["a+11", "", "a+25"]);
}

#[test]
fn actions_side_by_side_sleep_apart() {
    let mut run = Run::new(&behavior("parallel\n  nap a 20ms\n  nap b 30ms"));
    assert_eq!([(); 5].map(|()| run.calls(10)), ["a+10, b+10", "", "a+20", "b+30", "a+20"]);
}

#[test]
fn an_aborted_sleeper_starts_awake() {
    let mut run = Run::new(&behavior("timeout 20ms\n  nap a"));
    assert_eq!([(); 3].map(|()| run.calls(10)), ["a+10", "abort a", "a+10"]);
}

#[test]
fn idle_time_minds_the_guards_and_next_due_does_not() {
    let (zero, never) = (Duration::ZERO, Duration::MAX);
    for (tree, idle, due) in [
        ("wait 50ms", ms(40), ms(40)),
        ("running", never, never),
        ("work a", zero, zero),
        ("timeout 30ms\n  nap a", ms(20), ms(20)),
        ("race\n  wait 50ms\n  nap a 15ms", ms(15), ms(15)),
        ("selector\n  alarm?\n  wait 50ms", zero, ms(40)),
        ("selector\n  on hit\n  wait 50ms", ms(40), ms(40)),
        ("random reactive\n  wait 50ms", zero, ms(40)),
        ("key $done bool initial=false\nselector\n  check $done\n  wait 50ms", ms(40), ms(40)),
        ("utility\n  option rest\n    wait 50ms", zero, ms(40)),
        ("utility memory\n  option rest\n    wait 50ms", ms(40), ms(40)),
    ] {
        let mut run = Run::new(&behavior(tree));
        run.tick(10);
        let activity = run.agent.activity();
        assert_eq!((activity.idle_time(), activity.next_due()), (idle, due), "{tree}");
    }
}

#[test]
fn a_sleeper_has_no_turn_until_it_is_due() {
    let (mut crowd, [_, _]) = crowd_of(&behavior("sequence\n  wait 35ms\n  nap a"));
    crowd.set_sleeping(true);
    assert_eq!([(); 5].map(|()| frame(&mut crowd, 10).turns), [2, 0, 0, 2, 0]);
    assert_eq!(frame_calls(&mut crowd, 10), ["a+5"; 2]);
}

#[test]
fn a_guard_on_a_key_wakes_its_agent_when_the_key_changes() {
    let tree = "key $alarm bool initial=false shared\nselector\n  sequence\n    check $alarm\n    nap flee\n  running";
    let ((mut crowd, [linked, poked, _]), board) = (crowd_of(&behavior(tree)), SharedBlackboard::new());
    crowd.set_sleeping(true);
    crowd.share(linked, &board);
    assert_eq!([(); 2].map(|()| frame(&mut crowd, 10).turns), [3, 0]);
    board.set("alarm", true);
    assert_eq!(frame_calls(&mut crowd, 10), ["flee+10", "", ""]);
    crowd.get_mut(poked).unwrap().0.blackboard().set("alarm", true).unwrap();
    assert_eq!(frame_calls(&mut crowd, 10), ["", "flee+10", ""]);
}

#[test]
fn every_is_staggered_in_a_crowd() {
    let (mut crowd, _) = crowd_of::<400>(&behavior("every 100ms\n  look?"));
    assert_eq!(frame_calls(&mut crowd, 10), ["look"; 400], "nobody has an answer to repeat yet");
    (0..10).for_each(|_| _ = frame_calls(&mut crowd, 10));
    let mut looks = || frame_calls(&mut crowd, 10).iter().filter(|calls| *calls == "look").count();
    let period = [(); 10].map(|()| looks());
    assert_eq!(period.iter().sum::<usize>(), 400);
    assert!(period.iter().all(|looks| (20..=60).contains(looks)), "{period:?}");
}

#[test]
fn intervals_are_staggered_and_lose_no_time() {
    let (mut crowd, handles) = crowd_of::<4>(&behavior("nap a 0s"));
    for &handle in &handles[..3] {
        assert!(crowd.set_interval(handle, 3));
    }
    assert_eq!(frame_calls(&mut crowd, 10), ["", "", "a+10", "a+10"]);
    assert_eq!(frame_calls(&mut crowd, 10), ["", "a+20", "", "a+10"]);
    assert_eq!(frame_calls(&mut crowd, 10), ["a+30", "", "", "a+10"]);
    assert_eq!(frame_calls(&mut crowd, 10), ["", "", "a+30", "a+10"]);
    crowd.set_interval(handles[0], 1);
    assert_eq!(frame_calls(&mut crowd, 10), ["a+20", "a+30", "", "a+10"]);
}
