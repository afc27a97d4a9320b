//! Turning from one agent to another, and looking at all of them in one moment.

use gumption::{__private::ReplaySnapshot, record::Recording};
use gumption_link::message::{MOST_WATCHED, Run, Trigger};

use crate::support::*;

#[test]
fn turning_to_another_agent_and_back_loses_no_tick() {
    in_each_game(GUARD, |rig, mut guards, _| {
        guards.see(|_| false);
        let (first, mut bytes, mut cursors) = (rig.select("Guard 1"), Vec::new(), Vec::new());
        for (round, name) in ["Guard 2", "Guard 3", "Guard 1", "Guard 2"].into_iter().enumerate() {
            (0..5).for_each(|_| guards.see(|index| index == round));
            rig.select(name);
            let state = rig.game.look_since(cursors).unwrap();
            assert_eq!(state.watched.as_ref().unwrap().agent.name, name);
            let all: Vec<_> = state.watched.into_iter().chain(state.others).collect();
            let own = all.iter().find(|watched| watched.agent.id == first).unwrap();
            assert_eq!(own.is_new, round == 0);
            bytes.extend(&own.recording);
            cursors = all.iter().map(|watched| watched.cursor).collect();
        }
        let recording = Recording::from_bytes(&bytes).unwrap();
        assert!(recording.ticks().count() >= 20);
        recording.replay().unwrap().seek(recording.ticks().end).unwrap();
    });
}

#[test]
fn in_a_small_game_an_agent_has_a_past_before_anybody_watches_it() {
    let rig = Rig::new(GUARD);
    let mut guards = Guards::new(&rig.behavior, 50, false);
    rig.find("");
    (0..6).for_each(|frame| guards.see(|index| index == 40 && frame == 2));
    rig.select("Guard 40");
    assert_eq!(rig.recording().ticks(), 0..6);
    assert!(why(&rig.look().watched.unwrap(), 2).contains("doing `chase`"));
}

#[test]
fn the_agent_that_was_selected_longest_ago_makes_room() {
    let rig = Rig::new(GUARD);
    let mut guards = Guards::new(&rig.behavior, 40, true);
    rig.find("");
    guards.see(|_| false);
    (1..=40).for_each(|id| rig.game.watch(Some(id)).unwrap());
    rig.game.unwatch(39).unwrap();
    let others: Vec<_> = rig.look().others.iter().map(|watched| watched.agent.id).collect();
    assert_eq!(others, (41 - MOST_WATCHED as u64..39).rev().collect::<Vec<_>>());
    rig.game.watch(None).unwrap();
    assert!(rig.look().watched.is_none() && rig.look().others.is_empty());
}

#[test]
fn agents_that_only_hit_breakpoints_push_out_none_that_was_selected() {
    let rig = Rig::new(GUARD);
    let mut guards = Guards::new(&rig.behavior, 60, true);
    rig.link.is_paused();
    rig.find("");
    guards.see(|_| false);
    let [first, _] = ["Guard 58", "Guard 59"].map(|name| rig.select(name));
    rig.break_at(&[(CHASE, Trigger::Start, Whom::Anybody, "")]);
    for round in 0..6 {
        guards.see(|index| index / 8 == round);
        let state = rig.look();
        assert!(state.hits.len() == 8 && state.others.iter().any(|watched| watched.agent.id == first));
        rig.game.run(Run::Free).unwrap();
    }
}

const CHOOSER: &str = "tree main
  key $frame int
  utility
    option hunt
      consider alarm
      chase
    option rest weight=0.5
      wait 99s
";

/// In frame `n`, the guards whose number leaves as much as `n` over 4 see the player.
fn play(rig: &Rig, guards: &mut Guards, frame: &mut usize) {
    while !rig.link.is_paused() {
        *frame += 1;
        guards.frame(|index, body, mut keys| {
            body.sees = index % 4 == *frame % 4;
            keys.set("frame", *frame as i64).unwrap();
        });
        match *frame {
            2 => _ = rig.select("Guard 10"),
            3 => break,
            _ => assert!(*frame < 20),
        }
    }
}

fn assert_all_are_seen_in(frame: usize, rig: &Rig, count: usize) {
    assert!(rig.look().is_paused);
    assert_eq!(rig.find(&format!("$frame == {frame}")).matching, count);
    for index in [0, 1, 2, 3, count - 1] {
        let snapshot = rig.game.snapshot(rig.select(&format!("Guard {index}"))).unwrap();
        let state = ReplaySnapshot::from_bytes(&snapshot.state).unwrap();
        let doing: Vec<_> = state.activity().active().map(|place| place.node().name()).collect();
        assert_eq!((snapshot.is_current, doing), (true, vec![if index % 4 == frame % 4 { "chase" } else { "wait" }]));
        assert_eq!(state.activity().keys().collect::<Vec<_>>(), [("frame", Some(&(frame as i64).into()))]);
        assert!(rig.link.is_paused());
    }
}

#[test]
fn at_a_pause_every_agent_shows_its_last_tick_and_the_game_stays_where_it_is() {
    in_each_game(CHOOSER, |rig, mut guards, count| {
        let mut frame = 0;
        play(rig, &mut guards, &mut frame);
        rig.game.run(Run::Pause).unwrap();
        play(rig, &mut guards, &mut frame);
        assert_eq!(frame, if count == MANY { 4 } else { 3 });
        assert_all_are_seen_in(frame, rig, count);

        rig.select(&format!("Guard {}", 12 + frame));
        let reason = why(&rig.look().watched.unwrap(), rig.recording().ticks().end - 1);
        assert!(reason.contains("`hunt`") && reason.contains("score"), "{reason}");
    });
}

#[test]
fn at_one_agents_breakpoint_all_the_others_are_seen_in_that_frame() {
    in_each_game(CHOOSER, |rig, mut guards, count| {
        let mut frame = 0;
        play(rig, &mut guards, &mut frame);
        rig.break_at(&[(3, Trigger::Start, Whom::Selected, "")]);
        play(rig, &mut guards, &mut frame);
        assert_eq!(frame, 6);
        assert_all_are_seen_in(frame, rig, count);
    });
}

#[test]
fn a_tick_that_is_no_longer_the_last_is_not_shown_as_that() {
    let rig = Rig::new(CHOOSER);
    let mut guards = Guards::new(&rig.behavior, MANY, false);
    rig.link.is_paused();
    rig.find("");
    guards.see(|_| false);
    rig.game.run(Run::Pause).unwrap();
    guards.see(|_| false);
    rig.game.run(Run::Free).unwrap();
    (0..2).for_each(|_| guards.see(|_| true));
    for name in ["Guard 0", "Guard 1400"] {
        let id = rig.select(name);
        assert!(Recording::from_bytes(&rig.look().watched.unwrap().recording).unwrap().ticks().is_empty());
        assert_eq!(rig.game.snapshot(id).unwrap().agent.doing, "chase");
    }
}

#[test]
fn a_game_that_has_paused_itself_is_still_and_answers() {
    in_each_game(GUARD, |rig, mut guards, count| {
        guards.see(|index| index == 2);
        assert!(rig.look().still_for < SECOND);
        eventually(|| rig.look().still_for > SECOND / 4);
        assert!(!rig.look().is_paused);
        assert_eq!((rig.names("hunt"), rig.game.statistics(1).unwrap().agents), (vec!["Guard 2".into()], count));
        assert!(rig.game.snapshot(rig.select("Guard 2")).unwrap().is_current);
        rig.game.run(Run::Pause).unwrap();
        eventually(|| rig.look().is_paused);
    });
}

#[test]
fn a_page_that_comes_to_a_paused_game_sees_the_agents_that_it_describes() {
    let rig = Rig::new(GUARD);
    let mut agent = rig.behavior.spawn();
    agent.tick(SECOND, &mut Body { sees: true, ..Body::default() });
    rig.find("");
    agent.describe(|| gumption::Badge::new("Ann"));
    assert_eq!(rig.names("hunt"), ["Ann"]);
    assert!(rig.game.snapshot(rig.select("Ann")).unwrap().is_current);
}

#[test]
fn a_plan_a_queue_and_a_recursive_call_are_all_in_the_tick_that_is_kept() {
    let tree = "tree main
  key $done bool initial=false
  parallel
    plan
      sequence
        wait 2s
        set $done = true
        wait 9s
    run down 2
    sequence
      send ping
      wait 9s
      await ping
tree down n
  if
    check $n > 0
    invert
      run down ($n - 1)
    wait 1s..9s
";
    in_each_game(tree, |rig, mut guards, count| {
        guards.see(|_| false);
        rig.break_at(&[(4, Trigger::Success, Whom::Anybody, "")]);
        guards.see(|_| false);
        assert!(rig.link.is_paused());
        for index in [0, count - 1] {
            let id = rig.select(&format!("Guard {index}"));
            let (recording, snapshot) = (rig.recording(), rig.game.snapshot(id).unwrap());
            let (mut replay, state) =
                (recording.replay().unwrap(), ReplaySnapshot::from_bytes(&snapshot.state).unwrap());
            replay.seek(recording.ticks().end).unwrap();
            assert_eq!(format!("{:?}", replay.activity()), format!("{:?}", state.activity()));
            assert_eq!(state.activity().plan().count(), 1);
        }
    });
}
