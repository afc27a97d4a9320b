//! Agents whose time runs slowly, quickly or not at all.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    time::Duration,
};

use gumption::{Crowd, FaultKind, Options, Status};

use crate::world::{Run, World, behavior, behavior_with, bt, crowd_of, frame, frame_calls, ms};

fn scaled(body: &str, scale: f64) -> Run {
    let mut run = Run::new(&behavior(body));
    run.agent.set_time_scale(scale).unwrap();
    run
}

#[test]
fn actions_are_handed_scaled_time() {
    let mut run = scaled("nap id=a span=0s", 0.5);
    assert_eq!(run.calls(100), "a+50");
    for (scale, calls) in [(3.0, "a+300"), (0.0, ""), (1.0, "a+100")] {
        run.agent.set_time_scale(scale).unwrap();
        assert_eq!((run.agent.time_scale(), &*run.calls(100)), (scale, calls));
    }
}

#[test]
fn no_fraction_of_a_nanosecond_is_lost() {
    let mut run = scaled("wait 1ms", 0.1);
    let ticks = (1..).find(|_| run.agent.tick(Duration::from_nanos(625), &mut run.world) == Status::Success);
    assert_eq!(ticks, Some(16_000));
}

#[test]
fn bad_scales_are_refused() {
    let (mut run, (mut crowd, [only])) = (scaled("running", 2.0), crowd_of(&behavior("running")));
    for scale in [-1.0, f64::NAN, f64::INFINITY, 1e300] {
        assert!(run.agent.set_time_scale(scale).unwrap_err().to_string().contains("from 0 to"));
        assert!(crowd.set_time_scale(only, scale).is_err());
    }
    assert_eq!((run.agent.time_scale(), crowd.time_scale(only)), (2.0, Some(1.0)));
}

#[test]
fn signals_and_reloads_wait_for_a_frozen_agent() {
    let body = "selector\n  sequence\n    on hit\n    say! ouch\n  work id=a";
    let mut behavior = behavior(body);
    let (mut run, (mut crowd, [only])) = (Run::new(&behavior), crowd_of(&behavior));
    let mut both = |scale, signals| {
        run.agent.set_time_scale(scale).unwrap();
        crowd.set_time_scale(only, scale).unwrap();
        if signals {
            assert!(run.agent.signal("hit") && crowd.get_mut(only).unwrap().0.signal("hit"));
        }
        let calls = run.calls(10);
        assert_eq!(frame_calls(&mut crowd, 10), [&*calls]);
        calls
    };
    assert_eq!([both(1.0, false), both(0.0, true)], ["a1", ""]);
    behavior.reload(&bt(&body.replace("work id=a", "wait 1s"))).unwrap();
    assert_eq!([both(0.0, false), both(1.0, false)], ["", "abort a, ouch"]);
}

#[test]
fn idle_time_is_in_the_games_time() {
    let mut run = scaled("wait 1s", 0.3);
    run.tick(1000);
    let due = run.agent.activity().next_due();
    assert_eq!([due, run.agent.activity().idle_time()], [Duration::from_nanos(2_333_333_334); 2]);
    assert_eq!(run.agent.clone().tick(due - Duration::from_nanos(1), &mut run.world), Status::Running);
    assert_eq!(run.agent.tick(due, &mut run.world), Status::Success);
    run.agent.set_time_scale(0.0).unwrap();
    assert_eq!(run.agent.activity().next_due(), Duration::MAX);
}

#[test]
fn time_that_was_sat_out_keeps_the_scale_that_it_passed_at() {
    let (mut crowd, [only]) = crowd_of(&behavior("nap id=a span=0s"));
    frame_calls(&mut crowd, 0);
    crowd.set_interval(only, 5);
    let calls = [2.0, 0.0, 0.5, 1.0].map(|scale| {
        crowd.set_time_scale(only, scale).unwrap();
        frame_calls(&mut crowd, 100).concat()
    });
    assert_eq!(calls, ["", "", "", "a+350"]);
}

#[test]
fn a_slow_sleeper_has_no_turn_until_it_is_due() {
    let (mut crowd, [only]) = crowd_of(&behavior("wait 200ms"));
    crowd.set_sleeping(true);
    crowd.set_time_scale(only, 0.5).unwrap();
    assert_eq!([(); 4].map(|()| frame(&mut crowd, 100).turns), [1, 0, 0, 1]);
}

#[test]
fn the_scale_outlasts_a_reset_a_panic_and_an_overflow_but_not_its_agent() {
    let behavior = behavior_with("risky", |registry| {
        registry.bind("risky").action(|world, _| if world.alarm { panic!("on purpose") } else { Status::Running });
    });
    let (mut crowd, [only]) = crowd_of(&behavior);
    crowd.set_time_scale(only, 1e9).unwrap();
    frame(&mut crowd, 1);
    crowd.data_mut(only).unwrap().alarm = true;
    assert!(catch_unwind(AssertUnwindSafe(|| frame(&mut crowd, 1))).is_err());
    crowd.data_mut(only).unwrap().alarm = false;
    for (millis, fault) in [(100_000, Some(FaultKind::TimeOverflow)), (1, None)] {
        frame(&mut crowd, millis);
        assert_eq!(crowd.get_mut(only).unwrap().0.take_fault().map(|fault| fault.kind()), fault);
    }
    assert_eq!(crowd.time_scale(only), Some(1e9));
    crowd.despawn(only, |agent, world| agent.abort(world));
    let next = crowd.spawn(World::default());
    assert_eq!([crowd.time_scale(only), crowd.time_scale(next)], [None, Some(1.0)]);
}

const BUSY_DAY: &str = "selector
  sequence
    on hit
    cooldown 300ms
      timeout 90ms
        nap id=hurt span=0s
  sequence
    wait 50ms..400ms
    say! up
    timeout 500ms
      nap id=doze span=120ms";

/// Scales, signals, budgets, sleep, snapshots, saves and reloads, all by the seed.
#[test]
fn a_member_of_a_crowd_does_what_a_lone_agent_does() {
    for seed in 0..40_u64 {
        let mut state = seed;
        let mut draw = |below: usize| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            (state >> 33) as usize % below
        };
        let mut behavior = behavior(BUSY_DAY);
        let (mut run, mut crowd) = (Run::new(&behavior), Crowd::<World, ()>::new(&behavior));
        let (only, mut world, sleeps) = (crowd.spawn(()), World::default(), seed % 2 == 0);
        // A sleeper's skipped ticks would be cut short in the lone agent.
        let options = Options::new().budget(if sleeps { 100 } else { 1 + draw(8) as u32 });
        crowd.set_sleeping(sleeps);
        for step in 0..150 {
            match draw(24) {
                0..4 => {
                    let scale = [0.0, 0.1, 1.0 / 3.0, 1.0, 2.5][draw(5)];
                    run.agent.set_time_scale(scale).unwrap();
                    crowd.set_time_scale(only, scale).unwrap();
                }
                4 => assert!(run.agent.signal("hit") && crowd.get_mut(only).unwrap().0.signal("hit")),
                5 => (run, crowd) = (run.clone(), crowd.clone()),
                6 => behavior.reload(&bt(BUSY_DAY)).unwrap(),
                #[cfg(feature = "save")]
                7 => {
                    let hashes = [run.agent.state_hash(), crowd.state_hash()];
                    run.agent = gumption::Agent::from_save(&behavior, &run.agent.save().unwrap()).unwrap().0;
                    crowd = Crowd::from_save(&behavior, &crowd.save().unwrap()).unwrap().0;
                    assert_eq!([run.agent.state_hash(), crowd.state_hash()], hashes, "seed {seed}, step {step}");
                }
                _ => {}
            }
            let dt = Duration::from_nanos(draw(60_000_000) as u64);
            run.agent.tick_with(dt, &mut run.world, options);
            let turns = crowd.tick(dt, |member, ()| _ = member.tick_with(&mut world, options)).turns;
            assert_eq!(world.calls(), run.world.calls(), "seed {seed}, step {step}");
            // A crowd moves a frozen agent to a new version at once, where a lone one waits.
            if turns == 1 && run.agent.time_scale() > 0.0 {
                let [member, lone] = [crowd.get(only).unwrap().0, run.agent.activity()];
                assert_eq!(member.next_due(), lone.next_due(), "seed {seed}, step {step}");
                #[cfg(feature = "save")]
                assert!(sleeps || member.state_hash() == lone.state_hash(), "seed {seed}, step {step}");
            }
        }
    }
}

#[cfg(feature = "rayon")]
#[test]
fn threads_change_nothing() {
    let mut serial = Crowd::new(&behavior(BUSY_DAY));
    serial.set_sleeping(true);
    for number in 0..2100 {
        let handle = serial.spawn(World::default());
        serial.set_time_scale(handle, f64::from(number % 4) / 2.0).unwrap();
    }
    let mut parallel = serial.clone();
    for _ in 0..8 {
        assert_eq!(parallel.par_tick(ms(70), |member, world| _ = member.tick(world)), frame(&mut serial, 70));
    }
    assert!(serial.iter().zip(parallel.iter()).all(|((.., one), (.., other))| one.log == other.log));
}

#[cfg(feature = "save")]
#[test]
fn a_hash_takes_in_the_scale_and_a_recording_the_agents_own_time() {
    let hashes = [1.0, 0.5, 0.0].map(|scale| scaled(BUSY_DAY, scale).agent.state_hash());
    assert!(hashes[0] != hashes[1] && hashes[1] != hashes[2] && hashes[0] != hashes[2]);

    let (mut run, mut recorder) = (scaled(BUSY_DAY, 0.5), gumption::record::Recorder::new());
    run.agent.reset_with(None, &mut run.world, Options::new().trace(&mut recorder));
    for scale in [0.5, 0.0, 2.0, 1.0] {
        run.agent.set_time_scale(scale).unwrap();
        run.agent.tick_with(ms(200), &mut run.world, Options::new().trace(&mut recorder));
    }
    let mut replay = recorder.recording().unwrap().replay().unwrap();
    let spans: Vec<_> = std::iter::from_fn(|| replay.step(()).unwrap()).map(|tick| tick.dt).collect();
    assert_eq!(spans, [100, 400, 200].map(ms));
}
