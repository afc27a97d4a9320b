//! The time of the frames in which a crowd's agent has no turn.

use gumption::{Options, Status};

use crate::world::{behavior, behavior_with, crowd_of, frame_calls, ms};

/// An agent has every fourth frame of 20 ms, and the alarm is on from its third turn. Returns the calls from there on.
fn turns(body: &str) -> [String; 2] {
    let behavior = behavior_with(body, |registry| {
        registry.bind("step").action(|world, tick| {
            world.say(&format!("step+{}", tick.dt().as_millis()));
            Status::Success
        });
    });
    let [whole, cut] = [1000, 1].map(|budget| {
        let (mut crowd, [only]) = crowd_of(&behavior);
        crowd.set_interval(only, 4);
        [false, false, true, true].map(|alarm| {
            crowd.data_mut(only).unwrap().alarm = alarm;
            (0..4).for_each(|_| {
                _ = crowd.tick(ms(20), |member, world| _ = member.tick_with(world, Options::new().budget(budget)))
            });
            while crowd.get(only).unwrap().0.is_suspended() {
                crowd = crowd.clone();
                let (mut member, world) = crowd.get_mut(only).unwrap();
                member.tick_with(world, Options::new().budget(budget));
            }
            crowd.data_mut(only).unwrap().calls()
        })
    });
    assert_eq!(whole, cut, "{body}");
    let [_, _, third, fourth] = whole;
    [third, fourth]
}

fn under(parent: &str, branch: &str) -> String {
    format!("{parent}\n  {}", branch.replace('\n', "\n  "))
}

#[test]
fn a_new_wait_is_not_paid_with_them() {
    let shot = "sequence\n  alarm?\n  wait 50ms\n  say! fire";
    for body in [
        shot.into(),
        under("repeat until=success", shot),
        under("selector", shot) + "\n  running",
        under("selector", shot) + "\n  wait 1h",
        under("selector compat.late", shot) + "\n  running",
        under("parallel reactive success=1", shot) + "\n  running",
        under("selector", &under("timeout 60ms", shot)) + "\n  running",
        under("selector", &under("parallel", shot)) + "\n  running",
    ] {
        assert_eq!(turns(&body), ["", "fire"], "{body}");
    }
    let after_work = under("selector", shot) + "\n  step";
    assert_eq!(turns(&after_work), ["", "fire"]);
}

#[test]
fn nor_is_a_new_action() {
    let chase = "sequence\n  alarm?\n  nap a 0s";
    assert_eq!(turns(chase), ["a+20", "a+80"]);
    assert_eq!(turns(&(under("selector", chase) + "\n  nap b 0s")), ["abort b, a+20", "a+80"]);
}

#[test]
fn they_flow_on_from_what_was_running() {
    assert_eq!(turns("sequence\n  wait 120ms\n  nap a 0s"), ["a+60", "a+80"]);
    assert_eq!(turns("selector\n  timeout 120ms\n    running\n  nap a 0s")[0], "a+60");
}

#[test]
fn an_action_that_finishes_in_every_tick_loses_none() {
    for body in ["step", "repeat\n  step", "selector\n  failure\n  step"] {
        assert_eq!(turns(body), ["step+80"; 2], "{body}");
    }
}

#[test]
fn nor_do_they_pay_a_wait_that_a_suspended_tick_has_yet_to_reach() {
    let (mut crowd, [only]) = crowd_of(&behavior("sequence\n  success\n  alarm?\n  wait 50ms\n  say! fire"));
    crowd.set_interval(only, 4);
    let turns = [(Some(1), false), (None, true), (None, true)].map(|(budget, alarm)| {
        crowd.set_budget(budget);
        crowd.data_mut(only).unwrap().alarm = alarm;
        (0..4).flat_map(|_| frame_calls(&mut crowd, 20)).collect::<String>()
    });
    assert_eq!(turns, ["", "", "fire"]);
}

#[test]
fn a_reset_drops_them() {
    let (mut crowd, [only]) = crowd_of(&behavior("nap a 0s"));
    (0..3).for_each(|_| _ = crowd.tick(ms(20), |_, _| {}));
    let (mut member, world) = crowd.get_mut(only).unwrap();
    member.reset(world);
    assert_eq!(frame_calls(&mut crowd, 20), ["a+20"]);
}
