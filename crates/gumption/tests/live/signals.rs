//! `on NAME` is true for one whole tick.

use gumption::{Options, Status::Running};

use crate::world::{Run, behavior, bt, crowd_of, frame_calls, ms};

const TWICE: &str = "\
sequence
  selector
    invert
      on hit
    say! ouch
  say! between
  on hit
  say! again";

#[test]
fn a_signal_holds_for_the_whole_next_tick_and_no_longer() {
    let mut run = Run::new(&behavior(TWICE));
    assert_eq!([run.agent.signal("hit"), run.agent.signal("hit"), run.agent.signal("miss")], [true, true, false]);
    assert_eq!([run.calls(1), run.calls(1)], ["ouch, between, again", "between"]);
}

#[test]
fn one_sent_while_suspended_waits_for_the_next_whole_tick() {
    let mut run = Run::new(&behavior(TWICE));
    let step = |run: &mut Run| run.agent.tick_with(ms(0), &mut run.world, Options::new().budget(1));
    step(&mut run);
    assert!(run.agent.is_suspended());
    run.agent.signal("hit");
    let ticks = [(); 3].map(|()| {
        while step(&mut run) == Running {}
        run.world.calls()
    });
    assert_eq!(ticks, ["between", "ouch, between, again", "between"]);
}

#[test]
fn a_signal_wakes_a_sleeping_action_even_with_no_node_for_it() {
    let mut run = Run::new(&behavior("nap a"));
    assert_eq!([run.calls(10), run.calls(10)], ["a+10", ""]);
    run.agent.signal("psst");
    assert_eq!([run.calls(10), run.calls(10)], ["a+20", ""]);
}

#[test]
fn a_signal_wakes_one_sleeper_of_a_crowd() {
    let (mut crowd, [_, hit]) = crowd_of(&behavior("selector\n  sequence\n    on hit\n    work flee\n  nap a"));
    crowd.set_sleeping(true);
    assert_eq!(frame_calls(&mut crowd, 10), ["a+10"; 2]);
    crowd.get_mut(hit).unwrap().0.signal("hit");
    assert_eq!(frame_calls(&mut crowd, 10), ["", "abort a, flee1"]);
}

#[test]
fn turns_last_until_the_next_thing_is_due_or_a_signal_comes() {
    let tree =
        "selector\n  sequence\n    on hit\n    wait 1s\n  sequence\n    wait 3s\n    say! swing\n    nap guard 5s";
    let mut run = Run::new(&behavior(tree));
    let mut turn = |millis, signal: Option<&str>| {
        signal.into_iter().for_each(|name| assert!(run.agent.signal(name)));
        (run.calls(millis), run.agent.activity().next_due().as_millis())
    };
    assert_eq!(turn(0, None), ("".into(), 3000));
    assert_eq!(turn(3000, None), ("swing, guard+0".into(), 5000));
    assert_eq!(turn(2000, None), ("".into(), 3000));
    assert_eq!(turn(0, Some("hit")), ("abort guard".into(), 1000));
    assert_eq!(turn(1000, None), ("".into(), 0));
}

const FAREWELL: &str = "finally\n  running\n  send farewell to=squad";

#[test]
fn what_a_clean_up_sends_outlives_a_reload_to_a_tree_with_no_signals() {
    let mut behavior = behavior(FAREWELL);
    let mut run = Run::new(&behavior);
    run.tick(1);
    behavior.reload(&bt("wait 1s")).unwrap();
    run.tick(1);
    assert_eq!(run.agent.take_sent().unwrap().name(), "farewell");
}

#[test]
#[cfg(feature = "save")]
fn what_a_clean_up_sends_outlives_a_load() {
    let mut run = Run::new(&behavior(FAREWELL));
    let save = run.agent.save().unwrap();
    run.tick(1);
    run.agent.load(&save, &mut run.world).unwrap();
    assert_eq!(run.agent.take_sent().unwrap().name(), "farewell");
}
