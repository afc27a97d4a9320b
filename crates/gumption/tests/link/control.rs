use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::mpsc,
    thread,
};

use gumption::{Event, Options, record::Recording};
use gumption_link::message::{Cursor, Mark, Run, Trigger};

use crate::support::*;

/// The ticks at which a breakpoint stops a guard who sees the player in ticks 3 and 4.
fn stops(node: usize, trigger: Trigger) -> Vec<u64> {
    let rig = Rig::new(GUARD);
    let mut agent = rig.watched();
    rig.break_at(&[(node, trigger, Whom::Selected, "")]);
    let stops = (0..8).filter_map(|tick| {
        agent.tick(SECOND, &mut Body { sees: (3..5).contains(&tick), ..Body::default() });
        let stop = rig.look().hits.pop();
        assert_eq!(rig.link.is_paused(), stop.is_some());
        rig.game.run(Run::Free).unwrap();
        stop.inspect(|stop| assert_eq!((stop.node.index, stop.trigger), (node, trigger))).map(|stop| stop.tick)
    });
    stops.collect()
}

#[test]
fn each_kind_of_breakpoint_stops_in_its_own_ticks() {
    assert_eq!(stops(HUNT, Trigger::Start), [3]);
    assert_eq!(stops(CHASE, Trigger::Start), [3]);
    assert_eq!(stops(ROUNDS, Trigger::Start), [0, 2, 5, 7]);
    assert_eq!(stops(SEES, Trigger::Start), [0, 1, 2, 3, 4, 5, 6, 7]);
    assert_eq!(stops(SEES, Trigger::Success), [3, 4]);
    assert_eq!(stops(ROUNDS, Trigger::Success), [1, 6]);
    assert_eq!(stops(HUNT, Trigger::Failure), [0, 1, 2, 5, 6, 7]);
    assert_eq!(stops(CHASE, Trigger::Abort), [5]);
    assert_eq!(stops(WAIT, Trigger::Abort), [3]);
    assert_eq!(stops(ROUNDS, Trigger::Abort), [3]);
    assert_eq!(stops(0, Trigger::Abort), [0; 0]);
}

#[test]
fn a_reset_is_recorded_and_its_abort_stops_the_next_tick() {
    let rig = Rig::new(GUARD);
    let (mut agent, mut body) = (rig.watched(), Body { sees: true, ..Body::default() });
    rig.break_at(&[(CHASE, Trigger::Abort, Whom::Selected, "")]);
    agent.tick(SECOND, &mut body);
    agent.reset(&mut body);
    assert!(!rig.link.is_paused());
    agent.tick(SECOND, &mut body);
    assert_eq!(rig.look().hits[0].tick, 1);

    let mut replay = rig.recording().replay().unwrap();
    replay.seek(1).unwrap();
    assert_eq!(replay.step(()).unwrap().unwrap().inputs[0], gumption::record::Input::Reset(None));
}

#[test]
fn a_game_that_never_asks_is_held_in_the_tick_and_steps_one_at_a_time() {
    let rig = Rig::new(GUARD);
    let mut agent = rig.watched_and_held();
    rig.break_at(&[(ROUNDS, Trigger::Success, Whom::Selected, "")]);
    let (returned, returns) = mpsc::channel();
    let game = thread::spawn(move || {
        for tick in 0..4 {
            agent.tick(SECOND, &mut Body::default());
            returned.send(tick).unwrap();
        }
    });
    eventually(|| rig.look().is_paused);
    assert_eq!((rig.recording().ticks(), returns.try_iter().collect()), (0..2, vec![0]));

    rig.game.run(Run::Step).unwrap();
    eventually(|| rig.look().is_paused);
    assert_eq!((rig.recording().ticks(), returns.try_iter().collect()), (0..3, vec![1]));
    assert_eq!(rig.look().hits, []);

    rig.break_at(&[]);
    rig.game.run(Run::Free).unwrap();
    game.join().unwrap();
}

#[test]
fn steps_take_every_tick_though_the_game_makes_two_between_its_questions() {
    for breakpoints in
        [&[][..], &[(SEES, Trigger::Start, Whom::Selected, "")], &[(ROUNDS, Trigger::Start, Whom::Anybody, "")]]
    {
        let rig = Rig::new(GUARD);
        let (mut agent, mut made) = (rig.watched(), 0);
        rig.break_at(breakpoints);
        for tick in 0..7 {
            rig.game.run(Run::Step).unwrap();
            while !rig.link.is_paused() {
                (0..2).for_each(|_| _ = agent.tick(SECOND, &mut Body::default()));
                made += 2;
            }
            let state = rig.look();
            assert_eq!((state.stopped_at.unwrap().tick, made), (tick, tick / 2 * 2 + 2));
            assert!(state.is_paused && state.hits.iter().all(|hit| hit.tick == tick));
        }
    }
}

#[test]
fn resuming_misses_no_breakpoint_that_the_agent_hit_before_the_game_asked() {
    let rig = Rig::new(GUARD);
    let mut agent = rig.watched();
    rig.break_at(&[(ROUNDS, Trigger::Start, Whom::Selected, "")]);
    (0..4).for_each(|_| _ = agent.tick(SECOND, &mut Body::default()));
    let stops = [(); 3].map(|()| {
        let state = rig.look();
        rig.game.run(Run::Free).unwrap();
        (state.is_paused, state.hits.iter().map(|hit| hit.tick).collect::<Vec<_>>())
    });
    assert_eq!(stops, [(true, vec![0]), (true, vec![2]), (false, vec![])]);

    (0..4).for_each(|_| _ = agent.tick(SECOND, &mut Body::default()));
    rig.break_at(&[]);
    rig.game.run(Run::Free).unwrap();
    assert!(!rig.link.is_paused(), "a breakpoint that is gone stops nothing");
}

#[test]
fn a_step_ends_when_its_agent_goes() {
    let rig = Rig::new(GUARD);
    let agent = rig.watched();
    rig.game.run(Run::Step).unwrap();
    drop(agent);
    assert!(rig.look().watched.unwrap().is_gone && rig.link.is_paused());
}

#[test]
fn a_forced_condition_turns_only_the_watched_agent() {
    let rig = Rig::new(GUARD);
    let (mut watched, mut other) = (rig.watched(), rig.behavior.spawn());
    rig.mark(&[(SEES, Mark::Result(true))]);
    watched.tick(SECOND, &mut Body::default());
    other.tick(SECOND, &mut Body::default());
    assert_eq!([&watched, &other].map(doing), ["chase", "wait 2s"]);

    rig.mark(&[]);
    watched.tick(SECOND, &mut Body::default());
    assert_eq!(doing(&watched), "wait 2s");
}

#[test]
fn a_forced_action_gets_its_one_abort_and_the_recording_still_replays() {
    let rig = Rig::new(GUARD);
    let (mut agent, mut body) = (rig.watched(), Body { sees: true, ..Body::default() });
    agent.tick(SECOND, &mut body);
    rig.mark(&[(CHASE, Mark::Result(true))]);
    let results = [(); 2].map(|()| agent.tick(SECOND, &mut body));
    assert_eq!(results, [gumption::Status::Success; 2]);
    assert_eq!(body.log, ["chase", "abort"]);
    rig.recording().replay().unwrap().seek(3).unwrap();
}

#[test]
fn a_sleeping_action_is_forced_at_once() {
    let rig = Rig::new("tree main\n  doze");
    let mut agent = rig.watched();
    agent.tick(SECOND, &mut Body::default());
    rig.mark(&[(0, Mark::Result(false))]);
    assert_eq!(agent.tick(SECOND, &mut Body::default()), gumption::Status::Failure);
    rig.recording().replay().unwrap().seek(2).unwrap();
}

#[test]
fn a_forced_score_decides_a_choice() {
    let rig = Rig::new(
        "tree main\n  utility\n    option hunt\n      consider alarm\n      chase\n    option rest weight=0.5\n      running",
    );
    let mut agent = rig.watched();
    agent.tick(SECOND, &mut Body::default());
    assert_eq!(doing(&agent), "running");
    rig.mark(&[(2, Mark::Score(0.9))]);
    agent.tick(SECOND, &mut Body::default());
    assert_eq!(doing(&agent), "chase");
}

#[test]
fn the_recording_comes_in_pieces_that_fit_and_the_games_own_trace_goes_on() {
    let rig = Rig::new(GUARD);
    let (mut agent, mut twin) = (rig.watched(), rig.behavior.spawn());
    let (mut bytes, mut cursor, mut events) = (Vec::new(), Cursor::default(), [Vec::new(), Vec::new()]);
    for tick in 0..20 {
        for (agent, events) in [&mut agent, &mut twin].into_iter().zip(&mut events) {
            let trace = |event: Event<'_>| events.push(format!("{event:?}"));
            agent.tick_with(SECOND, &mut Body { sees: tick % 7 > 3, ..Body::default() }, Options::new().trace(trace));
        }
        let watched = rig.game.look_since(vec![cursor]).unwrap().watched.unwrap();
        assert_eq!(watched.is_new, tick == 0);
        bytes.extend(watched.recording);
        cursor = watched.cursor;
    }
    assert_eq!(events[0], events[1]);
    let why = Recording::from_bytes(&bytes).unwrap().replay().unwrap().explain(19).unwrap().why().to_string();
    assert!(why.contains("doing `chase` because `sees` was true"), "{why}");
}

#[test]
fn the_link_outlives_a_task_that_panics() {
    let rig = Rig::new("tree main\n  panic!");
    let mut agent = rig.watched();
    catch_unwind(AssertUnwindSafe(|| agent.tick(SECOND, &mut Body { sees: true, ..Body::default() }))).unwrap_err();
    agent.tick(SECOND, &mut Body::default());
    assert_eq!(rig.recording().ticks(), 0..1);
}
